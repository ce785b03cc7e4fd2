// Each triangle gets a record with its draft (cl/undercuts/record.h), and then a search of every
// view for what hides it. In a solid, one search settles any triangle but a parallel wall that has
// both a ceiling and a floor. Further rounds move along such a wall until a place has the two.

#include <algorithm>
#include <utility>

#include "arrays/async.hpp"
#include "arrays/host_points.hpp"
#include "assembly/instance_shape.hpp"
#include "kerf/assembly.hpp"
#include "runtime/fail.hpp"
#include "solids/solid.hpp"
#include "thickness/thickness.hpp"

namespace kerf {
namespace detail {
namespace {

constexpr std::string_view draft_records_program = "undercuts/records.cl";
constexpr std::uint64_t draft_record_reals = 18;

Double3 unit_pull(Double3 direction) {
  const double largest = std::ranges::max(sizes3(direction));
  if (!all_finite(direction) || largest == 0) {
    refuse("the pull's direction must be finite and not zero, but is {}, {}, {}", direction[0],
           direction[1], direction[2]);
  }
  for (double& component : direction) component /= largest;
  return unit3(direction);
}

// PULL_ARGUMENTS. The axes of a pull along a coordinate axis are exact.
std::vector<Argument> pull_arguments(const MeshState& mesh, const Double3& z) {
  const Double3 sizes = sizes3(z);
  Double3 least{};
  least[std::ranges::min_element(sizes) - sizes.begin()] = 1;
  const Double3 x = unit_pull(cross3(least, z));
  const auto [of_floats, fixed, relative, most] = mesh.facts().earlier_rounding;
  std::vector<Argument> arguments{wall_reals(mesh, {of_floats, fixed, relative, most})};
  for (const Double3& v : {mesh.coordinates({}).origin, x, cross3(z, x), z}) {
    arguments.push_back(wall_reals(mesh, {v[0], v[1], v[2], 0}));
  }
  return arguments;
}

class UndercutFinder {
 public:
  UndercutFinder(Call& call, MeshState& mesh, const Double3& pull, std::uint32_t mask)
      : call_(call),
        mesh_(mesh),
        mask_(mask),
        faces_(solid_faces(call, mesh, mask)),
        pull_(pull_arguments(mesh, pull)),
        counter_(call.allocate(4)) {}

  // Fills the columns of all triangles, and returns the area.
  double find(const std::vector<Column>& columns) {
    const std::size_t total = mesh_.facts().triangle_count;
    const std::uint64_t bytes = draft_record_reals * scalar_size(mesh_.real_scalar());
    // Out of core, the records leave most of the room to the pieces.
    const std::uint64_t room = std::min(call_.available() / 3, call_.device().largest_buffer);
    const std::size_t batch =
        std::clamp<std::uint64_t>(room / (bytes + 8), 1, std::min<std::uint64_t>(total, 1U << 22));
    records_ = call_.allocate(batch * bytes);
    listed_ = call_.allocate(batch * 4);
    still_open_ = call_.allocate(batch * 4);
    double area = 0;
    for (std::size_t first = 0; first < total; first += batch) {
      if (first != 0) call_.checkpoint();
      const std::size_t count = std::min(batch, total - first);
      const ProgressScope scope(call_.advance(),
                                static_cast<double>(count) / static_cast<double>(total - first));
      for (std::uint32_t open = start(first, count); open != 0;) open = search(open);
      for (const double own : write(columns, first, count)) area += own;
    }
    return area;
  }

 private:
  [[nodiscard]] std::vector<Argument> with_pull(std::initializer_list<Argument> more) const {
    std::vector<Argument> arguments = pull_;
    arguments.insert(arguments.end(), more);
    return arguments;
  }

  [[nodiscard]] Kernel record_kernel(std::string_view name) const {
    return {draft_records_program, name, Unit::item,
            Variant().with(doubles_switch, mesh_.precision() == Precision::float64)};
  }

  // Calls `work` on each view of some triangles, with `signs_` set for it.
  void for_each_view(std::size_t first, std::size_t count, const MeshState::ViewWork& work) {
    mesh_.for_each_view(call_, mask_, first, count, [&](const MeshView& view) {
      if (!faces_.once.empty() && !signs_) {
        std::vector<std::uint8_t> sums(view.triangle_count());
        for (std::size_t i = 0, number = view.first_triangle; i < sums.size(); ++i, ++number) {
          sums[i] = static_cast<std::uint8_t>(2 + faces_.every[number] + faces_.once[number]);
        }
        signs_ = call_.allocate(sums.size());
        call_.write(signs_, 0, sums.data(), sums.size());
      }
      work(view);
      if (mesh_.scratch_memory() == Memory::device) return;
      call_.finish();
      signs_ = {};
      roles_ = {};
      of_children_ = {};
    });
  }

  void mark_roles(const MeshView& view) {
    const ProgressScope scope(call_.advance(), 0.05);
    std::uint32_t first = view.tree.node_count();
    roles_ = call_.allocate(view.triangle_count());
    of_children_ = call_.allocate(std::uint64_t{first} * 4);
    const std::vector<std::uint32_t>& sizes = view.tree.level_sizes();
    for (std::size_t level = sizes.size(); level-- > 0;) {
      first -= sizes[level];
      view.launch(call_, {draft_records_program, "mark_roles"}, sizes[level],
                  with_pull({signs_, faces_.solid ? 1U : 0U, first, of_children_, roles_}));
    }
  }

