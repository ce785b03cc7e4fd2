#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "files.hpp"

// Helpers for the tests of files with structure.
namespace kerf::test {

using Names = std::vector<std::string>;

template <class Item>
Names names_of(const std::vector<Item>& items) {
  Names names;
  for (const Item& item : items) names.push_back(item.name);
  return names;
}

inline std::vector<std::uint32_t> parts_placed(const io::AssemblyData& data) {
  std::vector<std::uint32_t> parts;
  for (const io::InstanceData& instance : data.instances) parts.push_back(instance.part);
  return parts;
}

/// The name of each instance, after those of its groups.
inline Names paths_of(const io::AssemblyData& data) {
  Names paths;
  for (const io::InstanceData& instance : data.instances) {
    std::string& path = paths.emplace_back(instance.name);
    for (std::uint32_t at = instance.group; at != miss; at = data.groups.at(at).parent) {
      path.insert(0, data.groups.at(at).name + '/');
    }
  }
  return paths;
}

/// Appends the position and the UV of each corner of each triangle, as the header of
/// read_assembly() describes them. A triangle that is not finite gives one number.
inline void add_corners(const io::MeshData& mesh, const Pose& m, std::vector<double>& all) {
  const bool mirrored = m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
                            m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
                            m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]) <
                        0;
  for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
    const std::size_t start = all.size();
    bool finite = true;
    for (const int corner : {0, mirrored ? 2 : 1, mirrored ? 1 : 2}) {
      const std::uint32_t v = mesh.triangle(i)[corner];
      for (const auto& row : m) {
        all.push_back(row[0] * mesh.vertices(v, 0) + row[1] * mesh.vertices(v, 1) +
                      row[2] * mesh.vertices(v, 2) + row[3]);
        finite = finite && std::isfinite(all.back());
      }
      const std::uint32_t uv = mesh.uv_triangles.empty() ? miss : mesh.uv_triangles.at(i)[corner];
      for (const double x : uv == miss ? Double2{-7, -7} : mesh.uvs.at(uv)) all.push_back(x);
    }
    if (finite) continue;
    all.resize(start);
    all.push_back(INFINITY);
  }
}

inline std::vector<double> corners_in(const io::MeshData& mesh) {
  std::vector<double> all;
  add_corners(mesh, identity_pose, all);
  return all;
}

inline std::vector<double> corners_in(const io::AssemblyData& data) {
  std::vector<double> all;
  for (const io::InstanceData& each : data.instances) {
    add_corners(data.parts.at(each.part).mesh, each.pose, all);
  }
  return all;
}

/// Whether the instances of a file, placed here and by flatten(), are exactly its read_mesh().
inline testing::AssertionResult keeps_the_mesh(const std::filesystem::path& path) {
  const io::MeshData mesh = io::read_mesh(path);
  const io::AssemblyData data = io::read_assembly(path);
  const io::MeshData flat = io::flatten(data);
  const std::vector<double> wanted = corners_in(mesh);
  if (corners_in(data) != wanted) return testing::AssertionFailure() << "the instances differ";
  if (corners_in(flat) != wanted) return testing::AssertionFailure() << "flatten() differs";
  if (data.unit != mesh.unit || flat.unit != mesh.unit || flat.soup != mesh.soup ||
      flat.vertices.scalar() != mesh.vertices.scalar()) {
    return testing::AssertionFailure() << "the unit or the kind of mesh differs";
  }
  return testing::AssertionSuccess();
}

/// A GLB file that is put together piece by piece.
class GlbWriter {
 public:
  /// Adds an accessor of floats, with 3 or 4 to an item, and returns its number.
  std::string add(const std::vector<float>& numbers, std::size_t width) {
    return add(bytes_of(numbers), numbers.size() / width, "VEC" + std::to_string(width), 5126);
  }

