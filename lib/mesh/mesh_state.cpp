#include "mesh/mesh_state.hpp"

#include <algorithm>
#include <utility>

#include "arrays/views.hpp"
#include "mesh/mesh_facts.hpp"
#include "runtime/fail.hpp"
#include "runtime/retry.hpp"

namespace kerf::detail {
namespace {

// The most triangles in a piece. A quarter of the memory is left for staging, and for what the
// estimate misses.
std::size_t piece_size(const Call& call, Precision precision) {
  std::uint64_t count = most_primitives;
  while (count > 1 &&
         !TriangleTree::fits(call, 3 * count, count, call.available() / 4 * 3, precision)) {
    count = count * 7 / 8;
  }
  return count;
}

}  // namespace

MeshState::MeshState(const Context& context, const View& vertices,
                     const std::optional<View>& triangles, const MeshOptions& options)
    : SurfaceState(Access::runtime(context)), options_(options) {
  assign(vertices, triangles);
}

MeshState::MeshState(Call& call, std::shared_ptr<Runtime> context, const View& vertices,
                     const std::optional<View>& triangles, const std::optional<Double3>& origin,
                     const std::optional<EarlierRounding>& earlier)
    : SurfaceState(std::move(context)), options_{.local_origin = origin} {
  const View points = real_items(vertices, 3, "vertices");
  std::optional<View> indices;
  if (triangles) indices = integer_items(*triangles, 3, "triangles");
  SurfaceFacts found = mesh_facts(call, points, indices, options_);
  if (earlier) found.earlier_rounding = *earlier;
  if (!fits(call, found.vertex_count, found.triangle_count)) {
    fail(ErrorCode::out_of_memory,
         "a part of {} triangles and {} vertices does not fit on the device, which has {} bytes "
         "free and buffers of {} at most; a Mesh takes any size",
         found.triangle_count, found.vertex_count, call.available(), call.device().largest_buffer);
  }
  tree_ = TriangleTree(call, {points, Scalar::float32, found.origin}, indices ? &*indices : nullptr,
                       Purpose::query, found.origin, TriangleTree::Lifetime::part);
  set_facts(found);
}

void MeshState::replace_buffers(TriangleTree::Buffers buffers) {
  tree_.replace(std::move(buffers));
  moments_ = {};
  turns_ = {};
}

Scalar MeshState::real_scalar() const {
  return precision() == Precision::float64 ? Scalar::float64 : Scalar::float32;
}

Column MeshState::coordinates(const View& points) const {
  return {points, real_scalar(), precision() == Precision::float64 ? Double3{} : facts().origin};
}

bool MeshState::fits(const Call& call, std::uint64_t vertices, std::uint64_t triangles) const {
  return TriangleTree::fits(call, vertices, triangles, call.available(), precision());
}

void MeshState::forget_derived() {
  solidity_ = {};
  moments_ = {};
  turns_ = {};
  bounds_.reset();
}

void MeshState::build(Call& call, const View& given, std::optional<View> triangles) {
  if (precision() == Precision::float64 && !call.device().has_double) {
    refuse("double precision needs a device with a sound cl_khr_fp64, which {} lacks",
           call.device().name);
  }
  const Changing changing(*this);
  forget_derived();
  rays_ = 0;
  Column vertices{real_items(given, 3, "vertices"), real_scalar()};
  if (triangles) triangles = integer_items(*triangles, 3, "triangles");
  const View* indices = triangles ? &*triangles : nullptr;
  const SurfaceFacts next = mesh_facts(call, vertices.view, triangles, options_);
  if (precision() == Precision::float32) vertices.origin = next.origin;
  if (!fits(call, next.vertex_count, next.triangle_count) &&
      TriangleTree::fits(call, next.vertex_count, next.triangle_count,
                         call.available() + spare_bytes(call), precision())) {
    free_spares(call);
  }
  if (!fits(call, next.vertex_count, next.triangle_count)) {
    out_of_core_ = HostMesh(call, vertices, indices, next.origin);
    set_facts(next);
    // Now that the new mesh is accepted, the old one can make room for it.
    tree_ = {};
    if (!fits(call, next.vertex_count, next.triangle_count)) {
      call.log(LogLevel::warning,
               fmt::format("a mesh of {} triangles does not fit in the device's free memory; until "
                           "it does, each query builds it piece by piece, which is slow",
                           next.triangle_count));
      return;
    }
  }
  tree_ = TriangleTree(call, vertices, indices, options_.purpose, next.origin);
  set_facts(next);
  out_of_core_.reset();
}

void MeshState::assign(const View& vertices, const std::optional<View>& triangles) {
  run_call(*runtime, "build_mesh", [&](Call& call) { build(call, vertices, triangles); });
}

void MeshState::update(std::optional<std::size_t> first, const Column& vertices, Scalar given) {
  run_call(*runtime, "update_vertices", [&](Call& call) {
    const std::size_t count = vertices.view.size();
    const std::size_t all = facts().vertex_count;
    if (!first && count != all) refuse("the mesh has {} vertices, but {} were given", all, count);
    if (first && (*first > all || count > all - *first)) {
      refuse("the mesh has {} vertices, so not {} from number {} on", all, count, *first);
    }
    const Changing changing(*this);
    forget_derived();
    rays_ = 0;
    if (out_of_core_) {
      out_of_core_->move_vertices(call, vertices, first.value_or(0));
    } else {
      tree_.move_vertices(call, vertices, first.value_or(0));
    }
    // New vertices are mostly computed from the old, whose rounding they carry as well as their
    // own.
    if (count != 0 && given == Scalar::float32) {
      SurfaceFacts next = facts();
      next.earlier_rounding.of_floats = rounding_of_floats.of_floats;
      set_facts(next);
    }
  });
}

void MeshState::set_masks(const View& masks) {
  run_call(*runtime, "set_masks", [&](Call& call) {
    const std::size_t count = facts().triangle_count;
    if (!masks.empty() && masks.size() != count) {
      refuse("the mesh has {} triangles, but {} masks were given", count, masks.size());
    }
    const Changing changing(*this);
    forget_derived();
    if (out_of_core_) {
      out_of_core_->set_masks(call, masks);
    } else {
      tree_.set_masks(call, masks);
    }
  });
}

std::size_t MeshState::non_finite() const {
  return out_of_core_ ? out_of_core_->non_finite() : tree_.non_finite();
}

void MeshState::prepare_and_run(Call& call, bool first_try,
                                const std::function<void(Call&)>& work) {
  {
    const Changing changing(*this);
    if (first_try && out_of_core_ &&
        fits(call, out_of_core_->vertex_count(), out_of_core_->triangle_count())) {
      return move_to_device_for(call, work);
    }
    tree_.repair(call);
    if (first_try) tree_.restore_oriented(call);
  }
  work(call);
}

// Regrowth waits until rays have taken a few times as long as it does on a GPU, and then for a
// large call. Winding numbers that are summed over the tree depend on it. So the rule is the same
// for every device, and a tree that has given some stays.
void MeshState::expect_rays(Call& call, std::uint64_t rays) {
  const std::uint64_t triangles = tree_.triangle_count();
  const bool often = std::exchange(rays_, rays_ + rays) >= 16 * triangles + (1U << 23);
  const bool large = rays >= triangles / 2 + (1U << 16);
  if (often && large && !moments_ && call.choices().regrows) optimize(call);
}

void MeshState::optimize(Call& call) {
  const Changing changing(*this);
  if (tree_.optimize(call)) moments_ = {};
}

// The whole mesh may leave the query too little memory. It then goes out of core again, where the
// query's next try can succeed.
void MeshState::move_to_device_for(Call& call, const std::function<void(Call&)>& work) {
  std::optional<HostMesh> on_host = std::exchange(out_of_core_, std::nullopt);
  try {
    {
      const ProgressScope scope(call.advance(), 0.5);
      tree_ = on_host->whole(call, options_.purpose);
    }
    work(call);
    call.finish();
  } catch (...) {
    forget_derived();
    tree_ = {};
    out_of_core_ = std::move(on_host);
    throw;
  }
  call.log(LogLevel::info,
           fmt::format("a mesh of {} triangles has moved to the device", tree_.triangle_count()));
}

Buffer MeshState::upload_turns(Call& call, std::uint32_t mask, std::size_t first,
                               std::size_t count) const {
  if (mask != derived_mask_ || solidity_.turns.empty()) return {};
  Buffer turns = call.allocate(count);
  call.write(turns, 0, solidity_.turns.data() + first, count);
  return turns;
}

MeshView MeshState::whole_view(Call& call, std::uint32_t mask) {
  // A paused call may be halfway through what is derived.
  if (mask != derived_mask_ || call.cuts_in()) return {tree_, mask};
  if (!turns_) turns_ = upload_turns(call, mask, 0, tree_.triangle_count());
  return {tree_, mask, 0, &moments_, &turns_};
}

void MeshState::for_each_view(Call& call, std::uint32_t mask, const ViewWork& work) {
  for_each_view(call, mask, 0, facts().triangle_count, work);
}

void MeshState::for_each_view(Call& call, std::uint32_t mask, std::size_t first, std::size_t count,
                              const ViewWork& work) {
  if (!out_of_core_) return work(whole_view(call, mask));
  const std::size_t size = piece_size(call, precision());
  const std::size_t end = first + count;
  // A mesh with no triangles is one empty piece.
  do {
    const std::size_t taken = std::min(size, end - first);
    const ProgressScope scope(
        call.advance(),
        taken == 0 ? 1 : static_cast<double>(taken) / static_cast<double>(end - first));
    const Buffer turns = upload_turns(call, mask, first, taken);
    work({out_of_core_->piece(call, first, taken), mask, static_cast<std::uint32_t>(first), nullptr,
          &turns});
    first += taken;
  } while (first < end);
}

void MeshState::for_each_half_view(Call& call, std::size_t first, const bool& goes_on,
                                   const ViewWork& work) {
  if (!out_of_core_) return work({tree_});
  const std::size_t size = (piece_size(call, precision()) + 1) / 2;
  for (const std::size_t end = facts().triangle_count; first < end && goes_on; first += size) {
    const std::size_t taken = std::min(size, end - first);
    const ProgressScope scope(call.advance(),
                              static_cast<double>(taken) / static_cast<double>(end - first));
    work({.tree = out_of_core_->piece(call, first, taken),
          .first_triangle = static_cast<std::uint32_t>(first)});
  }
}

Memory MeshState::scratch_memory() const { return out_of_core_ ? Memory::host : Memory::device; }

// Out of core, each batch builds every piece again, so the batches grow with the mesh.
std::uint64_t MeshState::scratch_items(const Call& call, std::uint64_t item_bytes) const {
  constexpr std::uint64_t plenty = 1 << 22;
  if (out_of_core_) return std::max<std::uint64_t>(plenty, out_of_core_->triangle_count() / 8);
  const std::uint64_t room = std::min(call.available(), call.device().largest_buffer) / 2;
  return std::min(plenty, room / item_bytes);
}

double MeshState::reach(Call& /*call*/) {
  return precision() == Precision::float64 ? 0 : bounds().reach();
}

const Bounds& MeshState::bounds() {
  if (!bounds_) bounds_ = out_of_core_ ? out_of_core_->bounds() : tree_.bounds();
  return *bounds_;
}

Solidity& MeshState::solidity(std::uint32_t mask) {
  // With the same mask nothing is written, so threads may call this at once.
  if (derived_mask_ != mask) {
    derived_mask_ = mask;
    forget_derived();
  }
  return solidity_;
}

const Boundary& MeshState::boundary(Call& call, std::uint32_t mask) {
  std::optional<Boundary>& kept = solidity(mask).boundary;
  if (kept) return *kept;
  const ProgressScope scope(call.advance(), out_of_core_ ? 0.3 : 0.05);
  Boundary found;
  for_each_view(call, mask, [&](const MeshView& view) { found.add(call, view, !out_of_core_); });
  return kept.emplace(found);
}

}  // namespace kerf::detail
