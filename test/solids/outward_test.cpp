// outward_faces() of boxes in every winding, against the boxes' own volumes and areas.

#include <map>

#include "distances/distance_reference.hpp"
#include "solids/host_shells.hpp"
#include "solids/outward.hpp"
#include "solids/solid.hpp"
#include "support/mesh_state.hpp"

namespace kerf::test {
namespace {

using Signs = std::vector<std::int8_t>;

Signs outward_of(const Mesh& mesh) {
  detail::MeshState& state = state_of(mesh);
  Signs signs;
  state.run_query("test", [&](detail::Call& call) { signs = outward_faces(call, state, ~0U); });
  return signs;
}

std::array<double, 9> corners_of(const Soup& soup, std::size_t i) {
  std::array<double, 9> corners{};
  for (std::size_t k = 0; k < 9; ++k) corners[k] = soup[3 * i + k / 3][k % 3];
  return corners;
}

Signs outward_on_host(const Soup& soup) {
  detail::HostItems<std::array<double, 9>> corners(soup.size() / 3, nullptr);
  for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = corners_of(soup, i);
  detail::ShellTriangles all = detail::keyed_triangles(std::move(corners));
  return turn_outwards(nullptr, probing_of(all, Precision::float32), all, find_shells(nullptr, all))
      .once;
}

// The kept triangles are closed, and have this volume and area.
void expect_outward(const Soup& soup, double volume, double area) {
  Signs signs = outward_of(Mesh(context(), soup));
  EXPECT_EQ(outward_on_host(soup), signs);
  signs.resize(soup.size() / 3, 1);
  std::map<std::pair<Float3, Float3>, int> edges;
  for (std::size_t i = 0; i < signs.size(); ++i) {
    const Double3 normal = detail::area_vector(corners_of(soup, i));
    volume -= signs[i] * normal[0] * (soup[3 * i][0] + soup[3 * i + 1][0] + soup[3 * i + 2][0]) / 6;
    area -= std::abs(signs[i]) * std::hypot(normal[0], normal[1], normal[2]) / 2;
    for (std::size_t k = 0; k < 3; ++k) {
      edges[{soup[3 * i + k], soup[3 * i + (k + 1) % 3]}] += signs[i];
      edges[{soup[3 * i + (k + 1) % 3], soup[3 * i + k]}] -= signs[i];
    }
  }
  EXPECT_NEAR(volume, 0, 1e-9);
  EXPECT_NEAR(area, 0, 1e-9);
  EXPECT_TRUE(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; }));
}

Soup with_other_diagonals(const Soup& boxes) {
  Soup soup;
  for (std::size_t i = 0; i < boxes.size(); i += 6) {
    for (const std::size_t k : {1, 2, 5, 1, 5, 0}) soup.push_back(boxes[i + k]);
  }
  return soup;
}

const Soup block = box_between({0, 0, 0}, {4, 4, 4});

TEST(OutwardFaces, CountEachFaceOnceHoweverItIsWritten) {
  struct Case {
    Soup sound;
    double volume, area;
  };
  for (const auto& [sound, volume, area] :
       {Case{block, 64, 96},
        Case{together({block, inside_out(box_between({1, 1, 1}, {3, 3, 3}))}), 56, 120},
        Case{together({block, box_between({4, 0, 0}, {6, 4, 4})}), 96, 128},
        Case{together({block, box_between({3, 1, 1}, {5, 3, 3})}), 72, 120}}) {
    SCOPED_TRACE(volume);
    const Soup other = with_other_diagonals(sound);
    Soup many;
    for (int i = 0; i < 20; ++i) append(many, i % 3 == 0 ? other : sound);
    for (const Soup& soup : {sound, together({sound, sound}), together({sound, other}), many}) {
      SCOPED_TRACE(soup.size() / sound.size());
      expect_outward(shuffled(soup), volume, area);
      expect_outward(inside_out(soup), volume, area);
    }
    for (const Soup& soup : {two_sided(sound), together({sound, inside_out(other)})}) {
      expect_outward(soup, volume, area);
      expect_outward(shuffled(soup), volume, area);
      for (std::uint64_t seed = 1; seed < 5; ++seed) {
        SCOPED_TRACE(seed);
        expect_outward(shuffled(muddled(soup, seed)), volume, area);
      }
    }
    expect_outward(muddled(together({sound, other, sound})), volume, area);
  }
}

