#include "mixed_table.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "io/npy_records.hpp"
#include "output.hpp"

namespace kerf::cli {
namespace {

std::string csv_cell(std::int64_t number) { return std::to_string(number); }
std::string csv_cell(double number) { return real_text(number); }

/// Whether a spreadsheet would take this for a formula, or for a number or date, as 0012 and 3-4.
bool needs_apostrophe(std::string_view text) {
  constexpr auto none = std::string_view::npos;
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == none) return false;
  return text.find_first_of("=+-@'", first) == first ||
         (text.find_first_of("0123456789.", first) == first &&
          text.find_first_not_of("0123456789 .,:/+-eE%", first) == none);
}

std::string csv_cell(std::string_view given) {
  std::string text = (needs_apostrophe(given) ? "'" : "") + std::string(given);
  const auto plain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto special = [](unsigned char c) { return c <= ' ' || c == '"' || c == ',' || c == ';'; };
  if (text.empty() || (plain(text[0]) && std::none_of(text.begin(), text.end(), special))) {
    return text;
  }
  std::ostringstream cell;
  cell << std::quoted(text, '"', '"');
  return cell.str();
}

std::u32string code_points(std::string_view text) {
  return std::filesystem::path(std::u8string(text.begin(), text.end())).u32string();
}

/// `size` is in bytes.
template <class Number>
std::string npy_cell(Number number, std::size_t size) {
  std::string bytes(size, '\0');
  detail::store_little_endian(bytes.data(), number);
  return bytes;
}

std::string npy_cell(std::string_view text, std::size_t size) {
  std::string bytes;
  for (const std::uint32_t point : code_points(text)) bytes += npy_cell(point, sizeof point);
  bytes.resize(size);
  return bytes;
}

/// Adds the size of each column's cells to `sizes`. Those of text hold its longest.
std::string mixed_npy_header(const std::vector<MixedColumn>& columns, std::size_t rows,
                             std::vector<std::size_t>& sizes) {
  std::vector<detail::NpyRecordField> fields;
  for (const MixedColumn& column : columns) {
    if (const auto* text = std::get_if<MixedColumn::Cells<std::string_view>>(&column.cells)) {
      std::size_t longest = 1;
      for (std::size_t row = 0; row < rows; ++row) {
        longest = std::max(longest, code_points((*text)(row)).size());
      }
      fields.emplace_back(column.name, "<U" + std::to_string(longest));
      sizes.push_back(4 * longest);
    } else {
      const bool real = std::holds_alternative<MixedColumn::Cells<double>>(column.cells);
      fields.emplace_back(column.name, real ? "<f8" : "<i8");
      sizes.push_back(8);
    }
  }
  return detail::npy_records_header(fields, rows);
}

}  // namespace

void write_mixed_table(io::OutputFile& file, io::TableFormat format,
                       const std::vector<MixedColumn>& columns, std::size_t rows) {
  constexpr std::size_t bytes_at_once = std::size_t{1} << 20;
  const bool csv = format == io::TableFormat::csv;
  std::vector<std::size_t> sizes;
  std::string bytes;
  if (csv) {
    for (const MixedColumn& column : columns) bytes += column.name + ',';
    bytes.back() = '\n';
  } else {
    bytes = mixed_npy_header(columns, rows, sizes);
  }
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto encode = [&](const auto& cell) {
        return csv ? csv_cell(cell(row)) + ',' : npy_cell(cell(row), sizes[i]);
      };
      bytes += std::visit(encode, columns[i].cells);
    }
    if (csv) bytes.back() = '\n';
    if (bytes.size() >= bytes_at_once) file.write(std::exchange(bytes, {}));
  }
  file.write(bytes);
  file.commit();
}

}  // namespace kerf::cli
