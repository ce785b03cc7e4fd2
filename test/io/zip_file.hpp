#pragma once

#include <zlib.h>

#include <cstdint>
#include <string>
#include <vector>

// Writes zip archives for the tests and the fuzzer of 3MF.
namespace kerf::test {

struct ZipEntry {
  std::string name;
  std::string data;
};

inline std::string raw_deflate(const std::string& data) {
  uLongf size = compressBound(data.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(data.data()), data.size());
  return packed.substr(2, size - 6);  // Without zlib's header and checksum.
}

inline std::string zip_of(const std::vector<ZipEntry>& entries, bool deflated = false) {
  const auto u16 = [](std::size_t n) {
    return std::string{static_cast<char>(n), static_cast<char>(n >> 8)};
  };
  const auto u32 = [&](std::size_t n) { return u16(n) + u16(n >> 16); };
  std::string files;
  std::string directory;
  for (const auto& [name, data] : entries) {
    const std::string stored = deflated ? raw_deflate(data) : data;
    const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(data.data()), data.size());
    const std::string fields = u16(20) + u16(0) + u16(deflated ? 8 : 0) + u16(0) + u16(33) +
                               u32(crc) + u32(stored.size()) + u32(data.size()) + u16(name.size()) +
                               u16(0);
    directory.append("PK\1\2" + u16(20))
        .append(fields)
        .append(10, '\0')
        .append(u32(files.size())) += name;
    files.append("PK\3\4").append(fields).append(name) += stored;
  }
  return files + directory + "PK\5\6" + u32(0) + u16(entries.size()) + u16(entries.size()) +
         u32(directory.size()) + u32(files.size()) + u16(0);
}

}  // namespace kerf::test
