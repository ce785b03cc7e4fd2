#include "tree/triangle_tree.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/arithmetic.hpp"
#include "runtime/fail.hpp"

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
                           Purpose purpose, const Double3& tree_origin)
    : purpose_(purpose),
      keeps_doubles_(vertices.on_device == Scalar::float64),
      tree_origin_{tree_origin[0], tree_origin[1], tree_origin[2]} {
  const std::uint64_t vertex_count = vertices.view.size();
  const std::uint64_t count = triangles != nullptr ? triangles->size() : vertex_count / 3;
  if (count != 0 && vertex_count == 0) refuse_index(0, 0);
  vertex_count_ = static_cast<std::uint32_t>(vertex_count);
  triangle_count_ = static_cast<std::uint32_t>(count);
  if (count == 0) return;

  vertices_ = call.allocate(vertex_count * 16);
  if (keeps_doubles_) doubles_ = call.allocate(vertex_count * 24);
  store(call, vertices, 0);
  const Resident given(call, {triangles != nullptr ? *triangles : View(), Scalar::uint32});
  build(call, given.span(), false);
}

void TriangleTree::store(Call& call, const Column& vertices, std::uint64_t first) const {
  stream(call, {.count = vertices.view.size(), .inputs = {vertices}}, [&](const Batch& batch) {
    const Span rounded{&vertices_, first + batch.first, 1};
    if (keeps_doubles_) {
      call.launch({"tree/double_vertices.cl", "store_double_vertices"}, batch.count,
                  {batch.inputs[0], tree_origin_, Span{&doubles_, 3 * rounded.at, 3}, rounded});
    } else {
      call.launch(triangle_kernel(call, "store_vertices"), batch.count, {batch.inputs[0], rounded});
    }
  });
}

Leaves TriangleTree::leaves(const Buffer& triangles) const {
  return {triangle_program, {triangles, vertices_}};
}

// Changes nothing unless it succeeds.
void TriangleTree::build(Call& call, const Span& given, bool numbered) {
  const std::uint64_t count = triangle_count_;
  const std::uint32_t has_numbers = numbered ? 1 : 0;
  Buffer status = new_status(call);
  const Buffer centres = call.allocate(count * 12);
  const Kernel centring = triangle_kernel(call, "centre_triangles", Unit::tile);
  const std::uint32_t group = call.tile_group(centring);
  const std::uint32_t items = points_to_bound(triangle_count_, group);
  call.launch(
      centring, divide_up(count, std::uint64_t{group} * items),
      {given, has_numbers, triangle_count_, items, vertices_, vertex_count_, centres, status});
  SpatialOrder order(call, {&centres, 0, 3}, 3, triangle_count_, status, true);

  // This nearly always runs once. It repeats if the status shows a long run of equal Morton codes.
  Buffer triangles;
  Tree tree;
  BuildStatus result{};
  do {
    triangles = call.allocate(count * 16);
    call.launch(triangle_kernel(call, "order_triangles"), count,
                {given, has_numbers, order.order(), vertex_count_, triangles});
    tree = {};
    tree = Tree(call, order, triangles_to_a_leaf(purpose_), status, purpose_ == Purpose::update);
    result = tree.fit(call, leaves(triangles), status);
    if (result.bad_index != 0) refuse_index(~result.bad_index, vertex_count_);
  } while (result.has_long_run != 0 && order.refine(call));
  if (purpose_ == Purpose::query) tree.shrink(call);
  call.finish();

  triangles_ = std::move(triangles);
  status_ = std::move(status);
  tree_ = std::move(tree);
  non_finite_ = result.non_finite;
  least_decay_ = result.decay;
  least_overlap_ = result.overlap;
}

void TriangleTree::move_vertices(Call& call, const Column& vertices, std::uint64_t first) {
  if (triangle_count_ == 0 || vertices.view.empty()) return;
  check_context(call, vertices.view);
  stale_ = true;
  store(call, vertices, first);
  repair(call);
}

void TriangleTree::repair(Call& call) {
  if (!stale_) return;
  const BuildStatus result = tree_.fit(call, leaves(triangles_), status_);
  stale_ = false;
  non_finite_ = result.non_finite;
  // If the mesh had no area when it was built, its order may be arbitrary: rebuild once it has
  // some.
  const bool decayed = std::isfinite(least_decay_) ? result.decay > tolerated_decay * least_decay_
                                                   : std::isfinite(result.decay);
  least_decay_ = std::fmin(least_decay_, result.decay);
  least_overlap_ = std::fmin(least_overlap_, result.overlap);
  if (!decayed && result.overlap <= tolerated_decay * least_overlap_) return;
  call.log(LogLevel::debug, "rebuilding a tree that refitting has made slow");
  try {
    build(call, {&triangles_, 0, 4}, true);
  } catch (const Error& error) {
    // The refitted tree still gives the right answers.
    if (error.code() != ErrorCode::out_of_memory) throw;
  }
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

void TriangleTree::add_vertices(std::vector<Argument>& arguments) const {
  arguments.emplace_back(keeps_doubles_ ? doubles_ : vertices_);
  if (keeps_doubles_) arguments.emplace_back(tree_origin_);
}

Bounds TriangleTree::bounds(Call& call) const {
  if (triangle_count_ == 0) return {};
  const auto root = call.read<std::array<float, 8>>(nodes());
  return {{root[0], root[1], root[2]}, {root[4], root[5], root[6]}};
}

std::uint64_t TriangleTree::bytes() const {
  return vertices_.size() + triangles_.size() + masks_.size() + doubles_.size() + status_.size() +
         tree_.bytes();
}

}  // namespace kerf::detail
