#include "tree/triangle_tree.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"
#include "tree/regrow.hpp"
#include "tree/soup.hpp"
#include "tree/spans.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view triangle_program = "tree/triangle_tree.cl";

// Uses the same work-group size as fitting, so that a GPU compiles the program only once.
Kernel triangle_kernel(const Call& call, std::string_view name, Unit unit = Unit::item) {
  const bool serial = call.choices().serial_tiles && unit == Unit::tile;
  return {triangle_program, name, unit, {}, serial ? 1U : 128U};
}

// Larger leaves make fewer nodes to link and fit, but slow rays by about 5%.
constexpr std::uint32_t triangles_to_a_leaf(Purpose purpose) {
  return purpose == Purpose::update ? 7 : 4;
}

// A refitted tree is rebuilt once it is this much worse than at its best, by the surface area
// heuristic (as in Lauterbach et al. 2006) or by the overlap of cl/tree/extent.h.
constexpr float tolerated_decay = 1.25F;

// A regrown tree must have less than this share of the area. One that gains less on the whole can
// lose much along some directions.
constexpr float regrown_area = 0.96F;

// From this many copied triangles on, it is worth a second pass to set them apart.
constexpr std::uint32_t many_copies = 256;

// From 1,000 to 32,000 samples. An odd stride does not keep to one half of each quad.
std::uint32_t sampling_stride(std::uint32_t count) {
  return std::max(std::min(count / 1024, 31U), count / 32768) | 1;
}

}  // namespace

void refuse_index(std::uint64_t triangle, std::uint64_t vertex_count) {
  refuse("triangle {} names a vertex that is not among the {} given", triangle, vertex_count);
}

// For each triangle, a build holds at most: its indices and centre (24 bytes), its key and place in
// the order (8), its stored form (16), a third of a node with its sums (32) and the plan for
// fitting (8). The pool rounds sizes up by a sixteenth.
bool TriangleTree::fits(const Call& call, std::uint64_t vertices, std::uint64_t triangles,
                        std::uint64_t available, Precision precision) {
  const std::uint64_t doubles = precision == Precision::float64 ? 24 * vertices : 0;
  if (doubles / 16 * 17 > available || doubles > call.device().largest_buffer) return false;
  available -= doubles / 16 * 17;
  return triangles <= most_primitives && vertices < miss &&
         17 * vertices + 94 * triangles <= available &&
         std::max(16 * vertices, 22 * triangles + 64) <= call.device().largest_buffer;
}

TriangleTree::TriangleTree(Call& call, const Column& vertices, const View* triangles,
                           Purpose purpose, const Double3& tree_origin, Lifetime lifetime)
    : purpose_(purpose),
      lifetime_(lifetime),
      keeps_doubles_(vertices.on_device == Scalar::float64),
      tree_origin_{tree_origin[0], tree_origin[1], tree_origin[2]} {
  const std::uint64_t vertex_count = vertices.view.size();
  const std::uint64_t count = triangles != nullptr ? triangles->size() : vertex_count / 3;
  if (count != 0 && vertex_count == 0) refuse_index(0, 0);
  vertex_count_ = static_cast<std::uint32_t>(vertex_count);
  triangle_count_ = static_cast<std::uint32_t>(count);
  if (count == 0) return;

  arrays_.vertices = call.allocate(vertex_count * 16);
  if (keeps_doubles_) arrays_.doubles = call.allocate(vertex_count * 24);
  Buffer status = keeps_doubles_ ? new_status(call) : call.allocate(sizeof(BuildStatus));
  store(call, vertices, 0, status);
  const Column indices{triangles != nullptr ? *triangles : View(), Scalar::uint32};
  build(call, Resident(call, indices).span(), false, std::move(status));
  if (triangles == nullptr && purpose == Purpose::query) {
    shared_count_ = share_vertices(call, arrays_, triangle_count_);
    if (shared_count_ != 0) sharing_ = Sharing::shared;
  }
}

