#include "io/scene.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "io/faces.hpp"

namespace kerf::detail {
namespace {

constexpr std::size_t deepest_scene = 1000;
constexpr std::uint64_t most_instances = 100'000'000;

Placement composed(const Placement& outer, const Placement& inner) {
  Placement both{};
  for (std::size_t row = 0; row < 3; ++row) {
    both[row][3] = outer[row][3];
    for (std::size_t column = 0; column < 4; ++column) {
      for (std::size_t k = 0; k < 3; ++k) both[row][column] += outer[row][k] * inner[k][column];
    }
  }
  return both;
}

bool is_mirror(const Placement& m) {
  double determinant = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    const std::size_t a = (k + 1) % 3;
    const std::size_t b = (k + 2) % 3;
    determinant += m[0][k] * (m[1][a] * m[2][b] - m[1][b] * m[2][a]);
  }
  return determinant < 0;
}

class SceneFlattener {
 public:
  SceneFlattener(const std::vector<SceneNode>& nodes, const InputFile& file)
      : nodes_(nodes), file_(file), totals_(nodes.size()) {}

  io::MeshData run(std::size_t root) {
    const Totals all = count(root, 0);
    coordinates_.reserve(3 * all.vertices);
    mesh_.triangles.reserve(all.triangles);
    place(root, unmoved);
    faces_.finish();
    mesh_.vertices = io::Rows(std::move(coordinates_), 3);
    return std::move(mesh_);
  }

  void check_all() {
    for (std::size_t i = 0; i < nodes_.size(); ++i) count(i, 0);
  }

 private:
  struct Totals {
    std::uint64_t vertices = 0;
    std::uint64_t triangles = 0;
    std::size_t levels = 0;
    std::uint64_t instances = 1;
  };

  /// Each node is counted once, since a few that repeat each other can stand for billions.
  Totals count(std::size_t index, std::size_t depth) {
    if (depth + totals_[index].value_or(Totals()).levels > deepest_scene) {
      file_.fail("a part contains itself, or parts are nested more than 1000 deep");
    }
    if (totals_[index]) return *totals_[index];
    const SceneNode& node = nodes_[index];
    Totals totals{node.vertices, node.triangles};
    check(totals);
    for (const SceneNode::Child& child : node.children) {
      const Totals below = count(child.node, depth + 1);
      totals = {totals.vertices + below.vertices, totals.triangles + below.triangles,
                std::max(totals.levels, below.levels + 1), totals.instances + below.instances};
      check(totals);
    }
    totals_[index] = totals;
    return totals;
  }

  void check(const Totals& totals) const {
    if (totals.instances > most_instances) {
      file_.fail("the scene has more parts than the limit of " + std::to_string(most_instances));
    }
    if (std::max(totals.vertices, totals.triangles) <= most_soup_triangles) return;
    file_.fail("the scene has more triangles or vertices than the limit of " +
               std::to_string(most_soup_triangles));
  }

  void place(std::size_t index, const Placement& placement) {
    if (totals_[index]->triangles == 0) return;
    const SceneNode& node = nodes_[index];
    if (node.triangles != 0) append(node.load(), placement);
    for (const SceneNode::Child& child : node.children) {
      place(child.node, composed(placement, child.placement));
    }
  }

  void append(const ScenePart& part, const Placement& placement) {
    const auto first = static_cast<std::uint32_t>(coordinates_.size() / 3);
    const auto first_uv = static_cast<std::uint32_t>(mesh_.uvs.size());
    const std::size_t vertices = part.positions.size() / 3;
    for (std::size_t i = 0; i < vertices; ++i) {
      const double* const p = &part.positions[3 * i];
      for (const auto& row : placement) {
        coordinates_.push_back(row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3]);
      }
      if (!part.uvs.empty()) mesh_.uvs.push_back({part.uvs[2 * i], part.uvs[2 * i + 1]});
    }
    const bool mirrored = is_mirror(placement);
    for (Triangle triangle : part.triangles) {
      if (mirrored) std::swap(triangle[1], triangle[2]);
      for (const std::uint32_t vertex : triangle) {
        if (vertex >= vertices) {
          file_.fail("there is no vertex " + std::to_string(vertex) + " in a part that has " +
                     std::to_string(vertices));
        }
        faces_.add_corner(first + vertex, part.uvs.empty() ? miss : first_uv + vertex);
      }
      if (const char* fault = faces_.end_face()) file_.fail(fault);
    }
  }

  const std::vector<SceneNode>& nodes_;
  const InputFile& file_;
  std::vector<std::optional<Totals>> totals_;
  std::vector<double> coordinates_;
  io::MeshData mesh_;
  Faces faces_{mesh_};
};

}  // namespace

void check_scene(const std::vector<SceneNode>& nodes, const InputFile& file) {
  SceneFlattener(nodes, file).check_all();
}

io::MeshData flatten_scene(const std::vector<SceneNode>& nodes, std::size_t root,
                           const InputFile& file) {
  return SceneFlattener(nodes, file).run(root);
}

}  // namespace kerf::detail
