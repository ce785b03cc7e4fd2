// Lays out a batch's loops, and has them written and measured. See cl/sections/loops.cl.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "arrays/views.hpp"
#include "runtime/arithmetic.hpp"
#include "sections/holes.hpp"

namespace kerf::detail {
namespace {

constexpr std::string_view loops_program = "sections/loops.cl";

// The loops in the order of the results.
struct LoopLayout {
  std::vector<MeasuredLoop> loops;
  std::vector<LoopRecord> records;
  std::vector<std::uint32_t> block_ends;
  std::vector<std::uint32_t> plane_starts;  // For each plane as it was given, and for their end.
  std::vector<std::uint32_t> firsts;  // The first point of each chain, as the device has them.
  std::uint32_t points = 0;
};

float scale_for(const PlacedShape& shape) {
  const double size = shape.hull.box().size();
  return std::ldexp(1.0F, -std::clamp(std::ilogb(size), -120, 120));
}

LoopLayout lay_out(const PlaneBatch& batch, const std::vector<ChainRecord>& chains) {
  const std::vector<std::uint64_t>& numbers = batch.planes.numbers();
  LoopLayout layout;
  std::vector<std::uint32_t>& starts = layout.plane_starts;
  starts.resize(numbers.size() + 1);
  for (const ChainRecord& chain : chains) ++starts[numbers[chain.plane]];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint64_t> order(chains.size());  // A cut above a chain's number.
  for (std::uint32_t i = 0; i < chains.size(); ++i) {
    order[--starts[numbers[chains[i].plane]]] = std::uint64_t{chains[i].cut} << 32 | i;
  }
  const std::size_t grain = 1 + 4096 * numbers.size() / (chains.size() + 1);
  batch.call.copiers().share(numbers.size(), grain, [&](std::size_t first, std::size_t end) {
    for (std::size_t plane = first; plane < end; ++plane) {
      std::sort(order.begin() + starts[plane], order.begin() + starts[plane + 1]);
    }
  });

  std::vector<float> scales;
  scales.reserve(batch.shapes.size());
  for (const PlacedShape* shape : batch.shapes) scales.push_back(scale_for(*shape));
  layout.firsts.resize(chains.size());
  layout.loops.reserve(chains.size());
  layout.records.reserve(chains.size());
  layout.block_ends.reserve(chains.size());
  std::uint32_t blocks = 0;
  for (const std::uint64_t key : order) {
    const ChainRecord& chain = chains[static_cast<std::uint32_t>(key)];
    const std::uint32_t measured = chain.is_closed() ? chain.length : 0;
    layout.firsts[static_cast<std::uint32_t>(key)] = layout.points;
    layout.loops.push_back({chain});
    layout.records.push_back({layout.points, measured, scales[chain.placement]});
    blocks += static_cast<std::uint32_t>(divide_up(measured, segments_to_a_block));
    layout.block_ends.push_back(blocks);
    layout.points += chain.length + (chain.is_closed() ? 0 : 1);
  }
  return layout;
}

// A batch's part of an array of results, on the device.
class DeviceResult {
 public:
  DeviceResult(const PlaneBatch& batch, const View& result) : result_(result), on_device_(result) {
    if (on_device(result)) return;
    copy_ = batch.allocate(result.size() * item_size(result));
    on_device_ = Access::view(copy_, result.scalar(), result.size(), result.width());
  }
  DeviceResult(const DeviceResult&) = delete;
  DeviceResult& operator=(const DeviceResult&) = delete;
  ~DeviceResult() = default;

  [[nodiscard]] Span span() const { return span_of(on_device_); }

  void deliver(Call& call) const {
    if (copy_) copy_items(call, on_device_, Access::writable(result_));
  }

