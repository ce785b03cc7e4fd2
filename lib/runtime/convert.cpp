#include "runtime/convert.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/arithmetic.hpp"
#include "runtime/views.hpp"

namespace kerf::detail {
namespace {

std::byte* target_bytes(const MutableView& view) {
  return static_cast<std::byte*>(const_cast<void*>(view.data()));
}

template <class From, class To, class Change>
void convert_each(const View& from, const MutableView& to, const Change& change) {
  const auto* source = static_cast<const std::byte*>(from.data());
  std::byte* target = target_bytes(to);
  const std::size_t count = from.size();
  const std::size_t width = from.width();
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

template <class From, class To>
void convert_reals(const View& from, const MutableView& to, const Shift& shift) {
  convert_each<From, To>(from, to, [shift](From value, std::size_t k) {
    const double by = shift.heights ? shift.by[2] : k < 3 ? shift.by[k] : 0;
    return static_cast<To>(by != 0 ? value + by : value);
  });
}

}  // namespace

bool converts(Scalar from, Scalar to, const Shift& shift) {
  return scalar_size(from) != scalar_size(to) || shift.by != Double3{};
}

void convert(const View& from, const MutableView& to, const Shift& shift) {
  if (from.empty()) return;
  if (!converts(from.scalar(), to.scalar(), shift)) {
    if (is_packed(from) && is_packed(to)) {
      std::memmove(target_bytes(to), from.data(), from.size() * item_size(from));
      return;
    }
    const auto keep = [](auto value, std::size_t /*column*/) { return value; };
    switch (scalar_size(from.scalar())) {
      case 1:
        return convert_each<std::uint8_t, std::uint8_t>(from, to, keep);
      case 4:
        return convert_each<std::uint32_t, std::uint32_t>(from, to, keep);
      default:
        return convert_each<std::uint64_t, std::uint64_t>(from, to, keep);
    }
  }
  if (!is_real(from.scalar())) {
    convert_each<std::uint64_t, std::uint32_t>(from, to, [](std::uint64_t value, std::size_t) {
      return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, 0xFFFFFFFF));
    });
  } else if (from.scalar() == Scalar::float64) {
    convert_reals<double, float>(from, to, shift);
  } else if (to.scalar() == Scalar::float64) {
    convert_reals<float, double>(from, to, shift);
  } else {
    convert_reals<float, float>(from, to, shift);
  }
}

void convert(Workers& copiers, const View& from, const MutableView& to, const Shift& shift) {
  // Waking a thread costs about as much as copying this much.
  const std::size_t grain = divide_up(256 * kibibyte, item_size(from));
  copiers.share(from.size(), grain, [&](std::size_t first, std::size_t end) {
    convert(from.slice(first, end - first), to.slice(first, end - first), shift);
  });
}

}  // namespace kerf::detail
