#pragma once

#include <optional>
#include <vector>

#include "io/bytes.hpp"
#include "io/gltf_model.hpp"

namespace kerf::detail {

/// An array of a glTF file. Its count is checked against the buffers before any of it is read.
class GltfAccessor {
 public:
  /// Each item must have `width` numbers: 1, 2, 3, 4 or 16. `model` outlives this object.
  GltfAccessor(const GltfModel& model, std::uint64_t index, std::size_t width);

  [[nodiscard]] std::size_t count() const { return count_; }

  /// Whether the file holds any of its numbers. Otherwise they are all zero.
  [[nodiscard]] bool is_stored() const { return dense_ || changes_ != 0; }

  /// The numbers of all items, or of the first few.
  [[nodiscard]] std::vector<double> numbers() const { return numbers(count_); }
  [[nodiscard]] std::vector<double> numbers(std::size_t items) const;

 private:
  struct Run {
    const char* first = nullptr;
    std::size_t stride = 0;
    NumberType type = NumberType::uint8;
    double divisor = 0;  // Of normalized integers.

    [[nodiscard]] double number(std::size_t item, std::size_t component) const;
  };

  /// Where the view and the offset that `user` names hold `count` items of the type in `format`.
  static Run locate(const GltfModel& model, const GltfValue& user, const GltfValue& format,
                    std::uint64_t count, std::size_t width);

  GltfValue json_;
  std::size_t width_;
  std::size_t count_;
  std::optional<Run> dense_;
  std::size_t changes_ = 0;  // Of a sparse accessor.
  Run places_;
  Run changed_;
};

}  // namespace kerf::detail
