// Gathers the triangles that a batch's planes cut, and links them. See cl/sections/cuts.cl.

#include <algorithm>
#include <bit>
#include <cfloat>

#include "sections/batch.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view cuts_program = "sections/cuts.cl";

FineBits fine_bits(double number, bool doubles) {
  if (doubles) return std::bit_cast<FineBits>(number);
  number = std::clamp<double>(number, -FLT_MAX, FLT_MAX);
  const auto main = static_cast<float>(number);
  return std::bit_cast<FineBits>(Float2{main, static_cast<float>(number - main)});
}

PlacementRecord placement_record(const PlaneBatch& batch, const PlacedShape& shape,
                                 std::uint64_t first_item) {
  const bool doubles = batch.subject.doubles;
  PlacementRecord record{{},
                         {},
                         {},
                         first_item,
                         shape.place.triangles,
                         shape.place.vertices,
                         shape.faces,
                         PlacementRecord::only_shifted};
  for (std::size_t k = 0; k < 4; ++k) {
    const Double3 column = pose_column(shape.pose, k);
    record.exact_height[k] = dot3(batch.normal.vector, column);
    record.height[k] = fine_bits(record.exact_height[k], doubles);
    for (std::size_t row = 0; row < 3; ++row) record.pose[row][k] = fine_bits(column[row], doubles);
    if (k < 3 && column != coordinate_axes[k]) record.flags = 0;
  }
  const Double3 across = cross3(pose_column(shape.pose, 0), pose_column(shape.pose, 1));
  if (dot3(across, pose_column(shape.pose, 2)) < 0) record.flags = PlacementRecord::mirrored;
  if (shape.was_rounded) record.flags |= PlacementRecord::was_rounded;
  return record;
}

void upload_records(PlaneBatch& batch) {
  std::vector<PlacementRecord> placements;
  placements.reserve(batch.shapes.size());
  std::uint64_t items = 0;
  for (const PlacedShape* shape : batch.shapes) {
    placements.push_back(placement_record(batch, *shape, items));
    items += shape->triangle_count;
  }
  batch.placement_records = batch.upload(placements);

  std::vector<PlaneRecord> planes;
  planes.reserve(batch.planes.offsets().size());
  const double sign = batch.normal.vector[batch.normal.steepest];
  for (const double offset : batch.planes.offsets()) {
    planes.push_back({fine_bits(offset, batch.subject.doubles), offset, sign * offset + 0.0});
  }
  batch.plane_records = batch.upload(planes);
}

// The cuts among the `items` triangles of `count` placements.
LinkedCuts gather_piece(const PlaneBatch& batch, const TriangleStore& store, std::size_t first,
                        std::size_t count, std::uint64_t items) {
  Call& call = batch.call;
  std::vector<Argument> arguments = store.arguments;
  const Buffer is_cut = batch.allocate(items * 4);
  arguments.insert(arguments.end(),
                   {batch.placement_records, static_cast<std::uint32_t>(first),
                    static_cast<std::uint32_t>(count), batch.plane_records,
                    static_cast<std::uint32_t>(batch.planes.offsets().size()), is_cut});
  call.launch(batch.kernel(cuts_program, "find_cuts"), items, arguments);
  const Buffer sum = batch.allocate(8);
  const Buffer totals = batch.running_totals(is_cut, items, sum);
  LinkedCuts found{.cuts = {}, .count = call.read<std::uint32_t>(sum)};
  if (found.count == 0) return found;
  found.cuts = batch.allocate(found.count * cut_bytes(batch.subject.doubles));
  arguments.insert(arguments.end(), {totals, found.cuts});
  call.launch(batch.kernel(cuts_program, "gather_cuts"), items, arguments);
  return found;
}

// Where the triangles come in several pieces, their cuts are put together on the host.
LinkedCuts gather_cuts(const PlaneBatch& batch) {
  Call& call = batch.call;
  const std::uint64_t room = std::min(call.available() / 2, call.device().largest_buffer);
  const std::uint64_t most_items = std::min(room / 16, most_segments);
  const std::uint64_t bytes_of_a_cut = cut_bytes(batch.subject.doubles);
  LinkedCuts whole;
  std::vector<std::byte> collected;
  batch.subject.for_each_store([&](const TriangleStore& store) {
    const std::size_t shapes = batch.shapes.size();
    for (std::size_t first = 0, end = 0; first < shapes; first = end) {
      std::uint64_t items = batch.shapes[end++]->triangle_count;
      while (end < shapes && items + batch.shapes[end]->triangle_count <= most_items) {
        items += batch.shapes[end++]->triangle_count;
      }
      if (store.piece_triangles) items = *store.piece_triangles;
      const ProgressScope scope(
          call.advance(), static_cast<double>(end - first) / static_cast<double>(shapes - first));
      LinkedCuts piece = gather_piece(batch, store, first, end - first, items);
      if (!store.piece_triangles && end - first == shapes) {
        whole = std::move(piece);
        continue;
      }
      const std::size_t kept = collected.size();
      batch.require(kept + piece.count * bytes_of_a_cut <= room);
      collected.resize(kept + piece.count * bytes_of_a_cut);
      if (piece.count != 0) batch.download(piece.cuts, std::span(collected).subspan(kept));
    }
  });
  if (collected.empty()) return whole;
  batch.require(collected.size() / bytes_of_a_cut <= most_segments);
  return {batch.upload(collected), static_cast<std::uint32_t>(collected.size() / bytes_of_a_cut)};
}

void link_cuts(const PlaneBatch& batch, LinkedCuts& found) {
  Call& call = batch.call;
  const std::uint64_t count = found.count;
  batch.require(count <= most_segments);
  const auto slots = static_cast<std::uint32_t>(2 * count);
  const Buffer heads = batch.allocate(count * 8);
  const Buffer entries = batch.allocate(count * 24);
  const Buffer ranks = batch.allocate(count * 24);
  const Buffer counts = batch.allocate(count * 4);
  const Buffer segments = batch.allocate(8);
  const Buffer runs = batch.allocate(8);
  found.steps = batch.allocate(count * step_bytes);
  call.fill(heads, slots, miss);
  call.launch(batch.kernel(cuts_program, "list_cut_edges"), 3 * count,
              {found.cuts, heads, slots, entries, counts});
  found.ends = batch.running_totals(counts, count, segments);
  call.launch(batch.kernel(cuts_program, "rank_cut_edges", Work::uneven), 3 * count,
              {found.cuts, heads, slots, entries, ranks});
  call.launch(batch.kernel(cuts_program, "link_cuts", Work::uneven), count,
              {found.cuts, heads, slots, entries, ranks, found.ends, found.steps, counts});
  found.run_ends = batch.running_totals(counts, count, runs);
  const auto total = call.read<std::uint64_t>(segments);
  batch.require(total <= most_segments);
  found.segments = static_cast<std::uint32_t>(total);
  found.runs = call.read<std::uint32_t>(runs);
}

}  // namespace

LinkedCuts find_cuts(PlaneBatch& batch) {
  for (const PlacedShape& shape : batch.subject.shapes) {
    if (batch.planes.may_cut(shape.hull)) batch.shapes.push_back(&shape);
  }
  if (batch.shapes.empty()) return {};
  upload_records(batch);
  LinkedCuts found;
  {
    const ProgressScope scope(batch.call.advance(), 0.6);
    found = gather_cuts(batch);
  }
  if (found.count != 0) link_cuts(batch, found);
  return found;
}

}  // namespace kerf::detail
