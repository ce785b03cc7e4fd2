#include "arrays/convert.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

#include "arrays/split_rays.hpp"
#include "arrays/views.hpp"
#include "runtime/arithmetic.hpp"

namespace kerf::detail {
namespace {

std::byte* target_bytes(const MutableView& view) {
  return static_cast<std::byte*>(const_cast<void*>(view.data()));
}

// Staging is limited by the host's memory bandwidth. Non-temporal stores save reading each target
// cache line, and memcpy uses them only for copies far larger than one thread's share.
void copy_past_the_cache(std::byte* to, const std::byte* from, std::size_t bytes) {
#if defined(__SSE2__) || defined(_M_X64)
  constexpr std::size_t line = 64;
  const std::size_t head = std::min((0 - std::bit_cast<std::uintptr_t>(to)) % line, bytes);
  std::memcpy(to, from, head);
  std::size_t done = head;
  for (; done + line <= bytes; done += line) {
    for (std::size_t at = done; at < done + line; at += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
    }
  }
  _mm_sfence();
  std::memcpy(to + done, from + done, bytes - done);
#else
  std::memcpy(to, from, bytes);
#endif
}

// `fixed_width` is the views' width as a constant, so that the compiler can unroll, or 0 for any.
template <class From, class To, std::size_t fixed_width, class Change>
void convert_rows(const View& from, const MutableView& to, const Change& change) {
  const auto* source = static_cast<const std::byte*>(from.data());
  std::byte* target = target_bytes(to);
  const std::size_t count = from.size();
  const std::size_t width = fixed_width != 0 ? fixed_width : from.width();
  const std::size_t source_stride = from.stride();
  const std::size_t target_stride = to.stride();
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < width; ++k) {
      From value;
      std::memcpy(&value, source + i * source_stride + k * sizeof(From), sizeof(From));
      const To changed = change(value, k);
      std::memcpy(target + i * target_stride + k * sizeof(To), &changed, sizeof(To));
    }
  }
}

template <class From, class To, class Change>
void convert_each(const View& from, const MutableView& to, const Change& change) {
  if (from.width() == 3) return convert_rows<From, To, 3>(from, to, change);
  if (from.width() == 2) return convert_rows<From, To, 2>(from, to, change);
  if (from.width() == 6) return convert_rows<From, To, 6>(from, to, change);
  if (from.width() == 8) return convert_rows<From, To, 8>(from, to, change);
  convert_rows<From, To, 0>(from, to, change);
}

template <class From, class To>
void convert_reals(const View& from, const MutableView& to, const Shift& shift) {
  convert_each<From, To>(from, to, [shift](From value, std::size_t k) {
    const double by = shift.heights ? shift.by[2] : k < 3 ? shift.by[k] : 0;
    return static_cast<To>(by != 0 ? value + by : value);
  });
}

void convert_piece(const Conversion& conversion, std::size_t number, std::size_t pieces) {
  const View& from = conversion.from;
  const std::size_t piece = divide_up(from.size(), pieces);
  const std::size_t first = std::min(number * piece, from.size());
  const std::size_t count = std::min(piece, from.size() - first);
  in_blocks(from.slice(first, count), [&](std::size_t at, const View& source) {
    const MutableView target = conversion.to.slice(first + at, source.size());
    if (pieces > 1 && is_packed(source) && is_packed(target) &&
        !converts(source.scalar(), target.scalar(), conversion.shift)) {
      copy_past_the_cache(target_bytes(target), static_cast<const std::byte*>(source.data()),
                          source.size() * item_size(source));
    } else {
      convert(source, target, conversion.shift);
    }
  });
}

}  // namespace

bool converts(Scalar from, Scalar to, const Shift& shift) {
  return scalar_size(from) != scalar_size(to) || shift.by != Double3{};
}

void convert(const View& from, const MutableView& to, const Shift& shift) {
  if (from.empty()) return;
  if (is_split(from)) {
    return in_blocks(from, [&](std::size_t first, const View& block) {
      convert(block, to.slice(first, block.size()), shift);
    });
  }
  if (!converts(from.scalar(), to.scalar(), shift)) {
    if (is_packed(from) && is_packed(to)) {
      std::memmove(target_bytes(to), from.data(), from.size() * item_size(from));
      return;
    }
    const auto keep = [](auto value, std::size_t /*column*/) { return value; };
    switch (scalar_size(from.scalar())) {
      case 1:
        return convert_each<std::uint8_t, std::uint8_t>(from, to, keep);
      case 2:
        return convert_each<std::uint16_t, std::uint16_t>(from, to, keep);
      case 4:
        return convert_each<std::uint32_t, std::uint32_t>(from, to, keep);
      default:
        return convert_each<std::uint64_t, std::uint64_t>(from, to, keep);
    }
  }
  const auto widen = [](auto value, std::size_t /*column*/) {
    return static_cast<std::uint32_t>(value);
  };
  if (from.scalar() == Scalar::uint16) {
    convert_each<std::uint16_t, std::uint32_t>(from, to, widen);
  } else if (from.scalar() == Scalar::int16) {
    convert_each<std::int16_t, std::uint32_t>(from, to, widen);
  } else if (!is_real(from.scalar())) {
    convert_each<std::uint64_t, std::uint32_t>(from, to, [](std::uint64_t value, std::size_t) {
      if (value == miss || value == ~std::uint64_t{0}) return miss;
      return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, miss - 1));
    });
  } else if (from.scalar() == Scalar::float64) {
    convert_reals<double, float>(from, to, shift);
  } else if (to.scalar() == Scalar::float64) {
    convert_reals<float, double>(from, to, shift);
  } else {
    convert_reals<float, float>(from, to, shift);
  }
}

Chores convert(Workers& copiers, std::vector<Conversion> conversions) {
  std::size_t bytes = 0;
  for (const Conversion& each : conversions) bytes += each.from.size() * item_size(each.from);
  // Waking a thread costs about as much as copying one piece.
  const std::size_t pieces = std::max<std::size_t>(bytes / (512 * kibibyte), 1);
  return {copiers, pieces, [pieces, all = std::move(conversions)](std::size_t number) {
            for (const Conversion& each : all) convert_piece(each, number, pieces);
          }};
}

}  // namespace kerf::detail
