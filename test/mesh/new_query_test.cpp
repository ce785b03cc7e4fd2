// A query that stands on the shared pieces alone: a mesh's views, the generic traversal and the
// list writer. For each height, it lists the triangles that reach it. It is the model of
// docs/contributing/adding-a-query.md.

#include <algorithm>

#include "bench/workloads.hpp"
#include "mesh/mesh_state.hpp"
#include "primitives/list_writer.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

constexpr const char* reaching_kernel = R"(#include "distances/points.h"
#include "primitives/lists.h"

// It counts while `counts` is given, and otherwise writes items `first` to `first + size - 1`.
#define QUERY_PARAMETERS MESH_PARAMETERS, LISTS, SPAN(const real, heights), global uint* counts, \
    const uint first, const uint size, const uint first_triangle, SPAN(uint, found)
#define QUERY_ARGUMENTS MESH_ARGUMENTS, THE_LISTS, PASS_SPAN(heights), counts, \
    first, size, first_triangle, PASS_SPAN(found)
#define KEEPS_DEPTHS 0

typedef struct { real z; uint row; uint item; } Query;

INLINE bool start_query(QUERY_PARAMETERS, const uint turn, Query* query) {
  query->z = *ITEM(heights, turn);
  query->row = turn;
  query->item = counts ? 0 : list_start(THE_LISTS, turn);
  return nodes != 0;
}

INLINE float4 visit_node(QUERY_PARAMETERS, Query* query, const Link link, Links* children) {
  const Node node = nodes[LINK_TARGET(link)];
  *children = node.children;
  const float4 gap = gap_of(gaps_of(VERTEX_ARGUMENTS, node, point_of(0, 0, query->z)).z);
  return (gap == 0) & (node.children != NO_CHILD) ? (float4)0 : (float4)INFINITY;
}

INLINE bool visit_primitive(QUERY_PARAMETERS, Query* query, const uint slot) {
  const Triangle t = triangle_at(MESH_ARGUMENTS, slot);
  if (is_visible(MASK_ARGUMENTS, t) && lowest_of(t.a, t.b, t.c).z <= query->z &&
      query->z <= highest_of(t.a, t.b, t.c).z) {
    const uint place = query->item++ - first;
    if (place < size) *ITEM(found, place) = first_triangle + t.number;
  }
  return true;
}

INLINE void finish_query(QUERY_PARAMETERS, const Query* query) {
  if (counts) counts[query->row] = query->item;
}

#include "tree/traversal.h"

kernel void find_reaching(RANGE, QUERY_PARAMETERS, TURNS) { TRAVERSE(); })";

using TriangleLists = std::vector<std::vector<std::uint32_t>>;

// Adds one view's triangles to `all`, writing at most `most_items` at a time.
void list_reaching(detail::Call& call, const detail::MeshView& view, const View& heights,
                   std::uint64_t most_items, TriangleLists& all) {
  using namespace detail;
  const Resident given(call, {heights, view.real_scalar()});
  Array<std::uint64_t> offsets;
  Array<std::uint32_t> found;
  ListWriter writer(call, offsets, {{&found}}, heights.size(), ListWriter::Keep::all);
  const auto search = [&](const Lists& lists, const Buffer& counts, const Batch& items) {
    view.traverse(
        call, "test/reaching.cl", "find_reaching", lists.rows,
        lists.arguments(
            {given.span().from(writer.next()), counts, static_cast<std::uint32_t>(items.first),
             static_cast<std::uint32_t>(items.count), view.first_triangle, items.outputs[0]}));
  };
  while (!writer.done()) {
    if (writer.needs_counts()) {
      const auto rows =
          static_cast<std::uint32_t>(std::min<std::uint64_t>(heights.size() - writer.next(), 7));
      const Buffer counts = call.allocate(std::uint64_t{rows} * 4);
      search({rows}, counts, {.outputs = {{}}});
      writer.take_counts(call, counts, rows);
    }
    const Lists lists = writer.cut(call, most_items);
    writer.write(call, lists, [&](const Batch& items) { search(lists, {}, items); });
  }
  call.finish();
  ASSERT_EQ(offsets[heights.size()], found.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].insert(all[i].end(), found.begin() + offsets[i], found.begin() + offsets[i + 1]);
  }
}

TEST(NewQuery, NeedsToKnowNothingOfPiecesPrecisionOrMemory) {
  const std::vector<Float3> soup = workloads::torus_soup(60, 30);
  std::vector<float> heights = {soup[0][2], 9};
  for (int i = -9; i <= 9; ++i) heights.push_back(0.05F * static_cast<float>(i));
  std::vector<std::uint32_t> masks(soup.size() / 3);
  TriangleLists wanted(heights.size());
  for (std::uint32_t t = 0; t < masks.size(); ++t) {
    masks[t] = t % 4;
    const std::size_t a = std::size_t{3} * t;
    const auto [low, high] = std::minmax({soup[a][2], soup[a + 1][2], soup[a + 2][2]});
    for (std::size_t i = 0; i < heights.size(); ++i) {
      if ((masks[t] & 2) != 0 && low <= heights[i] && heights[i] <= high) wanted[i].push_back(t);
    }
  }

  ContextOptions limited = options();
  limited.memory_limit = 256 << 10;
  for (const Context& on : {context(), Context(limited)}) {
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      if (precision == Precision::float64 && !on.device().has_double) continue;
      detail::MeshState mesh(on, soup, std::nullopt, {.precision = precision});
      mesh.set_masks(masks);
      for (const std::uint64_t most_items : {1U, 300U, 1U << 20}) {
        TriangleLists found(heights.size());
        int views = 0;
        mesh.run_query("test", [&](detail::Call& call) {
          call.add_source("test/reaching.cl", reaching_kernel);
          mesh.for_each_view(call, 2, [&](const detail::MeshView& view) {
            list_reaching(call, view, heights, most_items, found);
            ++views;
          });
        });
        for (auto& list : found) std::ranges::sort(list);
        EXPECT_EQ(found, wanted);
        EXPECT_EQ(views == 1, mesh.bytes() != 0) << views;
      }
    }
  }
}

}  // namespace
}  // namespace kerf::test
