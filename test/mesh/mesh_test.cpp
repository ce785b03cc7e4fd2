// Meshes that are hard to build, far from zero or faulty, and changes to them.

#include <algorithm>
#include <cfloat>
#include <utility>

#include "kerf/frames.hpp"
#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

testing::AssertionResult answers_for(const Mesh& mesh, const Soup& soup) {
  const Rays rays = rays_at(soup, 200);
  return same_bits(answers_of(mesh, rays), plain_loop(soup, rays));
}

// The mesh has a long run of equal Morton codes and several BVH levels, and one ray has more hits
// than its own records hold.
TEST(MeshSmall, EveryKernel) {
  Soup soup = placed(sheets(34), 0x1p-20F);
  append(soup, shrinking_clusters(12, 1, 0.125F));
  soup.back()[0] = NAN;
  const Rays rays = {ray_down(0x1p-21F, 0x1p-22F),
                     ray_down(0, 0, 0x1p-20F),
                     ray_down(-1, 0),
                     {{}, on_triangle(&soup[3 * 75], 0.25F, 0.25F), 0.5F},
                     {}};
  const RayAnswers wanted = plain_loop(soup, rays);
  EXPECT_EQ(wanted.all[0].size(), 34U);
  for (const Context& on : {context(), other_variants()}) {
    Mesh mesh(on, soup);
    mesh.update_vertices(soup);
    EXPECT_TRUE(same_bits(answers_of(mesh, rays), wanted));
  }
}

TEST(Mesh, TakesIndicesOf16BitsInAnyMemory) {
  // The last vertex has the highest number that fits.
  std::vector<Float3> vertices(65536);
  Soup soup = sheets(3);
  soup.resize(9);
  std::ranges::copy(soup, vertices.end() - 9);
  std::vector<std::array<std::uint16_t, 4>> padded;
  for (std::uint16_t i = 65527; i != 0; i += 3) {
    padded.push_back({i, static_cast<std::uint16_t>(i + 1), static_cast<std::uint16_t>(i + 2), 7});
  }
  const auto normals = triangle_frames(context(), soup).normal.to_vector();
  for (const Memory memory : {Memory::host, Memory::pinned, Memory::device}) {
    const Array<std::array<std::uint16_t, 4>> held(context(), memory, padded);
    const View triangles = View(held).columns(0, 3);
    EXPECT_TRUE(answers_for(Mesh(context(), vertices, triangles), soup));
    EXPECT_EQ(triangle_frames(context(), FrameInput{vertices, {}, triangles}).normal.to_vector(),
              normals);
  }
  const std::vector<std::int16_t> negative{0, 1, 2, 0, 1, -1};
  EXPECT_TRUE(refused("triangle 1", [&] { Mesh(context(), vertices, negative); }));
  const std::vector<std::uint16_t> ignored(1);
  EXPECT_TRUE(refused("to ignore",
                      [&] { (void)Mesh(context(), soup).any_hits(Rays(1), {.ignore = ignored}); }));
  EXPECT_TRUE(refused("16-bit", [&] { Mesh(context(), vertices, std::vector<std::uint8_t>(3)); }));
}

TEST(Mesh, Empty) {
  EXPECT_EQ(hit_count(expect_plain_loop({}, {ray_down(0, 0)}).touched), 0U);
  Mesh mesh(context(), sheets(1), std::vector<Triangle>());
  mesh.update_vertices(sheets(1));
  EXPECT_EQ(mesh.triangle_count(), 0U);
  EXPECT_EQ(mesh.vertex_count(), 6U);
  EXPECT_FALSE(mesh.closest_hits(Rays{ray_down(0, 0)})[0]);
}

TEST(Mesh, EverySmallSize) {
  const Soup all = workloads::torus_soup(9, 8);
  for (std::size_t count = 1; count <= 70; ++count) {
    const Soup soup(all.data(), all.data() + 3 * count);
    ASSERT_TRUE(answers_for(Mesh(context(), soup), soup)) << count;
  }
}

