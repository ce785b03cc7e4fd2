#include "collisions/patch_search.hpp"

#include <algorithm>

namespace kerf::detail {
namespace {

// An overlap is mostly shown by the first few patches.
constexpr std::size_t first_patches = 256;
constexpr std::size_t most_patches_at_once = 1U << 15;

constexpr double ladder_step = 1.2;

}  // namespace

PatchSearch::PatchSearch(const PairFrame& frame, const Room& room, Ball& best, std::uint32_t effort)
    : frame_(frame),
      room_(room),
      best_(best),
      measuring_(best.radius > 0),
      triangles_{frame.triangles_in(0, room, frame.error()),
                 frame.triangles_in(1, room, frame.error())},
      patches_left_(std::uint64_t{effort} * (triangles_[0].size() + triangles_[1].size())),
      at_once_(first_patches) {}

Double3 PatchSearch::Patch::over_middle(double height) const {
  Double3 sum{};
  for (std::size_t k = 0; k < count; ++k) sum = plus3(sum, corners[k]);
  return plus3(scaled3(1.0 / count, sum), normal, height);
}

PatchSearch::Radii PatchSearch::radii() const {
  const double found = measuring_ ? 1.04 * best_.radius : frame_.least_radius();
  const double sought = measuring_ ? depth_factor * best_.radius : tolerance_factor * found;
  return {found, std::max(sought, found + frame_.error())};
}

// So a triangle that reaches a pole is too near to its centre.
double PatchSearch::pole_height(const Patch& patch) const {
  return patch.radii.sought + patch.radii.found - frame_.error();
}

void PatchSearch::add_pieces(const Polygon::Points& corners, const Double3& normal,
                             std::uint8_t own) {
  for (std::size_t first = 1; first + 1 < corners.size(); first += 2) {
    const std::size_t more = std::min<std::size_t>(corners.size() - first, 3);
    Patch patch{{corners[0]}, normal, {}, static_cast<std::uint8_t>(1 + more), own};
    std::copy_n(&corners[first], more, &patch.corners[1]);
    waiting_.push_back(patch);
  }
}

// Which way is in may not be known, so both sides become patches.
void PatchSearch::add_triangle(std::uint8_t side, std::uint32_t slot) {
  const Corners triangle = frame_.triangle(side, slot);
  const Double3 front = unit_normal_of(triangle);
  if (front == Double3{}) return;
  const Radii now = radii();
  for (const Double3& normal : {front, scaled3(-1, front)}) {
    polygon_.corners.assign(triangle.begin(), triangle.end());
    for (const Slab& slab : room_.slabs()) {
      const double rise = now.sought * dot3(slab.way, normal);
      polygon_.clip(slab.way, slab.high - now.between() - rise);
      polygon_.clip(scaled3(-1, slab.way), rise - slab.low - now.between());
      if (polygon_.corners.empty()) break;
    }
    add_pieces(polygon_.corners, normal, side);
  }
}

// The triangle's neighbours mostly take what lies round its border, so that is first cut coarsely.
// If it is in the way again, what is left is further from it, and the cut is finer.
void PatchSearch::subtract(const Patch& patch, const Corners& obstacle) {
  Corners lowered = obstacle;
  for (Double3& corner : lowered) corner = plus3(corner, patch.normal, -patch.radii.sought);
  polygon_.corners.assign(patch.corners.begin(), patch.corners.begin() + patch.count);
  const double face = patch.radii.between();
  double gap = face;
  for (std::size_t k = 2; k < patch.count; ++k) {
    const Corners own{patch.corners[0], patch.corners[k - 1], patch.corners[k]};
    gap = std::min(gap, nearest_points(own, lowered).distance());
  }
  polygon_.subtract(
      lowered, {gap + 0.6 * (face - gap), face, patch.radii.sought},
      [&](const Polygon::Points& piece) { add_pieces(piece, patch.normal, patch.own); });
}

// The distances are measured again, so that they agree with what subtract() takes away.
void PatchSearch::take_centre(const Patch& patch, std::span<const PointAnswer> answers) {
  Ball ball{patch.over_middle(patch.radii.sought), Bounds::infinity};
  Corners obstacle{};
  for (const std::size_t side : {0, 1}) {
    if (answers[side].slot == miss) continue;
    const Corners nearest = frame_.triangle(side, answers[side].slot);
    const Double3 foot = nearest_on_triangle(ball.centre, nearest, unit_normal_of(nearest));
    const double distance = length3(minus3(foot, ball.centre));
    if (distance >= ball.radius) continue;
    ball.radius = distance;
    obstacle = nearest;
  }
  if (ball.radius <= patch.radii.found) return subtract(patch, obstacle);
  // Only through the opening of a part does one get outside with no triangle in the way.
  if (!answers[0].is_inside() || !answers[1].is_inside()) return;
  waiting_.push_back(patch);
  if (ball.radius <= best_.radius) return;
  best_ = ball;
  ladder_.clear();
  for (double height = patch.radii.sought; measuring_ && height < room_.most_radius();) {
    height *= ladder_step;
    ladder_.push_back(patch.over_middle(height));
  }
}

void PatchSearch::take_answers(const Answers& answers) {
  std::size_t point = 0;
  for (const Double3& centre : ladder_) {
    best_.keep_larger({centre, frame_.depth(answers, point)});
    point += 2;
  }
  ladder_.clear();
  std::size_t slot = 0;
  std::size_t going_on = 0;
  for (Patch& patch : asked_) {
    if (patch.stage == Stage::crossing) {
      const auto slots = answers.slots.subspan(slot, patch.count - 2U);
      slot += slots.size();
      const std::uint32_t met = slots.front() != miss ? slots.front() : slots.back();
      if (met != miss) subtract(patch, frame_.triangle(patch.side, met));
      continue;
    }
    const auto both = answers.points.subspan(point, 2);
    point += 2;
    if (patch.stage == Stage::centre) {
      take_centre(patch, both);
      continue;
    }
    const auto other = static_cast<std::uint8_t>(1 - patch.own);
    patch.side = both[patch.own].is_inside() ? other : patch.own;
    patch.stage = both[patch.side].is_inside() ? Stage::centre : Stage::crossing;
    asked_[going_on++] = patch;
  }
  asked_.resize(going_on);
}

void PatchSearch::top_up() {
  const auto is_short = [&] { return asked_.size() + waiting_.size() < at_once_; };
  while (is_short() && !(triangles_[0].empty() && triangles_[1].empty())) {
    for (std::uint8_t side = 0; side < 2; ++side) {
      if (triangles_[side].empty()) continue;
      add_triangle(side, triangles_[side].back());
      triangles_[side].pop_back();
    }
  }
  const Radii now = radii();
  for (; asked_.size() < at_once_ && !waiting_.empty() && patches_left_ != 0; --patches_left_) {
    Patch& patch = asked_.emplace_back(waiting_.back());
    waiting_.pop_back();
    patch.radii = now;
    patch.stage = Stage::pole;
  }
  at_once_ = std::min(2 * at_once_, most_patches_at_once);
}

void PatchSearch::ask(const Patch& patch, Questions& questions) const {
  const double height = pole_height(patch);
  if (patch.stage == Stage::pole) return frame_.ask_both(questions, patch.over_middle(height), -1);
  if (patch.stage == Stage::centre) {
    return frame_.ask_both(questions, patch.over_middle(patch.radii.sought), patch.radii.sought);
  }
  const auto pole = [&](std::size_t k) { return plus3(patch.corners[k], patch.normal, height); };
  for (std::size_t k = 2; k < patch.count; ++k) {
    frame_.ask(questions, patch.side, {pole(0), pole(k - 1), pole(k)});
  }
}

SearchState PatchSearch::advance(const Answers& answers, Questions& questions) {
  take_answers(answers);
  if (measuring_ ? depth_factor * best_.radius >= room_.most_radius() : best_.radius > 0) {
    return SearchState::finished;
  }
  top_up();
  if (asked_.empty()) return waiting_.empty() ? SearchState::finished : SearchState::given_up;
  for (const Double3& centre : ladder_) frame_.ask_both(questions, centre, 0);
  for (const Patch& patch : asked_) ask(patch, questions);
  return SearchState::going;
}

}  // namespace kerf::detail
