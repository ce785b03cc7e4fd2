#pragma once

#if KERF_EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "bench/workloads.hpp"

namespace kerf::bench {

class EmbreeDevice {
 public:
  EmbreeDevice();

  [[nodiscard]] RTCDevice get() const { return device_.get(); }

  /// What Embree has allocated and not freed.
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

  /// Throws if a call has failed.
  void check() const;

 private:
  std::atomic<std::int64_t> bytes_ = 0;
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_;
};

/// Vertices with the spare bytes that Embree reads past the last one.
class PaddedVertices {
 public:
  explicit PaddedVertices(std::vector<Float3> vertices) : padded_(std::move(vertices)) {
    padded_.emplace_back();
  }

  [[nodiscard]] const Float3* data() const { return padded_.data(); }
  [[nodiscard]] std::size_t size() const { return padded_.size() - 1; }

 private:
  std::vector<Float3> padded_;
};

struct EmbreeHits {
  std::vector<std::uint32_t> triangle;
  std::vector<float> t;
};

/// In any scene, on all cores.
void embree_closest_hits(RTCScene scene, const std::vector<Ray>& rays, EmbreeHits& hits);

/// Sorted hits, with those of each block of rays stored together.
struct EmbreeHitLists {
  using Block = std::vector<std::pair<float, std::uint32_t>>;

  std::vector<std::uint32_t> counts;
  std::vector<Block> blocks;
};

/// One mesh in Embree's robust mode, which is the nearest it has to kerf's rule. It borrows the
/// mesh. Queries use all cores.
class EmbreeScene {
 public:
  /// A scene answers either all_hits() or the other two, which a filter for all hits would slow.
  enum class Asked { first_hit, all_hits };

  EmbreeScene(const EmbreeDevice& device, const PaddedVertices& vertices,
              const std::vector<Triangle>& triangles, RTCBuildQuality quality, Asked asked);

  /// Refits if the quality is RTC_BUILD_QUALITY_REFIT, and otherwise rebuilds.
  void update_vertices(const PaddedVertices& vertices);

  [[nodiscard]] RTCScene get() const { return scene_.get(); }

  void closest_hits(const std::vector<Ray>& rays, EmbreeHits& hits) const {
    embree_closest_hits(get(), rays, hits);
  }
  void any_hits(const std::vector<Ray>& rays, std::vector<std::uint8_t>& hit) const;
  void all_hits(const std::vector<Ray>& rays, EmbreeHitLists& lists) const;

  /// From each point to the nearest triangle of the mesh that the scene borrows.
  void distances(const PaddedVertices& vertices, const std::vector<Triangle>& triangles,
                 const std::vector<Float3>& points, std::vector<float>& found) const;

 private:
  const EmbreeDevice* device_;
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_;
  std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)> geometry_;
};

}  // namespace kerf::bench
