// Meshes in PLY files.

#include <algorithm>
#include <utility>

#include "io/faces.hpp"
#include "io/mesh_formats.hpp"
#include "io/ply_file.hpp"

namespace kerf::detail {
namespace {

class PlyMeshReader {
 public:
  explicit PlyMeshReader(InputFile file)
      : ply_(std::move(file)), vertex_count_(ply_.vertices().count) {}

  io::MeshData read() {
    if (vertex_count_ > miss) ply_.file().fail("there are too many vertices");
    for (const PlyElement& element : ply_.elements()) {
      if (element.name == "vertex") {
        read_vertices(element);
      } else if (element.name == "face" && element.count != 0) {
        read_faces(element);
      } else if (element.name == "tristrips" && element.count != 0) {
        read_strips(element);
      } else {
        ply_.skip_element(element);
      }
    }
    ply_.expect_end();
    faces_.finish();
    if (mesh_.uv_triangles.empty() && !vertex_uvs_.empty()) {
      mesh_.uvs = std::move(vertex_uvs_);
      mesh_.uv_triangles = mesh_.triangles;
    }
    return std::move(mesh_);
  }

 private:
  using Axes = std::array<const PlyProperty*, 3>;

  void read_vertices(const PlyElement& element) {
    const Axes axes = {element.find({"x"}), element.find({"y"}), element.find({"z"})};
    if (std::find(axes.begin(), axes.end(), nullptr) != axes.end()) {
      ply_.file().fail("element 'vertex' needs the properties x, y and z");
    }
    if (std::all_of(axes.begin(), axes.end(), [&](auto* axis) { return ply_.has_floats(*axis); })) {
      read_vertices_as<float>(element, axes);
    } else {
      read_vertices_as<double>(element, axes);
    }
  }

  template <class Real>
  void read_vertices_as(const PlyElement& element, const Axes& axes) {
    const PlyProperty* const u = element.find({"s", "u", "texture_u", "texture_s"});
    const PlyProperty* const v = element.find({"t", "v", "texture_v", "texture_t"});
    if (u != nullptr && v != nullptr) vertex_uvs_.resize(element.count);
    std::vector<Real> coordinates(3 * element.count);
    for (std::size_t i = 0; i < element.count; ++i) {
      ply_.read_row(element, [&](const PlyProperty& property) {
        const std::size_t axis = std::find(axes.begin(), axes.end(), &property) - axes.begin();
        if (axis < 3) {
          coordinates[3 * i + axis] = static_cast<Real>(ply_.number(property.type));
          return true;
        }
        if (vertex_uvs_.empty() || (&property != u && &property != v)) return false;
        vertex_uvs_[i][&property == u ? 0 : 1] = ply_.number(property.type);
        return true;
      });
    }
    mesh_.vertices = io::Rows(std::move(coordinates), 3);
  }

  [[nodiscard]] const PlyProperty& corner_list(const PlyElement& element) const {
    const PlyProperty* list = element.find({"vertex_indices", "vertex_index"}, true);
    if (list == nullptr) ply_.file().fail("element '" + element.name + "' has no 'vertex_indices'");
    return *list;
  }

  [[noreturn]] void refuse_vertex(std::int64_t index) const {
    ply_.fail("there is no vertex " + std::to_string(index) +
              ": numbers start at 0, and the file has " + std::to_string(vertex_count_));
  }

  [[nodiscard]] std::uint32_t vertex(std::int64_t index) const {
    if (static_cast<std::uint64_t>(index) >= vertex_count_) refuse_vertex(index);
    return static_cast<std::uint32_t>(index);
  }

  void end_face() {
    if (const char* fault = faces_.end_face()) ply_.fail(fault);
  }

