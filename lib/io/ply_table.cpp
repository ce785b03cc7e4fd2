#include "io/ply_table.hpp"

#include <algorithm>
#include <utility>

#include "io/ply_file.hpp"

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
  [[nodiscard]] TableHeader match_properties(const TableSchema& schema) const {
    std::vector<std::string_view> names;
    for (const PlyProperty& property : vertices_.properties) {
      names.push_back(property.length_type ? std::string_view() : property.name);
    }
    TableHeader header = match_names(names, schema);
    if (header.cells.empty()) {
      for (std::string_view& name : names) {
        name = name == "nx" ? "dx" : name == "ny" ? "dy" : name == "nz" ? "dz" : name;
      }
      header = match_names(names, schema);
    }
    if (header.cells.empty()) {
      ply_.file().fail("element 'vertex' lacks a property; " + std::string(schema.description));
    }
    if (!header.twice.empty()) {
      ply_.file().fail("two properties name column " + std::string(header.twice));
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
