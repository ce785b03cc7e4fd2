#include "read_anything.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>

#include "kerf/io/io.hpp"

namespace kerf::test {
namespace {

void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "expected %s\n", claim);
  std::abort();
}

void check_mesh(const std::filesystem::path& path) {
  io::MeshData mesh = io::read_mesh(path);
  require(mesh.uv_triangles.empty() || mesh.uv_triangles.size() == mesh.triangle_count(),
          "UVs for all triangles or none");
  for (const Triangle& corners : mesh.uv_triangles) {
    for (const std::uint32_t uv : corners) require(uv == miss || uv < mesh.uvs.size(), "a UV");
  }
  // This throws for a vertex number that is out of range.
  const io::MeshSummary summary = io::summarize(mesh);
  require(io::weld(mesh).moved == 0 || summary.open_edges != 0, "a closed mesh to stay as it is");
}

void check_map(const std::filesystem::path& path) {
  const io::HeightMap map = io::read_height_map(path);
  require(map.grid.rows >= 2 && map.grid.columns >= 2 && map.heights.size() == map.grid.rows &&
              map.heights.width() == map.grid.columns,
          "a height for each sample");
}

void check_table(const std::filesystem::path& path, io::TableKind kind) {
  io::TableReader reader(path, kind);
  const std::size_t width = reader.read(2).width();
  require(kind == io::TableKind::rays ? width == 6 || width == 8 : width == 2 || width == 3,
          "the columns of rays or points");
  require(reader.read().width() == width, "batches of one width");
  require(reader.read().empty(), "nothing after the end");
}

template <class Check>
void allow_refusal(const Check& check) {
  try {
    check();
  } catch (const Error& error) {
    require(error.code() == ErrorCode::file, error.what());
  }
}

}  // namespace

void read_anything(std::string_view format, std::string_view bytes) {
  static const std::string name = "kerf-fuzz-" + std::to_string(std::random_device()()) + ".";
  const auto path = std::filesystem::temp_directory_path() / (name + std::string(format));
  require(!(std::ofstream(path, std::ios::binary) << bytes).flush().fail(), "a temporary file");
  if (format == "stl" || format == "obj" || format == "ply")
    allow_refusal([&] { check_mesh(path); });
  if (io::is_height_map(path)) allow_refusal([&] { check_map(path); });
  if (format == "csv" || format == "xyz" || format == "npy" || format == "ply") {
    allow_refusal([&] { check_table(path, io::TableKind::points); });
    if (format != "xyz") allow_refusal([&] { check_table(path, io::TableKind::rays); });
  }
  std::filesystem::remove(path);
}

}  // namespace kerf::test