// Storing floats also clears `status`.
void TriangleTree::store(Call& call, const Column& vertices, std::uint64_t first,
                         const Buffer& status) const {
  stream(call, {.count = vertices.view.size(), .inputs = {vertices}}, [&](const Batch& batch) {
    const Span rounded{&arrays_.vertices, first + batch.first, 1};
    if (keeps_doubles_) {
      call.launch(
          {"tree/double_vertices.cl", "store_double_vertices"}, batch.count,
          {batch.inputs[0], tree_origin_, Span{&arrays_.doubles, 3 * rounded.at, 3}, rounded});
    } else {
      call.launch(triangle_kernel(call, "store_vertices"), batch.count,
                  {batch.inputs[0], rounded, status});
    }
  });
}

Leaves TriangleTree::leaves(const Buffer& triangles) const {
  return {triangle_program, {triangles, arrays_.vertices, arrays_.doubles}};
}

// The caller's triangles, as ORDER_PARAMETERS takes them.
struct TriangleTree::Source {
  const Span& given;
  std::uint32_t numbered;
  SpatialOrder& order;
};

// A fitted tree, with the triangles in its order.
struct TriangleTree::Linked {
  Buffer triangles;
  Tree tree{};
  BuildStatus result{};
};

TriangleTree::Linked TriangleTree::link(Call& call, const Source& source, const Buffer& status,
                                        bool sample) const {
  const std::uint64_t count = triangle_count_;
  const std::uint32_t stride = sampling_stride(triangle_count_);
  const auto samples = static_cast<std::uint32_t>(sample ? divide_up(count, stride) : 0);
  Linked linked{call.allocate(count * 16)};
  call.launch(triangle_kernel(call, "order_triangles"), count,
              {source.given, source.numbered, source.order.order(), vertex_count_, linked.triangles,
               samples, stride, arrays_.vertices, source.order.keys(), status});
  linked.tree =
      Tree(call, source.order, triangles_to_a_leaf(purpose_), status, purpose_ == Purpose::update,
           lifetime_ == Lifetime::part ? most_part_levels : most_levels);
  linked.result = linked.tree.fit(call, leaves(linked.triangles), status);
  return linked;
}

// Returns nothing if memory is short.
OrientedFit TriangleTree::fit_boxes(Call& call, const Tree& tree, const Buffer& triangles) const
    try {
  return fit_oriented(call, tree, triangles, arrays_.vertices, triangle_count_);
} catch (const Error& error) {
  if (error.code() != ErrorCode::out_of_memory) throw;
  call.log(LogLevel::info, "there is no room for oriented boxes, so tilted slivers will be slow");
  return {};
}

// Builds a second tree, in the order of tree/spans.hpp, and keeps the better. Where memory is
// short, the first stays.
void TriangleTree::try_spans(Call& call, const Source& source, Buffer& status, Linked& linked,
                             OrientedFit& fit) const try {
  const auto measure = [&](const Linked& which) {
    return fit_oriented(call, which.tree, which.triangles, arrays_.vertices, triangle_count_);
  };
  if (fit.area == 0) fit = measure(linked);
  sort_by_spans(call, source.order, linked.tree, linked.triangles, arrays_.vertices);
  Buffer sorted_status = call.allocate(sizeof(BuildStatus));
  call.copy(status, 0, sorted_status, 0, sizeof(BuildStatus));
  Linked sorted = link(call, source, sorted_status);
  OrientedFit sorted_fit = measure(sorted);
  if (!is_better(sorted_fit, fit)) return;
  status = std::move(sorted_status);
  linked = std::move(sorted);
  fit = std::move(sorted_fit);
} catch (const Error& error) {
  if (error.code() != ErrorCode::out_of_memory) throw;
}