 private:
  View result_;
  View on_device_;
  Buffer copy_;
};

// Measures the loops. Returns the pairs whose outline holds their hole.
std::vector<HolePair> measure_loops(const PlaneBatch& batch, const Span& points,
                                    LoopLayout& layout) {
  Call& call = batch.call;
  const SectionNormal& normal = batch.normal;
  const auto count = static_cast<std::uint32_t>(layout.loops.size());
  const std::uint32_t x = (normal.steepest + 1) % 3;
  const std::uint32_t y = (normal.steepest + 2) % 3;
  const Buffer loops = batch.upload(layout.records);
  const Buffer ends = batch.upload(layout.block_ends);
  const Buffer blocks = batch.allocate(layout.block_ends.back() * block_bytes);
  const Buffer found = batch.allocate(count * sizeof(MeasureRecord));
  call.launch(batch.kernel(loops_program, "measure_blocks"), layout.block_ends.back(),
              {points, x, y, loops, ends, count, blocks});
  call.launch(batch.kernel(loops_program, "measure_loops"), count,
              {points, x, y, loops, ends, blocks, found});
  std::vector<MeasureRecord> measures(count);
  batch.download(found, std::span(measures));

  const double slant = normal.length / normal.vector[normal.steepest];
  for (std::size_t i = 0; i < count; ++i) {
    const double unit = 1.0 / layout.records[i].scale;
    MeasuredLoop& loop = layout.loops[i];
    loop.area = measures[i].area / 2 * unit * unit * slant + 0.0;
    for (std::size_t k = 0; k < 4; ++k) {
      loop.box[k] = measures[i].origin[k % 2] + measures[i].box[k] * unit;
    }
  }

  std::vector<HolePair> pairs = pair_holes(layout.loops);
  std::vector<std::uint8_t> holds(pairs.size());
  stream(call,
         {.count = pairs.size(),
          .inputs = {{pairs, Scalar::uint32}},
          .outputs = {{holds, Scalar::uint8}}},
         [&](const Batch& some) {
           call.launch(batch.kernel(loops_program, "test_holes", Work::uneven), some.count,
                       {points, x, y, loops, ends, blocks, some.inputs[0], some.outputs[0]});
         });
  std::size_t kept = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (holds[i] != 0) pairs[kept++] = pairs[i];
  }
  pairs.resize(kept);
  return pairs;
}

void add_to_table(const PlaneBatch& batch, const LoopLayout& layout,
                  const std::vector<HolePair>& pairs, LoopTable& table) {
  const std::size_t before = table.closed.size();
  for (const std::uint32_t end : std::span(layout.plane_starts).subspan(1)) {
    table.loop_offsets.push_back(before + end);
  }
  for (const auto& [chain, area, box] : layout.loops) {
    const std::uint64_t end = table.point_offsets.back() + chain.length;
    table.point_offsets.push_back(chain.is_closed() ? end : end + 1);
    table.closed.push_back(chain.is_closed() ? 1 : 0);
    table.area.push_back(area);
    table.instance.push_back(batch.shapes[chain.placement]->instance);
  }
  table.outline.resize(table.closed.size(), miss);
  for (auto first = pairs.begin(); first != pairs.end();) {
    const std::uint32_t hole = (*first)[0];
    const auto end = std::find_if(first, pairs.end(), [&](const auto& p) { return p[0] != hole; });
    const std::uint64_t plane = batch.planes.numbers()[layout.loops[hole].chain.plane];
    table.outline[before + hole] =
        choose_outline(batch, layout.loops, {first, end}) - layout.plane_starts[plane];
    first = end;
  }
}

}  // namespace

void write_loops(const PlaneBatch& batch, LinkedCuts cuts, RankedChains chains, LoopTable& table,
                 Sections& sections, double growth) {
  Call& call = batch.call;
  LoopLayout layout = lay_out(batch, chains.on_host);
  std::vector<HolePair> pairs;
  if (layout.points != 0) {
    const std::size_t kept = table.point_offsets.back();
    const auto foreseen = static_cast<double>(kept + layout.points) * std::min(growth, 2.0);
    const std::vector<Column> to =
        size_fields(call, {{&sections.point}, {&sections.triangle}}, layout.points, kept,
                    static_cast<std::size_t>(foreseen));
    const DeviceResult points(batch, to[0].view);
    const DeviceResult numbers(batch, to[1].view);
    const Buffer firsts = batch.upload(layout.firsts);
    {
      const ProgressScope scope(call.advance(), 0.6);
      call.launch(batch.kernel(loops_program, "write_loops"), cuts.runs + chains.on_host.size(),
                  {cuts.cuts, batch.placement_records, batch.plane_records,
                   batch.normal.is_axis ? batch.normal.steepest : 3U, points.span(), numbers.span(),
                   cuts.steps, chains.runs, cuts.runs, chains.windows, chains.chains, firsts});
    }
    cuts = {};
    chains = {};
    {
      const ProgressScope scope(call.advance(), 0.5);
      pairs = measure_loops(batch, points.span(), layout);
    }
    points.deliver(call);
    numbers.deliver(call);
    call.finish();
  }
  add_to_table(batch, layout, pairs, table);
}

}  // namespace kerf::detail
