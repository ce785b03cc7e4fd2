#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace kerf::detail {

/// Continues `digest` with `bytes`. Unlike std::hash it is the same with every standard library, so
/// it may be stored.
inline std::uint64_t digest_bytes(std::string_view bytes, std::uint64_t digest = 0) {
  return XXH64(bytes.data(), bytes.size(), digest);
}

}  // namespace kerf::detail
