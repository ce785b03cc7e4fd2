// Filtered rays against a plain loop over a surface that lacks the filtered triangles.

#include <algorithm>

#include "kerf/kerf.hpp"
#include "rays/cast.hpp"
#include "runtime/access.hpp"
#include "runtime/retry.hpp"
#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

using Words = std::vector<std::uint32_t>;

RayAnswers loop_without(const Soup& soup, const Rays& rays, const Words& ignore,
                        const Words& masks = {}, std::uint32_t mask = ~0U) {
  RayAnswers answers;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    Soup left = soup;
    for (std::size_t k = 0; k < soup.size() / 3; ++k) {
      const bool seen = ((masks.empty() ? ~0U : masks[k]) & mask) != 0;
      if (!seen || (!ignore.empty() && ignore[i] == k)) left[3 * k] = left[3 * k + 1];
    }
    const RayAnswers one = plain_loop(left, {rays[i]});
    append(answers.closest, one.closest);
    append(answers.any, one.any);
    append(answers.all, one.all);
    append(answers.touched, one.touched);
  }
  return answers;
}

RayAnswers filtered_answers(const Surface& surface, const View& rays, const View& ignore,
                            std::uint32_t mask = ~0U) {
  RayResults results;
  results.cast(surface, rays, {.ignore = ignore, .mask = mask});
  return results.answers();
}

// Shared edges, and runs of equal triangles long enough for whole subtrees to be repeats. Most rays
// ignore a triangle that they touch.
struct FilterScene {
  FilterScene(unsigned rings, std::size_t ray_count) {
    soup = shuffled(snapped(workloads::torus_soup(rings, rings), 8));
    for (int copy = 0; copy < 12; ++copy) append(soup, sheets(1));
    rays = rays_at(soup, ray_count);
    rays.push_back(ray_down(0.75F, 0.25F, 0x1p-10F));
    Dice dice(90);
    for (const std::vector<Hit>& hits : plain_loop(soup, rays).touched) {
      const std::size_t choice = dice.below(2) == 0 ? 0 : dice.below(hits.size() + 1);
      ignore.push_back(choice < hits.size() ? hits[choice].triangle : miss);
    }
    for (std::size_t k = 0; k < soup.size() / 3; ++k) {
      masks.push_back(std::array{0U, 1U, 2U, 3U, 1U << 31}.at(dice.below(5)));
    }
    // Only the last copies are seen.
    std::fill_n(masks.end() - 24, 20, 0);
    std::fill_n(masks.end() - 4, 4, ~0U);
  }

  void expect_filtered(Mesh& mesh) const {
    EXPECT_TRUE(same_bits(filtered_answers(mesh, rays, ignore), loop_without(soup, rays, ignore)));
    mesh.set_masks(masks);
    EXPECT_TRUE(same_bits(filtered_answers(mesh, rays, ignore, 1U << 31 | 1),
                          loop_without(soup, rays, ignore, masks, 1U << 31 | 1)));
    EXPECT_TRUE(same_bits(answers_of(mesh, rays), loop_without(soup, rays, {}, masks)));
  }

  Soup soup;
  Rays rays;
  Words ignore;
  Words masks;
};

TEST(RayFiltersSmall, LeaveTrianglesOutInBothVariants) {
  const Soup soup = sheets(3);
  const Rays rays = {ray_down(0.5F, 0.5F, 9), ray_down(0.7F, 0.1F, 9), ray_down(0.1F, 0.7F, 9)};
  const Words ignore = {4, 4, miss};
  const Words masks = {1, 1, 2, 2, 1, 1};
  for (const Context* each : {&context(), &other_variants()}) {
    Mesh mesh(*each, soup);
    mesh.set_masks(masks);
    const RayAnswers got = filtered_answers(mesh, rays, ignore, 1);
    EXPECT_EQ(triangles_of(got.closest), (Words{5, 0, 5}));
    EXPECT_TRUE(same_bits(got, loop_without(soup, rays, ignore, masks, 1)));
  }
}

TEST(RayFilters, AnswerAsASurfaceWithoutThoseTriangles) {
  const FilterScene scene(9, 300);
  for (const Context* each : {&context(), &other_variants()}) {
    Mesh mesh(*each, scene.soup);
    scene.expect_filtered(mesh);
    EXPECT_EQ(hit_count(filtered_answers(mesh, scene.rays, {}, 0).touched), 0);
    mesh.set_masks({});
    EXPECT_EQ(hit_count(filtered_answers(mesh, scene.rays, {}, 0).touched), 0);
    EXPECT_TRUE(same_bits(filtered_answers(mesh, scene.rays, scene.ignore, 4),
                          loop_without(scene.soup, scene.rays, scene.ignore)));
  }
}

TEST(RayFilters, WorkInAWideTree) {
  const ForManyRays wide(ForManyRays::wide_trees);
  const FilterScene scene(9, 300);
  Mesh mesh(context(), scene.soup);
  EXPECT_TRUE(same_bits(fetch(mesh.closest_hits(scene.rays, {.ignore = scene.ignore})),
                        loop_without(scene.soup, scene.rays, scene.ignore).closest));
}

TEST(RayFilters, WorkOnAMeshInPieces) {
  const FilterScene scene(40, 200);
  ContextOptions limited = options();
  limited.memory_limit = 256 << 10;
  Mesh mesh(Context(limited), scene.soup);
  ASSERT_EQ(mesh.device_bytes(), 0);
  scene.expect_filtered(mesh);
}

