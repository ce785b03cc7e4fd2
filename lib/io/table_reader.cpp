#include "kerf/io/table_reader.hpp"

#include <utility>

#include "io/npy.hpp"
#include "io/ply_table.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "kerf/error.hpp"

namespace kerf::io {

TableReader::TableReader(const std::filesystem::path& path, TableKind kind) {
  detail::InputFile file(path);
  const detail::TableSchema schema = detail::schema_of(kind);
  const std::string extension = detail::extension_of(path);
  // The vertex lines of a mesh would pass for rows, and its other lines for titles.
  for (const char* other :
       {".stl", ".obj", ".gltf", ".glb", ".3mf", ".xlsx", ".xls", ".ods", ".npz"}) {
    if (extension == other) file.fail("a table is read from text, .ply or .npy, not " + extension);
  }
  if (extension == ".ply") {
    source_ = detail::open_ply_table(std::move(file), schema);
    return;
  }
  if (extension != ".npy") {
    const bool xyz = (extension == ".xyz" || extension == ".pts") && kind == TableKind::points;
    source_ = detail::open_text_table(std::move(file), schema, xyz);
    return;
  }
  auto array =
      std::make_unique<detail::NpyReader>(std::move(file), std::string(schema.description));
  if (!schema.allows(array->columns())) array->refuse_shape();
  source_ = std::move(array);
}

TableReader::TableReader(TableReader&& other) noexcept = default;
TableReader& TableReader::operator=(TableReader&& other) noexcept = default;
TableReader::~TableReader() = default;

Rows TableReader::read(std::size_t most) {
  if (!source_) throw Error(ErrorCode::invalid_argument, "the table reader was moved from");
  return source_->read(most);
}

}  // namespace kerf::io
