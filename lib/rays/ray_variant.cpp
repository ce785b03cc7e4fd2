#include "rays/ray_variant.hpp"

#include <array>

#include "mesh/mesh_view.hpp"
#include "tree/oriented_tree.hpp"

namespace kerf::detail {
namespace {

constexpr Switch<bool> cooperative_switch{"COOPERATIVE"};
constexpr Switch<bool> filtered_switch{"FILTERED"};
constexpr Switch<bool> from_behind_switch{"FROM_BEHIND"};

// A row for each Schedule, and a column for each Search.
constexpr std::array<std::array<std::string_view, 3>, 3> search_names = {{
    {"closest_hits", "any_hits", "list_hits"},
    {"closest_hits_fast", "any_hits_fast", "list_hits_fast"},
    {"closest_hits_cooperative", "any_hits_cooperative", "list_hits_cooperative"},
}};

// Each work-item has a stack in local memory.
constexpr std::uint32_t largest_per_item_group = 64;

}  // namespace

Kernel RayVariant::kernel(std::string_view name, Unit unit, Work work) const {
  const bool cooperative = schedule == Schedule::cooperative;
  const Variant variant = Variant()
                              .with(purpose_switch, search)
                              .with(fast_path_switch, schedule == Schedule::fast_path)
                              .with(cooperative_switch, cooperative)
                              .with(doubles_switch, doubles)
                              .with(filtered_switch, filtered)
                              .with(from_behind_switch, from_behind)
                              .with(oriented_switch, oriented);
  return {file, name, unit, variant, cooperative ? wave : largest_per_item_group, work, doubles};
}

Kernel RayVariant::search_kernel() const {
  return kernel(
      search_names.at(static_cast<std::size_t>(schedule)).at(static_cast<std::size_t>(search)),
      schedule == Schedule::cooperative ? Unit::tile : Unit::item, Work::uneven);
}

Kernel RayVariant::order_kernel() const { return kernel("order_hits", Unit::item, Work::uneven); }

Kernel RayVariant::write_kernel() const { return kernel("write_hits", Unit::item, Work::even); }

}  // namespace kerf::detail
