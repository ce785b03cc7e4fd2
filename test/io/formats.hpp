#pragma once

#include <zlib.h>

#include <algorithm>
#include <utility>

#include "files.hpp"

// Helpers for the tests of mesh and height map formats.
namespace kerf::test {

using Triangles = std::vector<Triangle>;

inline io::MeshData mesh_in(const std::string& name, const std::string& bytes) {
  return io::read_mesh(Folder().write(name, bytes));
}

inline std::string mesh_refusal(const std::string& name, const std::string& bytes) {
  return refusal([&] { mesh_in(name, bytes); });
}

/// `text` with its first `from` replaced.
inline std::string with(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

template <class Number>
std::string big_endian(Number number) {
  std::string bytes = bytes_of<Number>({number});
  std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

inline std::uint32_t crc_of(const std::string& bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

/// Expects `read` to refuse the file, by name, at every length below `shortest_whole`.
template <class Read>
void expect_cuts_refused(const std::string& name, const std::string& bytes,
                         std::size_t shortest_whole, Read read) {
  const Folder folder;
  EXPECT_NO_THROW(read(folder.write(name, bytes.substr(0, shortest_whole))));
  for (std::size_t length = 0; length < shortest_whole; ++length) {
    const auto path = folder.write(name, bytes.substr(0, length));
    EXPECT_TRUE(holds(refusal([&] { read(path); }), name)) << "at length " << length;
  }
}

}  // namespace kerf::test
