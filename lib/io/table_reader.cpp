#include "kerf/io/table_reader.hpp"

#include <utility>

#include "io/las.hpp"
#include "io/npy_table.hpp"
#include "io/ply_table.hpp"
#include "io/table_columns.hpp"
#include "io/table_formats.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "kerf/error.hpp"
#include "runtime/default_floats.hpp"

namespace kerf::io {

TableReader::TableReader(const std::filesystem::path& path, TableKind kind)
    : TableReader(path, kind, {}) {}

TableReader::TableReader(const std::filesystem::path& path, TableKind kind,
                         const TableOptions& options) {
  const detail::DefaultFloats floats;
  detail::TableSchema schema = detail::schema_of(kind);
  for (const std::string& column : options.columns)
    schema.chosen.emplace_back(detail::trim(column));
  detail::check_choice(schema);
  detail::InputFile file(path);
  const std::string extension = detail::extension_of(path);
  detail::refuse_other_table_format(file, extension);
  if (extension == ".ply") {
    source_ = detail::open_ply_table(std::move(file), schema);
  } else if (extension == ".npy") {
    source_ = detail::open_npy_table(std::move(file), schema);
  } else if (extension == ".las" || extension == ".laz") {
    source_ = detail::open_las_table(std::move(file), schema);
  } else {
    const bool xyz = (extension == ".xyz" || extension == ".pts") && kind == TableKind::points;
    source_ = detail::open_text_table(std::move(file), schema, xyz);
  }
}

TableReader::TableReader(TableReader&& other) noexcept = default;
TableReader& TableReader::operator=(TableReader&& other) noexcept = default;
TableReader::~TableReader() = default;

Rows TableReader::read(std::size_t most) {
  const detail::DefaultFloats floats;
  if (!source_) throw Error(ErrorCode::invalid_argument, "the table reader was moved from");
  return source_->read(most);
}

std::vector<std::string> TableReader::remarks() const {
  return source_ ? source_->remarks : std::vector<std::string>();
}

}  // namespace kerf::io
