// Reads the order of points back from the device.

#include "tree/spatial_order.hpp"

#include "support/call.hpp"
#include "support/context.hpp"
#include "support/ray_scenes.hpp"
#include "tree/status.hpp"

namespace kerf::test {
namespace {

TEST(SpatialOrder, OfALatticeIsTheZCurveWithTiesInOrderAndNaNsLast) {
  constexpr std::uint32_t side = 32;
  std::vector<Float2> points = {{NAN, 0}, {1, endless}};
  std::vector<std::uint32_t> wanted(2 * side * side);
  for (std::uint32_t n = 0; n < wanted.size(); ++n) {
    const std::uint32_t x = n % side;
    const std::uint32_t y = n / side % side;
    std::uint32_t place = 0;
    for (int bit = 0; bit < 5; ++bit) place |= ((x >> bit & 1) | (y >> bit & 1) << 1) << 2 * bit;
    wanted[2 * place + n / (side * side)] = n + 2;
    points.push_back({static_cast<float>(x) - 7, static_cast<float>(y) + 100});
  }
  append(wanted, {0, 1});

  detail::Call call = call_on(context());
  const detail::Buffer stored = to_buffer(call, points);
  const detail::Buffer status = detail::new_status(call);
  detail::SpatialOrder order(call, {&stored, 0, 2}, 2, static_cast<std::uint32_t>(points.size()),
                             status);
  EXPECT_EQ(from_buffer<std::uint32_t>(call, order.order(), points.size()), wanted);
  EXPECT_FALSE(order.refine(call));
}

// Each lattice lies at the first site of the next, and takes a round of codes.
TEST(SpatialOrder, RefinesLatticesWithinLatticesAndLeavesCopiesInOrder) {
  std::vector<Float2> sorted;
  for (const float spacing : {0x1p-72F, 0x1p-48F, 0x1p-24F, 1.0F}) {
    const std::uint32_t sites = spacing == 1 ? 4096 : 256;
    for (std::uint32_t place = sorted.empty() ? 0 : 1; place < sites; ++place) {
      Float2 site{};
      for (int bit = 0; bit < 12; ++bit)
        site[bit % 2] += spacing * static_cast<float>((place >> bit & 1) << bit / 2);
      sorted.push_back(site);
    }
  }
  const auto distinct = static_cast<std::uint32_t>(sorted.size());
  std::vector<Float2> points(sorted.rbegin(), sorted.rend());
  points.resize(distinct + 100, sorted.back());
  std::vector<std::uint32_t> wanted(points.size());
  for (std::uint32_t i = 0; i < wanted.size(); ++i) wanted[i] = i < distinct ? distinct - 1 - i : i;

  detail::Call call = call_on(context());
  const detail::Buffer stored = to_buffer(call, points);
  const detail::Buffer status = detail::new_status(call);
  detail::SpatialOrder order(call, {&stored, 0, 2}, 2, distinct + 100, status);
  while (order.refine(call)) {
  }
  EXPECT_EQ(order.rounds(), 4U);
  EXPECT_EQ(from_buffer<std::uint32_t>(call, order.order(), points.size()), wanted);
}

}  // namespace
}  // namespace kerf::test
