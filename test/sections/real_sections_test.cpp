// Parts as CAD programs write them.

#include <filesystem>

#include "kerf/io/mesh_data.hpp"
#include "sections/section_checks.hpp"

namespace kerf::test::sections {
namespace {

void expect_sound_loops(const Sections& found) {
  EXPECT_EQ(open_chains(found), 0U);
  for (std::size_t plane = 0; plane < found.plane_count(); ++plane) {
    const auto at = [&](std::size_t p) {
      return found.triangle.begin() + found.point_offsets[found.loop_offsets[p]];
    };
    std::vector triangles(at(plane), at(plane + 1));
    std::ranges::sort(triangles);
    EXPECT_EQ(std::ranges::adjacent_find(triangles), triangles.end());
  }
}

// Between two vertices' heights, the area is quadratic. So two Gauss points give a layer's volume.
void check_part(const Mesh& mesh, const io::MeshData& data, std::size_t axis) {
  std::vector<double> levels;
  for (std::size_t i = 0; i < data.vertices.size(); ++i) {
    levels.push_back(static_cast<float>(data.vertices(i, axis)));
  }
  std::ranges::sort(levels);
  const double low = levels.front();
  const double high = levels.back();
  // Levels that many vertices share, as those of faces do, are the likeliest to be drawn.
  Heights through;
  for (std::size_t k = 0; k <= 100; ++k) through.push_back(levels[(levels.size() - 1) * k / 100]);
  Double3 normal{};
  normal[axis] = 1;
  expect_sound_loops(mesh.section(normal, through));

  for (int k = 0; k < 100; ++k) through.push_back(low + (high - low) * k / 100);
  std::ranges::sort(through);
  Heights gauss;
  for (std::size_t k = 1; k < through.size(); ++k) {
    for (const double share : {0.21132486540518713, 0.7886751345948129}) {
      gauss.push_back(through[k - 1] + share * (through[k] - through[k - 1]));
    }
  }
  const Sections found = mesh.section(normal, gauss);
  double volume = 0;
  for (std::size_t plane = 0; plane < gauss.size(); ++plane) {
    const std::vector<double> areas = areas_of(found, plane);
    volume += std::accumulate(areas.begin(), areas.end(), 0.0) *
              (through[plane / 2 + 1] - through[plane / 2]) / 2;
  }
  const double wanted = std::abs(io::summarize(data).volume);
  EXPECT_NEAR(volume, wanted, 2e-3 * wanted);
}

void check_closed_parts(const std::filesystem::path& folder, std::size_t least) {
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  std::size_t closed = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".stl" && file.path().extension() != ".STL") continue;
    SCOPED_TRACE(file.path().string());
    const io::MeshData data = io::read_mesh(file.path());
    const Mesh mesh(context(), data.vertices, {.local_origin = Double3{}});
    if (!io::summarize(data).closed) continue;
    ++closed;
    for (std::size_t axis = 0; axis < 3; ++axis) check_part(mesh, data, axis);
  }
  EXPECT_GE(closed, least);
}

TEST(RealSections, SharedPartsGiveClosedLoopsThatAddUpToTheirVolumes) {
  check_closed_parts(KERF_SHARED_DIR "/data", 2);
}

TEST(RealSections, OpenCascadesPartsDoSoToo) {
  check_closed_parts("/usr/share/opencascade/data/stl", 5);
}

}  // namespace
}  // namespace kerf::test::sections
