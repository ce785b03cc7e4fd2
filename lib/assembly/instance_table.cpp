#include "assembly/instance_table.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// Makes room for `more` items, so that adding them cannot fail.
template <class T>
void make_room_for(std::vector<T>& items, std::size_t more) {
  if (items.capacity() - items.size() < more) items.reserve(items.size() * 3 / 2 + more);
}

void split_in_two(double number, float& main, float& rest) {
  constexpr double most = std::numeric_limits<float>::max();
  number = std::clamp(number, -most, most);
  main = static_cast<float>(number);
  rest = static_cast<float>(number - main);
}

// See gap_weights() in cl/assembly/closest_points.cl. They are made equal where they nearly are,
// which spares the kernel work.
std::array<float, 4> gap_weights(const Matrix3& inverse) {
  Double3 weights{};
  for (std::size_t k = 0; k < 3; ++k) {
    const Double3& row = inverse[k];
    const Double3 products{dot3(row, inverse[0]), dot3(row, inverse[1]), dot3(row, inverse[2])};
    weights[k] = (1 - 0x1p-22) / std::sqrt(sum_of_sizes3(products));
  }
  const auto [least, most] = std::ranges::minmax(weights);
  if (most < 1.0001 * least) weights = {least, least, least};
  return {static_cast<float>(weights[0]), static_cast<float>(weights[1]),
          static_cast<float>(weights[2]), 0};
}

}  // namespace

// That of the first entry with this number or a higher one. It is no more than the number, and less
// by no more than the entries that were dropped.
std::uint32_t InstanceTable::index_of(std::uint32_t number) const {
  const std::size_t dropped = next_number_ - entries_.size();
  const std::size_t end = std::min<std::size_t>(number, entries_.size());
  const std::span<const Entry> among = std::span(entries_).first(end).last(std::min(end, dropped));
  const auto beyond = among.end() - std::ranges::lower_bound(among, number, {}, &Entry::number);
  return static_cast<std::uint32_t>(end - beyond);
}

const InstanceTable::Entry& InstanceTable::at(std::uint32_t number) const {
  const std::uint32_t index = index_of(number);
  if (index < entries_.size() && entries_[index].number == number && entries_[index].part != miss) {
    return entries_[index];
  }
  if (number < next_number_) refuse("instance {} was removed", number);
  refuse("there is no instance {}: {} have been added", number, next_number_);
}

void InstanceTable::check(Numbers instances) {
  for (const std::uint32_t number : instances) (void)at(number);
  make_room_for(changes_, instances.size());
}

InstanceTable::Entry& InstanceTable::change(std::uint32_t number) {
  const std::uint32_t index = index_of(number);
  Entry& entry = entries_[index];
  if (!entry.changed) changes_.push_back(index);
  entry.changed = true;
  return entry;
}

std::uint32_t InstanceTable::add(Numbers parts, std::span<const Pose> poses) {
  if (parts.size() != 1 && parts.size() != poses.size()) {
    refuse("{} poses need one part or as many, not {}", poses.size(), parts.size());
  }
  if (poses.size() > std::min<std::uint64_t>(most_primitives - entries_.size(),
                                             most_instance_numbers - next_number_)) {
    refuse("an assembly can hold {} instances at most, and number {}", most_primitives,
           most_instance_numbers);
  }
  for (const std::uint32_t part : parts) (void)parts_.at(part);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const char* fault = pose_fault(poses[i]);
    if (fault != nullptr && poses.size() == 1) refuse("the pose {}", fault);
    if (fault != nullptr) refuse("pose {} {}", i, fault);
  }
  make_room_for(entries_, poses.size());
  make_room_for(changes_, poses.size());
  uses_.resize(parts_.numbers());

  const std::uint32_t first = next_number_;
  for (std::uint32_t i = 0; i < poses.size(); ++i) {
    entries_.push_back({poses[i], next_number_++, parts[parts.size() == 1 ? 0 : i]});
    ++uses_[change(first + i).part];
  }
  count_ += poses.size();
  return first;
}

void InstanceTable::move(Numbers instances, std::span<const Pose> poses) {
  if (poses.size() != 1 && poses.size() != instances.size()) {
    refuse("{} instances need one pose or as many, not {}", instances.size(), poses.size());
  }
  check(instances);
  for (std::size_t i = 0; i < std::min(instances.size(), poses.size()); ++i) {
    const char* fault = pose_fault(poses[i]);
    if (fault != nullptr) refuse("the pose for instance {} {}", instances[i], fault);
  }
  for (std::size_t i = 0; i < instances.size(); ++i) {
    change(instances[i]).pose = poses[poses.size() == 1 ? 0 : i];
  }
}

void InstanceTable::set_hidden(Numbers instances, bool hidden) {
  check(instances);
  for (const std::uint32_t number : instances) change(number).hidden = hidden;
}

void InstanceTable::set_mask(Numbers instances, std::uint32_t mask) {
  check(instances);
  for (const std::uint32_t number : instances) change(number).mask = mask;
}

void InstanceTable::remove(Numbers instances) {
  check(instances);
  make_room_for(changes_, entries_.size() - changes_.size());
  for (const std::uint32_t number : instances) {
    // The list may name an instance twice.
    const std::uint32_t part = std::exchange(change(number).part, miss);
    if (part == miss) continue;
    --uses_[part];
    --count_;
  }
  if (4 * count_ < 3 * entries_.size()) drop_removed();
}

void InstanceTable::drop_removed() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.part == miss; });
  for (Entry& entry : entries_) entry.changed = true;
  changes_.resize(entries_.size());
  std::iota(changes_.begin(), changes_.end(), 0U);
  dropped_ = true;
}

void InstanceTable::forget_changes() {
  for (const std::uint32_t index : changes_) entries_[index].changed = false;
  changes_.clear();
  dropped_ = false;
}

const Part* InstanceTable::findable_part(std::uint32_t index) const {
  const Entry& entry = entries_[index];
  const Part* part = entry.hidden || entry.mask == 0 ? nullptr : parts_.find(entry.part);
  return part != nullptr && part->can_be_found() ? part : nullptr;
}

InstanceRecord InstanceTable::record(std::uint32_t index) const {
  const Part* part = findable_part(index);
  if (part == nullptr) return {};
  const Entry& entry = entries_[index];
  const Matrix3 inverse = linear_inverse(entry.pose);
  const Double3 origin = pose_point(entry.pose, part->origin);
  InstanceRecord record{.place = part->place(),
                        .mask = entry.mask,
                        .part = entry.part,
                        .reach = static_cast<float>(part->bounds.reach()),
                        .number = entry.number,
                        .weights = gap_weights(inverse)};
  for (std::size_t column = 0; column < 3; ++column) {
    for (std::size_t row = 0; row < 4; ++row) {
      split_in_two(row < 3 ? inverse[row][column] : origin[column], record.inverse[column][row],
                   record.inverse_rest[column][row]);
      if (row < 3) record.linear[column][row] = static_cast<float>(entry.pose[row][column]);
    }
  }
  return record;
}

}  // namespace kerf::detail
