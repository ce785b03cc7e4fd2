// The launcher's ranges, and their record in the trace.

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "runtime/tuning/shuffle.hpp"
#include "support/call.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

using detail::Unit;
using Words = std::vector<std::uint32_t>;

constexpr const char* visiting_kernels = R"(#include "common.h"
kernel void visit_items(RANGE, global uint* visits) {
  FOR_EACH_ITEM (i) atomic_inc(visits + i);
}

kernel void note_shuffle(RANGE, const uint4 order, global uint* items) {
  FOR_EACH_ITEM (i) items[i] = shuffled(order, i);
}

kernel void note_launch_sizes(RANGE, global uint* sizes) {
  FOR_EACH_ITEM (i) sizes[shuffled(range_order, i)] = range_end - range_first;
}

TILE_KERNEL void visit_tiles(RANGE, global uint* visits) { atomic_inc(visits + TILE); }

// The items i of one slot must come once each and in order, or it is marked for good.
kernel void visit_in_laps(RANGE, global uchar* laps, const uint bits) {
  FOR_EACH_ITEM (i) {
    global uchar* slot = laps + (i & ((1UL << bits) - 1));
    *slot = *slot == i >> bits ? *slot + 1 : 255;
  }
}

kernel void visit_nothing(RANGE) {})";

detail::Kernel visitor(detail::Call& call, std::string_view name, Unit unit = Unit::item) {
  call.add_source("test/visit.cl", visiting_kernels);
  return {"test/visit.cl", name, unit};
}

Context context_shaped(std::uint64_t chunk, std::size_t group, bool trace = false) {
  ContextOptions shaped = options();
  shaped.chunk = chunk;
  shaped.group_size = group;
  shaped.trace = trace;
  return Context(shaped);
}

void expect_each_once(const Context& on, Unit unit, std::size_t count) {
  constexpr std::size_t beyond = 300;
  detail::Call call = call_on(on);
  const auto kernel = visitor(call, unit == Unit::item ? "visit_items" : "visit_tiles", unit);
  Words expected(count + beyond);
  const detail::Buffer visits = to_buffer(call, expected);
  call.launch(kernel, count, {visits});
  std::fill_n(expected.begin(), count, unit == Unit::item ? 1 : call.tile_group(kernel));
  EXPECT_TRUE(from_buffer<std::uint32_t>(call, visits, count + beyond) == expected)
      << count << ' ' << kernel.name;
}

TEST(Launcher, RefusesTheWrongNumberOfArguments) {
  detail::Call call = call_on(context());
  const detail::Kernel kernel = visitor(call, "visit_in_laps");
  const detail::Buffer laps = to_buffer(call, Words(1));
  // After this launch OpenCL has a value for every parameter, and would take too few.
  call.launch(kernel, 1, {laps, 0U});
  const auto error = [&](std::initializer_list<detail::Argument> arguments) {
    return error_of(ErrorCode::build_failed, [&] { call.launch(kernel, 1, arguments); });
  };
  EXPECT_EQ(error({laps}),
            "visit_in_laps in test/visit.cl has 5 parameters, but was given 4 arguments");
  EXPECT_NE(error({detail::Span{&laps}, 0U}).find("was given 7"), std::string::npos);
  EXPECT_EQ(call.read<std::uint32_t>(laps), 1U);
}

TEST(Shuffle, TakesEachItemOnceAndSpreadsEveryStretch) {
  detail::Call call = call_on(context());
  for (const std::uint32_t count : {1U, 127U, 128U, 64U * 55, 64U * 144 + 63, 1'000'003U}) {
    const detail::Buffer on_device = call.allocate(4 * std::uint64_t{count});
    call.launch(visitor(call, "note_shuffle"), count, {detail::Shuffle::of(count, 1), on_device});
    Words items = from_buffer<std::uint32_t>(call, on_device, count);
    constexpr std::ptrdiff_t stretch = std::ptrdiff_t{32} * 64;
    for (auto first = items.begin(); items.end() - first >= stretch; first += stretch) {
      std::set<std::uint32_t> eighths;
      std::for_each(first, first + stretch,
                    [&](std::uint32_t i) { eighths.insert(8 * i / count); });
      EXPECT_EQ(eighths.size(), 8U) << count;
    }
    std::ranges::sort(items);
    Words each_once(count);
    std::iota(each_once.begin(), each_once.end(), 0);
    EXPECT_TRUE(items == each_once) << count;
  }
}

// Whatever the timings, steps differ in size. Had they come in order, each would be one stretch.
TEST(Launcher, GivesEachStepOfASearchItemsFromAllOverTheRange) {
  detail::Call call = call_on(context());
  detail::Kernel kernel = visitor(call, "note_launch_sizes");
  kernel.work = detail::Work::uneven;
  Words sizes(1U << 22);
  const detail::Buffer on_device = to_buffer(call, sizes);
  call.launch(kernel, sizes.size(), {on_device});
  sizes = from_buffer<std::uint32_t>(call, on_device, sizes.size());
  EXPECT_EQ(std::ranges::count(sizes, 0), 0);
  EXPECT_GT(std::unique(sizes.begin(), sizes.end()) - sizes.begin(), 100);
}

