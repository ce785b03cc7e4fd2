#include "io/scene.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "io/faces.hpp"

namespace kerf::detail {
namespace {

// A few lines can place millions of parts, which a fuzzer would report as a lack of memory.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr std::uint64_t most_instances = 10'000;
constexpr std::uint64_t most_placed = 10'000;
#else
constexpr std::uint64_t most_instances = 100'000'000;
constexpr std::uint64_t most_placed = most_soup_triangles;
#endif

class SceneFlattener {
 public:
  SceneFlattener(const FileScene& scene, const InputFile& file)
      : nodes_(scene.nodes), file_(file), totals_(nodes_.size()), uses_(nodes_.size()) {}

  io::MeshData run() {
    const Totals all = count(FileScene::root, 0);
    coordinates_.reserve(3 * all.vertices);
    mesh_.triangles.reserve(all.triangles);
    place(FileScene::root, unmoved);
    faces_.finish();
    mesh_.vertices = io::Rows(std::move(coordinates_), 3);
    return std::move(mesh_);
  }

 private:
  struct Totals {
    std::uint64_t vertices = 0;
    std::uint64_t triangles = 0;
    std::size_t levels = 0;
    std::uint64_t instances = 1;
  };

  /// A part is kept from its second use on, so that a scene of single uses is not held twice.
  struct Uses {
    bool any = false;
    std::shared_ptr<const io::MeshData> kept;
  };

  /// Each node is counted once, since a few that repeat each other can stand for billions.
  Totals count(std::size_t index, std::size_t depth) {
    if (depth + totals_[index].value_or(Totals()).levels > deepest_nesting) {
      file_.fail("a part contains itself, or parts are nested more than " +
                 std::to_string(deepest_nesting) + " deep");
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
    if (std::max(totals.vertices, totals.triangles) <= most_placed) return;
    file_.fail("the scene has more triangles or vertices than the limit of " +
               std::to_string(most_placed));
  }

  void place(std::size_t index, const Placement& placement) {
    if (totals_[index]->triangles == 0) return;
    const SceneNode& node = nodes_[index];
    if (node.triangles != 0) {
      Uses& uses = uses_[index];
      if (std::exchange(uses.any, true) && !uses.kept) uses.kept = node.load();
      append(uses.kept ? *uses.kept : *node.load(), placement);
    }
    for (const SceneNode::Child& child : node.children) {
      place(child.node, child.in_world ? child.placement : composed(placement, child.placement));
    }
  }

  void append(const io::MeshData& part, const Placement& placement) {
    const auto first = static_cast<std::uint32_t>(coordinates_.size() / 3);
    const auto first_uv = static_cast<std::uint32_t>(mesh_.uvs.size());
    const io::Rows& vertices = part.vertices;
    for (std::size_t i = 0, end = vertices.size(); i < end; ++i) {
      for (const double x : placed(placement, {vertices(i, 0), vertices(i, 1), vertices(i, 2)})) {
        coordinates_.push_back(x);
      }
    }
    mesh_.uvs.insert(mesh_.uvs.end(), part.uvs.begin(), part.uvs.end());
    const Triangle order = is_mirror(placement) ? Triangle{0, 2, 1} : Triangle{0, 1, 2};
    for (std::size_t i = 0; i < part.triangles.size(); ++i) {
      for (const std::uint32_t k : order) {
        const std::uint32_t uv = part.uv_triangles.empty() ? miss : part.uv_triangles[i][k];
        faces_.add_corner(first + part.triangles[i][k], uv == miss ? miss : first_uv + uv);
      }
      if (const char* fault = faces_.end_face()) file_.fail(fault);
    }
  }

  const std::vector<SceneNode>& nodes_;
  const InputFile& file_;
  std::vector<std::optional<Totals>> totals_;
  std::vector<Uses> uses_;
  std::vector<double> coordinates_;
  io::MeshData mesh_;
  Faces faces_{mesh_};
};

}  // namespace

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

Double3 placed(const Placement& placement, const Double3& point) {
  Double3 moved{};
  for (std::size_t i = 0; i < 3; ++i) {
    const auto& row = placement[i];
    moved[i] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
  }
  return moved;
}

bool is_mirror(const Placement& placement) {
  const auto& [x, y, z] = placement;
  double determinant = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    const std::size_t a = (k + 1) % 3;
    const std::size_t b = (k + 2) % 3;
    determinant += x[k] * (y[a] * z[b] - y[b] * z[a]);
  }
  return determinant < 0;
}

io::MeshData flatten_scene(const FileScene& scene, const InputFile& file) {
  io::MeshData mesh = SceneFlattener(scene, file).run();
  mesh.unit = scene.unit;
  return mesh;
}

}  // namespace kerf::detail
