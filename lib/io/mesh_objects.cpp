#include "io/mesh_objects.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace kerf::detail {
namespace {

/// Numbers the items of a long list that a few triangles use, in time that depends on those few.
class UsedItems {
 public:
  explicit UsedItems(std::size_t count) : new_numbers_(count, miss) {}

  /// Gives the triangles the new numbers, and returns the old ones in ascending order.
  std::vector<std::uint32_t> renumber(std::span<Triangle> triangles) {
    std::vector<std::uint32_t> used;
    for (const Triangle& triangle : triangles) {
      for (const std::uint32_t item : triangle) {
        if (item != miss && std::exchange(new_numbers_[item], 0) == miss) used.push_back(item);
      }
    }
    std::sort(used.begin(), used.end());
    for (std::uint32_t i = 0; i < used.size(); ++i) new_numbers_[used[i]] = i;
    for (Triangle& triangle : triangles) {
      for (std::uint32_t& item : triangle) item = item == miss ? miss : new_numbers_[item];
    }
    for (const std::uint32_t item : used) new_numbers_[item] = miss;
    return used;
  }

 private:
  std::vector<std::uint32_t> new_numbers_;
};

/// Takes runs of triangles out of a mesh whose coordinates are doubles, as those of text are.
class MeshCutter {
 public:
  explicit MeshCutter(const io::MeshData& whole)
      : whole_(whole), vertices_(whole.vertices.size()), uvs_(whole.uvs.size()) {}

  io::MeshData cut(std::size_t first, std::size_t end) {
    io::MeshData part;
    std::vector<Triangle> triangles(end - first);
    for (std::size_t i = first; i < end; ++i) triangles[i - first] = whole_.triangle(i);
    const std::vector<std::uint32_t> used = vertices_.renumber(triangles);
    std::vector<double> coordinates(3 * used.size());
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      coordinates[i] = whole_.vertices(used[i / 3], i % 3);
    }
    part.vertices = io::Rows(std::move(coordinates), 3);
    part.soup = whole_.soup;
    if (!part.soup) part.triangles = std::move(triangles);
    if (whole_.uv_triangles.empty()) return part;

    std::vector<Triangle> corners(whole_.uv_triangles.data() + first,
                                  whole_.uv_triangles.data() + end);
    for (const std::uint32_t uv : uvs_.renumber(corners)) part.uvs.push_back(whole_.uvs[uv]);
    if (!part.uvs.empty()) part.uv_triangles = std::move(corners);
    return part;
  }

 private:
  const io::MeshData& whole_;
  UsedItems vertices_;
  UsedItems uvs_;
};

}  // namespace

io::AssemblyData assemble_objects(MeshWithObjects whole, const std::string& file_name) {
  // Of objects that start at the same triangle, all but the last are empty.
  std::vector<MeshObject> objects(1);
  const std::size_t count = whole.mesh.triangle_count();
  for (MeshObject& object : whole.objects) {
    if (object.first == count) break;
    if (object.first == objects.back().first) objects.pop_back();
    objects.push_back(std::move(object));
  }

  io::AssemblyData data;
  data.unit = whole.mesh.unit;
  data.parts.reserve(objects.size());
  if (objects.size() == 1) {
    const std::string& name = objects.front().name;
    data.parts.push_back({std::move(whole.mesh), name.empty() ? file_name : name});
  } else {
    MeshCutter cutter(whole.mesh);
    for (std::size_t i = 0; i < objects.size(); ++i) {
      const std::size_t end = i + 1 < objects.size() ? objects[i + 1].first : count;
      data.parts.push_back({cutter.cut(objects[i].first, end), std::move(objects[i].name)});
    }
  }
  data.instances.reserve(data.parts.size());
  for (std::uint32_t i = 0; i < data.parts.size(); ++i) {
    data.instances.push_back({i, identity_pose, data.parts[i].name});
  }
  return data;
}

}  // namespace kerf::detail
