// Surfaces that change on every call: asynchronous frames, what frames cost, and rebuilding.

#include <optional>
#include <string_view>

#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace kerf::test {
namespace {

struct TerrainFrame {
  TerrainFrame(std::size_t side, std::size_t ray_count, unsigned number)
      : grid{side,
             side,
             {1.0 / static_cast<double>(side - 1), 1.0 / static_cast<double>(side - 1)}},
        heights(workloads::terrain_heights(side, number)),
        mesh(triangulate(grid, heights)),
        rays(workloads::terrain_rays(ray_count, number)) {}

  [[nodiscard]] RayAnswers wanted() const { return plain_loop(workloads::soup(mesh), rays); }

  Grid grid;
  std::vector<float> heights;
  workloads::IndexedMesh mesh;
  Rays rays;
};

std::vector<TerrainFrame> terrain_frames(unsigned count, std::size_t side, std::size_t ray_count) {
  std::vector<TerrainFrame> frames;
  for (unsigned number = 0; number < count; ++number) frames.emplace_back(side, ray_count, number);
  return frames;
}

void cast_later(const Surface& surface, const Rays& rays, RayResults& results,
                std::vector<Pending>& pending) {
  pending.push_back(surface.closest_hits_async(rays, results.closest));
  pending.push_back(surface.any_hits_async(rays, results.any));
  pending.push_back(surface.all_hits_async(rays, results.all));
  pending.push_back(surface.touched_hits_async(rays, results.touched));
}

TEST(AsyncRays, CallsTakeEffectInTheirOrder) {
  const std::vector<TerrainFrame> frames = terrain_frames(6, 30, 200);
  const TerrainFrame& last = frames.back();
  HeightField field(context(), last.heights, last.grid);
  Mesh mesh(context(), last.mesh.vertices, last.mesh.triangles, {Purpose::update});
  std::vector<RayResults> of_field(frames.size());
  std::vector<RayResults> of_mesh(frames.size());
  std::vector<Pending> pending;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    of_field[i] = {context(), i % 2 == 0 ? Memory::pinned : Memory::device};
    pending.push_back(field.update_heights_async(frames[i].heights));
    pending.push_back(mesh.update_vertices_async(frames[i].mesh.vertices));
    cast_later(field, frames[i].rays, of_field[i], pending);
    cast_later(mesh, frames[i].rays, of_mesh[i], pending);
  }
  EXPECT_TRUE(same_bits(answers_of(field, last.rays), last.wanted()));
  for (Pending& call : pending) {
    call.wait();
    EXPECT_TRUE(call.ready());
  }
  for (std::size_t i = 0; i < frames.size(); ++i) {
    EXPECT_TRUE(same_bits(of_field[i].answers(), frames[i].wanted())) << i;
    EXPECT_TRUE(same_bits(of_mesh[i].answers(), frames[i].wanted())) << i;
  }
}

TEST(AsyncRays, AnErrorSpoilsNoOtherCall) {
  const TerrainFrame frame(30, 200, 0);
  HeightField field(context(), frame.heights, frame.grid);
  Mesh mesh(context(), frame.mesh.vertices, frame.mesh.triangles);
  const Soup wrong(5);
  RayResults results;
  Hits unused;
  Pending bad_update = mesh.update_vertices_async(wrong);
  Pending bad_query = mesh.closest_hits_async(wrong, unused);
  (void)mesh.update_vertices_async(wrong);
  std::vector<Pending> pending;
  cast_later(mesh, frame.rays, results, pending);
  for (Pending& call : pending) call.wait();
  EXPECT_TRUE(refused("900 vertices", [&] { bad_update.wait(); }));
  EXPECT_TRUE(refused("6 or 8", [&] { bad_query.wait(); }));
  EXPECT_TRUE(same_bits(results.answers(), frame.wanted()));
  EXPECT_TRUE(refused("heights", [&] { field.update_heights_async(wrong).wait(); }));
  EXPECT_TRUE(same_bits(answers_of(field, frame.rays), frame.wanted()));
}

