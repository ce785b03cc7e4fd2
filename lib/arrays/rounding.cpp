#include "arrays/rounding.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "arrays/bounds.hpp"
#include "arrays/host_points.hpp"
#include "arrays/stream.hpp"
#include "runtime/fail.hpp"

namespace kerf::detail {
namespace {

// The shortest decimal form of a number: its significant digits, and the exponent of the first.
struct Decimal {
  explicit Decimal(double number) {
    std::array<char, 32> text{};
    char* const end = std::to_chars(text.data(), text.data() + text.size(), std::abs(number),
                                    std::chars_format::scientific)
                          .ptr;
    char* const mark = std::find(text.data(), end, 'e');
    digits = std::max(static_cast<int>(mark - text.data()) - 1, 1);
    std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  }

  int digits = 0;
  int exponent = 0;
};

// Unlike std::pow, it has the same bits on every host.
double ten_to(int exponent) {
  double power = 1;
  for (int i = 0; i < std::abs(exponent); ++i) power *= 10;
  return exponent < 0 ? 1 / power : power;
}

Float3 rounded_about(const Double3& point, const Double3& origin) {
  // Adding zero makes the two zeros equal.
  return {static_cast<float>(point[0] - origin[0]) + 0.0F,
          static_cast<float>(point[1] - origin[1]) + 0.0F,
          static_cast<float>(point[2] - origin[2]) + 0.0F};
}

std::uint64_t hash_of_position(const Float3& point) {
  const auto [x, y, z] = std::bit_cast<std::array<std::uint32_t, 3>>(point);
  const std::uint64_t hash = (std::uint64_t{x} << 32U | y) * 0x9E3779B97F4A7C15U;
  return (hash ^ hash >> 29U ^ z) * 0xBF58476D1CE4E5B9U;
}

// Doubles that differ only in their last few bits were meant to be one position.
bool clearly_differ(const Double3& p, const Double3& q) {
  Bounds both{p, p};
  both.add({q, q});
  return both.size() > 0x1p-44 * both.reach();
}

// The positions that points are rounded to, as a hash set that threads share. An entry is 0, or a
// point's number plus 1 under some bits of its hash, which spare most looks at other points.
class RoundedPositions {
 public:
  RoundedPositions(const View& points, const Double3& origin)
      : points_(points),
        origin_(origin),
        numbers_(static_cast<std::uint32_t>(std::bit_ceil(points.size() + 1) - 1)),
        table_(2 * points.size()) {}

  // Returns two points that merge, in the two halves of the result; or 0.
  std::uint64_t add(std::size_t begin, std::size_t end) {
    // The slots of a block are all asked for before any is used, so that the waits overlap.
    std::array<std::uint64_t, 64> hashes{};
    for (std::size_t first = begin; first < end; first += hashes.size()) {
      const std::size_t count = std::min(hashes.size(), end - first);
      for (std::size_t k = 0; k < count; ++k) hashes[k] = hash_of_position(rounded(first + k));
      for (std::size_t k = 0; k < count; ++k) {
        static_cast<void>(table_[slot_for(hashes[k])].load(std::memory_order_relaxed));
      }
      for (std::size_t k = 0; k < count; ++k) {
        const std::uint64_t own = first + k;
        const std::uint64_t other = first_at_position(own, hashes[k]);
        if (other != own && clearly_differ(point_at(points_, own), point_at(points_, other))) {
          return std::min(own, other) << 32U | std::max(own, other);
        }
      }
    }
    return 0;
  }

 private:
  [[nodiscard]] Float3 rounded(std::size_t i) const {
    return rounded_about(point_at(points_, i), origin_);
  }

  [[nodiscard]] std::size_t slot_for(std::uint64_t hash) const {
    return (hash >> 32U) * table_.size() >> 32U;
  }

