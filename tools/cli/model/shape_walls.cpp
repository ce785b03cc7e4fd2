#include "model/shape_walls.hpp"

#include <array>
#include <utility>

#include "corners.hpp"

namespace kerf::cli {
namespace {

/// Where there are more than so many shapes, those with few triangles are measured in trays.
constexpr std::size_t most_single_shapes = 256;
constexpr std::size_t most_tray_triangles = 1024;

/// Small shapes side by side in one mesh, since a mesh takes milliseconds however small it is. Each
/// is scaled by a power of two to fit its cell.
class Tray {
 public:
  static constexpr std::size_t across = 4;

  [[nodiscard]] bool full() const { return numbers_.size() == across * across * across; }

  void add(std::size_t number, const io::MeshData& mesh, Pose pose) {
    const Box box = placed(pose, box_of(mesh));
    const double factor =
        std::isnormal(box.size()) ? std::ldexp(0.5, -std::ilogb(box.size())) : 1.0;
    const Double3 centre = box.finite() ? box.centre() : Double3{};
    std::size_t cell = numbers_.size();
    for (std::size_t k = 0; k < 3; ++k, cell /= across) {
      for (double& entry : pose[k]) entry *= factor;
      pose[k][3] = 1.25 * (static_cast<double>(cell % across) - 1.5) - factor * centre[k];
    }
    data_.instances.push_back({static_cast<std::uint32_t>(numbers_.size()), pose});
    data_.parts.push_back({mesh});
    numbers_.push_back(number);
    factors_.push_back(factor);
    shifts_.push_back(column_of(pose, 3));
  }

  /// Puts each shape's walls in its place in `all`, and empties the tray.
  void measure(const Context& context, const MeshOptions& options, const WallRequest& request,
               std::vector<ShapeWalls>& all) {
    if (numbers_.empty()) return;
    const io::MeshData mesh = io::flatten(data_);
    const ShapeWalls walls = measure_mesh(io::make_mesh(context, mesh, options), mesh, request);
    std::uint32_t first = 0;
    for (std::size_t cell = 0; cell < numbers_.size(); ++cell) {
      const auto end = static_cast<std::uint32_t>(first + data_.parts[cell].mesh.triangle_count());
      const double factor = factors_[cell];
      ShapeWalls& own = all[numbers_[cell]];
      for (std::uint32_t i = first; i < end; ++i) {
        const bool met = walls.opposite[i] >= first && walls.opposite[i] < end;
        own.thickness.push_back(met ? static_cast<float>(walls.thickness[i] / factor) : HUGE_VALF);
        own.opposite.push_back(met ? walls.opposite[i] - first : miss);
        const LeastWall& least = walls.least[i];
        own.least.push_back(least.opposite >= first && least.opposite < end
                                ? LeastWall{static_cast<float>(least.thickness / factor),
                                            least.opposite - first,
                                            1 / factor * (least.start - shifts_[cell]),
                                            1 / factor * (least.end - shifts_[cell])}
                                : LeastWall{});
        own.area.push_back(walls.area[i] / factor / factor);
        if (request.with_rounding) own.rounding.push_back(walls.rounding[i] / factor);
      }
      first = end;
    }
    *this = {};
  }

 private:
  io::AssemblyData data_;
  std::vector<std::size_t> numbers_;
  std::vector<double> factors_;
  std::vector<Double3> shifts_;
};

SharedMesh stretched_mesh(const SharedMesh& mesh, const Pose& stretch) {
  if (stretch == identity_pose) return mesh;
  io::AssemblyData one;
  one.parts.push_back({*mesh});
  one.instances.push_back({0, stretch});
  return std::make_shared<const io::MeshData>(io::flatten(one));
}

}  // namespace

ShapeWalls measure_mesh(const Mesh& mesh, const io::MeshData& data, const WallRequest& request) {
  const Walls walls = mesh.thickness(request.options);
  ShapeWalls own{walls.thickness.to_vector(), walls.opposite.to_vector(), {}, {}, {}};
  const LeastWalls least = mesh.least_walls(request.least);
  own.least.reserve(walls.size());
  own.area.reserve(walls.size());
  for (std::size_t i = 0; i < walls.size(); ++i) {
    own.least.push_back(
        {static_cast<float>(least.thickness[i]), least.opposite[i], least.start[i], least.end[i]});
    const Corners corners = corners_of(data, i);
    own.area.push_back(corners.finite() ? corners.area() : std::nan(""));
    if (!request.with_rounding) continue;
    own.rounding.push_back(mesh.face_rounding(corners.a, corners.b, corners.c));
  }
  return own;
}

std::vector<ShapeWalls> measure_shapes(const Context& context, const Model& model,
                                       const Bodies& bodies,
                                       const std::vector<StretchedShape>& shapes,
                                       const WallRequest& request) {
  std::vector<ShapeWalls> all(shapes.size());
  // One open shape would keep the closed ones of its tray from being oriented.
  std::array<Tray, 2> trays;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    SharedMesh mesh = bodies.mesh(model, shapes[i].shape);
    if (shapes.size() <= most_single_shapes || mesh->triangle_count() > most_tray_triangles) {
      mesh = stretched_mesh(mesh, shapes[i].stretch);
      all[i] = measure_mesh(io::make_mesh(context, *mesh, model.options()), *mesh, request);
      continue;
    }
    Tray& tray = trays.at(io::summarize(*mesh).closed ? 1 : 0);
    tray.add(i, *mesh, shapes[i].stretch);
    if (tray.full()) tray.measure(context, model.options(), request, all);
  }
  for (Tray& tray : trays) tray.measure(context, model.options(), request, all);
  return all;
}

}  // namespace kerf::cli
