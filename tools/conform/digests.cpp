// What every device with correctly rounded division and square root must answer. A digest changes
// only with its check's inputs, or with what kerf promises.

#include <initializer_list>

#include "conform/checks.hpp"

namespace kerf::conform {

std::string_view expected_digest(const Check& check, Size size) {
  struct Digests {
    std::string_view check;
    std::string_view standard;
    std::string_view small;
  };
  const std::initializer_list<Digests> table = {
      {"arrays/copies", "98288805c6078069", "a1875457a83b1f75"},
      {"rays/hard", "293183d8a73c5e9c", "f0fcfa2668045348"},
      {"rays/counts", "1739df78fa4a5bc8", "dcbefcc7af70a7c9"},
      {"rays/scales", "7f10b29d2bfceb5c", "bd39d9d975e05daf"},
      {"rays/deep", "453c1024eb022520", "48e5f3d567e2de39"},
      {"rays/large-mesh", "af797ece30d34bee", "1b28ecbcef381c87"},
      {"rays/many", "a4deb3ed5e458551", "d3405b81337e3ac1"},
      {"rays/updates", "d7c11b4d103d2a97", "787216f89d154362"},
      {"rays/forms", "8c3e4c946e130cbb", "aa29d279663b4c93"},
      {"heights/hard", "3b9625ca0e2e5af2", "41b5d02ae21fa864"},
      {"heights/counts", "99a9482c57070d5a", "35919c71f724ece3"},
      {"heights/updates", "5dd766059540ecff", "0a418fc9b1290505"},
      {"heights/far-away", "d161a7370e642190", "4876bbff95c1aa4f"},
      {"sections/mesh", "5e810c84f3fa9237", "02104c0882bd5f38"},
      {"sections/doubles", "cd4e45d3efb635c7", "d6c929b77ce02cbb"},
      {"sections/assembly", "acc3975c5eabd996", "a3e79287ac3c0e0a"},
      {"neighbors/2d", "7a26b7dd0b2c86f9", "631812e908fd7d8e"},
      {"neighbors/3d", "4e43f71b25e6109c", "1c29bc70e3cbfac0"},
      {"neighbors/radius", "e59ef5c70308304d", "28ddd20228499251"},
      {"neighbors/counts", "b58fa23d1db30ca2", "ff0eaf8aa975635b"},
      {"neighbors/large", "d7e6263261ae383d", "e275b0007bb39ff6"},
      {"neighbors/batches", "abbe4a2f17c54cad", "856d86b2205cf6c9"},
      {"neighbors/updates", "b395d0559ec0bb72", "a81908f4d14d1a70"},
      {"neighbors/z-order", "539273b6bcf16cca", "43a819c83140c4b6"},
      {"frames/triangles", "e63c89db0d803211", "48329ae6fa98abcc"},
      {"frames/indexed", "df578b76f1524ee0", "10daed887a7dc219"},
      {"frames/smooth", "250b6a6580bf5e0b", "c042f410c3310399"},
      {"frames/two-sided", "b266166a5c4b5fe6", "2a47407b6c4aaa48"},
      {"frames/topology", "5e3d219e6476f1d0", "f66505a07b88a162"},
      {"rays/filters", "86a4c9cfdb05e654", "8a5c0bf1c42b4d02"},
      {"rays/doubles", "d9e2c19a82f8f6a8", "df51ad37b65ca137"},
      {"distances/closest", "9d8fd63a00d2b545", "9fca84359b09b96d"},
      {"distances/large-mesh", "239a50945856cbd0", "d3f734e17fd94d4b"},
      {"distances/inside", "25f2e0bef49a70da", "a7387d4d3d25e8bd"},
      {"distances/open", "02acfba59693d085", "31e1aafe900e436c"},
      {"distances/doubles", "d08aba733b053a98", "8e1c22b35ebfef5c"},
      {"thickness/axis", "9f0d55ef23bfafaa", "f3ccae0c36435bfd"},
      {"thickness/cone", "b901939cddbe9285", "e9634f0f2273e19d"},
      {"thickness/doubles", "b12d2287aa050b0b", "2071d21488bc1628"},
      {"distances/needles", "3aef5c3c56696d33", "dd5eefa564e9b302"},
      {"distances/long-open", "798aa805a9bbbc2e", "dfa4c93f00c0014b"},
      {"distances/winding", "60af65abe0584f8f", "4a4f35f8e7b05462"},
      {"distances/winding-doubles", "309c0b85407a160d", "4a4f35f8e7b05462"},
      {"distances/strays", "3aa4b96fc4890442", "052211b43fd1507a"},
      {"thickness/winding", "60d25fe87a45f19b", "27a87c7854dba847"},
      {"thickness/least", "701110ccb641c38c", "1ee9df17da44255d"},
      {"thickness/least-doubles", "c94f9a122a05a130", "f2aad837bfae3e8a"},
      {"neighbors/strays", "10df5146d5f9c48f", "7457e9bce00e8e21"},
      {"rays/tilted", "806da59850bde795", "8d09a76c4509a866"},
      {"rays/copies", "a5fd6b8ce6a9eab4", "0d7c45330c4a4a9e"},
      {"rays/optimized", "89ac114db06877b4", "4ce568cb1c94fb15"},
      {"distances/cracked", "2b98c917c6fed0ca", "1a0d754675a6a769"},
      {"distances/tilted", "4d58bd8e51a7ead5", "0a82705d74c3a82b"},
      {"assemblies/rays", "9e29b9e513558d3d", "601e2a3268e4dfaf"},
      {"assemblies/tilted-rays", "8e4ef63fb444f13b", "6865e045f384d6bd"},
      {"assemblies/changes", "4eeb52a3a209d93c", "034edfdc412f8fbb"},
      {"assemblies/points", "ecc3bf6247db99c8", "280ef61d76dd945f"},
      {"assemblies/tilted-points", "d6a7d569ee8d5498", "fa5a7326f18554a2"},
      {"assemblies/many-points", "d200d1864be6d5ad", "1dc09459148133dc"},
      {"assemblies/imperfect", "298a502f81afd286", "961e51b18276746e"},
      {"assemblies/selection", "00959477e83f78de", "d96332ef4e11cbc3"},
      {"assemblies/snaps", "8513cf9d9dd621ab", "bc7be4f30d36cab1"},
      {"intersections/grids", "34e20e286cce8d2a", "2f0a8e89c229bec4"},
      {"intersections/tilted", "b3e6ec8136563969", "c5e3f0a6e9dd008e"},
      {"intersections/doubles", "b3e6ec8136563969", "c5e3f0a6e9dd008e"},
      {"intersections/self", "fbde413a3d293a5d", "7d0236af3f9b6f43"},
      {"intersections/self-tilted", "fbde413a3d293a5d", "7d0236af3f9b6f43"},
      {"intersections/self-doubles", "fbde413a3d293a5d", "7d0236af3f9b6f43"},
      {"clearance/balls", "268d531eb59d4a27", "f13d24ce07220e2d"},
      {"clearance/nested", "a93e2bd17744cea9", "f5a7045aa4d0894b"},
      {"clearance/tilted", "092af50d6e593149", "291c7c97ad2c62d1"},
      {"clearance/doubles", "81c3b7f0eb145e85", "89a594c7d7b526d1"},
      {"clashes/boxes", "158da9fdb5341296", "40bc32714bd09bc0"},
      {"clashes/balls", "d90de67526ad825b", "d38f59921550bb87"},
      {"clashes/fits", "c089c7f35e0f41ae", "8af125b258320be7"},
      {"clashes/open", "34b0cb8fdc525ae0", "f1876a3033b766e2"},
      {"clashes/open-tilted", "34b0cb8fdc525ae0", "7e5ccd4db9c1ad16"},
      {"clashes/cracked", "e13ae8423a8c36a6", "6162507d05d64f15"},
      {"grids/ball", "fb5795f0aba3a958", "bd03dc79e04e6dcc"},
      {"grids/doubles", "7f6adb7e74f612c1", "9ecae180a52e937d"},
      {"grids/rods", "27c60970a0735467", "1df73d5469082802"},
      {"grids/instances", "2782fcb34b04a0e3", "57953bdaa8387169"},
      {"undercuts/mesh", "3bc2af8471f0953d", "126ce0ccc053b27a"},
      {"undercuts/doubles", "7464fddc928f21f6", "4ba3358e52be93c1"},
      {"mass/mesh", "89ef2ce5b36ca59e", "e067852effa135cc"},
      {"mass/doubles", "79e086cf071b2ca6", "5b440b12dcd0429f"},
      {"mass/assembly", "afe776432c740a75", "5334ab7372a6bdd8"},
  };
  for (const Digests& row : table) {
    if (row.check == check.name) return size == Size::small ? row.small : row.standard;
  }
  return size == Size::small ? check.small_digest : check.standard_digest;
}

}  // namespace kerf::conform
