#include "io/npy_table.hpp"

#include <array>
#include <utility>

#include "io/npy_header.hpp"
#include "io/records.hpp"
#include "io/table_columns.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

class NpyTable : public RowSource {
 public:
  NpyTable(InputFile file, const TableSchema& schema) : file_(std::move(file)), array_(file_) {
    const std::string wanted(schema.description);
    if (array_.structured ? array_.shape.size() != 1
                          : array_.shape.size() != 2 || array_.shape[1] == 0) {
      array_.refuse_shape(file_,
                          array_.structured ? "a structured array must have one axis" : wanted);
    }
    array_.check_size(file_);
    rows_ = array_.shape[0];
    if (!array_.structured && array_.shape[1] > longest_table_row / array_.item_size) {
      array_.refuse_shape(
          file_, wanted + ", and a row may take " + std::to_string(longest_table_row) + " bytes");
    }
    const TableHeader header = find_columns(schema);
    for (std::size_t i = 0; i < schema.width_of(header); ++i) {
      defaults_.push_back(schema.columns[i].default_value);
      if (header.cells[i] != no_cell) used_.push_back({i, field_at(header.cells[i])});
    }
  }

  io::Rows read(std::size_t most) override {
    const std::size_t count = std::min(most, rows_ - next_row_);
    const bool floats = std::all_of(used_.begin(), used_.end(), [](const Used& used) {
      return used.field.type == NumberType::float32;
    });
    io::Rows rows = floats ? read_rows<float>(count) : read_rows<double>(count);
    next_row_ += count;
    return rows;
  }

 private:
  /// A field, and the column of the rows that it goes to.
  struct Used {
    std::size_t column = 0;
    NpyField field;
  };

  [[nodiscard]] std::size_t width() const {
    return array_.structured ? array_.fields.size() : array_.shape[1];
  }

  [[nodiscard]] NpyField field_at(std::size_t cell) const {
    NpyField field = array_.fields[array_.structured ? cell : 0];
    if (!array_.structured) field.offset = cell * array_.item_size;
    if (!field.type) {
      file_.fail("field " + excerpt(field.name) + " is not of float32, float64 or integers");
    }
    return field;
  }

  TableHeader find_columns(const TableSchema& schema) {
    std::vector<std::string_view> names;
    for (const NpyField& field : array_.fields) names.emplace_back(field.name);
    // NumPy calls fields f0, f1 and so on where they were given no names.
    const bool unnamed = !array_.structured || (only_count_columns(names) && names[0] == "f0");
    if (!array_.structured) names.clear();
    if (!schema.chosen.empty() && names.empty())
      return find_chosen_columns({}, width(), schema, file_);
    if (!unnamed || !schema.chosen.empty())
      return find_named_columns(names, schema, file_, remarks);

    if (!schema.allows(width())) check_scan(schema);
    TableHeader header{std::vector(schema.columns.size(), no_cell), width()};
    for (std::size_t i = 0; i < std::min(width(), header.cells.size()); ++i) header.cells[i] = i;
    remark_on_ignored(header, 0, remarks);
    return header;
  }

  /// Throws unless the array is a scan, with colours or the like after x, y and z.
  void check_scan(const TableSchema& schema) {
    const bool may_be_turned = !array_.structured && schema.allows(rows_);
    if (!schema.is_of_points() || width() < 3 || width() > most_scan_columns || may_be_turned) {
      array_.refuse_shape(file_, std::string(schema.description) + "; " +
                                     (may_be_turned ? "save its transpose, or " : "") +
                                     choose_columns_hint);
    }
    std::vector<Used> first;
    for (std::size_t i = 0; i < 4; ++i) {
      if (i < 3 || !array_.structured || array_.fields[i].type) first.push_back({i, field_at(i)});
    }
    Numbering numbering(first.size() == 4 ? Numbering::doubt_for(width())
                                          : Numbering::Doubt::on_signs);
    constexpr std::size_t batch = 4096;
    std::vector<double> numbers(4 * batch);
    for (std::size_t row = 0; row < rows_ && numbering.is_open(); row += batch) {
      const std::size_t count = std::min(batch, rows_ - row);
      load(first, row, count, numbers.data(), 4);
      for (std::size_t i = 0; i < count; ++i)
        numbering.note(std::span(numbers).subspan(4 * i).first<4>());
    }
    numbering.check(file_, 0, "save only x, y and z");
  }

  /// Puts the fields of `count` rows into `out`, whose rows are `step` numbers apart.
  template <class Real>
  void load(const std::vector<Used>& fields, std::size_t first, std::size_t count, Real* out,
            std::size_t step) {
    const auto put = [out, step](const Used& used, std::size_t row, const char* bytes) {
      out[row * step + used.column] = load_as<Real>(bytes, *used.field.type, used.field.order);
    };
    const std::size_t item = array_.item_size;
    if (array_.column_major && !array_.structured) {
      for (const Used& used : fields) {
        for_each_record(file_, array_.data_offset + used.field.offset * rows_ + first * item, item,
                        count, [&](std::size_t row, const char* bytes) { put(used, row, bytes); });
      }
      return;
    }
    const std::size_t size = array_.structured ? item : item * width();
    for_each_record(file_, array_.data_offset + first * size, size, count,
                    [&](std::size_t row, const char* bytes) {
                      for (const Used& used : fields) put(used, row, bytes + used.field.offset);
                    });
  }

  template <class Real>
  io::Rows read_rows(std::size_t count) {
    const std::size_t step = defaults_.size();
    std::vector<Real> numbers(count * step);
    for (std::size_t i = 0; used_.size() != step && i < numbers.size(); ++i) {
      numbers[i] = static_cast<Real>(defaults_[i % step]);
    }
    load(used_, next_row_, count, numbers.data(), step);
    return {std::move(numbers), step};
  }

  InputFile file_;
  NpyHeader array_;
  std::size_t rows_ = 0;
  std::size_t next_row_ = 0;
  std::vector<Used> used_;
  std::vector<double> defaults_;  // For each column.
};

}  // namespace

std::unique_ptr<RowSource> open_npy_table(InputFile file, const TableSchema& schema) {
  return std::make_unique<NpyTable>(std::move(file), schema);
}

}  // namespace kerf::detail
