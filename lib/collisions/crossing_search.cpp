#include "collisions/crossing_search.hpp"

#include <algorithm>

namespace kerf::detail {
namespace {

constexpr std::size_t probes_of_a_crossing = 8;

}  // namespace

CrossingSearch::CrossingSearch(const PairFrame& of_pair, const std::array<bool, 2>& open)
    : Inquiry(of_pair), open_(open), tolerance_(2 * frame.least_radius()), room_(frame.room()) {
  needs_triangles = true;
}

void CrossingSearch::begin() {
  std::ranges::sort(meetings_, std::greater(), &Meeting::key);
  for (const std::size_t side : {0, 1}) {
    if (open_[side]) triangles_[side] = frame.triangles_in(side, room_, frame.error());
  }
  at_once_ = 64;
}

// Each triangle's plane is followed both ways, until it is twice the tolerance from the other's.
void CrossingSearch::ask_round(const Meeting& meeting) {
  const CornerPair both{frame.triangle(0, meeting.slots[0]), frame.triangle(1, meeting.slots[1])};
  const std::array normals{unit_normal_of(both[0]), unit_normal_of(both[1])};
  const Double3 line = cross3(normals[0], normals[1]);
  const double sine_squared = dot3(line, line);
  if (sine_squared < 0x1p-44) return;
  const Double3 point = nearest_points(both[0], both[1]).middle();
  for (const Double3& normal : normals) {
    for (const double height : {2 * tolerance_, -2 * tolerance_}) {
      frame.ask_both(questions, plus3(point, cross3(normal, line), height / sine_squared),
                     3 * tolerance_);
    }
  }
  asked_.push_back({point});
}

// Whether each surface is still there at both of its points, and the other is not.
bool CrossingSearch::passes_through(const Answers& answers, std::size_t first) const {
  for (std::size_t k = 0; k < 4; ++k) {
    const auto distance = [&](std::size_t side) {
      return std::abs(frame.distance(side, answers.points[first + 2 * k + side]));
    };
    const double own = distance(k / 2);
    if (!(own < tolerance_ && distance(1 - k / 2) > own + tolerance_)) return false;
  }
  return true;
}

void CrossingSearch::ask_within(std::size_t side, std::uint32_t slot) {
  const Corners t = frame.triangle(side, slot);
  for (const Double3& point : {centroid_of(t), t[0], t[1], t[2]}) {
    if (room_.most_depth(point) < -frame.error()) continue;
    frame.ask(questions, 1 - side, point, 0);
    asked_.push_back({point, 1 - side});
  }
}

bool CrossingSearch::advance(const Answers& answers) {
  if (at_once_ == 0) begin();
  std::size_t first = 0;
  for (const auto& [point, within] : asked_) {
    if (within ? frame.distance(*within, answers.points[first]) > tolerance_
               : passes_through(answers, first)) {
      place_ = point;
      return false;
    }
    first += within ? 1 : probes_of_a_crossing;
  }
  asked_.clear();
  for (; !meetings_.empty() && asked_.size() < at_once_; meetings_.pop_back()) {
    ask_round(meetings_.back());
  }
  for (const std::size_t side : {0, 1}) {
    for (auto& slots = triangles_[side]; !slots.empty() && asked_.size() < at_once_;
         slots.pop_back()) {
      ask_within(side, slots.back());
    }
  }
  at_once_ = std::min<std::size_t>(8 * at_once_, 1U << 15);
  return !asked_.empty();
}

}  // namespace kerf::detail