TEST(LauncherSmall, VisitsEachItemAndTileOnce) {
  for (const std::size_t count : {0U, 1U, 257U}) expect_each_once(context(), Unit::item, count);
  expect_each_once(context_shaped(2, 32), Unit::tile, 5);
}

TEST(Launcher, VisitsEachItemAndTileOnceWhateverTheShape) {
  const auto huge = std::numeric_limits<std::uint64_t>::max();
  for (const auto& [chunk, group] :
       {std::pair<std::uint64_t, std::size_t>{0, 0}, {1, 0}, {7, 1}, {65'535, 33}, {huge, huge}}) {
    SCOPED_TRACE(testing::Message() << "chunk " << chunk << ", group " << group);
    const Context shaped = context_shaped(chunk, group);
    for (const std::size_t count : {0U, 1U, 63U, 64U, 65U, 2049U, 20'000U, 65'536U, 1'000'003U}) {
      if (chunk != 0 && count / chunk > 3000) continue;
      expect_each_once(shaped, Unit::item, count);
      if (count < 3000) expect_each_once(shaped, Unit::tile, count);
    }
  }
}

constexpr std::uint64_t beyond_32_bits = (std::uint64_t{1} << 32) + 1000;

TEST(LauncherLarge, VisitsEachOfMoreThanFourBillionItemsOnce) {
  // No launch of kerf's choice has more items than a lap, so none has two in one slot.
  constexpr std::uint32_t bits = 26;
  detail::Call call = call_on(context());
  std::vector<std::uint8_t> expected(std::size_t{1} << bits);
  const detail::Buffer laps = to_buffer(call, expected);
  call.launch(visitor(call, "visit_in_laps"), beyond_32_bits, {laps, bits});
  std::fill(expected.begin(), expected.end(), 64);
  std::fill_n(expected.begin(), 1000, 65);
  EXPECT_TRUE(from_buffer<std::uint8_t>(call, laps, expected.size()) == expected);
}

TEST(LauncherLarge, SplitsAChunkThatNoDeviceTakes) {
  const Context traced = context_shaped(beyond_32_bits, 0, true);
  {
    detail::Call call = call_on(traced);
    call.launch(visitor(call, "visit_nothing"), beyond_32_bits, {});
  }
  std::uint64_t end = 0;
  const auto trace = nlohmann::json::parse(traced.trace());
  for (const auto& event : trace.at("traceEvents")) {
    if (event.at("ph") != "X") continue;
    EXPECT_EQ(event.at("args").at("first"), end);
    EXPECT_LT(event.at("args").at("count"), UINT32_MAX);
    end += event.at("args").at("count").get<std::uint64_t>();
  }
  EXPECT_EQ(end, beyond_32_bits);
}

TEST(Trace, HasOneTimedEventForEachLaunchAndCopy) {
  const Context traced = context_shaped(400, 33, true);
  expect_each_once(traced, Unit::item, 1000);
  const auto trace = nlohmann::json::parse(traced.trace());
  EXPECT_EQ(trace.at("version"), 1);
  EXPECT_EQ(trace.at("device"), traced.device().name);

  nlohmann::json seen;
  double free_from = 0;
  for (const auto& event : trace.at("traceEvents")) {
    if (event.at("ph") != "X") continue;
    seen.push_back({event.at("name"), event.at("cat"), event.at("args")});
    EXPECT_GE(event.at("ts").get<double>(), free_from - 1e-3);
    EXPECT_GE(event.at("dur").get<double>(), 0);
    free_from = event.at("ts").get<double>() + event.at("dur").get<double>();
  }
  EXPECT_GT(free_from, 0);
  EXPECT_EQ(seen, nlohmann::json::parse(R"([
    ["upload", "copy", {"operation": "test", "chunk": 0, "group": 0, "bytes": 5200}],
    ["visit_items", "launch", {"operation": "test", "chunk": 0, "bytes": 2080,
                               "first": 0, "count": 400, "group": 33}],
    ["visit_items", "launch", {"operation": "test", "chunk": 1, "bytes": 2080,
                               "first": 400, "count": 400, "group": 33}],
    ["visit_items", "launch", {"operation": "test", "chunk": 2, "bytes": 1040,
                               "first": 800, "count": 200, "group": 33}],
    ["download", "copy", {"operation": "test", "chunk": 0, "group": 0, "bytes": 5200}]])"));
}

TEST(Trace, IsEmptyUnlessAskedFor) {
  expect_each_once(context(), Unit::item, 10);
  EXPECT_EQ(nlohmann::json::parse(context().trace()).at("traceEvents"), nlohmann::json::array());
}

}  // namespace
}  // namespace kerf::test
