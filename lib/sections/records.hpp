#pragma once

// What the kernels of cl/sections share with the host. The comments are there.

#include <array>
#include <cstdint>

namespace kerf::detail {

/// The bytes of a Fine of cl/geometry/fine.h.
using FineBits = std::uint64_t;

struct PlaneRecord {
  FineBits offset;
  double exact_offset;
  double coordinate;
};

struct PlacementRecord {
  static constexpr std::uint32_t mirrored = 1;
  static constexpr std::uint32_t only_shifted = 2;
  static constexpr std::uint32_t was_rounded = 4;

  std::array<std::array<FineBits, 4>, 3> pose;
  std::array<FineBits, 4> height;
  std::array<double, 4> exact_height;
  std::uint64_t first_item;
  std::uint32_t triangles;
  std::uint32_t vertices;
  std::uint32_t faces;
  std::uint32_t flags;
};

struct ChainRecord {
  std::uint32_t cut;
  std::uint32_t plane;
  std::uint32_t number;
  std::uint32_t placement;
  std::uint32_t length;
  std::uint32_t kind;

  [[nodiscard]] bool is_closed() const { return kind != 0; }
};

struct LoopRecord {
  std::uint32_t first;
  std::uint32_t length;
  float scale;
};

struct alignas(16) MeasureRecord {
  std::array<float, 4> box;
  double area;
  std::array<double, 2> origin;
};

constexpr std::uint64_t cut_bytes(bool doubles) { return doubles ? 104 : 64; }
inline constexpr std::uint64_t step_bytes = 16;
inline constexpr std::uint64_t run_bytes = 28;
inline constexpr std::uint64_t window_bytes = 20;
inline constexpr std::uint64_t block_bytes = 32;
inline constexpr std::uint32_t segments_to_a_block = 32;

/// The most segments in a batch, and so the most cuts and planes.
inline constexpr std::uint64_t most_segments = (1U << 30) - 1;

}  // namespace kerf::detail
