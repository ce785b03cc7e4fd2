#include "collisions/cell_search.hpp"

#include <algorithm>

namespace kerf::detail {
namespace {

// About where patches become the cheaper way.
std::size_t most_cells_for(const PairFrame& frame) {
  const std::size_t triangles =
      frame.part(0).mesh->facts().triangle_count + frame.part(1).mesh->facts().triangle_count;
  return std::clamp<std::size_t>(triangles / 4, 2048, 1U << 17);
}

// Halves the longer sides, and returns the offsets of the new centres.
std::vector<Double3> halve_cell(Double3& halves) {
  const double longest = std::ranges::max(halves);
  std::vector<Double3> offsets(1);
  for (std::size_t k = 0; k < 3; ++k) {
    if (halves[k] < 0.7 * longest) continue;
    halves[k] /= 2;
    for (std::size_t i = offsets.size(); i-- != 0;) {
      offsets.push_back(offsets[i]);
      offsets.back()[k] = halves[k];
      offsets[i][k] = -halves[k];
    }
  }
  return offsets;
}

}  // namespace

CellSearch::CellSearch(const PairFrame& frame, Room& room, Ball& best, Questions& questions)
    : frame_(frame), room_(room), best_(best), most_cells_(most_cells_for(frame)) {
  const Bounds box = room.box();
  centres_ = {scaled3(0.5, plus3(box.low, box.high))};
  halves_ = scaled3(0.5, minus3(box.high, box.low));
  ask(questions);
}

double CellSearch::sought_radius() const {
  return best_.radius > 0 ? depth_factor * best_.radius : tolerance_factor * frame_.least_radius();
}

void CellSearch::ask(Questions& questions) const {
  const double reach = std::max(length3(halves_) - sought_radius(), 0.0);
  questions.points.reserve(2 * centres_.size());
  for (const Double3& centre : centres_) frame_.ask_both(questions, centre, reach);
}

SearchState CellSearch::advance(const Answers& answers, Questions& questions) {
  const bool measuring = best_.radius > 0;
  for (std::size_t i = 0; i < centres_.size(); ++i) {
    const double radius = frame_.depth(answers, 2 * i);
    if (radius > frame_.least_radius()) best_.keep_larger({centres_[i], radius});
  }
  const double sought = sought_radius();
  if (sought >= room_.most_radius() || (!measuring && best_.radius > 0)) {
    return SearchState::finished;
  }

  const double spread = length3(halves_);
  const std::vector<Double3> offsets = halve_cell(halves_);
  std::vector<Double3> next;
  for (std::size_t i = 0; i < centres_.size(); ++i) {
    if (frame_.depth(answers, 2 * i) + spread <= sought) continue;
    for (const Double3& offset : offsets) {
      const Double3 centre = plus3(centres_[i], offset);
      if (room_.most_depth(centre, halves_) > sought) next.push_back(centre);
    }
  }
  centres_ = std::move(next);
  if (centres_.empty()) return SearchState::finished;
  if (centres_.size() <= most_cells_) {
    ask(questions);
    return SearchState::going;
  }
  const double most_radius = sought + spread;
  const Double3 reach = plus3(halves_, {most_radius, most_radius, most_radius});
  Bounds box;
  for (const Double3& centre : centres_) box.add({minus3(centre, reach), plus3(centre, reach)});
  room_.narrow_to(box);
  return SearchState::given_up;
}

}  // namespace kerf::detail