  void read_faces(const PlyElement& element) {
    const PlyProperty& corners = corner_list(element);
    if (const PlyProperty* uvs = element.find({"texcoord"}, true)) {
      return read_textured_faces(element, corners, *uvs);
    }
    mesh_.triangles.reserve(element.count);
    const bool usual = element.properties.size() == 1 && size_of(*corners.length_type) == 1 &&
                       (corners.type == NumberType::int32 || corners.type == NumberType::uint32);
    for (std::size_t i = 0; i < element.count; ++i) {
      if (usual) i += take_usual_triangles(element.count - i - 1);
      ply_.read_row(element, [&](const PlyProperty& property) {
        if (&property != &corners) return false;
        for (auto left = ply_.list_length(corners); left > 0; --left) {
          faces_.add_corner(vertex(ply_.integer(corners.type)));
        }
        return true;
      });
      end_face();
    }
  }

  /// The fast path for nearly all large files: rows of the byte 3 and three 32-bit numbers. It
  /// stops at any other row, and returns how many it took.
  std::size_t take_usual_triangles(std::size_t most) {
    constexpr std::size_t row_size = 13;
    const std::string_view bytes = ply_.buffered();
    const std::endian order = ply_.order();
    most = std::min(most, bytes.size() / row_size);
    std::size_t taken = 0;
    for (const char* row = bytes.data(); taken < most && *row == 3; ++taken, row += row_size) {
      const auto a = load_number<std::uint32_t>(row + 1, order);
      const auto b = load_number<std::uint32_t>(row + 5, order);
      const auto c = load_number<std::uint32_t>(row + 9, order);
      if (std::max({a, b, c}) >= std::min<std::uint64_t>(vertex_count_, 1U << 31)) break;
      mesh_.triangles.push_back({a, b, c});
    }
    ply_.consume(taken * row_size);
    return taken;
  }

  /// MeshLab gives each face a list with u and v for each corner, or an empty one.
  void read_textured_faces(const PlyElement& element, const PlyProperty& corners,
                           const PlyProperty& uvs) {
    std::vector<std::uint32_t> vertices;
    std::vector<double> numbers;
    for (std::size_t i = 0; i < element.count; ++i) {
      vertices.clear();
      numbers.clear();
      ply_.read_row(element, [&](const PlyProperty& property) {
        if (&property != &corners && &property != &uvs) return false;
        for (auto left = ply_.list_length(property); left > 0; --left) {
          if (&property == &uvs) numbers.push_back(ply_.number(uvs.type));
          if (&property == &corners) vertices.push_back(vertex(ply_.integer(corners.type)));
        }
        return true;
      });
      if (!numbers.empty() && numbers.size() != 2 * vertices.size()) {
        ply_.fail("'texcoord' must have two numbers for each corner");
      }
      if (mesh_.uvs.size() + vertices.size() >= miss) ply_.fail("there are too many UVs");
      for (std::size_t k = 0; k < vertices.size(); ++k) {
        faces_.add_corner(vertices[k],
                          numbers.empty() ? miss : static_cast<std::uint32_t>(mesh_.uvs.size()));
        if (!numbers.empty()) mesh_.uvs.push_back({numbers[2 * k], numbers[2 * k + 1]});
      }
      end_face();
    }
  }

  /// A -1 begins a new strip.
  void read_strips(const PlyElement& element) {
    const PlyProperty& corners = corner_list(element);
    for (std::size_t i = 0; i < element.count; ++i) {
      ply_.read_row(element, [&](const PlyProperty& property) {
        if (&property != &corners) return false;
        std::vector<std::uint32_t> strip;
        for (auto left = ply_.list_length(corners); left > 0; --left) {
          const std::int64_t index = ply_.integer(corners.type);
          if (index == -1) {
            strip.clear();
            continue;
          }
          strip.push_back(vertex(index));
          if (strip.size() < 3) continue;
          for (const std::size_t k : strip_triangle(strip.size() - 3)) faces_.add_corner(strip[k]);
          end_face();
        }
        return true;
      });
    }
  }

  PlyFile ply_;
  std::uint64_t vertex_count_;
  io::MeshData mesh_;
  Faces faces_{mesh_};
  std::vector<Double2> vertex_uvs_;
};

}  // namespace

io::MeshData read_ply(InputFile file) { return PlyMeshReader(std::move(file)).read(); }

}  // namespace kerf::detail
