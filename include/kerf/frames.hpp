#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "kerf/array.hpp"
#include "kerf/context.hpp"
#include "kerf/export.hpp"
#include "kerf/types.hpp"
#include "kerf/view.hpp"

namespace kerf {

namespace detail {
struct TopologyState;
}

/// Triangles and their texture coordinates. Reals are floats or doubles; indices are integers of
/// 16 to 64 bits, of width 3.
struct FrameInput {
  View positions;  ///< Of width 3.
  View uvs{};      ///< Of width 2. Empty: there are none.

  /// Unset: a soup, in which positions 3i, 3i + 1 and 3i + 2 are triangle i.
  std::optional<View> triangles{};

  /// The numbers of each triangle's UVs; kerf::miss for a corner without any. Unset: each position
  /// has the UV of its own number.
  std::optional<View> uv_triangles{};
};

/// Unit vectors at right angles, as one array for each field. A field that was not asked for is
/// empty, and so are `tangent`, `bitangent` and `sign` where there are no UVs. Passing the same
/// object to another call reuses its storage.
struct Frames {
  /// The bits of `degenerate`. The frame is finite and orthonormal all the same.
  static constexpr std::uint8_t no_area = 1;     ///< Also for a NaN or infinite position.
  static constexpr std::uint8_t no_uv_area = 2;  ///< Also for a missing, NaN or infinite UV.

  Array<Float3> normal;     ///< Follows the winding.
  Array<Float3> tangent;    ///< Along increasing u.
  Array<Float3> bitangent;  ///< sign * cross(normal, tangent), on the side of increasing v.
  Array<float> sign;        ///< 1, or -1 where the UVs are mirrored.
  Array<std::uint8_t> degenerate;

  /// Results in host memory.
  Frames() = default;
  Frames(const Context& context, Memory memory)
      : normal(context, memory),
        tangent(context, memory),
        bitangent(context, memory),
        sign(context, memory),
        degenerate(context, memory) {}
};

/// The fields of Frames to fill.
struct FrameFields {
  bool normal = true;
  bool tangent = true;
  bool bitangent = true;
  bool sign = true;
  bool degenerate = true;
};

/// The same fields in the caller's own memory, such as the members of a vertex buffer. Each view
/// is empty or has an item for each frame: floats or doubles, and bytes for `degenerate`. Asking
/// for tangents where there are no UVs gives arbitrary ones, marked Frames::no_uv_area.
struct FrameViews {
  MutableView normal{};
  MutableView tangent{};
  MutableView bitangent{};
  MutableView sign{};
  MutableView degenerate{};
};

struct FrameOptions {
  FrameFields fields;  ///< Not used with FrameViews.
};

/// A frame for each triangle. The input streams through the device, so it may have any size.
/// If an index is refused, the results are unset.
KERF_API Frames triangle_frames(const Context& context, View soup, View uvs = {},
                                const FrameOptions& options = {});
KERF_API Frames triangle_frames(const Context& context, const FrameInput& input,
                                const FrameOptions& options = {});
KERF_API void triangle_frames(const Context& context, const FrameInput& input, Frames& frames,
                              const FrameOptions& options = {});
KERF_API void triangle_frames(const Context& context, const FrameInput& input,
                              const FrameViews& frames, const FrameOptions& options = {});

/// How a triangle's normal is weighted in the smooth normal at one of its corners.
enum class Weighting { angle, area, equal };

struct SmoothOptions {
  FrameFields fields;  ///< Not used with FrameViews.
  Weighting weighting = Weighting::angle;

  /// An edge is sharp where the normals on its two sides differ by more than this. Below 180, a
  /// corner's normal is that of the triangles which it reaches without crossing a sharp edge.
  double crease_degrees = 180;

  /// Normals to use in place of computed ones, of any length: for each position, or for each
  /// corner. At most one of the two is given.
  View vertex_normals{};
  View corner_normals{};
};

struct TopologyOptions {
  /// Whether vertices at exactly equal positions are joined, as a soup's always are. None moves.
  bool weld = false;
};

/// Which triangles meet at each vertex and edge, with their UVs, kept on the device. It gives
/// smooth frames for any positions of the same vertices. Tangents are MikkTSpace's.
class KERF_API Topology {
 public:
  Topology(const Context& context, const FrameInput& input, const TopologyOptions& options = {});
  Topology(Topology&& other) noexcept;
  Topology& operator=(Topology&& other) noexcept;
  Topology(const Topology&) = delete;
  Topology& operator=(const Topology&) = delete;
  ~Topology();

  [[nodiscard]] std::size_t triangle_count() const;

  /// The positions that were given.
  [[nodiscard]] std::size_t vertex_count() const;

  /// For each of them, its number once equal ones are joined, in order of first appearance.
  [[nodiscard]] Array<std::uint32_t> welded_vertices() const;

  /// For each triangle, the triangles across its edges ab, bc and ca, or kerf::miss. A neighbour
  /// runs along the edge the other way.
  [[nodiscard]] Array<Triangle> adjacent_triangles() const;

  /// Frame 3i + k belongs to corner k of triangle i.
  [[nodiscard]] Frames corner_frames(View positions, const SmoothOptions& options = {}) const;
  void corner_frames(View positions, Frames& frames, const SmoothOptions& options = {}) const;
  void corner_frames(View positions, const FrameViews& frames,
                     const SmoothOptions& options = {}) const;

  /// A frame for each position: that of its first corner that is not degenerate.
  [[nodiscard]] Frames vertex_frames(View positions, const SmoothOptions& options = {}) const;
  void vertex_frames(View positions, Frames& frames, const SmoothOptions& options = {}) const;
  void vertex_frames(View positions, const FrameViews& frames,
                     const SmoothOptions& options = {}) const;

 private:
  [[nodiscard]] const detail::TopologyState& state() const;

  std::unique_ptr<detail::TopologyState> state_;
};

}  // namespace kerf
