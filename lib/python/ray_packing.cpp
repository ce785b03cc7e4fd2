// NumPy's users hold origins and directions apart, and the library takes whole rays.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <future>
#include <span>
#include <thread>
#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

#include "arrays.hpp"

namespace kerf::python {
namespace {

constexpr std::size_t rays_to_a_block = 128;  // They are gathered in the first cache.
constexpr std::size_t rays_to_a_turn = 1U << 15;
constexpr std::size_t most_threads = 16;
constexpr std::size_t least_pinned = 1U << 18;
constexpr std::size_t most_pinned = 1U << 30;

// Floats or doubles in any layout: `width` numbers for each ray, or for all.
class RayColumn {
 public:
  RayColumn(nb::handle array, std::size_t width) : width_(width) {
    const ArrayBuffer buffer(array);
    const bool has_rows = buffer.ndim > (width == 1 ? 0 : 1);
    first_ = static_cast<const std::byte*>(buffer.buf);
    doubles_ = buffer.itemsize == sizeof(double);
    row_step_ = has_rows && buffer.shape[0] > 1 ? buffer.strides[0] : 0;
    number_step_ = width == 1 ? 0 : buffer.strides[buffer.ndim - 1];
    is_empty_ = buffer.len == 0;
  }

  // Whether floats can stand for it: they can for one vector of doubles such as (0, 0, -1).
  [[nodiscard]] bool fits_floats() const {
    if (!doubles_ || row_step_ != 0 || is_empty_) return !doubles_;
    Double3 numbers{};
    gather(0, 1, numbers.data(), 3);
    return std::all_of(numbers.begin(), numbers.end(),
                       [](double number) { return static_cast<float>(number) == number; });
  }
  [[nodiscard]] bool doubles() const { return doubles_; }

  // Writes the numbers of `count` rays, `pitch` numbers apart.
  template <class Real>
  void gather(std::size_t ray, std::size_t count, Real* to, std::size_t pitch) const {
    if (width_ == 1) {
      doubles_ ? copy<double, 1>(ray, count, to, pitch) : copy<float, 1>(ray, count, to, pitch);
    } else {
      doubles_ ? copy<double, 3>(ray, count, to, pitch) : copy<float, 3>(ray, count, to, pitch);
    }
  }

 private:
  template <class From, std::ptrdiff_t width, class Real>
  void copy(std::size_t ray, std::size_t count, Real* to, std::size_t pitch) const {
    const std::ptrdiff_t row_step = row_step_;
    const std::ptrdiff_t number_step = number_step_;
    const std::byte* const rows = first_ + static_cast<std::ptrdiff_t>(ray) * row_step;
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i, to += pitch) {
      for (std::ptrdiff_t k = 0; k < width; ++k) {
        From number;
        std::memcpy(&number, rows + i * row_step + k * number_step, sizeof number);
        to[k] = static_cast<Real>(number);
      }
    }
  }

  const std::byte* first_;
  std::size_t width_;
  std::ptrdiff_t row_step_;
  std::ptrdiff_t number_step_;
  bool doubles_;
  bool is_empty_;
};

// Packing is bound by the memory's bandwidth, and non-temporal stores save reading the target.
void store_block(void* to, const void* from, std::size_t bytes) {
#if defined(__SSE2__) || defined(_M_X64)
  if (bytes % sizeof(__m128i) == 0 && reinterpret_cast<std::uintptr_t>(to) % sizeof(__m128i) == 0) {
    for (std::size_t i = 0; i < bytes / sizeof(__m128i); ++i) {
      _mm_stream_si128(static_cast<__m128i*>(to) + i,
                       _mm_loadu_si128(static_cast<const __m128i*>(from) + i));
    }
    return;
  }
#endif
  std::memcpy(to, from, bytes);
}

template <class Real>
void pack_turn(std::span<const RayColumn> columns, std::size_t first, const View& rays) {
  constexpr std::array<std::size_t, 4> places = {0, 3, 6, 7};
  const std::size_t width = rays.width();
  const std::size_t end = std::min(first + rays_to_a_turn, rays.size());
  std::array<Real, 8 * rays_to_a_block> block;
  for (std::size_t ray = first; ray < end; ray += rays_to_a_block) {
    const std::size_t count = std::min(rays_to_a_block, end - ray);
    Real* const target = static_cast<Real*>(const_cast<void*>(rays.data())) + ray * width;
    const bool stays_in_cache = rays.size() <= rays_to_a_turn;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].gather(ray, count, (stays_in_cache ? target : block.data()) + places[i], width);
    }
    if (!stays_in_cache) store_block(target, block.data(), count * width * sizeof(Real));
  }
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

void pack_all(std::span<const RayColumn> columns, const View& rays) {
  const auto pack = rays.scalar() == Scalar::float64 ? pack_turn<double> : pack_turn<float>;
  if (rays.size() <= rays_to_a_turn) return pack(columns, 0, rays);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t first = 0; (first = next.fetch_add(rays_to_a_turn)) < rays.size();) {
      pack(columns, first, rays);
      checkpoint({});
    }
  };
  const std::size_t threads = std::min({std::size_t{std::thread::hardware_concurrency()},
                                        most_threads, rays.size() / rays_to_a_turn / 2});
  std::vector<std::future<void>> others;
  try {
    while (others.size() + 1 < threads)
      others.push_back(std::async(std::launch::async, take_turns));
    take_turns();
  } catch (...) {
    next = rays.size();
    throw;
  }
}

// Pinned memory comes from the context's pool, and a device reads it where it is, so packing into
// it takes the place of the library's own copy. It counts towards the limit, and must leave room.
bool is_worth_pinning(const Context& context, std::uint64_t limit, std::uint64_t bytes) {
  return bytes >= least_pinned &&
         bytes <= std::min<std::uint64_t>(most_pinned, context.device().largest_buffer) &&
         4 * bytes + context.usage().bytes_in_use <= limit;
}

// The arrays are the origins, the directions, and perhaps the two ends of the ranges.
nb::any pack_rays(const Context& context, std::uint64_t memory_limit, std::size_t count,
                  const nb::args& arrays) {
  std::vector<RayColumn> columns;
  for (const nb::handle array : arrays) columns.emplace_back(array, columns.size() < 2 ? 3 : 1);
  const bool doubles = (columns.at(0).doubles() && columns.at(1).doubles()) ||
                       !columns[0].fits_floats() || !columns[1].fits_floats();
  const std::size_t width = columns.size() == 2 ? 6 : 8;
  AnyArray rays = result_of([&] {
    const bool pinned = is_worth_pinning(context, memory_limit, count * width * (doubles ? 8 : 4));
    AnyArray packed(context, pinned ? Memory::pinned : Memory::host,
                    doubles ? Scalar::float64 : Scalar::float32, count, width);
    pack_all(columns, packed);
    return packed;
  });
  return take(rays);
}

}  // namespace

void bind_ray_packing(nb::module_& module) { module.def("pack_rays", pack_rays); }

}  // namespace kerf::python
