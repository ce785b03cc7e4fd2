// The least wall of each triangle, in three steps over a record for each (cl/thickness/wall.h):
//
// 1. A search finds the shortest path to an opposing triangle, as if nothing could be in its way.
// 2. A ray checks that the path stays in material. Nearly all do, and are then the answer.
// 3. For the others, rounds of rays look for the shortest path that does.
//
// Each step passes over all views, and a later view only improves on what the earlier ones found.

#include "thickness/least_walls.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "arrays/async.hpp"
#include "runtime/fail.hpp"
#include "solids/solid.hpp"
#include "thickness/cone.hpp"
#include "thickness/thickness.hpp"

namespace kerf {
namespace detail {
namespace {

constexpr std::string_view wall_records_program = "thickness/wall_records.cl";

// As in cl/thickness/wall.h, probes.h and normal_bounds.h. An integer is counted as a real.
constexpr std::uint64_t wall_record_reals = 26;
constexpr std::uint64_t probe_hit_reals = 3;
constexpr std::uint32_t probes_in_a_round = 64;
constexpr std::uint64_t normal_bounds_bytes = 32;

constexpr std::uint32_t walls_to_a_team = 8;

// The sine, cosine and tangent of the widest angle of a path. It is a little wider than was asked,
// so that rounding does not decide about faces that are drawn at just that angle.
std::array<double, 4> widest_angle(double degrees) {
  if (!(degrees >= 0 && degrees < 90)) {
    refuse("a wall's angle must be at least 0 and below 90 degrees, not {}", degrees);
  }
  const double versine = cone_versine(std::min(degrees + 0.02, 89.99));
  const double sine = std::sqrt(versine * (2 - versine));
  return {sine, 1 - versine, sine / (1 - versine), 0};
}

// Numbers of records on the device, in any order.
struct WallList {
  Buffer items;
  std::uint32_t count = 0;
};

class WallFinder {
 public:
  WallFinder(Call& call, MeshState& mesh, const LeastWallOptions& options,
             const std::array<double, 4>& angle)
      : call_(call),
        mesh_(mesh),
        options_(options),
        labels_(find_bodies(call, mesh, options.mask)),
        real_bytes_(scalar_size(mesh.real_scalar())),
        counter_(call.allocate(4)) {
    const auto [of_floats, least, relative, most] = mesh.facts().earlier_rounding;
    const auto [x, y, z] = mesh.coordinates({}).origin;
    rules_ = {wall_reals(mesh, {of_floats, least, relative, most}), wall_reals(mesh, {x, y, z, 0}),
              wall_reals(mesh, angle)};
  }

  // `columns` are those of write_walls, for all triangles.
  void find(const std::vector<Column>& columns) {
    const std::size_t total = mesh_.facts().triangle_count;
    const std::size_t batch =
        std::min<std::size_t>(room_for(wall_record_reals * real_bytes_ + 8), total);
    walls_ = call_.allocate(batch * wall_record_reals * real_bytes_);
    open_.items = call_.allocate(batch * 4);
    next_.items = call_.allocate(batch * 4);
    for (std::size_t first = 0; first < total; first += batch) {
      if (first != 0) call_.checkpoint();
      const std::size_t count = std::min(batch, total - first);
      const ProgressScope scope(call_.advance(),
                                static_cast<double>(count) / static_cast<double>(total - first));
      start(first, count);
      search();
      for (std::uint32_t round = 0; open_.count != 0; ++round) probe(round);
      write(columns, first, count);
    }
    call_.finish();
  }

 private:
  [[nodiscard]] bool in_core() const { return mesh_.scratch_memory() == Memory::device; }

  // How many items to work on at once. Out of core, they leave most of the room to the pieces.
  [[nodiscard]] std::uint32_t room_for(std::uint64_t item_bytes) const {
    const std::uint64_t room = std::min(call_.available() / 3, call_.device().largest_buffer);
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(room / item_bytes, 1, 1U << 22));
  }

  [[nodiscard]] Argument max_thickness() const {
    if (mesh_.precision() == Precision::float64) return options_.max_thickness;
    return static_cast<float>(options_.max_thickness);
  }

