// Wall thickness is a cast of closest hits from behind, between two kernels of
// cl/thickness/thickness.cl: one makes each triangle's rays, and one picks the nearest of their
// hits.

#include "thickness/thickness.hpp"

#include <algorithm>
#include <optional>

#include "arrays/async.hpp"
#include "mesh/mesh_state.hpp"
#include "rays/cast.hpp"
#include "solids/solid.hpp"
#include "thickness/cone.hpp"

namespace kerf {
namespace detail {
namespace {

constexpr std::string_view thickness_program = "thickness/thickness.cl";

// Measures one batch of triangles after another.
class WallGauge {
 public:
  WallGauge(Call& call, MeshState& mesh, const std::vector<Float3>& cone, std::uint32_t mask)
      : call_(call),
        mesh_(mesh),
        mask_(mask),
        cone_rays_(static_cast<std::uint32_t>(cone.size())),
        cone_(call, {cone}),
        rays_(Access::context(mesh.runtime), mesh.scratch_memory(), mesh.real_scalar(), 8),
        hits_(Access::context(mesh.runtime), mesh.scratch_memory()) {}

  // With `watch`, returns whether a ray has met nothing, or a triangle from the front. The walls
  // are then wrong.
  bool measure(Walls& walls, bool watch) {
    strayed_ = watch ? call_.allocate(4) : Buffer();
    if (watch) call_.fill(strayed_, 1, 0);
    const std::size_t total = walls.size();
    const std::uint64_t rays = mesh_.scratch_items(call_, 8 * scalar_size(mesh_.real_scalar()));
    const std::size_t batch = std::max<std::size_t>(rays / cone_rays_, 1);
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
    return watch && call_.read<std::uint32_t>(strayed_) != 0;
  }

 private:
  // The place of each of a view's triangles in its tree. Batches of the same view share them.
  const Buffer& slots_of(const MeshView& view) {
    if (slots_view_ != view.first_triangle) {
      slots_ = {};
      slots_ = call_.allocate(std::uint64_t{view.triangle_count()} * 4);
      view.launch(call_, {thickness_program, "find_triangle_slots"}, view.triangle_count(),
                  {slots_});
      slots_view_ = view.first_triangle;
    }
    return slots_;
  }

  // The rays, with those of a triangle as one item.
  [[nodiscard]] View cones() const { return Access::regroup(rays_, std::size_t{8} * cone_rays_); }

  void aim(std::size_t first, std::size_t count) {
    const ProgressScope scope(call_.advance(), 0.02);
    size_fields(call_, {{&rays_}}, count * cone_rays_);
    const auto [of_floats, least, relative, most] = mesh_.facts().earlier_rounding;
    const Argument earlier = wall_reals(mesh_, {of_floats, least, relative, most});
    const auto [x, y, z] = mesh_.coordinates({}).origin;
    const Argument origin = wall_reals(mesh_, {x, y, z, 0});
    mesh_.for_each_view(call_, mask_, first, count, [&](const MeshView& view) {
      const std::size_t begin = std::max<std::size_t>(first, view.first_triangle);
      const std::size_t end =
          std::min(first + count, std::size_t{view.first_triangle} + view.triangle_count());
      const Span slots{&slots_of(view), begin - view.first_triangle, 1};
      const Column own{cones().slice(begin - first, end - begin), mesh_.real_scalar()};
      stream(call_, {.count = end - begin, .outputs = {own}}, [&](const Batch& batch) {
        view.launch(call_, {thickness_program, "aim_into_walls"}, batch.count,
                    {slots.from(batch.first), cone_.span(), cone_rays_, *view.turns, earlier,
                     origin, batch.outputs[0]});
      });
    });
  }

  void cast() {
    const ProgressScope scope(call_.advance(), 0.98);
    mesh_.cast(call_, {.search = Search::closest,
                       .rays = rays_,
                       .fields = {.uv = false, .side = false, .point = false},
                       .hits = &hits_,
                       .mask = mask_,
                       .from_behind = true,
                       .fronts_block = static_cast<bool>(strayed_),
                       .local = true});
  }

  void pick(const View& thickness, const View& opposite) {
    // The precision is named only so that this kernel shares the others' program.
    const Variant variant = Variant().with(doubles_switch, mesh_.precision() == Precision::float64);
    stream(call_,
           {.count = thickness.size(),
            .inputs = {{Access::regroup(hits_.t, cone_rays_)},
                       {Access::regroup(hits_.triangle, cone_rays_), Scalar::uint32},
                       {strayed_ ? cones() : View(), mesh_.real_scalar()}},
            .outputs = {{thickness}, {opposite, Scalar::uint32}}},
           [&](const Batch& batch) {
             call_.launch({thickness_program, "pick_thinnest", Unit::item, variant}, batch.count,
                          {batch.inputs[0], batch.inputs[1], cone_rays_, batch.outputs[0],
                           batch.outputs[1], batch.inputs[2], strayed_});
           });
  }

  Call& call_;
  MeshState& mesh_;
  std::uint32_t mask_;
  std::uint32_t cone_rays_;
  Resident cone_;
  ScratchArray rays_;
  Hits hits_;
  Buffer strayed_;
  Buffer slots_;
  std::optional<std::uint32_t> slots_view_;  // MeshView::first_triangle of the slots' view.
};

void ask_walls(MeshState& mesh, Walls& walls, const ThicknessOptions& options) {
  mesh.run_query("thickness", [&](Call& call) { measure_walls(call, mesh, walls, options); });
}

}  // namespace

Argument wall_reals(const MeshState& mesh, const std::array<double, 4>& numbers) {
  if (mesh.precision() == Precision::float64) return numbers;
  std::array<float, 4> floats{};
  std::ranges::transform(numbers, floats.begin(), [](double x) { return static_cast<float>(x); });
  return floats;
}

void measure_walls(Call& call, MeshState& mesh, Walls& walls, const ThicknessOptions& options) {
  const std::vector<Float3> cone = cone_directions(options);
  const std::size_t count = mesh.facts().triangle_count;
  size_fields(call, {{&walls.thickness}, {&walls.opposite}}, count);
  if (count == 0) return;
  // Where triangles face outwards and bodies are apart, each ray first meets one from behind. So
  // measuring such a mesh shows that it need not be oriented. The first call on any other mesh
  // measures twice.
  const bool unsure = !examine_solid(call, mesh, options.mask).faces_out;
  const auto measure = [&](bool watch) {
    const ProgressScope scope(call.advance(), watch ? 0.9 : 1);
    return WallGauge(call, mesh, cone, options.mask).measure(walls, watch);
  };
  if (measure(unsure)) {
    orient_solid(call, mesh, options.mask);
    measure(false);
  }
  mesh.solidity(options.mask).faces_out = true;
}

}  // namespace detail

Walls Mesh::thickness(const ThicknessOptions& options) const {
  Walls walls;
  thickness(walls, options);
  return walls;
}

void Mesh::thickness(Walls& walls, const ThicknessOptions& options) const {
  detail::ask_walls(detail::mesh_of(state()), walls, options);
}

Pending Mesh::thickness_async(Walls& walls, const ThicknessOptions& options) const {
  auto& mesh = detail::mesh_of(state());
  return detail::query_later(*mesh.runtime,
                             [&mesh, &walls, options] { detail::ask_walls(mesh, walls, options); });
}

}  // namespace kerf
