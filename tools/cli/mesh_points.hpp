#pragma once

// What the commands that take points to a mesh share.

#include <functional>
#include <string>
#include <vector>

#include "model/scene.hpp"
#include "output.hpp"
#include "ply_output.hpp"
#include "query.hpp"
#include "surface_file.hpp"
#include "table_input.hpp"

namespace kerf::cli {

struct MeshPointsFlags {
  ModelFlags mesh;
  TableFlags points;
  std::string output;
  QueryFlags query;
};

/// Adds MESH, --points, --columns, `own`, and the flags of a query.
void add_mesh_points_options(Command& command, MeshPointsFlags& flags,
                             const std::vector<Option>& own);

struct MeshPointsWork {
  std::vector<io::Column> columns;
  bool asks_inside = false;  ///< If so, a mesh that fails is_solid() is reported.
  std::string tally;         ///< What `answer` counts, for the summary.

  /// Appends the rows of some points, which have these numbers, and returns its count of them.
  std::function<std::uint64_t(const Model&, Scene&, const io::Rows& points, View numbers,
                              TableOutput&)>
      answer;

  /// In place of `answer`, for -o FILE.ply: adds the points with their distances.
  std::function<std::uint64_t(Scene&, const io::Rows& points, ColoredPoints&)> color;
};

/// Reads the points batch by batch, and writes the table and a summary.
void run_mesh_points(const MeshPointsFlags& flags, const MeshPointsWork& work);

}  // namespace kerf::cli