  // RULE_ARGUMENTS, and then `more`.
  [[nodiscard]] std::vector<Argument> with_rules(std::initializer_list<Argument> more) const {
    std::vector<Argument> arguments = rules_;
    arguments.insert(arguments.end(), more);
    return arguments;
  }

  [[nodiscard]] Kernel record_kernel(std::string_view name) const {
    return {wall_records_program, name, Unit::item,
            Variant().with(doubles_switch, mesh_.precision() == Precision::float64)};
  }

  // Calls `work` on each view of some triangles, with `bodies_` set for it.
  void for_each_view(std::size_t first, std::size_t count, const MeshState::ViewWork& work) {
    mesh_.for_each_view(call_, options_.mask, first, count, [&](const MeshView& view) {
      if (!labels_.empty() && !bodies_) {
        const std::uint64_t bytes = std::uint64_t{view.triangle_count()} * 4;
        bodies_ = call_.allocate(bytes);
        call_.write(bodies_, 0, labels_.data() + view.first_triangle, bytes);
      }
      work(view);
      if (in_core()) return;
      call_.finish();
      bodies_ = {};
      normals_ = {};
    });
  }

  void for_each_view(const MeshState::ViewWork& work) {
    for_each_view(0, mesh_.facts().triangle_count, work);
  }

  // Leaves `normals_` empty if there is no room. The search is then slower.
  void bound_normals(const MeshView& view) {
    std::uint32_t first = view.tree.node_count();
    if (normals_ || first * normal_bounds_bytes > call_.available() / 2) return;
    normals_ = call_.allocate(first * normal_bounds_bytes);
    const std::vector<std::uint32_t>& sizes = view.tree.level_sizes();
    for (std::size_t level = sizes.size(); level-- > 0;) {
      first -= sizes[level];
      view.launch(call_, {wall_records_program, "bound_normals"}, sizes[level],
                  with_rules({*view.turns, bodies_, first, normals_}));
    }
  }

  void start(std::size_t first, std::size_t count) {
    const ProgressScope scope(call_.advance(), 0.02);
    call_.fill(counter_, 1, 0);
    for_each_view(first, count, [&](const MeshView& view) {
      view.launch(
          call_, {wall_records_program, "start_walls"}, view.triangle_count(),
          with_rules({*view.turns, bodies_, static_cast<std::uint32_t>(first - view.first_triangle),
                      static_cast<std::uint32_t>(count), max_thickness(), walls_, open_.items,
                      counter_}));
    });
    open_.count = call_.read<std::uint32_t>(counter_);
  }

  void search() {
    if (open_.count == 0) return;
    const ProgressScope scope(call_.advance(), 0.8);
    const Buffer* fitted = mesh_.tree().nodes_for_distances(call_, open_.count);
    for_each_view([&](MeshView view) {
      view.fitted = fitted;
      bound_normals(view);
      constexpr std::string_view program = "thickness/wall_search.cl";
      std::vector<Argument> arguments =
          with_rules({*view.turns, bodies_, normals_, view.first_triangle, walls_, open_.items});
      {
        const ProgressScope share(call_.advance(), 0.95);
        view.traverse_in_teams(call_, program, "find_wall_paths", open_.count, walls_to_a_team,
                               arguments);
      }
      arguments.insert(arguments.end(), {0U, 0U});  // No teams.
      view.launch(call_, traversal_kernel(program, "place_wall_paths", Work::even), open_.count,
                  arguments, Boxes::tightest);
    });
  }

