#pragma once

// What kerf's ray workloads share: inputs on the device, and checks of the answers.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bench/bench.hpp"
#include "bench/workloads.hpp"
#include "kerf/array.hpp"
#include "kerf/hits.hpp"
#include "kerf/surface.hpp"

namespace kerf::bench {

inline constexpr RayOptions triangle_and_t{.fields = {.uv = false, .side = false, .point = false}};

/// A listed mean t has seven decimals, and each t behind it was rounded to float.
inline constexpr double mean_t_tolerance = 2e-7;

struct DeviceMesh {
  DeviceMesh(const Context& context, const workloads::IndexedMesh& mesh)
      : vertices(context, Memory::device, mesh.vertices),
        triangles(context, Memory::device, mesh.triangles) {}

  Array<Float3> vertices;
  Array<Triangle> triangles;
};

/// A copy on the host of the triangle and t of hit lists.
class HostLists {
 public:
  /// Throws unless the offsets divide up the hits.
  explicit HostLists(const HitLists& lists);

  [[nodiscard]] std::size_t rays() const { return offsets_.size() - 1; }
  [[nodiscard]] std::size_t hits() const { return t_.size(); }
  [[nodiscard]] std::size_t count(std::size_t ray) const {
    return offsets_[ray + 1] - offsets_[ray];
  }
  [[nodiscard]] std::size_t rays_that_hit() const;
  [[nodiscard]] std::size_t rays_with_odd_count() const;
  [[nodiscard]] std::size_t most_on_a_ray() const;
  [[nodiscard]] bool sorted() const;

  /// The first hit of a ray, or a miss.
  [[nodiscard]] Hit first(std::size_t ray) const;

  /// Whether the rays that both have give the same bits.
  [[nodiscard]] bool agrees_with(const HostLists& other) const;

 private:
  std::vector<std::uint64_t> offsets_;
  std::vector<std::uint32_t> triangle_;
  std::vector<float> t_;
};

/// Checks the hits of rays that start outside a closed surface.
void check_closed(Row& row, const HostLists& lists);

/// Casts `rays` from outside at a closed surface for all hits, and checks them.
HostLists checked_all_hits(Row& row, const Surface& surface, View rays);

/// Reports closest hits and checks them against the listed answer.
void check_closest(Row& row, const Hits& hits, double listed_hit, double listed_mean_t);

/// The check that stands in for the listed answer at other sizes.
void check_first_of_all(Row& row, const Hits& hits, const HostLists& all);

}  // namespace kerf::bench
