// Wall thickness is a cast of closest hits from behind, between two kernels of
// cl/thickness/thickness.cl: one makes each triangle's rays, and one picks the nearest of their
// hits.

#include "kerf/thickness.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "arrays/async.hpp"
#include "mesh/mesh_state.hpp"
#include "rays/pieces.hpp"
#include "runtime/access.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"

namespace kerf {
namespace detail {
namespace {

constexpr std::uint32_t most_cone_rays = 1024;

// 1 - cos(radians) up to a right angle, by its series: std::cos differs between hosts.
double versine(double radians) {
  double sum = 0;
  for (int n = 24; n > 0; n -= 2) sum = radians * radians / (n * (n - 1)) * (1 - sum);
  return sum;
}

// Unit directions around +z, from the axis out to the rim: a Fibonacci lattice, with equal steps in
// z and the golden angle between neighbours.
std::vector<Float3> cone_directions(const ThicknessOptions& options) {
  if (!(options.cone_angle >= 0 && options.cone_angle < 90)) {
    refuse("the cone's angle must be at least 0 and below 90 degrees, not {}", options.cone_angle);
  }
  if (options.rays < 1 || options.rays > most_cone_rays) {
    refuse("a cone needs 1 to {} rays, not {}", most_cone_rays, options.rays);
  }
  constexpr Double2 golden = {-0.7373688780783197, 0.6754902942615238};
  const double rim = versine(options.cone_angle * std::numbers::pi / 180);
  std::vector<Float3> directions = {{0, 0, 1}};
  Double2 turn = {1, 0};
  for (std::uint32_t k = 1; k < options.rays && options.cone_angle > 0; ++k) {
    const double drop = rim * k / (options.rays - 1);
    const double radius = std::sqrt(drop * (2 - drop));
    directions.push_back({static_cast<float>(radius * turn[0]),
                          static_cast<float>(radius * turn[1]), static_cast<float>(1 - drop)});
    turn = {turn[0] * golden[0] - turn[1] * golden[1], turn[0] * golden[1] + turn[1] * golden[0]};
  }
  return directions;
}

// Measures one range of triangles after another. The rays and their hits stay on the device, except
// for a mesh in pieces, whose hits are merged on the host.
class WallGauge {
 public:
  WallGauge(Call& call, MeshState& mesh, const std::vector<Float3>& cone, std::uint32_t mask)
      : call_(call),
        mesh_(mesh),
        doubles_(mesh.options.precision == Precision::float64),
        mask_(mask),
        cone_rays_(static_cast<std::uint32_t>(cone.size())),
        cone_(call.allocate(cone.size() * sizeof(Float3))),
        hits_(Access::context(mesh.runtime), mesh.large ? Memory::host : Memory::device),
        float_rays_(Access::context(mesh.runtime), hits_.t.memory()),
        double_rays_(Access::context(mesh.runtime), hits_.t.memory()) {
    call.write(cone_, 0, cone.data(), cone.size() * sizeof(Float3));
    if (mesh.large) return;
    mesh.tree.repair(call);
    slots_ = call.allocate(mesh.triangle_count() * sizeof(std::uint32_t));
    const ProgressScope scope(call.advance(), 0);
    call.launch(kernel("find_triangle_slots"), mesh.triangle_count(),
                {mesh.tree.triangles(), slots_});
  }

  void measure(Walls& walls) {
    const std::size_t total = mesh_.triangle_count();
    const std::size_t batch = std::max<std::size_t>(rays_at_once() / cone_rays_, 1);
    for (std::size_t first = 0; first < total; first += batch) {
      if (first != 0) call_.checkpoint();
      const std::size_t count = std::min(batch, total - first);
      const ProgressScope scope(call_.advance(),
                                static_cast<double>(count) / static_cast<double>(total - first));
      aim(first, count);
      cast();
      pick(View(walls.thickness).slice(first, count), View(walls.opposite).slice(first, count));
    }
    call_.finish();
  }

 private:
  [[nodiscard]] Kernel kernel(std::string_view name) const {
    return {"thickness/thickness.cl", name, Unit::item, doubles_ ? "-DDOUBLES=1" : ""};
  }

  [[nodiscard]] UntypedArray& rays() {
    if (doubles_) return double_rays_;
    return float_rays_;
  }

  // A mesh in pieces is built once for each batch, so its batches grow with it.
  [[nodiscard]] std::uint64_t rays_at_once() const {
    constexpr std::uint64_t plenty = 1 << 22;
    if (mesh_.large) return std::max<std::uint64_t>(plenty, mesh_.triangle_count() / 8);
    return std::min(plenty, std::min(call_.available(), call_.device().largest_buffer) / 2 /
                                (doubles_ ? sizeof(DoubleRay) : sizeof(Ray)));
  }

