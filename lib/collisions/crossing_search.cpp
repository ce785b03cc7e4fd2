#include "collisions/crossing_search.hpp"

#include <algorithm>

namespace kerf::detail {
namespace {

// In tolerances. The far face of a thin plate can lie at only one of them.
constexpr std::array crossing_heights{2.0, 5.0};

constexpr std::size_t probes_of_an_arm = 2 * crossing_heights.size();
constexpr std::size_t probes_of_a_crossing = 4 * probes_of_an_arm;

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

// A crossing has four arms: each triangle's plane, followed both ways from the other's.
void CrossingSearch::ask_round(const Meeting& meeting) {
  const CornerPair both{frame.triangle(0, meeting.slots[0]), frame.triangle(1, meeting.slots[1])};
  const std::array normals{unit_normal_of(both[0]), unit_normal_of(both[1])};
  const Double3 line = cross3(normals[0], normals[1]);
  const double sine_squared = dot3(line, line);
  for (const std::size_t side : {0, 1}) {
    if (normals[side] == Double3{}) ask_along(side, both, normals[1 - side]);
  }
  if (sine_squared < 0x1p-44) return;
  const Double3 point = nearest_points(both[0], both[1]).middle();
  for (const Double3& normal : normals) {
    for (const double sign : {1.0, -1.0}) {
      const Double3 arm = scaled3(sign * tolerance_ / sine_squared, cross3(normal, line));
      for (const double height : crossing_heights) {
        frame.ask_both(questions, plus3(point, arm, height), 3 * tolerance_);
      }
    }
  }
  asked_.push_back({point});
}

// Whether each arm has a point where its own surface is still there, and the other is not.
bool CrossingSearch::passes_through(const Answers& answers, std::size_t first) const {
  for (std::size_t arm = 0; arm < 4; ++arm) {
    const auto points = answers.points.subspan(first + arm * probes_of_an_arm, probes_of_an_arm);
    bool goes_on = false;
    for (std::size_t at = 0; at < points.size(); at += 2) {
      const auto distance = [&](std::size_t side) {
        return std::abs(frame.distance(side, points[at + side]));
      };
      const double own = distance(arm / 2);
      goes_on = goes_on || (own < tolerance_ && distance(1 - arm / 2) > own + tolerance_);
    }
    if (!goes_on) return false;
  }
  return true;
}

// A triangle with no area has no plane, so it is followed into the other part.
void CrossingSearch::ask_along(std::size_t side, const CornerPair& both, const Double3& normal) {
  const Double3 point = nearest_points(both[0], both[1]).middle();
  for (const Double3& corner : both[side]) {
    const Double3 way = minus3(corner, point);
    const double height = std::abs(dot3(way, normal));
    if (height > 2 * tolerance_) ask_within(side, plus3(point, way, 2 * tolerance_ / height));
  }
}

void CrossingSearch::ask_within(std::size_t side, const Double3& point) {
  if (room_.most_depth(point) < -frame.error()) return;
  frame.ask(questions, 1 - side, point, 0);
  asked_.push_back({point, 1 - side});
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
      const Corners t = frame.triangle(side, slots.back());
      for (const Double3& point : {centroid_of(t), t[0], t[1], t[2]}) ask_within(side, point);
    }
  }
  at_once_ = std::min<std::size_t>(8 * at_once_, 1U << 15);
  return !asked_.empty();
}

}  // namespace kerf::detail
