#pragma once

#include <nlohmann/json.hpp>
#include <utility>

#include "cli/blocks.hpp"
#include "cli/run.hpp"

namespace kerf::test {

inline Shell block_shell(const Double3& low, const Double3& high, int cells = 1) {
  Shell shell;
  add_block(shell, low, high, cells);
  return shell;
}

inline Shell inside_out(Shell shell) {
  for (std::size_t i = 0; i < shell.size(); i += 3) std::swap(shell[i + 1], shell[i + 2]);
  return shell;
}

/// Scales along the axes, turns round each in turn, and shifts.
inline Pose pose_of(const Double3& shift, const Double3& angles = {},
                    const Double3& scale = {1, 1, 1}) {
  const Shell columns = posed({{scale[0], 0, 0}, {0, scale[1], 0}, {0, 0, scale[2]}}, angles);
  Pose pose{};
  for (std::size_t i = 0; i < 3; ++i) {
    pose[i] = {columns[0][i], columns[1][i], columns[2][i], shift[i]};
  }
  return pose;
}

inline std::string csv_of(const std::vector<Numbers>& rows) {
  std::ostringstream text;
  text << std::setprecision(17);
  for (const Numbers& row : rows) {
    for (const double& number : row) text << number << (&number == &row.back() ? '\n' : ',');
  }
  return text.str();
}

/// Parts and their instances, as a glTF file and as the triangles that those stand for.
class PlacedParts {
 public:
  /// Floats must hold the part's coordinates.
  std::size_t add_part(Shell part) {
    parts_.push_back(std::move(part));
    return parts_.size() - 1;
  }

  /// A part for each face of a block.
  std::vector<std::size_t> add_faces(const Shell& block) {
    std::vector<std::size_t> faces;
    const auto size = static_cast<std::ptrdiff_t>(block.size() / 6);
    for (auto face = block.begin(); face != block.end(); face += size) {
      faces.push_back(add_part({face, face + size}));
    }
    return faces;
  }

  void place(std::size_t part, const Pose& pose = identity_pose) {
    instances_.emplace_back(part, pose);
  }

  /// Writes NAME.gltf and NAME.bin.
  void write_gltf(const Folder& folder, const std::string& name) const {
    using nlohmann::json;
    json file = {{"asset", {{"version", "2.0"}}}};
    std::vector<float> numbers;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      file["accessors"].push_back({{"bufferView", 0},
                                   {"byteOffset", 4 * numbers.size()},
                                   {"componentType", 5126},
                                   {"count", parts_[i].size()},
                                   {"type", "VEC3"}});
      file["meshes"][i]["primitives"][0]["attributes"]["POSITION"] = i;
      for (const Double3& point : parts_[i]) {
        for (const double x : point) numbers.push_back(static_cast<float>(x));
      }
    }
    for (const auto& [part, pose] : instances_) {
      Numbers matrix;
      for (std::size_t k = 0; k < 4; ++k) {
        matrix.insert(matrix.end(), {pose[0][k], pose[1][k], pose[2][k], k == 3 ? 1.0 : 0.0});
      }
      file["nodes"].push_back({{"mesh", part}, {"matrix", matrix}});
    }
    file["bufferViews"].push_back({{"buffer", 0}, {"byteLength", 4 * numbers.size()}});
    file["buffers"].push_back({{"uri", name + ".bin"}, {"byteLength", 4 * numbers.size()}});
    folder.write(name + ".bin", bytes_of(numbers));
    folder.write(name + ".gltf", file.dump());
  }

  /// An OBJ file of the placed triangles, as one object or with one for each instance.
  [[nodiscard]] std::string obj(bool with_objects = false) const {
    std::string text;
    for (const auto& [part, m] : instances_) {
      Shell shell = parts_[part];
      for (Double3& point : shell) {
        const Double3 p = point;
        for (std::size_t i = 0; i < 3; ++i) {
          point[i] = m[i][0] * p[0] + m[i][1] * p[1] + m[i][2] * p[2] + m[i][3];
        }
      }
      double determinant = 0;
      for (std::size_t k = 0; k < 3; ++k) {
        determinant += m[0][k] * (m[1][(k + 1) % 3] * m[2][(k + 2) % 3] -
                                  m[1][(k + 2) % 3] * m[2][(k + 1) % 3]);
      }
      if (with_objects) text += "o object\n";
      text += shell_obj(determinant < 0 ? inside_out(shell) : shell);
    }
    return text;
  }

  /// The instance of each of these flattened triangles, or -1.
  [[nodiscard]] Numbers instances_of(Numbers triangles) const {
    Numbers owners = {-1};
    for (std::size_t i = 0; i < instances_.size(); ++i) {
      owners.insert(owners.end(), parts_[instances_[i].first].size() / 3, static_cast<double>(i));
    }
    for (double& number : triangles) number = owners.at(static_cast<std::size_t>(number + 1));
    return triangles;
  }

 private:
  std::vector<Shell> parts_;
  std::vector<std::pair<std::size_t, Pose>> instances_;
};

}  // namespace kerf::test