  void aim(std::size_t first, std::size_t count) {
    Access::resize(call_, rays(), count * cone_rays_);
    const Scalar real = doubles_ ? Scalar::float64 : Scalar::float32;
    StreamPlan plan{.count = count,
                    .inputs = {{}, {}},
                    .outputs = {{Access::regroup(rays(), std::size_t{8} * cone_rays_), real}},
                    .share = 0.02};
    std::vector<Double3> soup(mesh_.large ? 3 * count : 0);
    if (mesh_.large) {
      for (std::size_t i = 0; i < soup.size(); ++i) {
        soup[i] = mesh_.large->query_corner(first + i / 3, i % 3);
      }
      const View masks = mesh_.large->masks();
      plan.inputs = {{Access::regroup(soup, 9), real},
                     {masks.empty() ? masks : masks.slice(first, count), Scalar::uint32}};
    }
    const TriangleTree& tree = mesh_.tree;
    stream(call_, plan, [&](const Batch& batch) {
      const auto by_number = [&](const Buffer& words) {
        return words ? Span{&words, first + batch.first, 1} : Span{};
      };
      const Span masks = mesh_.large ? batch.inputs[1] : by_number(tree.masks());
      std::vector<Argument> arguments = {
          batch.inputs[0], by_number(slots_), tree.triangles(), masks, mask_,
          cone_,           cone_rays_,        batch.outputs[0]};
      tree.add_vertices(arguments);
      // A mesh in pieces has an empty tree, which gives no `tree_origin`.
      if (doubles_ && mesh_.large) arguments.emplace_back(std::array<double, 4>{});
      call_.launch(kernel("aim_into_walls"), batch.count, arguments);
    });
  }

  // The rays are in the device's coordinates already, so no origin is taken from them.
  void cast() {
    const ProgressScope scope(call_.advance(), 0.98);
    const RayQuery query{.search = Search::closest,
                         .rays = rays(),
                         .fields = {.uv = false, .side = false, .point = false},
                         .hits = &hits_,
                         .mask = mask_,
                         .from_behind = true};
    if (mesh_.large) {
      cast_in_pieces(call_, *mesh_.large, {}, query);
    } else {
      cast_rays(call_, mesh_target(mesh_.tree, {}, mesh_.spill_hint), query);
    }
  }

  void pick(const View& thickness, const View& opposite) {
    stream(call_,
           {.count = thickness.size(),
            .inputs = {{Access::regroup(hits_.t, cone_rays_)},
                       {Access::regroup(hits_.triangle, cone_rays_), Scalar::uint32}},
            .outputs = {{thickness}, {opposite, Scalar::uint32}}},
           [&](const Batch& batch) {
             call_.launch(kernel("pick_thinnest"), batch.count,
                          {batch.inputs[0], batch.inputs[1], cone_rays_, batch.outputs[0],
                           batch.outputs[1]});
           });
  }

  Call& call_;
  MeshState& mesh_;
  bool doubles_;
  std::uint32_t mask_;
  std::uint32_t cone_rays_;
  Buffer cone_;
  Buffer slots_;
  Hits hits_;
  Array<Ray> float_rays_;
  Array<DoubleRay> double_rays_;
};

void measure_walls(MeshState& mesh, Walls& walls, const ThicknessOptions& options) {
  const std::vector<Float3> cone = cone_directions(options);
  run_call(*mesh.runtime, "thickness", [&](Call& call) {
    const std::size_t count = mesh.triangle_count();
    for (UntypedArray* array : std::array<UntypedArray*, 2>{&walls.thickness, &walls.opposite}) {
      Access::resize(call, *array, 0);
      Access::resize(call, *array, count);
    }
    if (count != 0) WallGauge(call, mesh, cone, options.mask).measure(walls);
  });
}

}  // namespace
}  // namespace detail

Walls Mesh::thickness(const ThicknessOptions& options) const {
  Walls walls;
  thickness(walls, options);
  return walls;
}

void Mesh::thickness(Walls& walls, const ThicknessOptions& options) const {
  detail::measure_walls(detail::mesh_of(state()), walls, options);
}

Pending Mesh::thickness_async(Walls& walls, const ThicknessOptions& options) const {
  auto& mesh = detail::mesh_of(state());
  return detail::run_later(
      *mesh.runtime, [&mesh, &walls, options] { detail::measure_walls(mesh, walls, options); });
}

}  // namespace kerf
