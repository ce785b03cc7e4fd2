#include <limits>
#include <memory>
#include <optional>

#include "command.hpp"
#include "kerf/point_set.hpp"
#include "output.hpp"
#include "query.hpp"
#include "table_input.hpp"

namespace kerf::cli {
namespace {

/// Queries, and rows of the table, that are held at once.
constexpr std::size_t rows_at_once = std::size_t{1} << 21;

struct NeighborsFlags {
  TableFlags points;
  TableFlags queries{.columns_flag = "--query-columns"};
  std::optional<std::uint64_t> k;
  std::optional<double> radius;
  PointSetOptions options;
  std::string output;
  QueryFlags query;
};

double parse_radius(const std::string& text) {
  double radius = 0;
  parse_numbers(text, {&radius, 1});
  if (radius < 0) throw UsageError("a radius must be zero or more, not " + text);
  return radius;
}

/// Writes the rows of `queries`, the first of which has the number `before`.
void write_neighbors(const PointSet& set, const Queries& queries, std::uint64_t before,
                     const NeighborsFlags& flags, TableOutput& table, ProgressBar& bar) {
  // A batch's size is not known before it is done, so each is taken to be like the last.
  const auto announce = [&](std::uint64_t first, std::uint64_t count) {
    if (!queries.own) return bar.next_batch(before + first, count, std::nullopt);
    bar.next_batch(first, std::min<std::uint64_t>(count, set.size() - first), set.size());
  };
  announce(0, rows_at_once / flags.k.value_or(1));
  std::vector<std::uint64_t> owners;
  const auto write = [&](std::size_t first, const NeighborLists& batch) {
    owners.clear();
    const std::uint64_t* const offsets = batch.offsets.data();
    for (std::size_t i = 0; i < batch.size(); ++i)
      owners.resize(offsets[i + 1], before + first + i);
    table.append({owners, batch.neighbors.point, batch.neighbors.distance});
    announce(first + batch.size(), batch.size());
  };
  NeighborLists lists;
  const std::size_t k = flags.k.value_or(flags.radius ? set.size() + 1 : 1);
  const double radius = flags.radius.value_or(std::numeric_limits<double>::infinity());
  set.nearest_in_batches(queries, k, lists, write, {.radius = radius, .batch_size = rows_at_once});
}

void run_neighbors(const NeighborsFlags& flags) {
  check_columns_have_file(flags.queries, "--queries");
  refuse_overwrite(flags.output, {flags.points.path, flags.queries.path});
  refuse_overwrite(flags.query.trace, {flags.points.path, flags.queries.path, flags.output});

  io::Rows points = TableInput(flags.points, io::TableKind::points).read();
  std::optional<TableInput> file;
  io::Rows queries;
  if (!flags.queries.path.empty()) {
    queries = file.emplace(flags.queries, io::TableKind::points).read(rows_at_once);
    if (points.empty()) points = io::Rows(std::vector<float>(), queries.width());
    if (!queries.empty() && queries.width() != points.width()) {
      throw std::runtime_error(flags.queries.path + " has " +
                               counted(queries.width(), "coordinate") + " to a point, but " +
                               flags.points.path + " has " + std::to_string(points.width()) +
                               "; choose the columns with --columns or --query-columns");
    }
  }

  if (!points.empty() && points.width() == 2 && flags.points.options.columns.empty()) {
    report(flags.points.path + " has no z column, so the search is in 2D");
  }

  constexpr auto integer = io::ColumnType::integer;
  TableOutput table(flags.output, {{"query", integer}, {"point", integer}, {"distance"}});
  Query query(flags.query);
  const PointSet set(query.context(), points, flags.options);
  if (const std::size_t lost = set.non_finite_points(); lost != 0) {
    report(flags.points.path + ": ignoring " + counted(lost, "point") +
           " with a NaN or infinite coordinate");
  }

  std::uint64_t asked = file ? 0 : set.size();
  if (!file) write_neighbors(set, itself, 0, flags, table, query.bar());
  for (; !queries.empty(); queries = file->read(rows_at_once)) {
    write_neighbors(set, queries, asked, flags, table, query.bar());
    asked += queries.size();
  }
  table.finish();
  query.finish(counted(table.rows(), "neighbour") + " of " + counted(asked, "query point") +
               " among " + counted(set.size(), "point"));
}

Command neighbors_command() {
  const auto flags = std::make_shared<NeighborsFlags>();
  Command command{
      "neighbors",
      "Find the nearest points, or all within a radius",
      "Points are rows of x,y or x,y,z. Without --queries, each point is a query and is not\n"
      "its own neighbour. With neither --k nor --radius, a query gets its one nearest point.\n"
      "The table has the columns query,point,distance, by query, distance and point.\n\n"
      "Examples:\n"
      "  kerf neighbors scan.npy --k 8 -o near.npy\n"
      "  kerf neighbors points.csv --radius 0.5\n"
      "  kerf neighbors scan.npy --queries probes.csv --k 1 --radius 2",
      {{"POINTS", "", "The points, as text, .las, .ply or .npy", set_text(flags->points.path),
        true},
       columns_option(flags->points, "x,y[,z] in POINTS"),
       {"--queries", "FILE", "Points to find neighbours for, in the same formats",
        set_text(flags->queries.path)},
       columns_option(flags->queries, "x,y[,z] in the queries"),
       local_origin_option(flags->options.local_origin),
       {"--k", "K", "The most neighbours of a query",
        [flags](const std::string& text) { flags->k = parse_count(text, 1); }},
       {"--radius", "R", "The largest distance, which itself counts",
        [flags](const std::string& text) { flags->radius = parse_radius(text); }},
       table_option(flags->output)},
      [flags] { run_neighbors(*flags); }};
  add_query_options(command, flags->query);
  return command;
}

const CommandEntry neighbors_entry(70, neighbors_command);

}  // namespace
}  // namespace kerf::cli
