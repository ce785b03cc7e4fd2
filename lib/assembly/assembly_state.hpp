#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "assembly/instance_table.hpp"
#include "assembly/instance_tree.hpp"
#include "assembly/part_solids.hpp"
#include "runtime/queried_state.hpp"

namespace kerf::detail {

/// See cl/assembly/solid.h.
inline constexpr Switch<bool> solid_angles_switch{"SOLID_ANGLES"};

/// Rays or points as the caller gave them, which the kernels take into each part's frame.
struct Given {
  explicit Given(const View& items) : column{items, items.scalar()} {}

  /// GIVEN_ARGUMENTS of cl/assembly/view.h, for a batch of the column, followed by `more`.
  [[nodiscard]] std::vector<Argument> arguments(const Span& items,
                                                const std::vector<Argument>& more) const;

  Column column;
};

/// What an Assembly is behind its handle. Its members are for use within a Call.
class AssemblyState final : public QueriedState {
 public:
  using QueriedState::QueriedState;

  // Each of these two runs its own Call.
  std::uint32_t add_part(const View& vertices, const std::optional<View>& triangles);
  void remove_part(std::uint32_t part);

  [[nodiscard]] const PartStore& parts() const { return parts_; }
  [[nodiscard]] InstanceTable& instances() { return instances_; }
  [[nodiscard]] std::uint64_t bytes() const;

  // The rest is for use within run_query() or run_search().

  [[nodiscard]] const PartSolids& solids(Call& call);
  void set_skin(Call& call, std::uint32_t part, const View& soup, bool has_sheets) {
    parts_.set_skin(call, runtime, part, soup, has_sheets);
  }

  /// Whether a kernel that can take both kinds of node must be compiled with ORIENTED.
  [[nodiscard]] bool oriented() const { return parts_.has_oriented() || tree_.oriented(); }

  [[nodiscard]] const InstanceTree& tree() const { return tree_; }

  /// For a query of so many rays: the wide trees over the instances and of the parts. Either may be
  /// an empty buffer.
  [[nodiscard]] std::array<const Buffer*, 2> wide(Call& call, std::uint64_t rays);

  /// `tree_origin` of ASSEMBLY_PARAMETERS.
  [[nodiscard]] std::array<float, 4> tree_origin() const;

  /// Runs a kernel whose parameters are ASSEMBLY_PARAMETERS and then `more`.
  void launch(Call& call, const Kernel& kernel, std::uint64_t count, std::uint32_t mask,
              const std::vector<Argument>& more) const;

  std::uint64_t spill_hint = 0;  ///< See ListPlan.

  /// Saves a search for clashes a pass over all instances.
  struct Loosest {
    std::uint32_t mask = 0;

    /// The entry that had the widest tolerance with that mask, and then the others that have
    /// changed since. Empty if none is known.
    std::vector<std::uint32_t> entries;
  } loosest;

 private:
  void prepare_and_run(Call& call, bool first_try, const std::function<void(Call&)>& work) override;
  [[nodiscard]] bool is_prepared() const override {
    return instances_.changes().empty() && !instances_.has_dropped();
  }
  void follow_changes(Call& call);

  // A block of 32 bytes of one of the two buffers below. See cl/assembly/upkeep.cl.
  using Patch = std::array<std::uint32_t, 9>;

  void update_tree(Workers& workers);
  void send_records(Call& call, std::vector<Patch>& patches,
                    const std::function<void()>& meanwhile);
  void send_nodes(Call& call, std::vector<Patch>& patches);

  PartStore parts_;
  InstanceTable instances_{parts_};
  InstanceTree tree_;
  PartSolids solids_;

  Buffer records_;
  Buffer top_;
  WideTree wide_top_;
  bool device_is_behind_ = false;  // By more than the listed changes, after an error.
};

}  // namespace kerf::detail