TEST(AsyncRays, ASurfaceMayGoWhileItsCallsArePending) {
  const std::vector<TerrainFrame> frames = terrain_frames(2, 30, 500);
  std::array<RayResults, 3> results;
  std::vector<Pending> pending;
  {
    Mesh mesh(context(), frames[0].mesh.vertices, frames[0].mesh.triangles);
    Mesh other(context(), sheets(1));
    HeightField field(context(), frames[0].heights, frames[0].grid);
    pending.push_back(mesh.update_vertices_async(frames[1].mesh.vertices));
    cast_later(mesh, frames[1].rays, results[0], pending);
    mesh = std::move(other);
    pending.push_back(field.update_heights_async(frames[1].heights));
    cast_later(field, frames[1].rays, results[1], pending);
    const HeightField moved = std::move(field);
    cast_later(moved, frames[1].rays, results[2], pending);
  }
  for (Pending& call : pending) call.wait();
  for (const RayResults& filled : results)
    EXPECT_TRUE(same_bits(filled.answers(), frames[1].wanted()));
}

// Runs frames through every way of changing a surface, with inputs and results in `memory`.
void expect_only_the_first_frame_allocates(Context& on, Memory memory) {
  const std::vector<TerrainFrame> frames = terrain_frames(6, 60, 1000);
  Array<float> heights(on, memory, frames[0].heights);
  Array<Float3> vertices(on, memory, frames[0].mesh.vertices);
  const Array<Triangle> triangles(on, memory, frames[0].mesh.triangles);
  Array<Ray> rays(on, memory, frames[0].rays);
  HeightField field(on, heights, frames[0].grid);
  Mesh mesh(on, vertices, triangles, {Purpose::update});
  for (const std::string_view way : {"heights", "async", "vertices", "assign"}) {
    RayResults results(on, memory);
    on.trim();
    std::optional<Usage> first;
    for (const TerrainFrame& frame : frames) {
      copy(frame.heights, heights);
      copy(frame.mesh.vertices, vertices);
      copy(frame.rays, rays);
      if (way == "heights") field.update_heights(heights);
      if (way == "async") field.update_heights_async(heights).wait();
      if (way == "vertices") mesh.update_vertices(vertices);
      if (way == "assign") mesh.assign(vertices, triangles);
      if (way == "heights" || way == "async") {
        results.cast(field, rays);
      } else {
        results.cast(mesh, rays);
      }
      if (!first) first = on.usage();
    }
    EXPECT_EQ(on.usage().allocations, first->allocations) << way;
    EXPECT_EQ(on.usage().programs_compiled, first->programs_compiled) << way;
  }
}

TEST(FrameLoop, OnlyTheFirstFrameAllocatesOrCompiles) {
  for (const Memory memory : {Memory::host, Memory::pinned, Memory::device}) {
    SCOPED_TRACE(static_cast<int>(memory));
    expect_only_the_first_frame_allocates(context(), memory);
  }
  expect_only_the_first_frame_allocates(other_variants(), Memory::pinned);
}

