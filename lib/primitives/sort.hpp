#pragma once

#include <cstdint>

#include "runtime/call.hpp"

namespace kerf::detail {

/// Sorts `count` >= 1 pairs of 32-bit words by key, stably. Every key is below 2^`bits`. Its lowest
/// `ignored` bits, a multiple of 8, do not count.
///
/// Either buffer may be exchanged for another. If `values` is empty, a key's value is its position,
/// so `values` becomes the sorting permutation.
void sort_pairs(Call& call, Buffer& keys, Buffer& values, std::uint32_t count,
                std::uint32_t bits = 32, std::uint32_t ignored = 0);

}  // namespace kerf::detail
