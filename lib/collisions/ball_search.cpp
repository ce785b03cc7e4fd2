#include "collisions/ball_search.hpp"

#include <algorithm>

namespace kerf::detail {
namespace {

// How far a seed lies from the faces that it starts at, in least radii.
constexpr double seed_height = 2;

// A ball that rests on no face is held by edges that are close together. It is sought in a room
// whose diagonal is at most this many least radii.
constexpr double small_room = 128;

}  // namespace

BallSearch::BallSearch(const PairFrame& of_pair, const CornerPair& contact,
                       const ClashOptions& options)
    : Inquiry(of_pair),
      contact_{posed_corners(frame.from_part(0), contact[0]),
               posed_corners(frame.from_part(0), contact[1])},
      options_(options) {
  questions.points.reserve(2 * seeds_.size());
  seed_by_crossing();
}

void BallSearch::seed(const Double3& point) {
  seeds_[questions.points.size() / 2] = point;
  frame.ask_both(questions, point, 0);
}

// One in each of the four wedges between the triangles' planes.
void BallSearch::seed_by_crossing() {
  const Double3 point = nearest_points(contact_[0], contact_[1]).middle();
  const Double3 first = unit_normal_of(contact_[0]);
  const Double3 second = unit_normal_of(contact_[1]);
  for (const double sign : {1.0, -1.0}) {
    const Double3 way = unit3(plus3(first, second, sign));
    const double length = seed_height * frame.least_radius() / std::max(dot3(way, first), 0x1p-10);
    seed(plus3(point, way, length));
    seed(plus3(point, way, -length));
  }
}

void BallSearch::seed_by_faces() {
  for (const Corners& triangle : contact_) {
    for (const double height : {seed_height, -seed_height}) {
      seed(plus3(centroid_of(triangle), unit_normal_of(triangle), height * frame.least_radius()));
    }
  }
}

void BallSearch::take_seeds(const Answers& answers) {
  for (std::size_t i = 0; i < seeds_.size(); ++i) {
    const double radius = frame.depth(answers, 2 * i);
    if (radius > frame.least_radius()) best_.keep_larger({seeds_[i], radius});
  }
}

bool BallSearch::begin_patches() {
  stage_ = Stage::patches;
  needs_triangles = true;
  return true;
}

bool BallSearch::begin_cells() {
  stage_ = Stage::cells;
  cells_ = std::make_unique<CellSearch>(frame, room_, best_, questions);
  return true;
}

bool BallSearch::begin_measuring() {
  if (!options_.with_depth) return false;
  measuring_ = true;
  return begin_cells();
}

bool BallSearch::advance_patches(const Answers& answers) {
  if (!patches_) patches_ = std::make_unique<PatchSearch>(frame, room_, best_, options_.effort);
  const SearchState state = patches_->advance(answers, questions);
  if (state == SearchState::going) return true;
  patches_.reset();
  decided_ = state == SearchState::finished;
  if (measuring_) return false;
  if (best_.radius > 0) return begin_measuring();
  const Bounds box = room_.box();
  return length3(minus3(box.high, box.low)) <= small_room * frame.least_radius() && begin_cells();
}

bool BallSearch::advance_cells(const Answers& answers) {
  const SearchState state = cells_->advance(answers, questions);
  if (state == SearchState::going) return true;
  cells_.reset();
  if (measuring_) return state == SearchState::given_up && begin_patches();
  if (best_.radius == 0) return false;
  decided_ = true;
  return begin_measuring();
}

bool BallSearch::advance(const Answers& answers) {
  if (stage_ == Stage::patches) return advance_patches(answers);
  if (stage_ == Stage::cells) return advance_cells(answers);
  take_seeds(answers);
  if (best_.radius > 0 && !options_.with_depth) return false;
  if (stage_ == Stage::by_crossing) room_ = frame.room();
  if (best_.radius > 0) return begin_measuring();
  if (stage_ == Stage::by_faces) return begin_patches();
  if (room_.most_radius() <= frame.least_radius()) return false;
  stage_ = Stage::by_faces;
  seed_by_faces();
  return true;
}

}  // namespace kerf::detail
