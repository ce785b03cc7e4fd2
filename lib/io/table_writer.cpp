#include "kerf/io/table_writer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <deque>
#include <future>
#include <limits>
#include <thread>
#include <utility>

#include "io/bytes.hpp"
#include "io/npy_records.hpp"
#include "io/text.hpp"
#include "kerf/error.hpp"
#include "runtime/default_floats.hpp"
#include "runtime/path_text.hpp"

namespace kerf::io {
namespace {

constexpr std::size_t block_rows = 16384;
constexpr std::size_t longest_cell = 25;  // "-1.7976931348623157e+308" and a separator.

[[noreturn]] void refuse_table(const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, cause);
}

/// Where the numbers of one column are.
struct ColumnSource {
  const char* first = nullptr;
  std::size_t stride = 0;
  Scalar scalar = Scalar::float32;
};

/// A NaN's sign and payload depend on what computed it, and a file's bytes must not.
double plain_nan(double number) {
  return std::isnan(number) ? std::numeric_limits<double>::quiet_NaN() : number;
}

/// Calls `use` with the cell as a std::int64_t or a double.
template <class Use>
char* with_cell(const ColumnSource& column, std::size_t row, Use use) {
  const char* const cell = column.first + row * column.stride;
  const auto as = [cell](auto type) {
    return detail::load_number<decltype(type)>(cell, std::endian::native);
  };
  switch (column.scalar) {
    case Scalar::int8:
      return use(std::int64_t{as(std::int8_t{})});
    case Scalar::uint8:
      return use(std::int64_t{as(std::uint8_t{})});
    case Scalar::int16:
      return use(std::int64_t{as(std::int16_t{})});
    case Scalar::uint16:
      return use(std::int64_t{as(std::uint16_t{})});
    case Scalar::int32:
      return use(std::int64_t{as(std::int32_t{})});
    case Scalar::uint32:
      return use(as(miss) == miss ? std::int64_t{-1} : std::int64_t{as(miss)});
    case Scalar::int64:
    case Scalar::uint64:
      return use(as(std::int64_t{}));
    case Scalar::float32:
      return use(plain_nan(as(float{})));
    case Scalar::float64:
      break;
  }
  return use(plain_nan(as(double{})));
}

std::string encode_rows(TableFormat format, const std::vector<ColumnSource>& columns,
                        std::size_t first, std::size_t end) {
  const std::size_t cell_size = format == TableFormat::csv ? longest_cell : sizeof(double);
  std::string bytes((end - first) * columns.size() * cell_size, '\0');
  char* out = bytes.data();
  const auto text = [&out](auto number) {
    char* const stop = std::to_chars(out, out + longest_cell, number).ptr;
    *stop = ',';
    return stop + 1;
  };
  const auto binary = [&out](auto number) {
    detail::store_little_endian(out, number);
    return out + sizeof(number);
  };
  for (std::size_t row = first; row < end; ++row) {
    if (format == TableFormat::csv) {
      for (const ColumnSource& column : columns) out = with_cell(column, row, text);
      out[-1] = '\n';
    } else {
      for (const ColumnSource& column : columns) out = with_cell(column, row, binary);
    }
  }
  bytes.resize(out - bytes.data());
  return bytes;
}

std::vector<ColumnSource> column_sources(const std::vector<View>& fields,
                                         const std::vector<Column>& columns) {
  std::vector<ColumnSource> sources;
  for (const View& field : fields) {
    if (field.size() != fields.front().size()) refuse_table("a table's fields differ in length");
    if (!field.empty() && field.data() == nullptr) refuse_table("a table's field is on the device");
    for (std::size_t i = 0; i < field.width(); ++i) {
      const void* const first = field.empty() ? nullptr : field.columns(i, 1).data();
      sources.push_back({static_cast<const char*>(first), field.stride(), field.scalar()});
    }
  }
  if (sources.size() != columns.size()) {
    refuse_table("the table has " + std::to_string(columns.size()) + " columns, but got " +
                 std::to_string(sources.size()));
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool real = sources[i].scalar == Scalar::float32 || sources[i].scalar == Scalar::float64;
    if (real != (columns[i].type == ColumnType::real)) {
      refuse_table("column " + columns[i].name + " got numbers of the wrong type");
    }
  }
  return sources;
}

std::string npy_header(const std::vector<Column>& columns, std::uint64_t rows) {
  std::vector<detail::NpyRecordField> fields;
  fields.reserve(columns.size());
  for (const Column& column : columns) {
    fields.emplace_back(column.name, column.type == ColumnType::real ? "<f8" : "<i8");
  }
  return detail::npy_records_header(fields, rows);
}

}  // namespace

TableFormat table_format(const std::filesystem::path& path) {
  const std::string extension = detail::extension_of(path);
  if (extension == ".npy") return TableFormat::npy;
  if (extension == ".csv" || extension.empty()) return TableFormat::csv;
  refuse_table(detail::path_text(path) + ": a table is written as .csv or .npy, not " + extension);
}

TableWriter::TableWriter(OutputFile& file, TableFormat format, std::vector<Column> columns)
    : file_(&file), format_(format), columns_(std::move(columns)) {
  if (columns_.empty()) refuse_table("a table needs a column");
  const auto plain = [](char c) { return detail::is_letter(c) || detail::is_digit(c) || c == '_'; };
  for (const Column& column : columns_) {
    const std::string& name = column.name;
    if (name.empty() || !std::all_of(name.begin(), name.end(), plain)) {
      refuse_table("column name " + detail::excerpt(name) + " is not letters, digits and _");
    }
  }
}

void TableWriter::start() {
  if (std::exchange(started_, true)) return;
  if (format_ == TableFormat::npy) {
    file_->write(npy_header(columns_, 0));
    return;
  }
  std::string header;
  for (const Column& column : columns_) header += column.name + ',';
  header.back() = '\n';
  file_->write(header);
}

void TableWriter::append(const std::vector<View>& fields) {
  const detail::DefaultFloats floats;
  const std::vector<ColumnSource> sources = column_sources(fields, columns_);
  const std::size_t count = fields.front().size();
  start();

  // Printing reals costs more than a query, so blocks are encoded side by side and written in
  // order.
  const bool parallel = count > block_rows;
  const std::size_t ahead = parallel ? std::clamp(std::thread::hardware_concurrency(), 1U, 16U) : 1;
  std::deque<std::future<std::string>> blocks;
  for (std::size_t first = 0; first < count || !blocks.empty();) {
    for (; first < count && blocks.size() < ahead; first += block_rows) {
      blocks.push_back(
          std::async(parallel ? std::launch::async : std::launch::deferred, [&, first] {
            return encode_rows(format_, sources, first, std::min(count, first + block_rows));
          }));
    }
    file_->write(blocks.front().get());
    blocks.pop_front();
  }
  rows_ += count;
}

void TableWriter::finish() {
  start();
  if (format_ == TableFormat::npy) file_->rewrite_start(npy_header(columns_, rows_));
  file_->commit();
}

}  // namespace kerf::io
