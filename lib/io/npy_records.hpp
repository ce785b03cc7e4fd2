#pragma once

// The header of a NumPy structured array, for the table writers of the library and of the command.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "io/bytes.hpp"
#include "kerf/error.hpp"

namespace kerf::detail {

/// A name, and a type such as "<f8".
using NpyRecordField = std::pair<std::string, std::string>;

/// Version 1.0 of NumPy's format. The length does not depend on `rows`.
inline std::string npy_records_header(const std::vector<NpyRecordField>& fields,
                                      std::uint64_t rows) {
  constexpr std::size_t prefix = 10;
  constexpr std::size_t alignment = 64;
  constexpr std::size_t room_for_shape = 32;
  std::string text = "{'descr': [";
  for (const auto& [name, type] : fields) {
    text.append("('").append(name).append("', '").append(type).append("'), ");
  }
  text += "], 'fortran_order': False, 'shape': (";
  const std::size_t length = ((prefix + text.size() + room_for_shape) / alignment + 1) * alignment;
  if (length - prefix > UINT16_MAX) {
    throw Error(ErrorCode::invalid_argument, "the table has too many columns for a .npy file");
  }
  text += std::to_string(rows) + ",), }";
  text.resize(length - prefix - 1, ' ');
  std::string header("\x93NUMPY\x01\x00\x00\x00", prefix);
  store_little_endian(&header[prefix - 2], static_cast<std::uint16_t>(length - prefix));
  return header + text + '\n';
}

}  // namespace kerf::detail
