#include "model/arrangement.hpp"

namespace kerf::cli {

Arrangement::Arrangement(const Model& model, const Members& members) {
  const io::InstanceData& first = model.data().instances[members.front()];
  origin_ = placed(first.pose, model.part_box(first.part).centre());
  axes_ = axes_of(first.pose);
  for (const std::uint32_t member : members) {
    const io::InstanceData& instance = model.data().instances[member];
    const Box& box = model.part_box(instance.part);
    parts_.push_back(instance.part);
    for (std::size_t k = 0; k < 4; ++k) {
      Double3 point = box.centre();
      if (k < 3) point[k] += box.size();
      point = placed(instance.pose, point) - origin_;
      marks_.push_back({dot(point, axes_[0]), dot(point, axes_[1]), dot(point, axes_[2])});
      size_ = std::max(size_, length(point));
    }
  }
}

std::optional<Pose> Arrangement::pose_onto(const Arrangement& other) const {
  for (std::size_t i = 0; i < marks_.size(); ++i) {
    if (!(length(marks_[i] - other.marks_[i]) <= 0x1p-21 * size_)) return {};
  }
  Pose pose{};
  for (std::size_t i = 0; i < 3; ++i) {
    Double3 row{};
    for (std::size_t k = 0; k < 3; ++k) row = row + other.axes_[k][i] * axes_[k];
    pose[i] = {row[0], row[1], row[2], other.origin_[i] - dot(row, origin_)};
  }
  return pose;
}

}  // namespace kerf::cli
