#pragma once

// The arguments that all kinds of frames share, checked and made ready for the device.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "arrays/results.hpp"
#include "kerf/frames.hpp"

namespace kerf::detail {

/// A FrameInput whose widths and lengths agree. The indices themselves are not yet checked.
struct CheckedInput {
  CheckedInput(Call& call, const FrameInput& input);

  std::size_t count = 0;  ///< Of triangles.
  bool soup = false;
  Column positions;
  Column uvs;
  Column triangles;     ///< Empty for a soup.
  Column uv_triangles;  ///< Empty if UVs use the same indices as positions.
};

/// Positions or UVs, as floats about a local origin. Frames do not depend on where that is.
Column coordinates(Call& call, const View& points);

/// The first triangles with a bad vertex index and a bad UV index, as in cl/frames/indices.h.
struct BadIndices {
  std::uint32_t vertex = miss;
  std::uint32_t uv = miss;

  /// Allocates a BadIndices on the device, with both members kerf::miss.
  static Buffer allocate(Call& call);

  void refuse_any(const CheckedInput& input) const;
};

/// Where frames go: the caller's Frames, or the caller's views.
class FrameTarget {
 public:
  FrameTarget(Frames& frames, const FrameFields& fields) : frames_(&frames), fields_(fields) {}
  explicit FrameTarget(const FrameViews& views) : views_(views) {}

  /// The arrays of the caller's Frames. None for views.
  [[nodiscard]] Fields arrays(bool has_uvs = true) const;

  /// The columns for `count` frames, in the order of FRAME_FIELDS in cl/frames/frame.h.
  [[nodiscard]] std::vector<Column> prepare(Call& call, std::size_t count, bool has_uvs) const;

 private:
  Frames* frames_ = nullptr;
  FrameFields fields_;
  FrameViews views_;
};

/// Whether tangents must be computed to fill these columns.
bool takes_tangents(const std::vector<Column>& fields, bool has_uvs);

}  // namespace kerf::detail