TEST(RayFilters, TakeAnyMemoryAndWidthAndWorkAsynchronously) {
  const FilterScene scene(9, 100);
  const RayAnswers wanted = loop_without(scene.soup, scene.rays, scene.ignore, scene.masks, 2);
  Mesh mesh(context(), scene.soup);
  mesh.set_masks(Array<std::uint32_t>(context(), Memory::device, scene.masks));
  std::vector<std::int64_t> wide;
  for (const std::uint32_t number : scene.ignore) wide.push_back(static_cast<std::int32_t>(number));
  const Array<std::uint32_t> resident(context(), Memory::device, scene.ignore);
  for (const View& ignore : {View(wide), View(resident)}) {
    const RayOptions filter{.ignore = ignore, .mask = 2};
    RayResults got(context(), Memory::device);
    mesh.closest_hits_async(scene.rays, got.closest, filter).wait();
    mesh.any_hits_async(scene.rays, got.any, filter).wait();
    mesh.all_hits_async(scene.rays, got.all, filter).wait();
    mesh.touched_hits_async(scene.rays, got.touched, filter).wait();
    EXPECT_TRUE(same_bits(got.answers(), wanted));
  }
}

// So many hits that the rays are listed a part at a time.
TEST(RayFilters, StayWithTheirRaysAcrossBatches) {
  ContextOptions limited = options();
  limited.memory_limit = 1 << 20;
  const Mesh mesh(Context(limited), sheets(40));
  const Rays rays(9000, ray_down(0.7F, 0.1F, 99));
  Words ignore(rays.size());
  for (std::uint32_t i = 0; i < rays.size(); ++i) ignore[i] = i % 37 * 2;
  const HitsByRay lists = fetch(mesh.all_hits(rays, {{false, false, false, false}, ignore}));
  for (std::size_t i = 0; i < rays.size(); ++i) {
    ASSERT_EQ(lists.at(i).size(), 39);
    ASSERT_EQ(std::ranges::count(triangles_of(lists[i]), ignore[i]), 0) << i;
  }
}

TEST(RayFilters, MasksSurviveARebuildButNotAssign) {
  const FilterScene scene(9, 100);
  Mesh mesh(context(), shuffled(scene.soup));
  mesh.set_masks(scene.masks);
  mesh.update_vertices(scene.soup);
  EXPECT_TRUE(refused("but 3 masks", [&] { mesh.set_masks(Words(3)); }));
  EXPECT_TRUE(refused("32-bit", [&] { mesh.set_masks(std::vector<float>(scene.masks.size())); }));
  EXPECT_TRUE(refused("but 3 triangles to ignore",
                      [&] { (void)filtered_answers(mesh, scene.rays, Words(3)); }));
  EXPECT_TRUE(refused("integers", [&] {
    (void)filtered_answers(mesh, scene.rays, std::vector<float>(scene.rays.size()));
  }));
  EXPECT_TRUE(same_bits(filtered_answers(mesh, scene.rays, {}, 2),
                        loop_without(scene.soup, scene.rays, {}, scene.masks, 2)));
  mesh.assign(scene.soup);
  EXPECT_TRUE(same_bits(filtered_answers(mesh, scene.rays, scene.ignore, 2),
                        loop_without(scene.soup, scene.rays, scene.ignore)));
}

TEST(RayFilters, RefuseToIgnoreTheResultsThatTheyReplace) {
  const Mesh mesh(context(), sheets(2));
  const Rays rays = {ray_down(0.5F, 0.25F, 3)};
  for (const Memory memory : {Memory::host, Memory::device}) {
    Hits first(context(), memory);
    Hits second(context(), memory);
    mesh.closest_hits(rays, first);
    RayOptions bounce;
    bounce.ignore = first.triangle;
    EXPECT_TRUE(refused("own results", [&] { mesh.closest_hits(rays, first, bounce); }));
    mesh.closest_hits(rays, second, bounce);
    EXPECT_EQ(second.triangle.to_vector(), Words{0});
  }
}

TEST(RayFilters, AHeightFieldIgnoresTrianglesToo) {
  const Grid grid{9, 9, {0.125, 0.125}};
  const std::vector<float> heights = workloads::terrain_heights(9, 0);
  const Soup soup = workloads::soup(triangulate(grid, heights));
  const Rays rays = rays_at(soup, 200);
  const Words ignore = triangles_of(plain_loop(soup, rays).closest);
  const HeightField field(context(), heights, grid);
  EXPECT_TRUE(same_bits(fetch(field.closest_hits(rays, {.ignore = ignore})),
                        loop_without(soup, rays, ignore).closest));
}

TEST(RayFilters, CanKeepOnlyHitsFromBehind) {
  FilterScene scene(9, 0);
  // None of these rays starts on a triangle, since such a triangle would be skipped.
  scene.rays = workloads::scattered_rays(300);
  std::vector<Hit> wanted;
  for (const std::vector<Hit>& hits : plain_loop(scene.soup, scene.rays).touched) {
    const auto back = std::ranges::find(hits, -1, &Hit::side);
    wanted.push_back(back != hits.end() ? *back : Hit{.point = {NAN, NAN, NAN}});
  }
  Hits hits;
  detail::run_call(*detail::Access::runtime(context()), "test", [&](detail::Call& call) {
    const detail::TriangleTree tree(call, {scene.soup}, nullptr, Purpose::query);
    std::uint64_t spill_hint = 0;
    cast_rays(call, detail::mesh_target({tree}, {}, spill_hint),
              {.search = detail::Search::closest,
               .rays = scene.rays,
               .hits = &hits,
               .from_behind = true});
    call.finish();
  });
  EXPECT_TRUE(same_bits(fetch(hits), wanted));
}

}  // namespace
}  // namespace kerf::test
