#pragma once

// The sizes of the ray workloads and the summary of their answers, for kerf and its peers alike.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bench/bench.hpp"
#include "bench/workloads.hpp"

namespace kerf::bench {

inline workloads::IndexedMesh part_mesh(Scale scale) {
  return workloads::torus(scale.side(250), scale.side(211));
}
inline std::vector<Ray> part_rays(Scale scale) { return workloads::part_rays(scale.count(20'000)); }

inline workloads::IndexedMesh scatter_mesh(Scale scale) {
  return workloads::torus(scale.side(2000), scale.side(250));
}
inline workloads::IndexedMesh scatter_large_mesh(Scale scale) {
  return workloads::torus(scale.side(10'000), scale.side(500));
}
inline std::vector<Ray> scatter_rays(Scale scale) {
  return workloads::scattered_rays(scale.count(std::size_t{1} << 24));
}

/// The terrain cycles through this many frames. Together they overflow a GPU's cache.
inline constexpr unsigned terrain_frames = 4;
inline std::size_t terrain_side(Scale scale) { return scale.side(2237); }
inline std::vector<Ray> terrain_rays(Scale scale, unsigned frame) {
  return workloads::terrain_rays(scale.count(5000), frame);
}

struct ClosestSummary {
  double hit = 0;  ///< Rays.
  double mean_t = 0;
};

inline ClosestSummary summarise_closest(const std::vector<std::uint32_t>& triangle,
                                        const std::vector<float>& t) {
  ClosestSummary summary;
  for (std::size_t ray = 0; ray < triangle.size(); ++ray) {
    if (triangle[ray] == miss) continue;
    summary.hit += 1;
    summary.mean_t += t.at(ray);
  }
  summary.mean_t /= summary.hit;
  return summary;
}

}  // namespace kerf::bench
