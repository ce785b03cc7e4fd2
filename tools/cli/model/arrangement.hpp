#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/model.hpp"

namespace kerf::cli {

/// How some instances lie relative to the first of them. It shows whether others are a copy of
/// them, as where a sub-assembly is placed twice.
class Arrangement {
 public:
  Arrangement(const Model& model, const Members& members);

  /// The part of each member.
  [[nodiscard]] const std::vector<std::uint32_t>& parts() const { return parts_; }

  /// The turn, mirror and shift that take these instances onto the `other` ones, which have the
  /// same parts. Unset if none does so within the rounding of floats.
  [[nodiscard]] std::optional<Pose> pose_onto(const Arrangement& other) const;

 private:
  std::vector<std::uint32_t> parts_;
  Double3 origin_{};
  std::array<Double3, 3> axes_{};
  std::vector<Double3> marks_;  // Four points of each member, along the axes from the origin.
  double size_ = 0;
};

}  // namespace kerf::cli
