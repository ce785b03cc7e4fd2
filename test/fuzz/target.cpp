#include <cstddef>
#include <cstdint>

#include "read_anything.hpp"

#ifndef KERF_FUZZ_FORMAT
#define KERF_FUZZ_FORMAT "stl"
#endif

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  kerf::test::read_anything(KERF_FUZZ_FORMAT, {reinterpret_cast<const char*>(data), size});
  return 0;
}
