#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "arrays/stream.hpp"
#include "kerf/height_field.hpp"

namespace kerf::detail {

/// Heights on the device, with a min-max pyramid over their cells. See cl/tree/pyramid.h.
class Pyramid {
 public:
  Pyramid() = default;

  /// Room for `columns` by `rows` heights, which are unset.
  Pyramid(Call& call, std::uint32_t columns, std::uint32_t rows);

  /// Overwrites the heights of `region` and refits the blocks above them. The column has them row
  /// after row, in items of any one width.
  void store(Call& call, const GridRegion& region, const Column& heights);

  /// Completes a store() that an error cut short, so that ranges and heights agree.
  void repair(Call& call);
  [[nodiscard]] bool is_stale() const { return stale_; }

  /// The lowest and the highest height. They are NaN if there is none, or no cell.
  [[nodiscard]] std::array<float, 2> height_range(Call& call);

  [[nodiscard]] std::uint32_t count_holes(Call& call) const;

  [[nodiscard]] std::array<std::uint32_t, 2> cells() const { return cells_; }
  [[nodiscard]] std::uint32_t top_level() const { return top_level_; }  ///< 0 without cells.
  [[nodiscard]] const Buffer& level_starts() const { return level_starts_; }
  [[nodiscard]] const Buffer& heights() const { return heights_; }
  [[nodiscard]] const Buffer& ranges() const { return ranges_; }

 private:
  /// The first and last blocks, in x and y, that hold a region's samples.
  struct Blocks {
    std::array<std::uint32_t, 2> first;
    std::array<std::uint32_t, 2> last;
  };

  [[nodiscard]] std::uint32_t stage_top(std::uint32_t bottom) const;
  [[nodiscard]] Blocks blocks_over(const GridRegion& region, std::uint32_t level) const;
  void fit_stage(Call& call, std::uint32_t bottom, const Blocks& tiles,
                 const Span& given = {}) const;
  void fit_from(Call& call, std::uint32_t bottom, const GridRegion& region) const;

  std::uint32_t columns_ = 0;
  std::uint32_t rows_ = 0;
  std::array<std::uint32_t, 2> cells_{};
  std::uint32_t top_level_ = 0;
  Buffer level_starts_;
  Buffer heights_;
  Buffer ranges_;
  std::uint64_t top_block_ = 0;
  std::optional<std::array<float, 2>> height_range_;
  bool stale_ = false;
};

}  // namespace kerf::detail