  // This and the next return how many records are listed for a search.
  std::uint32_t start(std::size_t first, std::size_t count) {
    const ProgressScope scope(call_.advance(), 0.05);
    call_.fill(counter_, 1, 0);
    for_each_view(first, count, [&](const MeshView& view) {
      view.launch(call_, {draft_records_program, "start_drafts"}, view.triangle_count(),
                  with_pull({signs_, static_cast<std::uint32_t>(first - view.first_triangle),
                             static_cast<std::uint32_t>(count), records_, listed_, counter_}));
    });
    return call_.read<std::uint32_t>(counter_);
  }

  std::uint32_t search(std::uint32_t open) {
    const ProgressScope scope(call_.advance(), 0.8);
    for_each_view(0, mesh_.facts().triangle_count, [&](const MeshView& view) {
      if (!roles_) mark_roles(view);
      view.traverse(call_, "undercuts/search.cl", "find_covers", open,
                    with_pull({of_children_, roles_, records_, listed_}), Boxes::tightest);
    });
    call_.fill(counter_, 1, 0);
    call_.launch(record_kernel("advance_probes"), open,
                 {faces_.solid ? 1U : 0U, records_, listed_, still_open_, counter_});
    std::swap(listed_, still_open_);
    return call_.read<std::uint32_t>(counter_);
  }

  // Returns each triangle's undercut area.
  std::vector<double> write(std::vector<Column> columns, std::size_t first, std::size_t count) {
    for (Column& column : columns) column.view = column.view.slice(first, count);
    std::vector<double> areas(count);
    columns.push_back({areas, mesh_.real_scalar()});
    stream(call_, {.count = count, .outputs = columns}, [&](const Batch& batch) {
      call_.launch(record_kernel("write_drafts"), batch.count,
                   {records_, static_cast<std::uint32_t>(batch.first), batch.outputs[0],
                    batch.outputs[1], batch.outputs[2]});
    });
    call_.finish();
    return areas;
  }

  Call& call_;
  MeshState& mesh_;
  std::uint32_t mask_;
  const SolidFaces& faces_;
  std::vector<Argument> pull_;

  Buffer counter_;
  Buffer records_;
  Buffer listed_;
  Buffer still_open_;

  // Of the current view.
  Buffer signs_;
  Buffer roles_;
  Buffer of_children_;
};

void find_undercuts(Call& call, MeshState& mesh, const Double3& pull, Undercuts& found,
                    const UndercutOptions& options) {
  const std::size_t count = mesh.facts().triangle_count;
  const std::vector<Column> columns = size_fields(call, {{&found.draft}, {&found.undercut}}, count);
  found.area = count == 0 ? 0 : UndercutFinder(call, mesh, pull, options.mask).find(columns);
}

void ask_undercuts(MeshState& mesh, const Double3& direction, Undercuts& found,
                   const UndercutOptions& options) {
  mesh.run_query("undercuts", [&](Call& call) {
    find_undercuts(call, mesh, unit_pull(direction), found, options);
  });
}

void ask_undercuts(AssemblyState& assembly, std::uint32_t instance, const Double3& direction,
                   Undercuts& found, const UndercutOptions& options) {
  assembly.run_query("undercuts", [&](Call& call) {
    const Double3 pull = unit_pull(direction);
    with_instance_shape(call, assembly, instance, [&](MeshState& mesh, const Pose& rigid) {
      find_undercuts(call, mesh, unit_pull(pose_vector(inverse_of(rigid), pull)), found, options);
    });
  });
}

}  // namespace
}  // namespace detail

Undercuts Mesh::undercuts(const Double3& direction, const UndercutOptions& options) const {
  Undercuts found;
  undercuts(direction, found, options);
  return found;
}

void Mesh::undercuts(const Double3& direction, Undercuts& found,
                     const UndercutOptions& options) const {
  detail::ask_undercuts(detail::mesh_of(state()), direction, found, options);
}

Pending Mesh::undercuts_async(const Double3& direction, Undercuts& found,
                              const UndercutOptions& options) const {
  auto& mesh = detail::mesh_of(state());
  return detail::query_later(*mesh.runtime, [&mesh, direction, &found, options] {
    detail::ask_undercuts(mesh, direction, found, options);
  });
}

Undercuts Assembly::instance_undercuts(std::uint32_t instance, const Double3& direction,
                                       const UndercutOptions& options) const {
  Undercuts found;
  instance_undercuts(instance, direction, found, options);
  return found;
}

void Assembly::instance_undercuts(std::uint32_t instance, const Double3& direction,
                                  Undercuts& found, const UndercutOptions& options) const {
  detail::ask_undercuts(state(), instance, direction, found, options);
}

Pending Assembly::instance_undercuts_async(std::uint32_t instance, const Double3& direction,
                                           Undercuts& found, const UndercutOptions& options) const {
  auto& assembly = state();
  return detail::query_later(*assembly.runtime, [&assembly, instance, direction, &found, options] {
    detail::ask_undercuts(assembly, instance, direction, found, options);
  });
}

}  // namespace kerf