TEST(OutwardFaces, MendBodiesThatAreWrittenDifferently) {
  const Soup beside = box_between({4, 0, 0}, {6, 4, 4});
  expect_outward(together({block, inside_out(beside)}), 96, 128);
  expect_outward(together({block, inside_out(box_between({4, 0, 0}, {8, 4, 4}))}), 128, 160);
  expect_outward(together({block, block, block, beside}), 96, 128);
  expect_outward(together({two_sided(block), beside}), 96, 128);
  expect_outward(together({block, inside_out(box_between({7, 0, 0}, {8, 1, 1}))}), 65, 102);
  // Bodies that overlap both need the face that they share.
  const Soup flush = together({block, box_between({0, 0, 0}, {2, 4, 4})});
  expect_outward(flush, 96, 160);
  expect_outward(together({flush, flush}), 96, 160);
  const Soup one(block.begin(), block.begin() + 3);
  expect_outward(together({block, one}), 64, 96);
  expect_outward(together({inside_out(one), block}), 64, 96);
}

TEST(OutwardFaces, WindAnOpenMeshByItsMajority) {
  const Soup bowl(block.begin(), block.end() - 6);
  Soup soup = together({bowl, placed(inside_out(bowl), 1, {9, 0, 0}),
                        inside_out(box_between({1, 1, 1}, {2, 2, 2})),
                        inside_out(box_between({1, 1, 8}, {2, 2, 9}))});
  Signs wanted(32, 1);
  wanted.resize(44, -1);
  for (const std::size_t i : {0, 3, 4, 15}) {
    std::swap(soup[3 * i], soup[3 * i + 1]);
    wanted[i] = -1;
  }
  EXPECT_EQ(outward_of(Mesh(context(), soup)), wanted);
  wanted.resize(88, 0);
  EXPECT_EQ(outward_of(Mesh(context(), together({soup, soup}))), wanted);
  EXPECT_EQ(outward_of(Mesh(context(), inside_out(bowl))), Signs());
  EXPECT_EQ(outward_of(Mesh(context(), two_sided(bowl))), Signs());
}

TEST(OutwardFaces, DependNeitherOnTheTreeNorOnEarlierQueries) {
  const Soup sound = shuffled(hollow_ball(12));
  const Soup open(sound.begin() + 3, sound.end());
  for (const Soup& soup : {inside_out(sound), muddled(two_sided(sound)), muddled(open)}) {
    const Signs wanted = outward_on_host(soup);
    const Mesh mesh(context(), soup);
    (void)mesh.is_solid();
    EXPECT_EQ(outward_of(mesh), wanted);
    EXPECT_EQ(outward_of(Mesh(piecewise_context(), soup)), wanted);
  }
}

TEST(OutwardFacesSmall, OfASoundMeshNeedNoTriangleOnTheHost) {
  const auto is_plain = [](const Soup& soup) {
    const Mesh mesh(context(), soup);
    bool plain = false;
    state_of(mesh).run_query(
        "test", [&](detail::Call& call) { plain = plainly_faces_out(call, state_of(mesh), ~0U); });
    return plain;
  };
  const Soup rod = placed(long_rod(2, 4000), 1, {9, 0, 0});
  EXPECT_TRUE(is_plain(together({block, rod})));
  EXPECT_FALSE(is_plain(together({block, inside_out(rod)})));
  EXPECT_FALSE(is_plain(together({block, block})));
}

// A profile of radii and heights, turned round z in four steps.
Soup turned_square(const std::vector<Float2>& profile) {
  const auto at = [](const Float2& p, std::size_t step) {
    const float r = step % 4 < 2 ? p[0] : -p[0];
    return step % 2 == 0 ? Float3{r, 0, p[1]} : Float3{0, r, p[1]};
  };
  Soup soup;
  for (std::size_t k = 1; k < profile.size(); ++k) {
    const Float2 &p = profile[k - 1], &q = profile[k];
    for (std::size_t i = 0; i < 4; ++i) {
      if (p[0] != 0) append(soup, {at(p, i), at(p, i + 1), at(q, i + 1)});
      if (q[0] != 0) append(soup, {at(p, i), at(q, i + 1), at(q, i)});
    }
  }
  return soup;
}

// At the edge that they share, each face of the one lies on a face of the other.
TEST(OutwardFaces, LeaveARingThatIsSeatedOnAShoulder) {
  const Soup ring = turned_square({{2, 1}, {3, 1}, {3, 2}, {2, 2}, {2, 1}});
  const Soup shaft = turned_square({{0, 0}, {4, 0}, {4, 1}, {2, 1}, {2, 5}, {0, 5}});
  const Mesh both(context(), together({ring, shaft}));
  EXPECT_EQ(outward_of(both), Signs());
  const Array<std::uint8_t> inside = both.inside(Soup{{2.5, 0, 1.5}, {0, 0, 3}, {3.5, 0, 1.5}});
  EXPECT_EQ(inside.to_vector(), (Flags{1, 1, 0}));
  const Walls alone = Mesh(context(), ring).thickness();
  const Walls seated = both.thickness();
  for (std::size_t i = 0; i < alone.size(); ++i) {
    EXPECT_NEAR(seated.thickness[i], alone.thickness[i], 1e-6) << i;
  }
}

}  // namespace
}  // namespace kerf::test
