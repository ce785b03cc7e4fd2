#include "bench/peers/embree_scene.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "bench/peers/threads.hpp"

namespace kerf::bench {
namespace {

constexpr std::size_t rays_in_a_block = 64;

RTCRayHit embree_ray(const Ray& ray) {
  RTCRayHit query{};
  query.ray = {.org_x = ray.origin[0],
               .org_y = ray.origin[1],
               .org_z = ray.origin[2],
               .tnear = ray.t_min,
               .dir_x = ray.direction[0],
               .dir_y = ray.direction[1],
               .dir_z = ray.direction[2],
               .tfar = ray.t_max,
               .mask = ~0U};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  query.hit.primID = miss;
  return query;
}

// Embree 3 takes a context before the ray, and Embree 4 optional arguments after it.
template <class Function, class Query>
void cast(Function function, RTCScene scene, Query& query) {
#if KERF_EMBREE_MAJOR == 3
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  function(scene, &context, &query);
#else
  function(scene, &query, nullptr);
#endif
}

thread_local EmbreeHitLists::Block* recording = nullptr;

// Rejecting each hit makes the traversal go on to the next.
void record_and_reject(const RTCFilterFunctionNArguments* hit) {
  recording->emplace_back(RTCRayN_tfar(hit->ray, hit->N, 0), RTCHitN_primID(hit->hit, hit->N, 0));
  hit->valid[0] = 0;
}

}  // namespace

EmbreeDevice::EmbreeDevice() : device_(rtcNewDevice(nullptr), rtcReleaseDevice) {
  check();
  const auto count = [](void* total, ssize_t change, bool /*done*/) {
    *static_cast<std::atomic<std::int64_t>*>(total) += change;
    return true;
  };
  rtcSetDeviceMemoryMonitorFunction(get(), count, &bytes_);
}

void EmbreeDevice::check() const {
  if (const RTCError error = rtcGetDeviceError(get()); error != RTC_ERROR_NONE) {
    throw std::runtime_error("Embree failed with RTCError " + std::to_string(error));
  }
}

EmbreeScene::EmbreeScene(const EmbreeDevice& device, const PaddedVertices& vertices,
                         const std::vector<Triangle>& triangles, RTCBuildQuality quality,
                         Asked asked)
    : device_(&device),
      scene_(rtcNewScene(device.get()), rtcReleaseScene),
      geometry_(rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry) {
  // Only a dynamic scene of low quality heeds the quality of its geometry.
  const bool quick = quality == RTC_BUILD_QUALITY_LOW || quality == RTC_BUILD_QUALITY_REFIT;
  rtcSetSceneFlags(scene_.get(),
                   RTC_SCENE_FLAG_ROBUST | (quick ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE));
  rtcSetSceneBuildQuality(scene_.get(), quick ? RTC_BUILD_QUALITY_LOW : quality);
  rtcSetGeometryBuildQuality(geometry_.get(), quality);
  rtcSetSharedGeometryBuffer(geometry_.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                             triangles.data(), 0, sizeof(Triangle), triangles.size());
  if (asked == Asked::all_hits) {
    rtcSetGeometryIntersectFilterFunction(geometry_.get(), record_and_reject);
  }
  rtcAttachGeometry(scene_.get(), geometry_.get());
  update_vertices(vertices);
}

void EmbreeScene::update_vertices(const PaddedVertices& vertices) {
  rtcSetSharedGeometryBuffer(geometry_.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                             vertices.data(), 0, sizeof(Float3), vertices.size());
  rtcUpdateGeometryBuffer(geometry_.get(), RTC_BUFFER_TYPE_VERTEX, 0);
  rtcCommitGeometry(geometry_.get());
  rtcCommitScene(scene_.get());
  device_->check();
}

void embree_closest_hits(RTCScene scene, const std::vector<Ray>& rays, EmbreeHits& hits) {
  hits.triangle.resize(rays.size());
  hits.t.resize(rays.size());
  for_each_block(rays.size(), rays_in_a_block, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      RTCRayHit query = embree_ray(rays[i]);
      cast(rtcIntersect1, scene, query);
      hits.triangle[i] = query.hit.primID;
      hits.t[i] = query.ray.tfar;
    }
  });
}

void EmbreeScene::any_hits(const std::vector<Ray>& rays, std::vector<std::uint8_t>& hit) const {
  hit.resize(rays.size());
  for_each_block(rays.size(), rays_in_a_block, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      RTCRay query = embree_ray(rays[i]).ray;
      cast(rtcOccluded1, scene_.get(), query);
      hit[i] = query.tfar < 0 ? 1 : 0;  // A hit sets it to minus infinity.
    }
  });
}

void EmbreeScene::all_hits(const std::vector<Ray>& rays, EmbreeHitLists& lists) const {
  lists.counts.resize(rays.size());
  lists.blocks.resize((rays.size() + rays_in_a_block - 1) / rays_in_a_block);
  for_each_block(rays.size(), rays_in_a_block, [&](std::size_t first, std::size_t end) {
    EmbreeHitLists::Block& block = lists.blocks[first / rays_in_a_block];
    block.clear();
    recording = &block;
    for (std::size_t i = first; i < end; ++i) {
      const std::size_t before = block.size();
      RTCRayHit query = embree_ray(rays[i]);
      cast(rtcIntersect1, scene_.get(), query);
      std::sort(block.data() + before, block.data() + block.size());
      lists.counts[i] = static_cast<std::uint32_t>(block.size() - before);
    }
  });
}

}  // namespace kerf::bench
