#include "io/polygon_turn.hpp"

#include <array>
#include <cmath>

namespace kerf::detail {
namespace {

/// A sum of up to six products without rounding, as doubles of rising size whose bits do not
/// overlap (Shewchuk 1997).
class SumOfProducts {
 public:
  void add_product(double a, double b) {
    const double product = a * b;
    add(std::fma(a, b, -product));
    add(product);
  }

  /// The largest part, which has the sign of the whole.
  [[nodiscard]] double leading_part() const { return count_ == 0 ? 0 : parts_[count_ - 1]; }

 private:
  void add(double carry) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      const double sum = carry + parts_[i];
      const double taken = sum - carry;
      const double lost = (carry - (sum - taken)) + (parts_[i] - taken);
      if (lost != 0) parts_[kept++] = lost;
      carry = sum;
    }
    if (carry != 0) parts_[kept++] = carry;
    count_ = kept;
  }

  std::array<double, 12> parts_{};
  std::size_t count_ = 0;
};

}  // namespace

double exact_turn(const Double2& a, const Double2& b, const Double2& c) {
  const double left = (b[0] - a[0]) * (c[1] - a[1]);
  const double right = (b[1] - a[1]) * (c[0] - a[0]);
  if (std::abs(left - right) > 0x1p-50 * (std::abs(left) + std::abs(right))) return left - right;
  SumOfProducts sum;
  const auto add_cross = [&sum](const Double2& p, const Double2& q) {
    sum.add_product(p[0], q[1]);
    sum.add_product(-p[1], q[0]);
  };
  add_cross(a, b);
  add_cross(b, c);
  add_cross(c, a);
  return sum.leading_part();
}

}  // namespace kerf::detail
