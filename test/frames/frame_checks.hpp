#pragma once

// The comparisons that the tests of frames share.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "conform/plain_frames.hpp"
#include "kerf/frames.hpp"
#include "support/context.hpp"

namespace kerf::test::frames {

using namespace conform::frames;

/// The largest difference in any number; infinite for a NaN.
inline double gap(const Float3& found, const Vector& expected) {
  const Vector d = wide(found) - expected;
  if (std::isnan(d.x + d.y + d.z)) return INFINITY;
  return static_cast<double>(std::max({std::abs(d.x), std::abs(d.y), std::abs(d.z)}));
}

inline void expect_orthonormal(const Frames& frames) {
  ASSERT_EQ(frames.tangent.size(), frames.normal.size());
  for (std::size_t i = 0; i < frames.normal.size(); ++i) {
    const Vector n = wide(frames.normal[i]);
    const Vector t = wide(frames.tangent[i]);
    ASSERT_LT(std::abs(n.length() - 1) + std::abs(t.length() - 1) + std::abs(n.dot(t)), 1e-6) << i;
    ASSERT_EQ(std::abs(frames.sign[i]), 1) << i;
    ASSERT_LT(gap(frames.bitangent[i], n.cross(t) * frames.sign[i]), 1e-6) << i;
  }
}

/// FNV-1a of every field's bytes.
inline std::uint64_t bits_of(const Frames& frames) {
  std::uint64_t hash = 0xCBF29CE484222325;
  const auto add = [&](const auto& array) {
    const auto items = array.to_vector();
    std::vector<std::uint8_t> bytes(items.size() * sizeof(items[0]));
    if (!bytes.empty()) std::memcpy(bytes.data(), items.data(), bytes.size());
    for (const std::uint8_t byte : bytes) hash = (hash ^ byte) * 0x100000001B3;
  };
  add(frames.normal);
  add(frames.tangent);
  add(frames.bitangent);
  add(frames.sign);
  add(frames.degenerate);
  return hash;
}

template <class Item>
std::vector<Item> scaled(std::vector<Item> items, double by) {
  for (Item& item : items) {
    for (float& number : item) number = static_cast<float>(number * by);
  }
  return items;
}

}  // namespace kerf::test::frames
