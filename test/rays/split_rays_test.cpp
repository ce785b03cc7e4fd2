// Rays in separate arrays give the bits of the same rays in one.

#include "kerf/split_rays.hpp"

#include <cstring>

#include "kerf/assembly.hpp"
#include "kerf/height_field.hpp"
#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test::split {
namespace {

template <class Real>
struct Parts {
  // The rays pass near zero, after `distance`.
  explicit Parts(std::size_t count, Real distance = 3) : whole(count) {
    Dice dice(71);
    for (BasicRay<Real>& ray : whole) {
      const Float3 through = dice.point(1);
      const Float3 way = dice.point(1);
      for (std::size_t k = 0; k < 3; ++k) {
        ray.direction[k] = way[k] / Real{3};
        ray.origin[k] = through[k] - distance * ray.direction[k];
      }
      ray.t_min = distance - dice.real(0, 3);
      ray.t_max = distance + 1;
      origins.push_back(ray.origin);
      directions.push_back(ray.direction);
      starts.push_back(ray.t_min);
    }
  }

  std::vector<BasicRay<Real>> whole;
  std::vector<std::array<Real, 3>> origins;
  std::vector<std::array<Real, 3>> directions;
  std::vector<double> starts;
};

Soup tetrahedron() {
  const Float3 a = {1, 1, 1}, b = {1, -1, -1}, c = {-1, 1, -1}, d = {-1, -1, 1};
  return {a, b, c, a, c, d, a, d, b, b, d, c};
}

template <class Real>
void expect_bits_of_whole_rays(const Mesh& mesh, std::size_t count, Real distance) {
  SCOPED_TRACE(count);
  const Parts<Real> parts(count, distance);
  const Real end = distance + 1;
  const RayAnswers wanted = answers_of(mesh, parts.whole);
  EXPECT_TRUE(same_bits(
      answers_of(mesh, SplitRays(parts.origins, parts.directions, parts.starts, View(&end, 1))),
      wanted));
  EXPECT_TRUE(same_bits(answers_of(mesh, SplitRays(parts.origins, parts.directions)),
                        answers_of(mesh, View(parts.whole).columns(0, 6))));
}

TEST(SplitRays, GiveTheBitsOfWholeRays) {
  ContextOptions small = options();
  small.memory_limit = 8 << 20;
  const Mesh mesh(Context(small), tetrahedron(), {.local_origin = Double3{0.25, 0, 0.5}});
  for (const std::size_t count : {0, 1, 257, 40'001}) {
    expect_bits_of_whole_rays(mesh, count, 3.0F);
    expect_bits_of_whole_rays(mesh, count, 3.0);
    expect_bits_of_whole_rays(mesh, count, 1e9);
  }
}

TEST(SplitRays, AreJoinedByManyThreadsAndInSlices) {
  const Parts<float> parts(200'003);
  const SplitRays rays(parts.origins, parts.directions, parts.starts,
                       View(&parts.whole[0].t_max, 1));
  const std::vector<Ray> joined =
      Array<Ray>(context(), Memory::device, View(rays).slice(5, 200'000 - 5).slice(2, 199'000))
          .to_vector();
  EXPECT_EQ(std::memcmp(joined.data(), &parts.whole[7], joined.size() * sizeof(Ray)), 0);
}

TEST(SplitRays, ReachAnAssembly) {
  Assembly assembly(context());
  assembly.add(assembly.add_part(tetrahedron()));
  const Parts<double> parts(300);
  const SplitRays rays(parts.origins, parts.directions);
  const View whole = View(parts.whole).columns(0, 6);
  InstanceHits hits = assembly.closest_hits(rays);
  EXPECT_EQ(hits.t.to_vector(), assembly.closest_hits(whole).t.to_vector());
  EXPECT_EQ(assembly.all_hits(rays).hits.t.to_vector(),
            assembly.all_hits(whole).hits.t.to_vector());
  EXPECT_EQ(assembly.snap(rays, {.cone_angle = 9}).t.to_vector(),
            assembly.snap(whole, {.cone_angle = 9}).t.to_vector());

  const InstanceHits onwards = assembly.closest_hits(SplitRays(hits.point, parts.directions));
  assembly.closest_hits(SplitRays(hits.point, parts.directions), hits);
  EXPECT_EQ(hits.t.to_vector(), onwards.t.to_vector());
}

TEST(SplitRays, AreDoublesUnlessFloatsHoldThem) {
  const auto scalar_of = [](View origins, View directions) {
    return View(SplitRays(origins, directions)).scalar();
  };
  const std::vector<Float3> floats(2);
  EXPECT_EQ(scalar_of(std::vector<Double3>{{0, 0.5, 3}}, floats), Scalar::float32);
  EXPECT_EQ(scalar_of(floats, std::vector<Double3>{{0, 0.1, 3}}), Scalar::float64);
  EXPECT_EQ(scalar_of(std::vector<Double3>(2), floats), Scalar::float64);
  EXPECT_EQ(scalar_of(std::vector<Double3>(1), std::vector<Double3>(1)), Scalar::float64);
}

TEST(SplitRays, SayWhatTheyCannotDo) {
  const Parts<float> parts(4);
  const std::vector<Float3> three(3);
  EXPECT_TRUE(refused("4 rays, but 3 directions", [&] { SplitRays(parts.origins, three); }));
  EXPECT_TRUE(refused("origins need 3", [&] { SplitRays(parts.whole, parts.directions); }));
  const Array<Float3> there(context(), Memory::device, parts.origins);
  EXPECT_TRUE(refused("origins on the device", [&] { SplitRays(there, parts.directions); }));

  const SplitRays rays(parts.origins, parts.directions);
  EXPECT_TRUE(refused("no columns", [&] { (void)View(rays).columns(0, 3); }));
  EXPECT_TRUE(refused("cannot be split rays", [&] { HeightField(context(), rays, {6, 4}); }));
  const Mesh mesh(context(), tetrahedron());
  Hits hits = mesh.closest_hits(rays);
  EXPECT_TRUE(refused("own results",
                      [&] { mesh.closest_hits(SplitRays(hits.point, parts.directions), hits); }));
}

}  // namespace
}  // namespace kerf::test::split
