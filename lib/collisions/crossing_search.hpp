#pragma once

#include <optional>
#include <vector>

#include "collisions/inquiry.hpp"

namespace kerf::detail {

/// For a pair with an open part, which may hold no ball: seeks a place where the two surfaces pass
/// through each other, or the open one lies within the other part, by more than the tolerance.
class CrossingSearch final : public Inquiry {
 public:
  /// The triangles that meet: their numbers as a key, and their slots.
  struct Meeting {
    std::uint64_t key = 0;
    std::array<std::uint32_t, 2> slots{};
  };

  CrossingSearch(const PairFrame& of_pair, const std::array<bool, 2>& open);

  void add(const Meeting& meeting) { meetings_.push_back(meeting); }

  bool advance(const Answers& answers) override;

  [[nodiscard]] const std::optional<Double3>& place() const { return place_; }

 private:
  void begin();
  void ask_round(const Meeting& meeting);
  void ask_along(std::size_t side, const CornerPair& both, const Double3& normal);
  void ask_within(std::size_t side, const Double3& point);
  [[nodiscard]] bool passes_through(const Answers& answers, std::size_t first) const;

  struct Asked {
    Double3 point;
    std::optional<std::size_t> within;  // The part that is to hold it. Unset for a crossing.
  };

  std::array<bool, 2> open_;
  double tolerance_;
  Room room_;
  std::size_t at_once_ = 0;  // 0 until it has begun.
  std::vector<Meeting> meetings_;
  std::array<std::vector<std::uint32_t>, 2> triangles_;
  std::vector<Asked> asked_;
  std::optional<Double3> place_;
};

}  // namespace kerf::detail
