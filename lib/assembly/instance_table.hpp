#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "assembly/part_store.hpp"

namespace kerf::detail {

/// Any integer that was negative, or too wide for 32 bits, is at least this once it is converted.
inline constexpr std::uint32_t most_instance_numbers = 1U << 31;

/// An instance as the kernels read it: Instance in cl/assembly/view.h.
struct InstanceRecord {
  std::array<std::array<float, 4>, 3> inverse{};
  std::array<std::array<float, 4>, 3> inverse_rest{};
  PartPlace place;
  std::uint32_t mask = 0;
  std::uint32_t part = 0;
  float reach = 0;
  std::uint32_t number = 0;
  std::array<std::array<float, 4>, 3> linear{};
  std::array<float, 4> weights{};
};

/// The instances of an assembly as the caller has set them, and which of them have changed. Each
/// function that changes them checks all its arguments first.
///
/// The caller knows an instance by its number. The tree and the kernels go by the index of its
/// entry, which is in the same order, and which falls when removed entries are dropped.
class InstanceTable {
 public:
  struct Entry {
    Pose pose;
    std::uint32_t number;
    std::uint32_t part;  ///< kerf::miss once the instance is removed.
    std::uint32_t mask = 0xFFFFFFFF;
    bool hidden = false;
    bool changed = false;
  };

  using Numbers = std::span<const std::uint32_t>;

  explicit InstanceTable(const PartStore& parts) : parts_(parts) {}

  /// Returns the number of the first. `parts` has one number, or one for each pose.
  std::uint32_t add(Numbers parts, std::span<const Pose> poses);
  void move(Numbers instances, std::span<const Pose> poses);
  void set_hidden(Numbers instances, bool hidden);
  void set_mask(Numbers instances, std::uint32_t mask);
  void remove(Numbers instances);

  /// Refuses an instance that does not exist.
  [[nodiscard]] const Entry& at(std::uint32_t number) const;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t count_of(std::uint32_t part) const {
    return part < uses_.size() ? uses_[part] : 0;
  }

  /// The entry's part, or null if no query can find it.
  [[nodiscard]] const Part* findable_part(std::uint32_t index) const;
  [[nodiscard]] InstanceRecord record(std::uint32_t index) const;

  /// Since the last forget_changes(): the entries that have changed, each once, and whether any
  /// were dropped. In that case all others have changed.
  [[nodiscard]] const std::vector<std::uint32_t>& changes() const { return changes_; }
  [[nodiscard]] bool has_dropped() const { return dropped_; }
  void forget_changes();

 private:
  [[nodiscard]] std::uint32_t index_of(std::uint32_t number) const;
  void check(Numbers instances);
  Entry& change(std::uint32_t number);
  void drop_removed();

  const PartStore& parts_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> changes_;
  std::vector<std::size_t> uses_;  // The instances of each part.
  std::size_t count_ = 0;
  std::uint32_t next_number_ = 0;
  bool dropped_ = false;
};

}  // namespace kerf::detail