  // Adds a point unless another is at its position, and returns the one that is there.
  std::size_t first_at_position(std::size_t own, std::uint64_t hash) {
    const std::uint32_t mark = static_cast<std::uint32_t>(hash) & ~numbers_;
    for (std::size_t slot = slot_for(hash);; slot = slot + 1 == table_.size() ? 0 : slot + 1) {
      std::uint32_t met = table_[slot].load(std::memory_order_relaxed);
      const auto entry = static_cast<std::uint32_t>(mark | (own + 1));
      if (met == 0 && table_[slot].compare_exchange_strong(met, entry)) return own;
      if ((met & ~numbers_) != mark) continue;
      const Float3 position = rounded(own);
      if (!all_finite({position[0], position[1], position[2]})) return own;
      if (rounded((met & numbers_) - 1) == position) return (met & numbers_) - 1;
    }
  }

  View points_;
  Double3 origin_;
  std::uint32_t numbers_;  // The bits of an entry that hold the number.
  std::vector<std::atomic<std::uint32_t>> table_;
};

// As RoundedPositions::add(), for fewer than 2^31 points.
std::uint64_t find_merged_pair(Call& call, const View& points, const Double3& origin) {
  RoundedPositions positions(points, origin);
  std::atomic<std::uint64_t> pair = 0;
  call.copiers().share(points.size(), 1U << 14, [&](std::size_t begin, std::size_t end) {
    if (const std::uint64_t found = positions.add(begin, end)) pair = found;
  });
  return pair;
}

}  // namespace

EarlierRounding earlier_rounding(const std::vector<Double3>& sample) {
  Bounds bounds;
  int most_digits = 0;
  int finest = 0;  // The exponent of a last place.
  bool floats = true;
  for (const Double3& point : sample) {
    bounds.add({point, point});
    for (const double number : point) {
      if (std::abs(number) > std::numeric_limits<float>::max()) return {};
      const Decimal decimal(number);
      const int place = decimal.exponent + 1 - decimal.digits;
      floats = floats && std::abs(number - static_cast<float>(number)) <= 0.501 * ten_to(place);
      most_digits = std::max(most_digits, decimal.digits);
      finest = std::min(finest, place);
      // Such digits are a double's own, and the kernels allow for those.
      if (!floats && most_digits > 12) return {};
    }
  }
  // Any number of seven digits matches a float.
  const EarlierRounding found{
      floats && most_digits > 7 ? rounding_of_floats.of_floats : 0, ten_to(finest) / 2,
      5 * ten_to(-most_digits),
      ten_to(std::max(Decimal(bounds.reach()).exponent + 1 - most_digits, finest)) / 2};
  // Numbers that are whole, short, or coarse for the size of the part were drawn and not rounded.
  const bool drawn =
      finest == 0 || most_digits < 5 || found.of(bounds.reach(), false) > 0x1p-11 * bounds.size();
  return drawn ? EarlierRounding() : found;
}

bool rounding_moves(const View& points, const Double3& origin) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Double3 point = point_at(points, i);
    const Float3 rounded = rounded_about(point, origin);
    for (std::size_t k = 0; k < 3; ++k) {
      if (std::isfinite(rounded[k]) && rounded[k] != point[k] - origin[k]) return true;
    }
  }
  return false;
}

void warn_of_merged_points(Call& call, const View& points, const Double3& origin,
                           std::string_view what, std::string_view remedy) {
  if (points.scalar() != Scalar::float64 && origin == Double3{}) return;
  const OnHost on_host(call, points);
  constexpr std::size_t at_once = std::size_t{1} << 30;
  for (std::size_t first = 0; first < points.size(); first += at_once) {
    const View part = on_host.view().slice(first, std::min(at_once, points.size() - first));
    const std::uint64_t pair = find_merged_pair(call, part, origin);
    if (pair == 0) continue;
    return call.log(LogLevel::warning,
                    fmt::format("rounding to floats about the local origin {},{},{} merges {} that "
                                "differ, such as {} and {}; {}",
                                origin[0], origin[1], origin[2], what, first + (pair >> 32U),
                                first + (pair & 0xFFFFFFFFU), remedy));
  }
}

}  // namespace kerf::detail
