// Real parts and the benchmark's scenes, against the plain loop, Embree and the listed answers.

#if KERF_EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <algorithm>
#include <filesystem>
#include <memory>

#include "kerf/io/mesh_data.hpp"
#include "support/context.hpp"
#include "support/ray_answers.hpp"
#include "support/ray_scenes.hpp"

namespace kerf::test {
namespace {

std::vector<Hit> closest_by_embree(const Soup& soup, const Rays& rays) {
  const std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device(rtcNewDevice("threads=1"),
                                                                         rtcReleaseDevice);
  const std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene(rtcNewScene(device.get()),
                                                                      rtcReleaseScene);
  RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
  std::copy(soup.begin(), soup.end(),
            static_cast<Float3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                                                         RTC_FORMAT_FLOAT3, 12, soup.size())));
  auto* indices = static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
      geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, soup.size() / 3));
  for (std::uint32_t i = 0; i < soup.size(); ++i) indices[i] = i;
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene.get(), geometry);
  rtcReleaseGeometry(geometry);
  rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
  rtcCommitScene(scene.get());

  std::vector<Hit> hits(rays.size());
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Float3& o = rays[i].origin;
    const Float3& d = rays[i].direction;
    RTCRayHit query{{o[0], o[1], o[2], 0, d[0], d[1], d[2], 0, endless, ~0U}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if KERF_EMBREE_MAJOR == 3
    RTCIntersectContext state;
    rtcInitIntersectContext(&state);
    rtcIntersect1(scene.get(), &state, &query);
#else
    rtcIntersect1(scene.get(), &query);
#endif
    const RTCHit& hit = query.hit;
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) continue;
    const float facing = hit.Ng_x * d[0] + hit.Ng_y * d[1] + hit.Ng_z * d[2];
    hits[i] = {hit.primID, query.ray.tfar, hit.u, hit.v, facing < 0 ? 1 : -1};
  }
  return hits;
}

// From a sphere around the part, towards points in and around its box.
Rays rays_across(const Soup& soup, std::size_t count) {
  Float3 low = soup[0];
  Float3 high = soup[0];
  for (const Float3& corner : soup) {
    for (std::size_t k = 0; k < 3; ++k) {
      low[k] = std::min(low[k], corner[k]);
      high[k] = std::max(high[k], corner[k]);
    }
  }
  const Float3 size = step(high, -1, low);
  Dice dice(40);
  Rays rays = workloads::scattered_rays(count);
  for (Ray& ray : rays) {
    Float3 target{};
    for (std::size_t k = 0; k < 3; ++k) target[k] = dice.real(low[k], high[k]);
    const float radius = std::hypot(size[0], size[1], size[2]);
    ray = ray_between(step(step(low, 0.5F, size), radius / 3, ray.origin), target);
  }
  return rays;
}

bool near_an_edge(const Hit& hit) {
  return hit && std::min({hit.u, hit.v, 1 - hit.u - hit.v}) < 0.01F;
}

void expect_embree_agrees(const Mesh& mesh, const Soup& soup) {
  const Rays rays = rays_across(soup, 10'000);
  const std::vector<Hit> theirs = closest_by_embree(soup, rays);
  const Hits closest = mesh.closest_hits(rays);
  const HitLists lists = mesh.touched_hits(rays);
  std::size_t compared = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (near_an_edge(theirs[i]) || near_an_edge(closest[i])) continue;
    ASSERT_EQ(bool{closest[i]}, bool{theirs[i]}) << describe(rays[i]);
    if (!theirs[i]) continue;
    // Parts have faces that coincide, of which Embree may name any.
    const auto ours = std::find_if(lists[i].begin(), lists[i].end(), [&](const Hit& hit) {
      return hit.triangle == theirs[i].triangle;
    });
    ASSERT_TRUE(ours != lists[i].end()) << describe(rays[i]);
    ASSERT_NEAR(closest[i].t, theirs[i].t, 1e-4) << describe(rays[i]);
    ASSERT_EQ((*ours).side, theirs[i].side) << describe(rays[i]);
    ASSERT_NEAR((*ours).u, theirs[i].u, 0.01) << describe(rays[i]);
    ASSERT_NEAR((*ours).v, theirs[i].v, 0.01) << describe(rays[i]);
    ++compared;
  }
  EXPECT_GT(compared, rays.size() / 10);
}

