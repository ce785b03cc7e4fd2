#include "primitives/scan.hpp"

#include <numeric>
#include <random>

#include "support/call.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

template <class Total>
void expect_running_totals(std::size_t count, std::uint32_t mask) {
  std::mt19937 random(count);
  std::vector<std::uint32_t> counts(count);
  for (std::uint32_t& each : counts) each = static_cast<std::uint32_t>(random()) & mask;
  std::vector<Total> expected(count);
  std::inclusive_scan(counts.begin(), counts.end(), expected.begin(), std::plus<Total>(), Total{5});

  detail::Call call = call_on(context());
  const detail::Buffer totals = call.allocate(count * sizeof(Total));
  const detail::Buffer sum = call.allocate(8);
  detail::scan(call, to_buffer(call, counts), count,
               {{&totals, 0, 1}, Layout<Total>::scalar, 5, &sum});
  EXPECT_TRUE(from_buffer<Total>(call, totals, count) == expected) << count;
  EXPECT_EQ(call.read<std::uint64_t>(sum), expected.back() - 5);
}

TEST(Scan, TotalsPassThirtyTwoBits) {
  for (const std::size_t count : {1, 2047, 2048, 2049, 8192, 8193, 9000001}) {
    expect_running_totals<std::uint64_t>(count, 0xFFFFFFFF);
  }
}

TEST(ScanSmall, NarrowTotalsOverTwoStretches) { expect_running_totals<std::uint32_t>(8200, 0xFF); }

}  // namespace
}  // namespace kerf::test