  /// Adds a mesh: the surface of the box from 0 to 1, each side in `cuts` by `cuts` squares.
  /// `more` goes into its primitive.
  void add_box(const std::string& name, std::uint32_t cuts = 1, const std::string& more = "") {
    std::vector<float> positions;
    std::vector<std::uint32_t> indices;
    const std::uint32_t row = cuts + 1;
    for (std::uint32_t side = 0; side < 6; ++side) {
      for (std::uint32_t i = 0; i < row * row; ++i) {
        const std::uint32_t column = i % row;
        const std::uint32_t line = i / row;
        std::array<float, 3> point{};
        point[side % 3] = side < 3 ? 1 : 0;
        point[(side + (side < 3 ? 1 : 2)) % 3] =
            static_cast<float>(column) / static_cast<float>(cuts);
        point[(side + (side < 3 ? 2 : 1)) % 3] =
            static_cast<float>(line) / static_cast<float>(cuts);
        positions.insert(positions.end(), point.begin(), point.end());
        const std::uint32_t v = side * row * row + i;
        if (column == cuts || line == cuts) continue;
        indices.insert(indices.end(), {v, v + 1, v + row + 1, v, v + row + 1, v + row});
      }
    }
    const std::string position = add(positions, 3);
    append(meshes_, R"({"name": ")" + name + R"(", "primitives": [{"attributes": {"POSITION": )" +
                        position + R"(}, "indices": )" +
                        add(bytes_of(indices), indices.size(), "SCALAR", 5125) + more + "}]}");
  }

  /// The file with these nodes. `more` goes into its outermost object.
  [[nodiscard]] std::string with_nodes(const std::string& nodes,
                                       const std::string& more = "") const {
    std::string json = R"({"asset": {"version": "2.0"}, "nodes": [)" + nodes + R"(], "meshes": [)" +
                       meshes_ + R"(], "accessors": [)" + accessors_ + R"(], "bufferViews": [)" +
                       views_ + R"(], "buffers": [{"byteLength": )" +
                       std::to_string(buffer_.size()) + "}]" + more + "}";
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto text = static_cast<std::uint32_t>(json.size());
    const auto data = static_cast<std::uint32_t>(buffer_.size());
    return "glTF" + bytes_of<std::uint32_t>({2, text + data + 28, text}) + "JSON" + json +
           bytes_of<std::uint32_t>({data}) + std::string("BIN\0", 4) + buffer_;
  }

  /// The member of a node that repeats its mesh by these attributes.
  static std::string copies(const std::string& attributes) {
    return R"("extensions": {"EXT_mesh_gpu_instancing": {"attributes": {)" + attributes + "}}}";
  }

 private:
  static void append(std::string& list, const std::string& item) {
    list.append(list.empty() ? "" : ",").append(item);
  }

  std::string add(const std::string& bytes, std::size_t count, const std::string& type, int code) {
    std::string number = std::to_string(count_++);
    append(views_, R"({"buffer": 0, "byteOffset": )" + std::to_string(buffer_.size()) +
                       R"(, "byteLength": )" + std::to_string(bytes.size()) + "}");
    append(accessors_, R"({"bufferView": )" + number + R"(, "componentType": )" +
                           std::to_string(code) + R"(, "count": )" + std::to_string(count) +
                           R"(, "type": ")" + type + "\"}");
    buffer_ += bytes;
    return number;
  }

  std::string buffer_;
  std::string views_;
  std::string accessors_;
  std::string meshes_;
  int count_ = 0;
};

/// A GLB file of `count` unit boxes, 2 apart along x, with 12 `cuts` squared triangles each.
inline std::string row_of_boxes(std::size_t count, std::uint32_t cuts) {
  GlbWriter glb;
  glb.add_box("box", cuts);
  std::vector<float> moves(3 * count);
  for (std::size_t i = 0; i < count; ++i) moves[3 * i] = static_cast<float>(2 * i);
  const std::string copies = GlbWriter::copies(R"("TRANSLATION": )" + glb.add(moves, 3));
  return glb.with_nodes(R"({"mesh": 0, )" + copies + "}");
}

}  // namespace kerf::test
