#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "../io/zip_file.hpp"
#include "read_anything.hpp"

#ifndef KERF_FUZZ_FORMAT
#define KERF_FUZZ_FORMAT "stl"
#endif

namespace {

/// Zips a listing in which a line "@NAME" starts each entry. A mutation within a real archive
/// nearly always ends at the entry's checksum, and never reaches its XML.
std::string zipped_listing(std::string_view listing) {
  std::vector<kerf::test::ZipEntry> entries;
  while (!listing.empty()) {
    const std::string_view line = listing.substr(0, listing.find('\n'));
    listing.remove_prefix(std::min(line.size() + 1, listing.size()));
    if (line.starts_with('@')) {
      entries.push_back({std::string(line.substr(1)), ""});
    } else {
      entries.back().data.append(line) += '\n';
    }
  }
  return kerf::test::zip_of(entries);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::string_view format = KERF_FUZZ_FORMAT;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (format == "3mf" && bytes.starts_with('@')) {
    kerf::test::read_anything(format, zipped_listing(bytes));
  } else {
    kerf::test::read_anything(format, bytes);
  }
  return 0;
}
