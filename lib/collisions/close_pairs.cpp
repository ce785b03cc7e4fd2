#include "collisions/close_pairs.hpp"

#include <algorithm>

#include "collisions/pair_keys.hpp"
#include "runtime/arithmetic.hpp"

namespace kerf::detail {
namespace {

std::uint32_t entry_index(const InstanceTable& instances, std::uint32_t number) {
  return static_cast<std::uint32_t>(&instances.at(number) - instances.entries().data());
}

// Some entries of an InstanceTable, or all.
class EntrySet {
 public:
  EntrySet(const InstanceTable& instances, const std::optional<std::vector<std::uint32_t>>& numbers)
      : all_(!numbers), size_(instances.entries().size()) {
    if (!numbers) return;
    for (const std::uint32_t number : *numbers) indices_.push_back(entry_index(instances, number));
    std::ranges::sort(indices_);
    indices_.erase(std::unique(indices_.begin(), indices_.end()), indices_.end());
    size_ = indices_.size();
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::uint32_t operator[](std::size_t i) const {
    return all_ ? static_cast<std::uint32_t>(i) : indices_[i];
  }
  [[nodiscard]] bool has(std::uint32_t index) const {
    return all_ || std::ranges::binary_search(indices_, index);
  }

 private:
  bool all_;
  std::size_t size_;
  std::vector<std::uint32_t> indices_;
};

std::vector<std::uint64_t> excluded_keys(const InstanceTable& instances,
                                         const ClashOptions& options) {
  std::vector<std::uint64_t> keys;
  for (const auto& [a, b] : options.excluded) {
    keys.push_back(unordered_key(entry_index(instances, a), entry_index(instances, b)));
  }
  std::ranges::sort(keys);
  return keys;
}

}  // namespace

PosedMember member_at(const Part& part, const Pose& pose) {
  const PartPlace place = part.place();
  return {
      {place.nodes, place.triangles, place.vertices, static_cast<std::uint16_t>(place.oriented)},
      pose,
      part.origin};
}

// All three coordinates may be out.
double earlier_rounding_of(const Part& part) {
  const double reach = std::ranges::max(sizes3(part.origin)) + part.bounds.reach();
  return std::sqrt(3.0) * part.mesh->facts().earlier_rounding.of(reach, false);
}

Target PlacedPart::target() const {
  const Metric metric(entry->pose);
  Target target{part->place(), faces->place(), metric.stretch, 1, entry->part};
  if (metric.stretch == no_stretch) return target;
  double squares = 0;
  for (const Double3& row : linear_inverse(metric.map())) squares += dot3(row, row);
  target.shortening = static_cast<float>(0.999 / (metric.scale * std::sqrt(squares)));
  return target;
}

PlacedPart ClosePairs::placed(std::uint32_t index) const {
  const InstanceTable::Entry& entry = instances_.entries()[index];
  return {&entry, (entry.mask & options_.mask) != 0 ? instances_.findable_part(index) : nullptr};
}

ClosePair ClosePairs::operator[](std::size_t i) const {
  return {placed(first_of_key(keys_[i])), placed(second_of_key(keys_[i]))};
}

// An instance's share of the rounding, and of the default tolerance.
PairLimits ClosePairs::own_limits(const PlacedPart& one) const {
  const Pose& pose = one.entry->pose;
  double square = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    square = std::max(square, dot3(pose_column(pose, k), pose_column(pose, k)));
  }
  const double scale = std::sqrt(square);
  const double rounding =
      0x1p-20 * scale * one.part->bounds.reach() +
      0x1p-49 * (sum_of_sizes3(pose_column(pose, 3)) + scale * sum_of_sizes3(one.part->origin));
  return {rounding, rounding + scale * earlier_rounding_of(*one.part)};
}

PairLimits ClosePairs::limits(const ClosePair& pair) const {
  const PairLimits a = own_limits(pair[0]);
  const PairLimits b = own_limits(pair[1]);
  const double rounding = a.rounding + b.rounding;
  const double tolerance = options_.tolerance.value_or(a.tolerance + b.tolerance);
  return {rounding, tolerance, std::max({rounding, tolerance, options_.clearance})};
}

// A hull's margin covers kerf's own rounding.
double ClosePairs::widest_gap(AssemblyState::Loosest& loosest) const {
  if (options_.tolerance) return std::max(*options_.tolerance, options_.clearance);
  std::pair<double, std::uint32_t> widest{0, miss};
  const auto look_at = [&](std::uint32_t index) {
    const PlacedPart one = placed(index);
    if (one.part != nullptr) widest = std::max(widest, {own_limits(one).tolerance, index});
  };
  if (loosest.entries.empty() || loosest.mask != options_.mask) {
    for (std::uint32_t index = 0; index < instances_.entries().size(); ++index) look_at(index);
  } else {
    std::ranges::for_each(loosest.entries, look_at);
  }
  loosest = {options_.mask};
  if (widest.second != miss) loosest.entries = {widest.second};
  return std::max(options_.clearance, 2 * widest.first);
}

ClosePairs::ClosePairs(Call& call, AssemblyState& assembly, const ClashOptions& options)
    : instances_(assembly.instances()), options_(options) {
  EntrySet seeking(instances_, options.first);
  EntrySet sought(instances_, options.second);
  if (sought.size() < seeking.size()) std::swap(seeking, sought);
  const std::vector<std::uint64_t> excluded = excluded_keys(instances_, options);
  const double gap = widest_gap(assembly.loosest);

  constexpr std::size_t grain = 128;
  std::vector<std::vector<std::uint64_t>> found(divide_up(seeking.size(), grain));
  for_each_shared(call.copiers(), seeking.size(), grain, [&](std::size_t i) {
    const std::uint32_t own = seeking[i];
    if (placed(own).part == nullptr) return;
    const bool own_is_sought = sought.has(own);
    // Where each of the two would find the other, the lower does.
    const auto is_wanted = [&](std::uint32_t other) {
      return sought.has(other) && !(other <= own && own_is_sought && seeking.has(other)) &&
             (options.mask == ~0U || (instances_.entries()[other].mask & options.mask) != 0) &&
             !std::ranges::binary_search(excluded, unordered_key(own, other));
    };
    assembly.tree().find_near(own, gap, std::cref(is_wanted), [&](std::uint32_t other) {
      found[i / grain].push_back(unordered_key(own, other));
    });
  });
  for (const std::vector<std::uint64_t>& keys : found) {
    keys_.insert(keys_.end(), keys.begin(), keys.end());
  }
  bucket_sort(&call.copiers(), keys_);
}

}  // namespace kerf::detail