  // Casts one round of rays for the open records, and keeps those open that need another.
  void probe(std::uint32_t round) {
    const ProgressScope scope(call_.advance(), 0.4);
    const std::uint32_t rays = round == 0 ? 1 : probes_in_a_round;
    const std::uint64_t hit_bytes = probe_hit_reals * real_bytes_;
    const std::uint32_t at_once = std::clamp(room_for(hit_bytes) / rays, 1U, open_.count);
    const Buffer hits = call_.allocate(hit_bytes * rays * at_once);
    call_.fill(counter_, 1, 0);
    for (std::uint32_t first = 0; first < open_.count;) {
      const std::uint32_t count = std::min(at_once, open_.count - first);
      const ProgressScope share(call_.advance(), 1.0 * count / (open_.count - first));
      const Span listed{&open_.items, first, 1};
      for_each_view([&](const MeshView& view) {
        view.traverse(
            call_, "thickness/wall_probes.cl", "cast_wall_probes", std::uint64_t{count} * rays,
            with_rules({*view.turns, bodies_, view.first_triangle, walls_, listed, round, hits}),
            Boxes::tightest);
      });
      call_.launch(record_kernel("judge_wall_probes"), count,
                   with_rules({walls_, listed, round, hits, next_.items, counter_}));
      first += count;
    }
    next_.count = call_.read<std::uint32_t>(counter_);
    std::swap(open_, next_);
  }

  void write(std::vector<Column> columns, std::size_t first, std::size_t count) {
    for (Column& column : columns) {
      if (!column.view.empty()) column.view = column.view.slice(first, count);
    }
    stream(call_, {.count = count, .outputs = columns}, [&](const Batch& batch) {
      std::vector<Argument> arguments{walls_, static_cast<std::uint32_t>(batch.first),
                                      max_thickness()};
      arguments.insert(arguments.end(), batch.outputs.begin(), batch.outputs.end());
      call_.launch(record_kernel("write_walls"), batch.count, arguments);
    });
  }

  Call& call_;
  MeshState& mesh_;
  const LeastWallOptions& options_;
  const std::vector<std::uint32_t>& labels_;
  std::uint64_t real_bytes_;
  std::vector<Argument> rules_;

  Buffer counter_;
  Buffer walls_;
  WallList open_;  // The records that the next step works on.
  WallList next_;

  // Of the current view.
  Buffer bodies_;
  Buffer normals_;
};

// Only the host can add an origin to the ends. Without one, the kernel writes them as doubles.
Fields least_wall_fields(const MeshState& mesh, LeastWalls& walls, bool with_ends) {
  const Column points = mesh.coordinates({});
  const Fields rest = points.origin == Double3{}
                          ? Fields{{}, {}, {&walls.start, with_ends}, {&walls.end, with_ends}}
                          : Fields{{&walls.start, with_ends, points.on_device, points.origin},
                                   {&walls.end, with_ends, points.on_device, points.origin},
                                   {},
                                   {}};
  Fields fields{{&walls.thickness}, {&walls.opposite}};
  fields.insert(fields.end(), rest.begin(), rest.end());
  return fields;
}

void ask_least_walls(MeshState& mesh, LeastWalls& walls, const LeastWallOptions& options) {
  mesh.run_query("least_walls", [&](Call& call) { find_least_walls(call, mesh, walls, options); });
}

}  // namespace

void find_least_walls(Call& call, MeshState& mesh, LeastWalls& walls,
                      const LeastWallOptions& options) {
  const std::array<double, 4> angle = widest_angle(options.angle);
  if (!(options.max_thickness >= 0)) {
    refuse("the largest thickness must be zero or more, not {}", options.max_thickness);
  }
  const std::size_t count = mesh.facts().triangle_count;
  const std::vector<Column> columns =
      size_fields(call, least_wall_fields(mesh, walls, options.with_ends), count);
  if (count != 0) WallFinder(call, mesh, options, angle).find(columns);
}

}  // namespace detail

LeastWalls Mesh::least_walls(const LeastWallOptions& options) const {
  LeastWalls walls;
  least_walls(walls, options);
  return walls;
}

void Mesh::least_walls(LeastWalls& walls, const LeastWallOptions& options) const {
  detail::ask_least_walls(detail::mesh_of(state()), walls, options);
}

Pending Mesh::least_walls_async(LeastWalls& walls, const LeastWallOptions& options) const {
  auto& mesh = detail::mesh_of(state());
  return detail::query_later(
      *mesh.runtime, [&mesh, &walls, options] { detail::ask_least_walls(mesh, walls, options); });
}

}  // namespace kerf