// Changes nothing unless it succeeds. `status` is all zeros.
void TriangleTree::build(Call& call, const Span& given, bool numbered, Buffer status) {
  const std::uint64_t count = triangle_count_;
  const std::uint32_t has_numbers = numbered ? 1 : 0;
  const Buffer centres = call.allocate(count * 12);
  const Kernel centring = triangle_kernel(call, "centre_triangles", Unit::tile);
  const std::uint32_t group = call.tile_group(centring);
  const std::uint32_t items = points_to_bound(triangle_count_, group);
  call.launch(centring, divide_up(count, std::uint64_t{group} * items),
              {given, has_numbers, triangle_count_, items, arrays_.vertices, vertex_count_, centres,
               status});
  SpatialOrder order(call, {&centres, 0, 3}, 3, triangle_count_, status, true);
  const Source source{given, has_numbers, order};
  Linked linked = link(call, source, status, true);
  if (linked.result.bad_index != 0) refuse_index(~linked.result.bad_index, vertex_count_);

  // Nearly every mesh is done by now.
  while (linked.result.may_have_long_run != 0 && order.refine(call)) {
    linked = {};
    linked = link(call, source, status);
  }
  const bool has_copies =
      linked.result.copies >= std::max(many_copies, 8 * sampling_stride(triangle_count_));
  if (has_copies && call.available() >= 24 * count) {
    // Copies of the two halves of a quad have one centre, and would alternate. See REPEATS.
    linked.tree = {};
    Buffer hashes = call.allocate(count * 4);
    call.launch(triangle_kernel(call, "hash_triangles"), count,
                {linked.triangles, arrays_.vertices, arrays_.doubles, hashes});
    linked = {};
    order.break_ties(call, std::move(hashes));
    linked = link(call, source, status);
  }
  OrientedFit fit;
  if (fits_badly(linked.result, triangle_count_)) {
    fit = fit_boxes(call, linked.tree, linked.triangles);
  }
  if (lifetime_ != Lifetime::one_query &&
      (fit.nodes || has_crossing_slivers(linked.result, triangle_count_))) {
    try_spans(call, source, status, linked, fit);
  }
  // Regrowth would part copies, which must follow each other to be skipped.
  const bool may_regrow = purpose_ == Purpose::query && lifetime_ == Lifetime::kept &&
                          count >= fewest_regrown_triangles && !has_copies;
  keep(call, std::move(linked), std::move(status), std::move(fit.nodes));
  may_regrow_ = may_regrow;
}

void TriangleTree::keep(Call& call, Linked linked, Buffer status, Buffer oriented) {
  if (purpose_ == Purpose::query && lifetime_ != Lifetime::part) linked.tree.shrink(call);
  call.finish();
  arrays_.triangles = std::move(linked.triangles);
  status_ = std::move(status);
  tree_ = std::move(linked.tree);
  non_finite_ = linked.result.non_finite;
  root_ = linked.result.root;
  least_decay_ = linked.result.decay;
  least_overlap_ = linked.result.overlap;
  keep_oriented(call, std::move(oriented));
}

bool TriangleTree::optimize(Call& call) try {
  if (!may_regrow_ || !has_room_to_regrow(call, triangle_count_)) return false;
  const bool kept = try_regrowth(call);
  may_regrow_ = false;
  return kept;
} catch (const Error& error) {
  if (error.code() != ErrorCode::out_of_memory) throw;
  return may_regrow_ = false;
}

// Changes nothing unless the new tree is better.
bool TriangleTree::try_regrowth(Call& call) {
  const ProgressScope scope(call.advance(), 0.1);
  Buffer status = new_status(call);
  Linked linked{call.allocate(std::uint64_t{triangle_count_} * 16)};
  std::optional<Tree> tree =
      regrow(call, tree_, arrays_, triangle_count_, linked.triangles, status);
  if (!tree) return false;
  linked.tree = std::move(*tree);
  linked.result = linked.tree.fit(call, leaves(linked.triangles), status);
  const auto measure = [&](const Tree& which, const Buffer& triangles) {
    return fit_oriented(call, which, triangles, arrays_.vertices, triangle_count_, true);
  };
  OrientedFit fit;
  if (oriented_bytes_ != 0) {
    fit = measure(linked.tree, linked.triangles);
    const OrientedFit first = measure(tree_, arrays_.triangles);
    if (!is_better(fit, first) || !(fit.area < regrown_area * first.area)) return false;
  } else if (!(linked.result.decay < regrown_area * least_decay_)) {
    return false;
  }
  keep(call, std::move(linked), std::move(status), std::move(fit.nodes));
  return true;
}

