// Clashes of random parts, against searches that share nothing with kerf's.

#include "collisions/pair_checks.hpp"
#include "conform/plain_distances.hpp"

namespace kerf::test::collisions {
namespace {

// The points p with normal . p <= offset.
struct HalfSpace {
  frames::Vector normal;
  long double offset;
};

// Adds the faces of a convex part.
void add_faces(const std::vector<Double3>& soup, std::vector<HalfSpace>& faces) {
  frames::Vector centre;
  for (const Double3& p : soup) centre = centre + frames::wide(p) * (1.0L / soup.size());
  for (std::size_t i = 0; i < soup.size(); i += 3) {
    const frames::Vector a = frames::wide(soup[i]);
    frames::Vector normal =
        (frames::wide(soup[i + 1]) - a).cross(frames::wide(soup[i + 2]) - a).unit();
    if (normal.dot(a - centre) < 0) normal = normal * -1;
    const HalfSpace face{normal, normal.dot(a)};
    const auto is_same = [&](const HalfSpace& other) {
      return (other.normal - normal).length() + std::abs(other.offset - face.offset) < 1e-9;
    };
    if (std::ranges::none_of(faces, is_same)) faces.push_back(face);
  }
}

// The largest ball within half-spaces is equally far from four of them, so this tries every four.
// The diameter is negative if they have no point in common.
double largest_ball(const std::vector<HalfSpace>& faces) {
  long double best = -HUGE_VALL;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    std::vector<HalfSpace> less;
    for (std::size_t j = 0; j < i; ++j)
      less.push_back({faces[j].normal - faces[i].normal, faces[j].offset - faces[i].offset});
    for (std::size_t three = 0; three < i * i * i; ++three) {
      const std::array at{three % i, three / i % i, three / i / i};
      if (at[0] >= at[1] || at[1] >= at[2]) continue;
      frames::Vector centre;
      for (std::size_t k = 0; k < 3; ++k) {
        centre = centre + less[at[(k + 1) % 3]].normal.cross(less[at[(k + 2) % 3]].normal) *
                              less[at[k]].offset;
      }
      const long double whole =
          less[at[0]].normal.dot(less[at[1]].normal.cross(less[at[2]].normal));
      if (std::abs(whole) < 1e-12) continue;
      long double radius = HUGE_VALL;
      for (const HalfSpace& face : faces)
        radius = std::min(radius, face.offset - face.normal.dot(centre) / whole);
      best = std::max(best, radius);
    }
  }
  return static_cast<double>(2 * best);
}

// Climbs from the best points of a grid over the box that the parts share. The ball that it finds
// is in both, but a larger one may be too.
double searched_ball(const std::vector<Double3>& a, const std::vector<Double3>& b, Dice& dice) {
  const auto radius_at = [&](const Double3& p) {
    return -std::max(plain_signed_distance(p, a), plain_signed_distance(p, b));
  };
  Box shared{};
  for (std::size_t k = 0; k < 3; ++k) {
    const auto along = [&](const Double3& p) { return p[k]; };
    const auto [low_a, high_a] = std::ranges::minmax(a, {}, along);
    const auto [low_b, high_b] = std::ranges::minmax(b, {}, along);
    shared.low[k] = std::max(low_a[k], low_b[k]);
    shared.high[k] = std::min(high_a[k], high_b[k]);
  }
  std::vector<std::pair<double, Double3>> starts;
  for (int cell = 0; cell < 216; ++cell) {
    const std::array at{cell % 6, cell / 6 % 6, cell / 36};
    Double3 p{};
    for (std::size_t k = 0; k < 3; ++k)
      p[k] = std::lerp(shared.low[k], shared.high[k], (at[k] + 0.5) / 6);
    starts.emplace_back(radius_at(p), p);
  }
  std::ranges::sort(starts, std::greater());
  double best = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    auto [radius, p] = starts[i];
    for (int tries = 0; tries < 120; ++tries) {
      const auto [x, y, z] = dice.point(0.3F * std::pow(0.97F, static_cast<float>(tries)));
      const Double3 q{p[0] + x, p[1] + y, p[2] + z};
      if (const double there = radius_at(q); there > radius)
        std::tie(radius, p) = std::pair(there, q);
    }
    best = std::max(best, radius);
  }
  return 2 * best;
}

