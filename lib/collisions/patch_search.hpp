#pragma once

// Seeks a ball in two solids among those that rest on one of their faces.
//
// A patch is a piece of one side of a triangle, on which such a ball may still rest. The ball's
// pole, which lies just within it and opposite its foot, must be inside both solids. So a patch is
// finished if its poles form a polygon that is outside one of them, which takes few probes however
// large it is. Otherwise a probe names a triangle that is in the way, and its surroundings are
// taken from the patch. Flush faces are thus as quick as any, and so is a shaft in its hole.

#include <cstdint>
#include <vector>

#include "collisions/inquiry.hpp"
#include "collisions/polygon.hpp"

namespace kerf::detail {

/// A search that has come to its end shows that no ball is this many times as large as its best.
inline constexpr double depth_factor = 1.1;

/// And one that has found none, that no ball is this many times as wide as the tolerance.
inline constexpr double tolerance_factor = 1 + 1.0 / 128;

enum class SearchState { going, finished, given_up };

class PatchSearch {
 public:
  /// With no ball as `best`, it ends at the first that makes an overlap. Otherwise it improves that
  /// one. `effort` is as in ClashOptions.
  PatchSearch(const PairFrame& frame, const Room& room, Ball& best, std::uint32_t effort);

  SearchState advance(const Answers& answers, Questions& questions);

 private:
  // A ball that is larger than `found` counts, and none may be missed that reaches `sought`.
  struct Radii {
    double found = 0;
    double sought = 0;

    [[nodiscard]] double between() const { return (found + sought) / 2; }
  };

  enum class Stage : std::uint8_t {
    pole,      // Is the pole over its middle inside both?
    crossing,  // It is outside the part `side`. Do the poles reach that part anywhere?
    centre,    // It is inside both. Does the ball fit there?
  };

  struct Patch {
    std::array<Double3, 4> corners{};
    Double3 normal{};
    Radii radii;
    std::uint8_t count = 0;
    std::uint8_t own = 0;  // The part that it belongs to.
    std::uint8_t side = 0;
    Stage stage = Stage::pole;

    [[nodiscard]] Double3 over_middle(double height) const;
  };

  [[nodiscard]] Radii radii() const;
  [[nodiscard]] double pole_height(const Patch& patch) const;
  void add_triangle(std::uint8_t side, std::uint32_t slot);
  void add_pieces(const Polygon::Points& corners, const Double3& normal, std::uint8_t own);
  void subtract(const Patch& patch, const Corners& obstacle);
  void take_answers(const Answers& answers);
  void take_centre(const Patch& patch, std::span<const PointAnswer> answers);
  void top_up();
  void ask(const Patch& patch, Questions& questions) const;

  const PairFrame& frame_;
  const Room& room_;
  Ball& best_;
  bool measuring_;
  std::array<std::vector<std::uint32_t>, 2> triangles_;  // Those that have no patches yet.
  std::uint64_t patches_left_;
  std::size_t at_once_;

  std::vector<Patch> asked_;
  std::vector<Patch> waiting_;
  std::vector<Double3> ladder_;  // Centres of larger balls on the foot of the last that was found.
  Polygon polygon_;
};

}  // namespace kerf::detail