TEST(FrameLoopLarge, TenThousandFramesLeaveMemoryFlat) {
#if defined(__GLIBC__)
  const auto host_bytes = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const std::vector<TerrainFrame> frames = terrain_frames(4, 9, 16);
  HeightField field(context(), frames[0].heights, frames[0].grid);
  Mesh mesh(context(), frames[0].mesh.vertices, frames[0].mesh.triangles, {Purpose::update});
  HitLists lists(context(), Memory::pinned);
  const auto run = [&](std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const TerrainFrame& frame = frames[i % frames.size()];
      const Pending field_moved = field.update_heights_async(frame.heights);
      mesh.update_vertices(frame.mesh.vertices);
      field.all_hits_async(frame.rays, lists).wait();
    }
  };
  run(100);
  const Usage before = context().usage();
  const std::size_t host_before = host_bytes();
  run(10'000);
  EXPECT_EQ(context().usage().bytes_held, before.bytes_held);
  EXPECT_EQ(context().usage().allocations, before.allocations);
  // The least leak, one block of 32 bytes a frame, would come to twice this.
  EXPECT_LT(host_bytes(), host_before + 160'000);
  EXPECT_TRUE(same_bits(fetch(lists), frames.back().wanted().all));
#else
  GTEST_SKIP() << "only the GNU C library tells how much is allocated";
#endif
}

TEST(FrameLoop, RebuildsAfterAStrongDeformationButNotARigidMotion) {
  int rebuilds = 0;
  ContextOptions settings = options();
  settings.log_level = LogLevel::debug;
  settings.log = [&](LogLevel /*level*/, std::string_view message) {
    rebuilds += message.find("rebuilding") != std::string_view::npos ? 1 : 0;
  };
  const Context logged(settings);
  Soup soup = workloads::torus_soup(60, 40);
  Mesh mesh(logged, soup, {Purpose::update});
  for (int frame = 0; frame < 40; ++frame) {
    for (Float3& p : soup) {
      p = {0.96F * p[0] + 0.28F * p[1] + 1, 0.96F * p[1] - 0.28F * p[0], p[2]};
      p = {p[0], 0.96F * p[1] + 0.28F * p[2], 0.96F * p[2] - 0.28F * p[1]};
    }
    mesh.update_vertices(soup);
  }
  EXPECT_EQ(rebuilds, 0);

  rebuilds = 0;
  soup = shuffled(soup);
  mesh.update_vertices(soup);
  EXPECT_EQ(rebuilds, 1);
  mesh.update_vertices(soup);
  EXPECT_EQ(rebuilds, 1);
  const Rays rays = rays_at(soup, 300);
  EXPECT_TRUE(same_bits(fetch(mesh.touched_hits(rays)), plain_loop(soup, rays).touched));

  // A floor whose area dwarfs all the rest does not hide the decay.
  const Soup floor = placed(sheets(1), 1e5F, {0, 0, -9});
  append(soup, floor);
  mesh.assign(soup);
  soup.resize(soup.size() - floor.size());
  mesh.update_vertices(0, shuffled(soup));
  EXPECT_EQ(rebuilds, 2);
}

// Results on the device are written before the number of hits is known, where they have room.
TEST(FrameLoop, ReusedListsFollowFewerAndMoreHits) {
  const Mesh mesh(context(), sheets(60));
  const RayOptions options{{.point = false}};
  for (const Memory memory : {Memory::device, Memory::pinned}) {
    HitLists reused(context(), memory);
    for (const float height : {3.5F, 5.5F, -1.0F, 99.0F, 1.5F, 99.0F}) {
      const Rays rays(3, ray_down(0.7F, 0.1F, height));
      mesh.all_hits(rays, reused, options);
      EXPECT_TRUE(same_bits(fetch(reused), fetch(mesh.all_hits(rays, options)))) << height;
    }
  }
}

static_assert(std::is_convertible_v<Rays&, BorrowedView> &&
              std::is_convertible_v<View, BorrowedView>);
static_assert(!std::is_convertible_v<Rays, BorrowedView> &&
              !std::is_convertible_v<Array<Ray>, BorrowedView>);

// Doubles are uploaded ahead of their turn on every device, as far as there is room.
TEST(AsyncRays, ManyQueuedUpdatesShareASmallMemory) {
  ContextOptions settings = options();
  settings.memory_limit = 1 << 20;
  const Context small(settings);
  std::vector<std::vector<double>> heights(24);
  for (int frame = 0; frame < 24; ++frame) heights[frame].assign(std::size_t{150} * 150, frame);
  const Rays rays = {ray_down(7, 9, 100)};
  HeightField field(small, heights[0], {150, 150}, {.local_origin = Double3{}});
  std::vector<HitLists> lists(heights.size());
  std::vector<Pending> calls;
  for (std::size_t frame = 0; frame < heights.size(); ++frame) {
    calls.push_back(field.update_heights_async(heights[frame]));
    calls.push_back(field.all_hits_async(rays, lists[frame]));
  }
  for (Pending& call : calls) call.wait();
  for (std::size_t frame = 0; frame < heights.size(); ++frame) {
    ASSERT_EQ(lists[frame][0].size(), 1U);
    EXPECT_EQ(lists[frame][0][0].t, static_cast<float>(100 - frame));
  }
}

}  // namespace
}  // namespace kerf::test
