#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "kerf/io/io.hpp"

// Fixtures for the tests of file formats. Numbers are written as on a little-endian host.
namespace kerf::test {

inline std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

/// A new folder that is removed at the end of the test.
class Folder {
 public:
  Folder()
      : path_(std::filesystem::temp_directory_path() /
              ("kerf-test-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directory(path_);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string read(const std::string& name) const {
    return contents_of(path_ / name);
  }
  [[nodiscard]] std::ptrdiff_t entries() const {
    return std::distance(std::filesystem::directory_iterator(path_), {});
  }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::filesystem::remove(path_ / name);  // Truncating a file makes some file systems flush it.
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

/// Whether `text` holds `part`.
inline testing::AssertionResult holds(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << part << "' is not in: " << text;
}

/// The message of the kerf::Error that `action` throws, or "no error".
template <class Action>
std::string refusal(Action action, ErrorCode code = ErrorCode::file) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    return error.what();
  }
  return "no error";
}

inline std::vector<double> numbers_of(const io::Rows& rows) {
  std::vector<double> numbers;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t k = 0; k < rows.width(); ++k) numbers.push_back(rows(i, k));
  }
  return numbers;
}

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// A .npy file of version 1.0.
inline std::string npy_file(const std::string& type, const std::string& shape,
                            const std::string& data, bool column_major = false) {
  std::string header = "{'descr': '" + type + "', 'fortran_order': ";
  header += (column_major ? "True" : "False") + (", 'shape': " + shape + ", }");
  header.resize(117, ' ');
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + '\n' + data;
}

/// A binary STL of nine coordinates for each triangle.
inline std::string binary_stl(const std::vector<float>& coordinates, std::uint32_t announced,
                              std::string header = "") {
  header.resize(80, ' ');
  std::string bytes = header + bytes_of<std::uint32_t>({announced});
  for (std::size_t i = 0; i < coordinates.size(); i += 9) {
    bytes += bytes_of<float>({0, 0, 1}) + bytes_of(coordinates).substr(4 * i, 36) + "\x1F\x7C";
  }
  return bytes;
}

/// From 0 to 1 on each axis, facing outwards. Triangles 0 and 1 are the bottom, 2 and 3 the top.
inline constexpr const char* cube_obj =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
    "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

}  // namespace kerf::test
