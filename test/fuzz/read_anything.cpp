#include "read_anything.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cmath>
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

void check_assembly(const std::filesystem::path& path) {
  const io::AssemblyData data = io::read_assembly(path);
  for (std::size_t i = 0; i < data.groups.size(); ++i) {
    require(data.groups[i].parent == miss || data.groups[i].parent < i, "an earlier parent");
  }
  for (const io::InstanceData& instance : data.instances) {
    require(instance.group == miss || instance.group < data.groups.size(), "a group");
    for (const auto& row : instance.pose) {
      require(std::isfinite(row[0] + row[1] + row[2]) && std::isfinite(row[3]), "a finite pose");
    }
  }
  // This throws for a part or a vertex number that is out of range.
  const io::MeshSummary summary = io::summarize_by_part(data);

  // It may refuse a scene that is too large to flatten.
  const io::MeshData mesh = io::read_mesh(path);
  const io::MeshData flat = io::flatten(data);
  require(summary.triangles == mesh.triangle_count() && flat.triangle_count() == summary.triangles,
          "the count of the flattened file");
  for (std::size_t i = 0; i < flat.triangle_count(); ++i) {
    bool finite = true;
    bool same = true;
    for (std::size_t k = 0; k < 9; ++k) {
      const double x = mesh.vertices(mesh.triangle(i)[k / 3], k % 3);
      finite = finite && std::isfinite(x);
      same = same && x == flat.vertices(flat.triangle(i)[k / 3], k % 3);
    }
    require(same || !finite, "the triangles of the flattened file");
  }
}

void check_map(const std::filesystem::path& path) {
  const io::HeightMap map = io::read_height_map(path);
  require(map.grid.rows >= 2 && map.grid.columns >= 2 && map.heights.size() == map.grid.rows &&
              map.heights.width() == map.grid.columns,
          "a height for each sample");
  for (std::size_t k = 0; k < 2; ++k) {
    require(std::isfinite(map.grid.spacing[k]) && map.grid.spacing[k] != 0 &&
                std::isfinite(map.grid.origin[k]),
            "a grid that has a place");
  }
}

/// A sound TIFF of a few bytes can hold more samples than the fuzzer has memory for. Images past
/// kerf's limit are not counted here, since they must be refused.
bool is_large_tiff(const std::filesystem::path& path) {
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  TIFF* const tiff = TIFFOpen(path.c_str(), "rm");
  if (tiff == nullptr) return false;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &columns);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &rows);
  std::uint64_t tile = 0;
  for (int image = 0; image < 8 && (image == 0 || TIFFReadDirectory(tiff) != 0); ++image) {
    if (TIFFIsTiled(tiff) != 0) tile = std::max(tile, TIFFTileSize64(tiff));
  }
  TIFFClose(tiff);
  const std::uint64_t samples = std::uint64_t{columns} * rows;
  return samples <= 1U << 30 && (samples > 1U << 20 || tile > 1U << 24);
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
  const auto is_among = [format](std::initializer_list<std::string_view> formats) {
    return std::find(formats.begin(), formats.end(), format) != formats.end();
  };
  if (is_among({"stl", "obj", "ply", "off", "gltf", "glb", "3mf"})) {
    allow_refusal([&] { check_mesh(path); });
    allow_refusal([&] { check_assembly(path); });
  }
  if (io::is_height_map(path) && !(format == "tif" && is_large_tiff(path))) {
    allow_refusal([&] { check_map(path); });
  }
  if (is_among({"csv", "txt", "npy", "ply", "xyz", "las"})) {
    allow_refusal([&] { check_table(path, io::TableKind::points); });
  }
  if (is_among({"csv", "txt", "npy", "ply"})) {
    allow_refusal([&] { check_table(path, io::TableKind::rays); });
  }
  std::filesystem::remove(path);
}

}  // namespace kerf::test
