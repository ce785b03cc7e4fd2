#include "io/text_layout.hpp"

#include <utility>

#include "io/table_cells.hpp"
#include "io/text.hpp"
#include "io/text_headerless.hpp"

namespace kerf::detail {
namespace {

/// Other formats of text, whose lines would pass for titles and rows.
void refuse_other_text(const TableLines& lines) {
  std::string_view rest = lines.line();
  if (rest.starts_with("# .PCD v")) {
    lines.fail(
        "this is a PCD point cloud, not a table; convert it with 'pcl_pcd2ply IN.pcd OUT.ply'");
  }
  if (is_keyword(take_word(rest), "cellsize") && parse_coordinate(trim(rest))) {
    lines.fail(
        "this is an ESRI grid, not a table; list its samples with 'gdal_translate -of XYZ "
        "IN.asc OUT.xyz'");
  }
}

class LayoutFinder {
 public:
  LayoutFinder(TableLines& lines, const TableSchema& schema, bool xyz)
      : lines_(lines), schema_(schema), xyz_(xyz) {}

  TextLayout find() && {
    while (lines_.next() && !is_first_row()) {
    }
    TableHeader& header = layout_.header;
    if (!header.twice.empty()) {
      lines_.file().fail("the header names column " + std::string(header.twice) + " twice; " +
                         choose_columns_hint);
    }
    if (header.cells.empty()) take_empty_table();
    if (!header.names.empty()) remark_on_ignored(header, 0, layout_.remarks);
    return std::move(layout_);
  }

 private:
  bool is_first_row() {
    const std::string_view line = lines_.line();
    if (is_empty_row(line)) return false;
    const bool has_header = !layout_.header.cells.empty();
    if (!has_header) refuse_other_text(lines_);
    if (!layout_.announced && !has_header && (layout_.announced = parse_whole(trim(line)))) {
      return false;
    }
    if (const auto comment = comment_text(line)) {
      if (has_header && layout_.may_be_row(line)) lines_.fail(comment_may_be_row(line));
      comment_ = {std::string(line), lines_.number()};
      TableHeader header = match(*comment, match_loose_names);
      if (!header.cells.empty()) commented_ = std::move(header);
      return false;
    }
    if (TableHeader header = match(line, match_names); !header.cells.empty()) {
      layout_.header = std::move(header);
      layout_.header_text = line;
      return false;
    }
    if (has_header) return adopt(layout_.header) || !is_row_of_units(layout_.header.separator);
    return adopt_loose_header() || adopt(commented_) || is_row_without_header();
  }

  /// The header that a line is, with the chosen names or else with those that `known` takes.
  TableHeader match(std::string_view line, TableHeader (*known)(Names, const TableSchema&)) {
    if (schema_.chosen.empty()) return match_header(line, schema_, known);
    // Brackets may be all that tells two names apart, as with "Z (m)" and "Z (ft)".
    for (const char separator : separators.substr(0, separators.find(' '))) {
      row_.split(line, separator);
      TableHeader header = match_chosen_names(row_.cells, schema_);
      header.separator = separator;
      if (!header.cells.empty()) return header;
    }
    return match_header(line, schema_, match_chosen_names);
  }

  /// Takes a header if the line has as many cells, with any separator, and a number under it.
  bool adopt(const TableHeader& header) {
    if (header.cells.empty()) return false;
    for (const char separator : header.separator + std::string(separators)) {
      if (row_.split(lines_.line(), separator, header.cell_count - 1) == header.cell_count &&
          row_.has_number(header.cells[0])) {
        layout_.header = header;
        layout_.header.separator = separator;
        return true;
      }
    }
    return false;
  }

  /// Takes a title such as E,N,Z for the header if the line fits it. Its last cells may be left
  /// out.
  bool adopt_loose_header() {
    if (loose_.cells.empty()) return false;
    if (!adopt(loose_)) {
      const std::size_t count = row_.split(lines_.line(), loose_.separator);
      if (loose_.separator == ' ' || count > loose_.cell_count ||
          std::none_of(row_.cells.begin(), row_.cells.end(), CellNumbers::is_number)) {
        return false;
      }
      layout_.header = loose_;
    }
    layout_.header_text = title_.text;
    return true;
  }

  bool is_row_of_units(char separator) {
    row_.split(lines_.line(), separator);
    return std::all_of(row_.cells.begin(), row_.cells.end(), is_unit_or_rule);
  }

  bool is_row_without_header() {
    if (const auto separator = row_separator(lines_, schema_)) {
      lay_out_by_first_row(lines_, *separator, title_, schema_, xyz_, layout_);
      if (!layout_.labels.empty() && layout_.may_be_row(comment_.text)) {
        lines_.reader().fail_at(comment_.number, comment_may_be_row(comment_.text));
      }
      return true;
    }
    const bool may_be_header = !loose_.cells.empty() || !schema_.chosen.empty();
    if (may_be_header && title_.number != 0 && is_row_of_units(loose_.separator)) return false;
    title_ = {std::string(lines_.line()), lines_.number()};
    if (schema_.chosen.empty()) loose_ = match_header(title_.text, schema_, match_loose_names);
    return false;
  }

  void take_empty_table() {
    if (title_.number != 0 && loose_.cells.empty()) {
      lines_.reader().fail_at(title_.number,
                              excerpt(title_.text) + " is no row of numbers, and no header names " +
                                  "the columns; " + std::string(schema_.description) + "; " +
                                  name_columns_hint());
    }
    layout_.header.cells = title_.number != 0 ? loose_.cells : commented_.cells;
    layout_.header.cells.resize(schema_.columns.size(), no_cell);
  }

  TableLines& lines_;
  const TableSchema& schema_;
  bool xyz_;
  TextLayout layout_;
  SplitLine row_;
  EarlierLine title_;
  EarlierLine comment_;
  TableHeader commented_;  // By the last comment that names the columns.
  TableHeader loose_;      // By the last title, if it may name them.
};

}  // namespace

bool TextLayout::may_be_row(std::string_view comment) const {
  const auto& cells = header.cells;
  if (indent != 0 || std::find(cells.begin(), cells.end(), 0) != cells.end()) return false;
  SplitLine row;
  return row.split(comment, header.separator) == header.cell_count && row.has_number(cells[0]);
}

std::string comment_may_be_row(std::string_view comment) {
  return excerpt(comment) +
         " is ambiguous: it may be a row or a comment; remove the line or its first character";
}

std::string name_columns_hint() {
  return std::string(add_header_hint) + ", or " + choose_columns_hint;
}

TextLayout find_text_layout(TableLines& lines, const TableSchema& schema, bool xyz) {
  return LayoutFinder(lines, schema, xyz).find();
}

}  // namespace kerf::detail
