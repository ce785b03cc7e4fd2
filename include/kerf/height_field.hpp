#pragma once

#include <cstddef>
#include <optional>

#include "kerf/context.hpp"
#include "kerf/export.hpp"
#include "kerf/surface.hpp"

namespace kerf {

/// Sample (column i, row j) lies at `origin + (i * spacing[0], j * spacing[1])`.
struct Grid {
  std::size_t columns = 0;
  std::size_t rows = 0;
  Double2 spacing{1, 1};  ///< Finite and not zero; either may be negative.
  Double2 origin{0, 0};
};

/// A rectangle of samples.
struct GridRegion {
  std::size_t first_column = 0;
  std::size_t first_row = 0;
  std::size_t columns = 0;
  std::size_t rows = 0;
};

struct HeightFieldOptions {
  /// Unset: zero, except along an axis where the grid, or heights given as doubles, lie far from
  /// zero for the field's size.
  std::optional<Double3> local_origin;
};

/// A height for each sample of a grid. It answers exactly as the mesh in which cell
/// `c = j (columns - 1) + i` holds triangle 2c = (i, j), (i+1, j), (i+1, j+1) and triangle
/// 2c + 1 = (i, j), (i+1, j+1), (i, j+1). A NaN height is a hole: its triangles are never hit.
///
/// Heights are floats or doubles, row after row: one item for each sample, or one for each row,
/// which lets rows have a pitch.
class KERF_API HeightField : public Surface {
 public:
  HeightField(const Context& context, View heights, const Grid& grid,
              const HeightFieldOptions& options = {});

  /// Replaces every height.
  void update_heights(View heights);
  Pending update_heights_async(BorrowedView heights);

  /// Replaces the heights of a rectangle, at a cost proportional to its size.
  void update_heights(const GridRegion& region, View heights);

  [[nodiscard]] Grid grid() const;

  /// Samples whose height is NaN or infinite. Counted when asked for.
  [[nodiscard]] std::size_t holes() const;
};

}  // namespace kerf
