#include "io/ply_table.hpp"

#include <algorithm>
#include <utility>

#include "io/ply_file.hpp"
#include "io/table_columns.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

class PlyTable : public RowSource {
 public:
  PlyTable(InputFile file, const TableSchema& schema)
      : ply_(std::move(file)), vertices_(ply_.vertices()), left_(vertices_.count) {
    const TableHeader header = match_properties(schema);
    column_of_.assign(vertices_.properties.size(), no_cell);
    for (std::size_t column = 0; column < schema.width_of(header); ++column) {
      defaults_.push_back(schema.columns[column].default_value);
      const std::size_t cell = header.cells[column];
      if (cell == no_cell) continue;
      column_of_[cell] = column;
      floats_ = floats_ && ply_.has_floats(vertices_.properties[cell]);
    }
    for (const PlyElement* other = ply_.elements().data(); other != &vertices_; ++other) {
      ply_.skip_element(*other);
    }
  }

  io::Rows read(std::size_t most) override {
    const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(most, left_));
    io::Rows rows = floats_ ? read_as<float>(count) : read_as<double>(count);
    left_ -= count;
    // Only the end of the file shows that the count of vertices was right.
    if (left_ == 0 && !std::exchange(ended_, true)) {
      const PlyElement* const last = &ply_.elements().back();
      for (const PlyElement* other = &vertices_; other != last;) ply_.skip_element(*++other);
      ply_.expect_end();
    }
    return rows;
  }

 private:
  TableHeader match_properties(const TableSchema& schema) {
    std::vector<std::string_view> names;
    for (const PlyProperty& property : vertices_.properties) {
      names.push_back(property.length_type ? std::string_view() : property.name);
    }
    if (schema.chosen.empty() && match_names(names, schema).cells.empty()) {
      std::vector<std::string_view> along_normals = names;
      for (std::string_view& name : along_normals) {
        name = name == "nx" ? "dx" : name == "ny" ? "dy" : name == "nz" ? "dz" : name;
      }
      if (!match_names(along_normals, schema).cells.empty()) names = along_normals;
    }
    TableHeader header = find_named_columns(names, schema, ply_.file(), remarks);
    for (const std::size_t cell : header.cells) {
      if (cell == no_cell || !vertices_.properties[cell].length_type) continue;
      ply_.file().fail("property " + excerpt(vertices_.properties[cell].name) + " is a list");
    }
    return header;
  }

  template <class Real>
  io::Rows read_as(std::size_t count) {
    const std::size_t width = defaults_.size();
    std::vector<Real> numbers(count * width);
    for (std::size_t i = 0; i < count; ++i) {
      Real* const row = &numbers[i * width];
      for (std::size_t k = 0; k < width; ++k) row[k] = static_cast<Real>(defaults_[k]);
      ply_.read_row(vertices_, [&](const PlyProperty& property) {
        const std::size_t column = column_of_[&property - vertices_.properties.data()];
        if (column != no_cell) row[column] = static_cast<Real>(ply_.number(property.type));
        return column != no_cell;
      });
    }
    return {std::move(numbers), width};
  }

  PlyFile ply_;
  const PlyElement& vertices_;
  std::uint64_t left_;
  std::vector<std::size_t> column_of_;  // For each property, or no_cell.
  std::vector<double> defaults_;        // For each column.
  bool floats_ = true;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<RowSource> open_ply_table(InputFile file, const TableSchema& schema) {
  return std::make_unique<PlyTable>(std::move(file), schema);
}

}  // namespace kerf::detail
