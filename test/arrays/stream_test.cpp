#include "arrays/stream.hpp"

#include <stdexcept>

#include "arrays/convert.hpp"
#include "support/call.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

using detail::Batch;
using detail::StreamPlan;

// Streams the plan's one input to its one output, and returns the number of batches.
std::size_t pass_through(const Context& on, const StreamPlan& plan) {
  detail::Call call = call_on(on);
  const auto width = static_cast<std::uint32_t>(plan.inputs[0].view.width());
  std::size_t batches = 0;
  std::uint64_t next = 0;
  detail::stream(call, plan, [&](const Batch& batch) {
    EXPECT_EQ(batch.first, next);
    next += batch.count;
    ++batches;
    call.launch({"runtime/copy.cl", "copy_words"}, batch.count * width,
                {batch.inputs[0], batch.outputs[0], width});
  });
  call.finish();
  EXPECT_EQ(next, plan.count);
  return batches;
}

template <class Real>
std::vector<std::array<Real, 3>> counting_rows(std::size_t count) {
  std::vector<std::array<Real, 3>> rows(count);
  for (std::size_t i = 0; i < count; ++i) {
    rows[i] = {static_cast<Real>(i), static_cast<Real>(i % 7), -static_cast<Real>(i)};
  }
  return rows;
}

// Between all kinds of memory, whole rows and two numbers of each; the third must stay.
template <class From, class To>
void expect_every_route(std::size_t count, std::uint64_t batch) {
  for (const Memory source : {Memory::host, Memory::pinned, Memory::device}) {
    for (const Memory target : {Memory::host, Memory::pinned, Memory::device}) {
      for (const std::size_t width : {3, 2}) {
        using Row = std::array<To, 3>;
        const Array<std::array<From, 3>> from(context(), source, counting_rows<From>(count));
        Array<Row> to(context(), target, std::vector<Row>(count, {5, 5, 5}));
        const std::size_t batches =
            pass_through(context(), {.count = count,
                                     .inputs = {{View(from).columns(3 - width, width)}},
                                     .outputs = {{View(to).columns(3 - width, width)}},
                                     .largest_batch = batch});
        EXPECT_EQ(batches, (count + batch - 1) / batch);
        std::vector<Row> expected = counting_rows<To>(count);
        for (Row& row : expected) row[0] = width == 3 ? row[0] : 5;
        ASSERT_TRUE(to.to_vector() == expected)
            << static_cast<int>(source) << " to " << static_cast<int>(target) << ", " << width;
      }
    }
  }
}

TEST(StreamSmall, TakesEveryRoute) { expect_every_route<float, float>(9, 2); }

TEST(Stream, TakesEveryRouteWithAnyNumberOfBatches) {
  for (const std::uint64_t batch : {1000, 999, 334, 250, 77}) {
    expect_every_route<float, float>(1000, batch);
    expect_every_route<double, float>(1000, batch);
    expect_every_route<float, double>(1000, batch);
  }
}

TEST(Stream, ShiftsByTheOriginsInDouble) {
  const std::vector<Double3> from = {{1e9 + 0.25, -1e9 + 0.5, 3}};
  std::vector<Double3> to(1);
  StreamPlan plan{
      1, {{from, Scalar::float32, {1e9, -1e9, 1}}}, {{to, Scalar::float32, {0, 1e12, 0}}}};
  pass_through(context(), plan);
  EXPECT_EQ(to[0], (Double3{0.25, 1e12 + 0.5, 2}));
  plan.inputs[0] = {from, Scalar::float32, {0, 0, 1e9}, true};
  pass_through(context(), plan);
  EXPECT_EQ(to[0][0], 0.25);
}

TEST(Stream, NarrowsIndicesWithoutMakingThemValid) {
  const std::vector<std::int64_t> from = {7, -1, miss, -2, std::int64_t{1} << 32};
  std::vector<std::uint32_t> to(5);
  pass_through(context(), {5, {{from, Scalar::uint32}}, {{to, Scalar::uint32}}});
  EXPECT_EQ(to, (std::vector<std::uint32_t>{7, miss, miss, miss - 1, miss - 1}));
}

