#pragma once

// The headers of NumPy arrays, for the writers of the library and of the command.

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "io/bytes.hpp"
#include "kerf/error.hpp"

namespace kerf::detail {

/// A name, and a type such as "<f8".
using NpyRecordField = std::pair<std::string, std::string>;

/// Version 1.0 of NumPy's format. `type` is in Python's syntax, and `shape` is what goes between a
/// tuple's brackets. The length is the same for every shape of one axis.
inline std::string npy_array_header(const std::string& type, const std::string& shape) {
  constexpr std::size_t prefix = 10;
  constexpr std::size_t alignment = 64;
  std::string text = "{'descr': " + type + ", 'fortran_order': False, 'shape': (";
  const std::size_t room = std::max<std::size_t>(32, shape.size() + 4);
  const std::size_t length = ((prefix + text.size() + room) / alignment + 1) * alignment;
  if (length - prefix > UINT16_MAX) {
    throw Error(ErrorCode::invalid_argument, "the table has too many columns for a .npy file");
  }
  text += shape + "), }";
  text.resize(length - prefix - 1, ' ');
  std::string header("\x93NUMPY\x01\x00\x00\x00", prefix);
  store_little_endian(&header[prefix - 2], static_cast<std::uint16_t>(length - prefix));
  return header + text + '\n';
}

/// The header of a structured array. Its length does not depend on `rows`.
inline std::string npy_records_header(const std::vector<NpyRecordField>& fields,
                                      std::uint64_t rows) {
  std::string list = "[";
  for (const auto& [name, type] : fields) {
    list.append("('").append(name).append("', '").append(type).append("'), ");
  }
  return npy_array_header(list + ']', std::to_string(rows) + ',');
}

}  // namespace kerf::detail
