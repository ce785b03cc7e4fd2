#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "kerf/view.hpp"

namespace kerf::io {

/// Rows of `width()` numbers: floats where the file has floats, and otherwise doubles. They can
/// be passed wherever a view is asked for.
class Rows {
 public:
  Rows() = default;
  Rows(std::vector<float> numbers, std::size_t width)
      : floats_(std::move(numbers)), width_(width), scalar_(Scalar::float32) {}
  Rows(std::vector<double> numbers, std::size_t width)
      : doubles_(std::move(numbers)), width_(width) {}

  [[nodiscard]] std::size_t size() const noexcept {
    return width_ == 0 ? 0 : (floats_.size() + doubles_.size()) / width_;
  }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] std::size_t width() const noexcept { return width_; }
  [[nodiscard]] Scalar scalar() const noexcept { return scalar_; }

  [[nodiscard]] double operator()(std::size_t row, std::size_t column) const {
    const std::size_t i = row * width_ + column;
    return scalar_ == Scalar::float32 ? floats_[i] : doubles_[i];
  }

  /// Rounds the number if the rows are floats.
  void set(std::size_t row, std::size_t column, double number) {
    const std::size_t i = row * width_ + column;
    if (scalar_ == Scalar::float32) {
      floats_[i] = static_cast<float>(number);
    } else {
      doubles_[i] = number;
    }
  }

  operator View() const KERF_LIFETIME_BOUND {  // NOLINT(google-explicit-constructor)
    if (scalar_ == Scalar::float32) return {floats_.data(), size(), width_, width_ * sizeof(float)};
    return {doubles_.data(), size(), width_, width_ * sizeof(double)};
  }

 private:
  std::vector<float> floats_;
  std::vector<double> doubles_;
  std::size_t width_ = 3;
  Scalar scalar_ = Scalar::float64;
};

}  // namespace kerf::io

namespace kerf::detail {
/// @cond
template <>
inline constexpr bool owns_items<io::Rows> = true;
/// @endcond
}  // namespace kerf::detail
