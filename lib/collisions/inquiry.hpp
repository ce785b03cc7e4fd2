#pragma once

// Searches that the host steers, each for one pair of instances. They take turns with the device,
// which answers the probes of many of them in the same launches. What one finds does not depend on
// the others, or on the device.

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "collisions/close_pairs.hpp"
#include "collisions/host_part.hpp"

namespace kerf::detail {

struct Questions {
  std::vector<PointProbe> points;
  std::vector<TriangleProbe> triangles;
};

/// They are in the order of the questions.
struct Answers {
  std::span<const PointAnswer> points;
  std::span<const std::uint32_t> slots;
};

struct Ball {
  Double3 centre{};
  double radius = 0;

  void keep_larger(const Ball& other) {
    if (other.radius > radius) *this = other;
  }
};

/// The space in which a pair is searched. It has the world's lengths, and the axes and origin of
/// the first part. `side` is 0 for that part and 1 for the other.
class PairFrame {
 public:
  /// The pair's Targets are `first_target` and the next.
  PairFrame(const ClosePair& pair, const PairLimits& limits, std::uint32_t first_target);

  [[nodiscard]] const Part& part(std::size_t side) const { return *pair_[side].part; }
  [[nodiscard]] const Part& faces(std::size_t side) const { return *pair_[side].faces; }
  [[nodiscard]] Room room() const;

  /// An overlap needs a ball with a larger radius.
  [[nodiscard]] double least_radius() const { return least_radius_; }

  /// A probe is out by well under this, which is at most half of least_radius().
  [[nodiscard]] double error() const { return error_; }

  /// From the coordinates in which the device holds a part.
  [[nodiscard]] const Pose& from_part(std::size_t side) const { return from_part_[side]; }
  [[nodiscard]] Double3 in_world(const Double3& point) const;

  // These two need the faces on the host.
  [[nodiscard]] Corners triangle(std::size_t side, std::uint32_t slot) const;

  /// The slots of the triangles within `margin` of a room, in a scattered order of their numbers.
  [[nodiscard]] std::vector<std::uint32_t> triangles_in(std::size_t side, const Room& room,
                                                        double margin) const;

  // `outside_reach` is as in PointProbe.
  void ask(Questions& questions, std::size_t side, const Double3& point,
           double outside_reach) const;
  void ask_both(Questions& questions, const Double3& point, double outside_reach) const;
  void ask(Questions& questions, std::size_t side, const Corners& triangle) const;

  [[nodiscard]] double distance(std::size_t side, const PointAnswer& answer) const {
    return scales_[side] * answer.distance;
  }

  /// The lesser of the signed distances in answer to the ask_both() at `first`.
  [[nodiscard]] double depth(const Answers& answers, std::size_t first) const;

 private:
  [[nodiscard]] Float3 in_part(std::size_t side, const Double3& point) const;

  ClosePair pair_;
  std::uint32_t first_target_;
  double least_radius_;
  double error_;
  std::array<double, 2> scales_{};
  std::array<Pose, 2> from_part_{};
  std::array<Pose, 2> to_part_{};
};

class Inquiry {
 public:
  explicit Inquiry(const PairFrame& of_pair) : frame(of_pair) {}
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;
  virtual ~Inquiry() = default;

  /// Takes the answers to its last questions, and asks the next. Returns false when it is done.
  virtual bool advance(const Answers& answers) = 0;

  const PairFrame frame;
  Questions questions;
  bool needs_triangles = false;  ///< Both parts are then on the host before it next advances.
};

/// Advances them until all are done.
void run_inquiries(Call& call, const Prober& prober, std::deque<Inquiry*> waiting);

}  // namespace kerf::detail