void TriangleTree::move_vertices(Call& call, const Column& vertices, std::uint64_t first) {
  if (triangle_count_ == 0 || vertices.view.empty()) return;
  check_context(call, vertices.view);
  stale_ = true;
  *oriented_ = {};
  forget_derived_nodes();
  if (sharing_ == Sharing::shared) {
    spread_vertices(call, arrays_, triangle_count_);
    sharing_ = Sharing::spread;
  }
  store(call, vertices, first);
  repair(call);
}

void TriangleTree::repair(Call& call) {
  if (!stale_) return;
  if (sharing_ == Sharing::spread) {
    index_own_vertices(call, arrays_, triangle_count_);
    sharing_ = Sharing::none;
  }
  const BuildStatus result = tree_.fit(call, leaves(arrays_.triangles), status_);
  non_finite_ = result.non_finite;
  root_ = result.root;
  // If the mesh had no area when it was built, its order may be arbitrary: rebuild once it has
  // some.
  const bool decayed = std::isfinite(least_decay_) ? result.decay > tolerated_decay * least_decay_
                                                   : std::isfinite(result.decay);
  least_decay_ = std::fmin(least_decay_, result.decay);
  least_overlap_ = std::fmin(least_overlap_, result.overlap);
  if (decayed || !(result.overlap <= tolerated_decay * least_overlap_)) {
    call.log(LogLevel::debug, "rebuilding a tree that refitting has made slow");
    try {
      build(call, {&arrays_.triangles, 0, 4}, true, new_status(call));
      stale_ = false;
      return;
    } catch (const Error& error) {
      // The refitted tree still gives the right answers.
      if (error.code() != ErrorCode::out_of_memory) throw;
    }
  }
  keep_oriented(call, fits_badly(result, triangle_count_)
                          ? fit_boxes(call, tree_, arrays_.triangles).nodes
                          : Buffer());
  stale_ = false;
}

// Changes nothing unless it succeeds.
void TriangleTree::set_masks(Call& call, const View& masks) {
  Buffer copy;
  if (!masks.empty()) {
    copy = call.allocate(masks.size() * 4);
    upload(call, {masks, Scalar::uint32}, copy);
    call.finish();
  }
  masks_ = std::move(copy);
}

void TriangleTree::replace(Buffers buffers) {
  forget_derived_nodes();
  tree_.nodes() = std::move(buffers.nodes);
  oriented_ = std::make_shared<Buffer>(std::move(buffers.oriented));
  arrays_.triangles = std::move(buffers.triangles);
  arrays_.vertices = std::move(buffers.vertices);
  status_ = {};
}

void TriangleTree::add_vertices(std::vector<Argument>& arguments) const {
  arguments.emplace_back(keeps_doubles_ ? arrays_.doubles : arrays_.vertices);
  if (keeps_doubles_) arguments.emplace_back(tree_origin_);
}

Bounds TriangleTree::bounds() const {
  if (triangle_count_ == 0) return {};
  return {{root_[0], root_[1], root_[2]}, {root_[3], root_[4], root_[5]}};
}

std::uint64_t TriangleTree::bytes() const {
  return arrays_.vertices.size() + arrays_.triangles.size() + masks_.size() +
         arrays_.doubles.size() + status_.size() + tree_.bytes() + oriented_->size() +
         wide_.bytes() + for_distances_->size();
}

}  // namespace kerf::detail
