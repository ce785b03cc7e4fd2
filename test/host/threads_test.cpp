// The rules of docs/embedding/host-program.md for threads and lifetimes. CI runs them under
// ThreadSanitizer too.

#include <algorithm>
#include <functional>
#include <thread>

#include "host/plates.hpp"
#include "kerf/kerf.hpp"
#include "support/context.hpp"

namespace kerf::test {
namespace {

// Runs each job `rounds` times on a thread of its own.
void side_by_side(int rounds, std::initializer_list<std::function<void()>> jobs) {
  std::vector<std::jthread> threads;
  for (const auto& job : jobs) {
    threads.emplace_back([&] {
      for (int round = 0; round < rounds; ++round) EXPECT_NO_THROW(job());
    });
  }
}

// The one t that all hits have, or else -1.
float common_t(const Hits& hits) {
  const std::vector<float> t = hits.t.to_vector();
  return !t.empty() && std::ranges::count(t, t[0]) == std::ssize(t) ? t[0] : -1;
}

TEST(HostThreads, QueryOneMeshAtOnce) {
  ContextOptions traced = quiet();
  traced.trace = true;
  Context context(traced);
  const Mesh mesh(context, plates({2, 5}));
  const Array<Ray> shared(context, Memory::device, rays_up(100));
  // Enough doubles that the context's own threads help to convert them.
  const auto many = rays_up<double>(40000);
  side_by_side(
      5, {[&] { EXPECT_EQ(common_t(mesh.closest_hits(shared)), 2); },
          [&] { EXPECT_EQ(common_t(mesh.closest_hits(many)), 2); },
          [&] { EXPECT_EQ(mesh.all_hits(shared)[99][1].t, 5); },
          [&] {
            Hits hits(context, Memory::pinned);
            mesh.closest_hits_async(shared, hits).wait();
            EXPECT_EQ(common_t(hits), 2);
          },
          [&] { EXPECT_TRUE(refused("6 or 8", [&] { (void)mesh.closest_hits(plates({1})); })); },
          [&] {
            EXPECT_EQ(mesh.triangle_count(), 2);
            EXPECT_GE(context.usage().bytes_in_use, mesh.device_bytes());
            EXPECT_NE(context.trace().find("traceEvents"), std::string::npos);
            context.trim();
          }});
}

TEST(HostThreads, MeasureOneMeshAtOnce) {
  const Mesh mesh(Context(quiet()), plates({2, 5}));
  const std::vector<Float3> below{{1, 1, -9}};
  side_by_side(
      3, {[&] { EXPECT_EQ(mesh.closest_points(below)[0].distance, 11); },
          [&] { EXPECT_EQ(mesh.inside(below)[0], 0); }, [&] { EXPECT_FALSE(mesh.is_closed()); },
          [&] { EXPECT_EQ(mesh.thickness().opposite[0], miss); }});
}

TEST(HostThreads, SeeAnUpdateWholeOrNotAtAll) {
  const Context context(quiet());
  const auto low = plates({2, 5});
  const auto high = plates({3, 7});
  Mesh mesh(context, low);
  const auto look = [&] {
    const HitLists lists = mesh.all_hits(rays_up(50));
    const float first = lists[0][0].t;
    EXPECT_TRUE(first == 2 || first == 3) << first;
    EXPECT_EQ(lists[49][1].t, first == 2 ? 5 : 7);
  };
  side_by_side(10, {look, look, [&] { mesh.update_vertices(low); },
                    [&] { mesh.update_vertices_async(high).wait(); }});
  side_by_side(10, {look, [&] { mesh.assign(low); }, [&] { mesh.assign(high); }});
}

TEST(HostThreads, ShareAPointSetAndMakeObjectsOfOneContext) {
  const Context context(quiet());
  const std::vector<Float3> near{{0, 0, 0}, {0, 0, 1}, {0, 0, 9}};
  const std::vector<Float3> far{{0, 0, 0}, {0, 0, 4}, {0, 0, 9}};
  PointSet set(context, near);
  const auto look = [&] {
    const float distance = set.nearest(itself, 1)[0][0].distance;
    EXPECT_TRUE(distance == 1 || distance == 4) << distance;
    EXPECT_EQ(set.size(), 3);
  };
  side_by_side(5,
               {look, look, [&] { set.update_points(far); }, [&] { set.update_points(near); },
                [&] { EXPECT_EQ(Mesh(context, plates({6})).closest_hits(rays_up(1))[0].t, 6); }});
}

TEST(HostLifetime, TwoContextsShareNothing) {
  const ContextOptions stopped = quiet();
  const Context first(stopped);
  std::optional<Mesh> one(std::in_place, first, plates({1}));
  const Mesh two(Context(quiet()), plates({2}));
  const auto ask_two = [&] { EXPECT_EQ(common_t(two.closest_hits(rays_up(9))), 2); };
  side_by_side(5, {[&] { EXPECT_EQ(common_t(one->closest_hits(rays_up(9))), 1); }, ask_two});

  const Array<Ray> rays(first, Memory::device, rays_up(1));
  EXPECT_TRUE(refused("another context", [&] { (void)two.closest_hits(rays); }));
  stopped.cancel.cancel();
  error_of(ErrorCode::cancelled, [&] { (void)one->closest_hits(rays); });
  side_by_side(1, {[&] { one.reset(); }, ask_two});
}

TEST(HostLifetime, ObjectsOutliveTheirContextsHandleOnAnyThread) {
  const auto alive = std::make_shared<int>();  // The context holds it, through its callback.
  std::optional<Context> context;
  {
    ContextOptions options = quiet();
    options.progress = [alive](const Progress& /*now*/) {};
    context.emplace(options);
  }
  std::optional<Mesh> mesh(std::in_place, *context, plates({2}));
  std::optional<Hits> hits(std::in_place, *context, Memory::device);
  context.reset();

  const auto rays = rays_up(9);
  Pending call = mesh->closest_hits_async(rays, *hits);
  side_by_side(1, {[&] { mesh.reset(); }});
  EXPECT_TRUE(call.ready());
  EXPECT_EQ(common_t(*hits), 2);
  EXPECT_GT(alive.use_count(), 1);
  side_by_side(1, {[&] { hits.reset(); }});
  EXPECT_EQ(alive.use_count(), 1);
  call.wait();
}

}  // namespace
}  // namespace kerf::test