// Large plain copies take another way than small ones, which depends on the target's alignment.
TEST(Stream, LargeCopiesKeepEveryByteAtAnyAlignment) {
  detail::Workers copiers(2);
  std::vector<std::uint8_t> from((3 << 20) + 77);
  for (std::size_t i = 0; i < from.size(); ++i) from[i] = static_cast<std::uint8_t>(i % 251 + 1);
  for (const std::size_t offset : {0, 1, 37, 63}) {
    std::vector<std::uint8_t> to(from.size() + 64);
    const detail::Conversion conversion{from, MutableView(to).slice(offset, from.size()), {}};
    detail::convert(copiers, {conversion});
    std::vector<std::uint8_t> wanted(to.size());
    std::copy(from.begin(), from.end(), &wanted[offset]);
    EXPECT_TRUE(to == wanted) << offset;
  }
}

TEST(Stream, TakesUnalignedMemory) {
  const std::vector<Float3> rows = counting_rows<float>(50);
  std::vector<std::byte> bytes(601);
  const View odd(&bytes[1], Scalar::float32, 50, 3, 12);
  std::vector<Float3> back(50);
  pass_through(context(), {50, {{rows}}, {{odd}}});
  pass_through(context(), {50, {{odd}}, {{back}}});
  EXPECT_EQ(back, rows);
}

// The larger budgets have batches that are staged on several threads.
TEST(Stream, StaysWithinAnyBudget) {
  const std::vector<Double3> from = counting_rows<double>(700'001);
  for (const std::uint64_t limit : {300'000, 8 << 20, 64 << 20}) {
    ContextOptions tight = options();
    tight.memory_limit = limit;
    const Context small(tight);
    std::vector<Double3> to(from.size());
    EXPECT_GT(pass_through(small, {from.size(), {{from}}, {{to}}, 4}), 1U);
    EXPECT_TRUE(to == from);
    EXPECT_LE(small.usage().peak_bytes_held, limit * 6 / 10);
    EXPECT_EQ(small.usage().bytes_in_use, 0U);
  }
}

TEST(Stream, SurvivesAnExceptionFromTheWork) {
  const std::vector<Double3> from = counting_rows<double>(1000);
  std::vector<Double3> to(1000);
  const StreamPlan plan{.count = 1000, .inputs = {{from}}, .outputs = {{to}}, .largest_batch = 100};
  const std::uint64_t in_use = context().usage().bytes_in_use;
  for (const std::uint64_t fatal : {0, 500, 900}) {
    detail::Call call = call_on(context());
    const auto work = [&](const Batch& batch) {
      if (batch.first == fatal) throw std::range_error("work");
      call.launch({"runtime/copy.cl", "copy_words"}, 300, {batch.inputs[0], batch.outputs[0], 3U});
    };
    EXPECT_THROW(detail::stream(call, plan, work), std::range_error);
  }
  EXPECT_EQ(context().usage().bytes_in_use, in_use);
  pass_through(context(), plan);
  EXPECT_EQ(to, from);
}

TEST(Stream, RefusesAnotherContextsArray) {
  const Array<float> foreign(Context(options()), Memory::pinned, 4);
  std::vector<float> to(4);
  EXPECT_TRUE(refused("another context", [&] {
    pass_through(context(), {4, {{foreign}}, {{to}}});
  }));
}

TEST(Workers, ShareEveryItemOnce) {
  detail::Workers workers(7);
  for (const std::size_t count : {0, 1, 7, 8, 9, 1001}) {
    std::vector<int> visits(count);
    workers.share(count, 1, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) ++visits[i];
    });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
  EXPECT_THROW(workers.post([] { throw std::range_error("task"); }).get(), std::range_error);
}

TEST(Workers, ConvertViewsOfUnequalLengthsTogether) {
  detail::Workers workers(7);
  const std::vector<Double3> many = counting_rows<double>(200'003);
  const std::vector<Double3> few = counting_rows<double>(3);
  std::vector<Float3> many_out(many.size());
  std::vector<Float3> few_out(few.size());
  detail::convert(workers, std::vector<detail::Conversion>{{many, many_out}, {few, few_out}});
  EXPECT_TRUE(many_out == counting_rows<float>(many.size()));
  EXPECT_EQ(few_out, counting_rows<float>(3));
}

}  // namespace
}  // namespace kerf::test