// Instances 2i and 2i + 1 are up to `spread` apart along each axis, and far from all others.
void add_random_pairs(HostAssembly& scene, std::size_t count, float spread, Dice& dice) {
  for (std::size_t i = 0; i < 2 * count; ++i) {
    const auto [x, y, z] = dice.point(spread / 2);
    const std::size_t pair = i / 2;
    const Pose place = shift_by({x + 30 * static_cast<double>(pair), y, z});
    scene.instances.push_back({static_cast<std::uint32_t>(dice.below(scene.parts.size())),
                               nested(place, pose_of_kind(dice.below(5), dice))});
  }
}

// `depth_of` gives what is known of the depth of two parts that meet. Returns how many overlap.
template <class DepthOf>
int expect_pairs_of(const HostAssembly& scene, double tolerance, const DepthOf& depth_of) {
  constexpr double slack = 2e-5;
  const Assembly assembly = scene.build(context());
  const Clashes deep = assembly.clashes({.tolerance = tolerance, .clearance = 8});
  const Clashes quick =
      assembly.clashes({.tolerance = tolerance, .clearance = 8, .with_depth = false});
  EXPECT_EQ(deep.size(), scene.instances.size() / 2);
  EXPECT_EQ(quick.kind.to_vector(), deep.kind.to_vector());
  EXPECT_EQ(quick.distance.to_vector(), deep.distance.to_vector());
  int overlaps = 0;
  for (const Clash& found : deep) {
    const std::vector<Double3> a = scene.corners_of(found.a);
    const std::vector<Double3> b = scene.corners_of(found.b);
    const double distance = plain_clearance(a, b);
    const Between depth = distance == 0 ? depth_of(a, b) : Between{};
    // Where the reference cannot tell, an overlap is proved by its ball. One that is less than 1%
    // wider than the tolerance may be missed.
    const bool overlap = depth.least > 1.01 * tolerance + slack ||
                         (depth.most > tolerance && found.depth > tolerance);
    overlaps += overlap ? 1 : 0;
    const Verdict wanted = overlap                 ? overlap_of(depth)
                           : distance <= tolerance ? touch_at({distance})
                                                   : near_at({distance});
    EXPECT_EQ(fault_in_numbers(found, wanted, true, slack), "") << text_of(found);
    EXPECT_EQ(fault_in_point(found, a, b, slack), "") << text_of(found);
  }
  return overlaps;
}

TEST(ClashDepths, OfConvexPartsAreThoseOfLinearProgramming) {
  const Float3 o{-0.5F, -0.5F, -0.5F};
  const Float3 x{2, -0.5F, -0.5F};
  const Float3 y{-0.5F, 2, -0.5F};
  const Float3 z{-0.5F, -0.5F, 2};
  HostAssembly scene{{block({-1, -1, -1}, {1, 1, 1}),
                      block({-2, -1, -0.125}, {2, 1, 0.125}, 2),
                      block({-3, -0.25, -0.25}, {3, 0.25, 0.25}),
                      {o, y, x, o, x, z, o, z, y, x, y, z}}};
  Dice dice(61);
  add_random_pairs(scene, 200, 1.5F, dice);
  for (const double tolerance : {1e-4, 0.16}) {
    SCOPED_TRACE(tolerance);
    const int overlaps = expect_pairs_of(scene, tolerance, [](const auto& a, const auto& b) {
      std::vector<HalfSpace> faces;
      add_faces(a, faces);
      add_faces(b, faces);
      return Between{largest_ball(faces)};
    });
    EXPECT_GT(overlaps, 50);
    EXPECT_LT(overlaps, 190);
  }
}

TEST(ClashDepths, OfOtherPartsAreNoLessThanASearchFinds) {
  HostAssembly scene{{workloads::soup(lumpy_ball(2)), hollow_ball(1), workloads::torus_soup(7, 4)}};
  Dice dice(62);
  add_random_pairs(scene, 40, 1.2F, dice);
  const int overlaps = expect_pairs_of(scene, 1e-4, [&](const auto& a, const auto& b) {
    return Between{searched_ball(a, b, dice), HUGE_VAL};
  });
  EXPECT_GT(overlaps, 25);
}

}  // namespace
}  // namespace kerf::test::collisions
