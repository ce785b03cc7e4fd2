// Parts as CAD programs write them, against rays from many points of each triangle.

#include <filesystem>

#include "assembly/affine.hpp"
#include "distances/distance_reference.hpp"
#include "kerf/io/mesh_data.hpp"

namespace kerf::test::undercuts {
namespace {

using detail::cross3;
using detail::minus3;
using detail::plus3;
using detail::unit3;

// Whether rays both ways are blocked from some point of a lattice just outside each listed
// triangle. The lattice is denser towards the edges, where slight overlaps are.
Flags hidden_from_rays(const Mesh& mesh, const io::MeshData& data, const Double3& pull,
                       const std::vector<std::size_t>& listed, int steps, double lift) {
  std::vector<std::array<Double3, 2>> rays;
  for (const std::size_t i : listed) {
    std::array<Double3, 3> t{};
    for (std::size_t k = 0; k < 9; ++k)
      t[k / 3][k % 3] = data.vertices(data.triangle(i)[k / 3], k % 3);
    const Double3 normal = unit3(cross3(minus3(t[1], t[0]), minus3(t[2], t[0])));
    for (int a = 1; a < steps; ++a) {
      for (int b = 1; a + b < steps; ++b) {
        const Double3 shares{1.0 * a * a, 1.0 * b * b, 1.0 * (steps - a - b) * (steps - a - b)};
        Double3 p = detail::scaled3(lift, normal);
        for (std::size_t k = 0; k < 3; ++k)
          p = plus3(p, t[k], shares[k] / detail::sum_of_sizes3(shares));
        rays.push_back({p, pull});
        rays.push_back({p, detail::scaled3(-1, pull)});
      }
    }
  }
  Flags hidden(listed.size());
  if (rays.empty()) return hidden;
  const Array<std::uint8_t> blocked =
      mesh.any_hits(View(rays[0][0].data(), rays.size(), 6, sizeof rays[0]));
  for (std::size_t i = 0; i < rays.size(); i += 2) {
    if (blocked[i] != 0 && blocked[i + 1] != 0) hidden[i / (rays.size() / listed.size())] = 1;
  }
  return hidden;
}

void check_against_rays(const std::filesystem::path& path) {
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  SCOPED_TRACE(path);
  const io::MeshData data = io::read_mesh(path);
  const Mesh mesh = io::make_mesh(context(), data);
  const io::MeshSummary::Bounds bounds = io::summarize(data).bounds.value();
  const double lift = 1e-6 * std::max(detail::length3(bounds.min), detail::length3(bounds.max));
  for (const Double3& pull : {Double3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 3, 6}}) {
    const Undercuts found = mesh.undercuts(pull);
    std::array<std::vector<std::size_t>, 2> sorted;
    for (std::size_t i = 0; i < found.size(); ++i) sorted.at(found.undercut[i]).push_back(i);
    EXPECT_EQ(hidden_from_rays(mesh, data, pull, sorted[0], 8, lift), Flags(sorted[0].size()));
    const Flags seen = hidden_from_rays(mesh, data, pull, sorted[1], 8, lift);
    std::vector<std::size_t> slight;
    for (std::size_t i = 0; i < seen.size(); ++i) {
      if (seen[i] == 0) slight.push_back(sorted[1][i]);
    }
    EXPECT_EQ(hidden_from_rays(mesh, data, pull, slight, 100, lift), Flags(slight.size(), 1));
  }
}

const std::filesystem::path shared_parts = KERF_SHARED_DIR "/data";

TEST(RealUndercuts, AgreeWithRaysOnSharedParts) {
  for (const char* name :
       {"manifold.obj", "angle_block.STL", "plate_holes.STL", "stepped_face.obj"}) {
    check_against_rays(shared_parts / name);
  }
}

TEST(RealUndercuts, AgreeWithRaysOnAnOpenCascadePart) {
  check_against_rays("/usr/share/opencascade/data/stl/shape.stl");
}

TEST(RealUndercuts, AStraightCupHasNone) {
  if (!exists(shared_parts / "cup.obj")) GTEST_SKIP() << "cup.obj is absent";
  const Mesh cup = io::make_mesh(context(), io::read_mesh(shared_parts / "cup.obj"));
  EXPECT_EQ(cup.undercuts({0, 0, 1}).undercut.to_vector(), Flags(1104));
  EXPECT_GT(cup.undercuts({0, 0.01, 1}).area, 0);
}

}  // namespace
}  // namespace kerf::test::undercuts
