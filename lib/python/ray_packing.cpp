// NumPy's users hold origins and directions apart, and the library takes whole rays.

#include <algorithm>
#include <cstring>
#include <future>
#include <thread>

#include "arrays.hpp"

namespace kerf::python {
namespace {

// Starting a thread costs about as much as packing these.
constexpr std::size_t rays_to_a_thread = 1U << 15;
constexpr std::size_t rays_between_checkpoints = 1U << 22;
constexpr std::size_t most_threads = 12;

// An item for each ray, or one for all.
class RayColumn {
 public:
  explicit RayColumn(const View& view)
      : first_(static_cast<const std::byte*>(view.data())),
        stride_(view.size() == 1 ? 0 : view.stride()) {}

  [[nodiscard]] const std::byte* operator[](std::size_t ray) const {
    return first_ + ray * stride_;
  }

 private:
  const std::byte* first_;
  std::size_t stride_;
};

// The origins, the directions, and the two ends of the ranges.
using RayColumns = std::array<RayColumn, 4>;

template <class Real, std::size_t width>
void pack_some(RayColumns from, std::size_t begin, std::size_t end, void* rays) {
  for (std::size_t i = begin; i < end; ++i) {
    Real* const ray = static_cast<Real*>(rays) + i * width;
    std::memcpy(ray, from[0][i], 3 * sizeof(Real));
    std::memcpy(ray + 3, from[1][i], 3 * sizeof(Real));
    if constexpr (width == 8) {
      std::memcpy(ray + 6, from[2][i], sizeof(Real));
      std::memcpy(ray + 7, from[3][i], sizeof(Real));
    }
  }
}

void pack_all(const RayColumns& from, const View& rays) {
  const bool doubles = rays.scalar() == Scalar::float64;
  const auto pack = rays.width() == 8 ? (doubles ? pack_some<double, 8> : pack_some<float, 8>)
                                      : (doubles ? pack_some<double, 6> : pack_some<float, 6>);
  void* const to = const_cast<void*>(rays.data());
  if (rays.size() < 2 * rays_to_a_thread) return pack(from, 0, rays.size(), to);
  const std::size_t cores =
      std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_threads);
  for (std::size_t first = 0; first < rays.size(); first += rays_between_checkpoints) {
    checkpoint({});
    const std::size_t count = std::min(rays_between_checkpoints, rays.size() - first);
    const std::size_t threads = std::clamp<std::size_t>(count / rays_to_a_thread, 1, cores);
    const auto start = [&](std::size_t thread) { return first + count * thread / threads; };
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < threads; ++i) {
      others.push_back(std::async(std::launch::async, pack, from, start(i), start(i + 1), to));
    }
    pack(from, start(0), start(1), to);
  }
}

// All views have one type of number. Pinned memory comes from the context's pool, and a device
// reads it where it is, so packing into it takes the place of the library's own copy.
nb::any pack_rays(const Context& context, std::size_t count, bool pinned, View origins,
                  View directions, const std::optional<std::array<View, 2>>& range) {
  const std::array<View, 2> ends = range.value_or(std::array<View, 2>());
  const RayColumns from = {RayColumn(origins), RayColumn(directions), RayColumn(ends[0]),
                           RayColumn(ends[1])};
  AnyArray rays = result_of([&] {
    AnyArray packed(context, pinned ? Memory::pinned : Memory::host, origins.scalar(), count,
                    range ? 8 : 6);
    pack_all(from, packed);
    return packed;
  });
  return take(rays);
}

}  // namespace

void bind_ray_packing(nb::module_& module) { module.def("pack_rays", pack_rays); }

}  // namespace kerf::python
