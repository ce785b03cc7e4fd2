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

kernel void note_shuffle(RANGE, const uint first, const uint4 order, global uint* items) {
  FOR_EACH_ITEM (i) items[first + i] = shuffled(order, first + i);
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

kernel void visit_nothing(RANGE) {}

// Turns are taken as on a GPU.
#undef DEVICE_CPU
#define DEVICE_CPU 0
#include "tree/next_turn.h"
kernel void visit_by_turns(RANGE, global uint* visits, TURNS) {
  if (!takes_turns(PASS_RANGE)) return;
  for (uint item, taken = 0; take_turn(PASS_RANGE, next_turn, taken, &item); ++taken) {
    atomic_inc(visits + item);
  }
})";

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

TEST(Shuffle, TakesEachItemOnceAndSpreadsEveryLaunch) {
  detail::Call call = call_on(context());
  for (const std::uint32_t count : {1U, 127U, 128U, 64U * 55, 64U * 144 + 63, 1'000'003U}) {
    const detail::Buffer on_device = call.allocate(4 * std::uint64_t{count});
    std::vector<std::uint32_t> ends = {0};
    for (std::uint32_t size = 1; ends.back() < count; size = 3 * size + 1) {
      const std::uint32_t first = ends.back();
      const std::uint32_t end = ends.emplace_back(std::min(first + size, count));
      call.launch(visitor(call, "note_shuffle"), end - first,
                  {first, detail::Shuffle::of(count, first, end), on_device});
    }
    Words items = from_buffer<std::uint32_t>(call, on_device, count);
    for (std::size_t k = 1; k < ends.size(); ++k) {
      const Words launch(items.begin() + ends[k - 1], items.begin() + ends[k]);
      if (launch.size() < 256) continue;
      std::set<std::uint32_t> eighths;
      for (const std::uint32_t item : launch) eighths.insert(8 * item / count);
      EXPECT_EQ(eighths.size(), 8U) << count;
      // A strip is one stretch, or two where it wraps. Ragged columns add up to 127 at either end.
      std::size_t breaks = 0;
      for (std::size_t i = 1; i < launch.size(); ++i)
        breaks += launch[i] != launch[i - 1] + 1 ? 1 : 0;
      EXPECT_LE(breaks, 4 * 128U) << count;
    }
    std::ranges::sort(items);
    Words each_once(count);
    std::iota(each_once.begin(), each_once.end(), 0);
    EXPECT_TRUE(items == each_once) << count;
  }
}

// With a picture's rows in order, equally spaced samples would all lie in one column of it.
TEST(Shuffle, SamplesAPictureFromSideToSide) {
  constexpr std::uint32_t side = 1024;
  detail::Call call = call_on(context());
  const detail::Buffer on_device = call.allocate(std::uint64_t{4} * 128);
  call.launch(visitor(call, "note_shuffle"), 128,
              {0U, detail::Shuffle::of(std::uint64_t{side} * side, 0, 128), on_device});
  std::set<std::uint32_t> eighths;
  for (const std::uint32_t pixel : from_buffer<std::uint32_t>(call, on_device, 128)) {
    eighths.insert(pixel % side * 8 / side);
  }
  EXPECT_EQ(eighths.size(), 8U);
}

// A launch that left the counter at anything but 0 would make the next one skip items.
TEST(Launcher, HandsOutEachTurnOnceLaunchAfterLaunch) {
  for (const std::uint64_t chunk : {0U, 7U, 1000U}) {
    const Context shaped = context_shaped(chunk, 0);
    detail::Call call = call_on(shaped);
    detail::Kernel kernel = visitor(call, "visit_by_turns");
    kernel.work = detail::Work::uneven;
    for (const std::size_t count : {1U, 3U, 21U, 33U, 64U, 65U, 20'011U, 5U}) {
      Words expected(count + 100);
      const detail::Buffer visits = to_buffer(call, expected);
      call.launch(kernel, count, {visits, detail::TurnCounter{}});
      std::fill_n(expected.begin(), count, 1);
      EXPECT_TRUE(from_buffer<std::uint32_t>(call, visits, expected.size()) == expected) << count;
    }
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