TEST(Mesh, IdenticalTriangles) {
  const Soup one = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  Soup soup;
  for (int i = 0; i < 100'000; ++i) append(soup, one);
  const RayAnswers got =
      expect_plain_loop(soup, {ray_down(0.25F, 0.25F), ray_down(0.5F, 0.5F), ray_down(0.9F, 0.9F)});
  EXPECT_EQ(got.closest[0].triangle, 0U);
  EXPECT_EQ(got.all[0].size(), 100'000U);
  EXPECT_EQ(got.all[1].size(), 1U);
  EXPECT_EQ(got.touched[1].size(), 100'000U);
}

// Copies are left out of the search for the closest hit only while they are copies.
TEST(Mesh, CopiesThatPartAndMeetAgain) {
  const Soup first = workloads::torus_soup(3, 3);
  Dice dice(60);
  Soup soup;
  for (int i = 0; i < 600; ++i) {
    const Float3* corners = &first[3 * dice.below(6)];
    soup.insert(soup.end(), corners, corners + 3);
  }
  Mesh mesh(context(), soup);
  EXPECT_TRUE(answers_for(mesh, soup));
  Soup parted = soup;
  for (int i = 0; i < 40; ++i) parted[dice.below(soup.size())][2] += 0.01F;
  parted[0][0] = parted[3][0] = NAN;
  for (const Soup& next : {parted, soup}) {
    mesh.update_vertices(next);
    EXPECT_TRUE(answers_for(mesh, next));
  }
}

TEST(Mesh, FlatAlongEachAxis) {
  Soup soup = workloads::soup(triangulate({60, 50, {0.1, 0.3}}, std::vector<float>(3000, 0.7F)));
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_GT(hit_count(expect_plain_loop(soup, rays_at(soup, 300)).all), 50U);
    for (Float3& p : soup) std::rotate(p.begin(), p.begin() + 1, p.end());
  }
}

TEST(Mesh, AMillimetreInTenKilometres) {
  Soup soup = placed(workloads::torus_soup(60, 40), 0.0004F, {0.25F, 0, 0.01F});
  append(soup, placed(workloads::torus_soup(20, 20), 4000));
  EXPECT_GT(hit_count(expect_plain_loop(soup, rays_at(soup, 500)).all), 500U);
}

TEST(Mesh, ShrinkingScenes) {
  for (const Soup& soup : {shrinking_clusters(180, 1, 0.5F), shrinking_clusters(14, 100, 0x1p-12F),
                           shrinking_clusters(1500, 1, 0.95F)}) {
    Rays rays = rays_at(soup, 100);
    rays.push_back({{}, {1, 1, 1}});
    EXPECT_GT(hit_count(expect_plain_loop(soup, rays).all), 30U);
  }
}

TEST(Mesh, NonFiniteVerticesHideOnlyTheirTriangles) {
  const Soup clean = workloads::torus_soup(20, 15);
  const Rays rays = rays_at(clean, 500);
  const HitsByRay before = plain_loop(clean, rays).touched;
  for (const std::size_t every : {1, 2, 7}) {
    Soup soup = clean;
    for (std::size_t i = 0; i < 600; i += every) {
      soup[3 * i + i / 9 % 3].at(i / 3 % 3) = std::array{NAN, endless, -endless}.at(i % 3);
    }
    HitsByRay wanted = before;
    for (std::vector<Hit>& hits : wanted) {
      std::erase_if(hits, [&](const Hit& hit) { return hit.triangle % every == 0; });
    }
    EXPECT_TRUE(same_bits(expect_plain_loop(soup, rays).touched, wanted));

    Mesh mesh(context(), soup);
    EXPECT_EQ(mesh.non_finite_triangles(), (600 + every - 1) / every);
    mesh.update_vertices(clean);
    EXPECT_EQ(mesh.non_finite_triangles(), 0U);
    EXPECT_TRUE(answers_for(mesh, clean));
    mesh.update_vertices(soup);
    EXPECT_TRUE(same_bits(answers_of(mesh, rays), plain_loop(soup, rays)));
  }
}

// Each number is a multiple of 2^-20, so that adding and subtracting the site are exact.
TEST(Mesh, DoublesFarFromZeroKeepThePartsPrecision) {
  const Double3 site = {500'000, -6'000'000, 300};
  const Soup near = snapped(workloads::torus_soup(20, 15), 20);
  Rays near_rays = workloads::part_rays(300);
  const auto at_site = [&](const Float3& p) {
    return Double3{site[0] + p[0], site[1] + p[1], site[2] + p[2]};
  };
  std::vector<Double3> far(near.size());
  std::transform(near.begin(), near.end(), far.begin(), at_site);
  std::vector<DoubleRay> far_rays;
  for (const Ray& ray : near_rays) {
    far_rays.push_back(
        {at_site(ray.origin), {ray.direction[0], ray.direction[1], ray.direction[2]}});
  }
  const RayAnswers wanted = plain_loop(near, near_rays, site);

  Mesh mesh(context(), far);
  EXPECT_EQ(mesh.local_origin(), site);
  EXPECT_TRUE(same_bits(answers_of(mesh, far_rays), wanted));
  // These starts are floats too.
  for (Ray& ray : near_rays) ray.origin = step(ray.origin, 1, {500'000, -6'000'000, 300});
  RayResults on_device(context(), Memory::device);
  on_device.cast(mesh, Array<Ray>(context(), Memory::device, near_rays));
  EXPECT_TRUE(same_bits(on_device.answers(), wanted));

  mesh.update_vertices(near);
  EXPECT_EQ(mesh.local_origin(), site);
  const Array<Double3> far_on_device(context(), Memory::device, far);
  mesh.update_vertices_async(far_on_device).wait();
  EXPECT_TRUE(same_bits(answers_of(mesh, far_rays), wanted));
  mesh.assign(near);
  EXPECT_EQ(mesh.local_origin(), Double3{});
  mesh.assign(far);
  EXPECT_TRUE(same_bits(answers_of(mesh, far_rays), wanted));

  const Double3 chosen = {site[0] + 1, site[1], site[2]};
  Mesh set(context(), near, {.local_origin = chosen});
  set.assign(far);
  EXPECT_EQ(set.local_origin(), chosen);
  for (Ray& ray : near_rays) ray.origin = {-3, -2, -2};
  EXPECT_TRUE(same_bits(answers_of(set, far_rays),
                        plain_loop(placed(near, 1, {-1, 0, 0}), near_rays, chosen)));
  EXPECT_EQ(Mesh(context(), placed(near, 1, {5000, 0, 0})).local_origin(), Double3{});
}

TEST(Mesh, RangesOfVerticesMove) {
  workloads::IndexedMesh shape = workloads::torus(30, 20);
  Mesh mesh(context(), shape.vertices, shape.triangles, {Purpose::update});
  for (const auto& [first, count] :
       {std::pair<std::size_t, std::size_t>{0, 1}, {599, 1}, {100, 250}, {600, 0}, {0, 600}}) {
    for (std::size_t i = first; i < first + count; ++i) shape.vertices[i][2] += 0.5F;
    mesh.update_vertices(first, View(shape.vertices).slice(first, count));
    EXPECT_TRUE(answers_for(mesh, workloads::soup(shape))) << first;
  }
}

TEST(Mesh, AssignsLargerSmallerAndEmptyMeshes) {
  for (const Purpose purpose : {Purpose::query, Purpose::update}) {
    Mesh mesh(context(), sheets(2), {purpose});
    const workloads::IndexedMesh torus = workloads::torus(30, 20);
    mesh.assign(torus.vertices, torus.triangles);
    EXPECT_EQ(mesh.vertex_count(), 600U);
    EXPECT_EQ(mesh.triangle_count(), 1200U);
    EXPECT_TRUE(answers_for(mesh, workloads::soup(torus)));
    mesh.assign(Soup());
    EXPECT_FALSE(mesh.closest_hits(Rays{ray_down(1, 0)})[0]);
    mesh.assign(sheets(3));
    EXPECT_TRUE(answers_for(mesh, sheets(3)));
  }
}

TEST(Mesh, CopiesItsInput) {
  for (const Memory memory : {Memory::host, Memory::pinned, Memory::device}) {
    Array<Float3> vertices(context(), memory, sheets(3));
    const Mesh mesh(context(), vertices);
    copy(Soup(18), vertices);
    EXPECT_TRUE(answers_for(mesh, sheets(3)));
  }
}

TEST(Mesh, ARefusedCallLeavesItAsItWas) {
  const Soup soup = sheets(2);
  const Soup other = placed(sheets(3), 2);
  Mesh mesh(context(), soup);
  const auto assigning = [&](const auto& triangles) {
    return [&mesh, &other, triangles] { mesh.assign(other, triangles); };
  };
  EXPECT_TRUE(refused("triangle 1 ", assigning(std::vector{0, 1, 2, 3, 4, 18, 99, 0, 0})));
  EXPECT_TRUE(refused("triangle 0 ", assigning(std::vector{0, -1, 2})));
  EXPECT_TRUE(refused("triangle 0 ", assigning(std::vector<std::int64_t>{0, 1, -1})));
  EXPECT_TRUE(refused("triangle 0 ", assigning(std::vector<std::uint64_t>{0, 1, 0x100000002})));
  EXPECT_TRUE(refused("triangles", assigning(std::vector{0, 1, 2, 3})));
  EXPECT_TRUE(refused("triangles", assigning(std::vector{0.0F, 1.0F, 2.0F})));
  EXPECT_TRUE(refused("triangle 0 ", [&] { mesh.assign(Soup(), std::vector{0, 0, 0}); }));
  EXPECT_TRUE(refused("soup", [&] { mesh.assign(Soup(4)); }));
  EXPECT_TRUE(refused("vertices", [&] { mesh.assign(std::vector<Float2>(3)); }));
  EXPECT_TRUE(refused("vertices", [&] { mesh.update_vertices(std::vector<Triangle>(12)); }));
  EXPECT_TRUE(refused("12 vertices", [&] { mesh.update_vertices(other); }));
  EXPECT_TRUE(refused("12 vertices", [&] { mesh.update_vertices(10, Soup(3)); }));
  EXPECT_TRUE(refused("12 vertices", [&] { mesh.update_vertices(SIZE_MAX, Soup(3)); }));
  const Array<Float3> foreign(other_variants(), Memory::device, Soup(12));
  EXPECT_TRUE(refused("context", [&] { mesh.update_vertices(foreign); }));
  EXPECT_TRUE(refused("origin", [&] { Mesh(context(), soup, {.local_origin = Double3{0, NAN}}); }));
  EXPECT_TRUE(answers_for(mesh, soup));

  const Mesh moved = std::move(mesh);
  EXPECT_TRUE(answers_for(moved, soup));
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_TRUE(refused("moved from", [&] { (void)mesh.any_hits(Rays(1)); }));
}

}  // namespace
}  // namespace kerf::test
