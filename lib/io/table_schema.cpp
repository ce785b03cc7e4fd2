#include "io/table_schema.hpp"

#include <array>
#include <limits>

#include "io/table_cells.hpp"
#include "io/text.hpp"

namespace kerf::detail {
namespace {

constexpr std::array<TableColumn, 8> ray_columns = {{
    {"ox", " originx origx startx x0 px x "},
    {"oy", " originy origy starty y0 py y "},
    {"oz", " originz origz startz z0 pz z "},
    {"dx", " directionx dirx vx "},
    {"dy", " directiony diry vy "},
    {"dz", " directionz dirz vz "},
    {"t_min", " tnear mint ", true, 0},
    {"t_max", " tfar maxt ", true, std::numeric_limits<double>::infinity()},
}};

constexpr std::array<TableColumn, 3> point_columns = {{
    {"x", " px easting east "},
    {"y", " py northing north "},
    // Not "depth": some files count it upwards and others downwards.
    {.name = "z",
     .aliases = " pz elevation elev height altitude ",
     .last_aliases = " level reducedlevel rl alt ele ht hgt "},
}};

/// Words of a column's name that do not say which column it is.
constexpr std::string_view filler =
    " nm um mm cm m km in inch ft pos position coord coordinate point ";

bool is_listed(std::string_view list, const std::string& word) {
  return list.find(' ' + word + ' ') != std::string_view::npos;
}

std::size_t find_cell(const std::vector<std::string>& names, const TableColumn& column,
                      TableHeader& header) {
  const std::string own = ' ' + plain_name(column.name) + ' ';
  for (const std::string_view list : {std::string_view(own), column.aliases, column.last_aliases}) {
    const auto listed = [&](const std::string& name) { return is_listed(list, name); };
    const auto found = std::find_if(names.begin(), names.end(), listed);
    if (found == names.end()) continue;
    if (std::any_of(found + 1, names.end(), listed)) header.twice = column.name;
    return found - names.begin();
  }
  return no_cell;
}

TableHeader match_plain_names(Names cells, const std::vector<std::string>& names,
                              const TableSchema& schema) {
  TableHeader header{{}, cells.size()};
  for (const TableColumn& column : schema.columns) {
    header.cells.push_back(find_cell(names, column, header));
    if (header.cells.size() <= schema.required && header.cells.back() == no_cell) return {};
  }
  // H or U is a height only beside an easting. Beside x and y it may be a size or a velocity.
  if (schema.is_of_points() && header.cells[2] == no_cell &&
      is_listed(" easting east e ", plain_name(cells[header.cells[0]]))) {
    header.cells[2] = find_cell(names, {"z", " h u up "}, header);
  }
  header.names.assign(cells.begin(), cells.end());
  return header;
}

std::vector<std::string> plain_names(Names cells) {
  std::vector<std::string> names(cells.size());
  std::transform(cells.begin(), cells.end(), names.begin(), plain_name);
  return names;
}

}  // namespace

std::string plain_name(std::string_view cell) {
  std::string spaced(cell);
  for (char& c : spaced) c = is_letter(c) || is_digit(c) ? lower(c) : ' ';
  std::string name;
  for (std::string_view rest = spaced; !rest.empty();) {
    const std::string word(take_word(rest));
    if (!is_listed(filler, word)) name += word;
  }
  return name;
}

std::string without_brackets(std::string_view line, char separator) {
  std::string text;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool opens = line[i] == '(' || line[i] == '[';
    const std::size_t stop = opens ? line.find_first_of("()[]", i + 1) : std::string_view::npos;
    const bool remark =
        stop != std::string_view::npos && (line[stop] == ')' || line[stop] == ']') &&
        (separator == ' ' || line.substr(i, stop - i).find(separator) == std::string_view::npos);
    if (remark) {
      i = stop;
    } else {
      text += line[i];
    }
  }
  return text;
}

TableSchema schema_of(io::TableKind kind) {
  if (kind == io::TableKind::rays) {
    return {ray_columns, 6, "rays have the 6 or 8 columns ox,oy,oz,dx,dy,dz[,t_min,t_max]"};
  }
  return {point_columns, 2, "points have the 2 or 3 columns x,y[,z]"};
}

std::size_t TableSchema::width_of(const TableHeader& header) const {
  const auto optional = std::span(header.cells).subspan(required);
  const auto absent = [](std::size_t cell) { return cell == no_cell; };
  return std::all_of(optional.begin(), optional.end(), absent) ? required : columns.size();
}

TableHeader match_names(Names cells, const TableSchema& schema) {
  return match_plain_names(cells, plain_names(cells), schema);
}

TableHeader match_loose_names(Names cells, const TableSchema& schema) {
  std::vector<std::string> names = plain_names(cells);
  TableHeader header = match_plain_names(cells, names, schema);
  if (!header.cells.empty()) return header;
  for (std::string& name : names) {
    if (is_listed(" e points0 pointsx coordinates0 coordinatesx xyzx ", name)) name = "x";
    if (is_listed(" n points1 pointsy coordinates1 coordinatesy xyzy ", name)) name = "y";
    if (is_listed(" points2 pointsz coordinates2 coordinatesz xyzz ", name)) name = "z";
  }
  return match_plain_names(cells, names, schema);
}

TableHeader match_header(std::string_view line, const TableSchema& schema,
                         TableHeader (*match)(Names, const TableSchema&)) {
  std::vector<std::string_view> cells;
  for (const char separator : separators) {
    const std::string text = without_brackets(line, separator);
    split_cells(text, separator, no_cell, cells);
    TableHeader header = match(cells, schema);
    header.separator = separator;
    if (!header.cells.empty()) return header;
  }
  return {};
}

bool only_count_columns(Names names) {
  if (names.size() < 2 || !(names[0].ends_with('0') || names[0].ends_with('1'))) return false;
  const std::string stem(names[0].substr(0, names[0].size() - 1));
  if (!stem.empty() && !is_letter(stem[0])) return false;
  const std::size_t first = names[0].back() - '0';
  for (std::size_t i = 1; i < names.size(); ++i) {
    if (names[i] != stem + std::to_string(first + i)) return false;
  }
  return true;
}

bool is_unit_or_rule(std::string_view cell) { return plain_name(cell).empty(); }

}  // namespace kerf::detail