void expect_references_agree(const Mesh& mesh, const Soup& soup) {
  Rays rays = rays_at(soup, 200);
  append(rays, rays_across(soup, 50));
  const RayAnswers wanted = plain_loop(soup, rays);
  EXPECT_GT(hit_count(wanted.touched), hit_count(wanted.all));
  EXPECT_TRUE(same_bits(answers_of(mesh, rays), wanted));
  EXPECT_TRUE(same_bits(answers_of(Mesh(other_variants(), soup), rays), wanted));
  expect_embree_agrees(mesh, soup);
}

TEST(RayPartsLarge, OpenCascadeParts) {
  const std::filesystem::path folder = "/usr/share/opencascade/data/stl";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "the package occt-misc is not installed";
  std::size_t parts = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    SCOPED_TRACE(file.path().string());
    const io::MeshData data = io::read_mesh(file.path());
    ASSERT_TRUE(data.soup);
    Soup soup(data.vertices.size());
    for (std::size_t i = 0; i < soup.size(); ++i) {
      for (std::size_t k = 0; k < 3; ++k) soup[i][k] = static_cast<float>(data.vertices(i, k));
    }
    expect_references_agree(io::make_mesh(context(), data, {.local_origin = Double3{}}), soup);
    ++parts;
  }
  EXPECT_GT(parts, 0U);
}

TEST(RayPartsLarge, Torus) {
  const workloads::IndexedMesh torus = workloads::torus(250, 211);
  const Mesh mesh(context(), torus.vertices, torus.triangles);
  expect_references_agree(mesh, workloads::soup(torus));

  std::size_t hit = 0;
  double sum = 0;
  for (const Hit& closest : mesh.closest_hits(workloads::part_rays(20'000))) {
    hit += closest ? 1 : 0;
    sum += closest ? closest.t : 0;
  }
  EXPECT_EQ(hit, 13'772U);
  EXPECT_NEAR(sum / 13'772, 0.9163832, 2e-7);
}

TEST(RayPartsLarge, Terrain) {
  const std::size_t side = 2237;
  const double spacing = 1.0 / (side - 1);
  const HeightField field(context(), workloads::terrain_heights(side, 0),
                          {side, side, {spacing, spacing}});
  const HitLists lists = field.all_hits(workloads::terrain_rays(5000, 0));
  std::size_t most = 0;
  for (std::size_t i = 0; i < lists.size(); ++i) most = std::max(most, lists[i].size());
  EXPECT_EQ(field.triangle_count(), 9'999'392U);
  EXPECT_EQ(lists.hits.size(), 6796U);
  EXPECT_EQ(most, 11U);
}

// Corners and starts are multiples of 2^-16, so each ray is exactly at its target at t = 1.
TEST(RayPartsLarge, NoRayEscapesThroughAnEdgeOrVertex) {
  const Soup soup = snapped(workloads::torus_soup(250, 211), 16);
  Dice dice(41);
  Rays rays(1'000'000);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Float3* corners = &soup[3 * (i % (soup.size() / 3))];
    const std::size_t first = dice.below(3);
    const Float3 edge = step(corners[(first + 1) % 3], -1, corners[first]);
    const float share = i % 3 == 0 ? 0 : static_cast<float>(dice.whole(1, 15)) / 16;
    // The tube's centre line is at least 0.21 from its wall.
    const float angle = std::atan2(corners[0][1], corners[0][0]) + dice.real(-0.2F, 0.2F);
    const Float3 start = step({std::cos(angle), std::sin(angle), 0}, 1, dice.point(0.1F));
    rays[i] = ray_between(snapped({start}, 16)[0], step(corners[first], share, edge));
    rays[i].t_max = 1 + 0x1p-20F;
  }
  const Mesh mesh(context(), soup);
  const Hits hits = mesh.closest_hits(rays);
  const Array<std::uint8_t> any = mesh.any_hits(rays);
  EXPECT_EQ(std::count(hits.triangle.begin(), hits.triangle.end(), miss), 0);
  EXPECT_EQ(std::count(any.begin(), any.end(), 1), 1'000'000);
  const auto on_border = [](const Hit& hit) { return hit.u == 0 || hit.v == 0; };
  EXPECT_GT(std::count_if(hits.begin(), hits.end(), on_border), 500'000) << "the aim is not exact";
}

}  // namespace
}  // namespace kerf::test
