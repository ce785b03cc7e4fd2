#pragma once

#include <cstddef>
#include <optional>

#include "kerf/context.hpp"
#include "kerf/distances.hpp"
#include "kerf/export.hpp"
#include "kerf/grids.hpp"
#include "kerf/mass.hpp"
#include "kerf/sections.hpp"
#include "kerf/surface.hpp"
#include "kerf/thickness.hpp"
#include "kerf/undercuts.hpp"

namespace kerf {

/// What an object is for. Answers do not depend on it.
enum class Purpose {
  query,   ///< Built once and queried often: keeps the least memory.
  update,  ///< Changed every frame: keeps spare storage, and builds fastest.
};

/// What a mesh holds on the device, and computes its answers in.
enum class Precision {
  float32,  ///< Floats. Doubles are rounded about the local origin.
  float64,  ///< The caller's numbers as doubles, neither moved nor rounded. Needs has_double.
};

struct MeshOptions {
  Purpose purpose = Purpose::query;

  /// Unset: zero, unless the vertices are doubles, most of which lie far from zero for their
  /// spread.
  std::optional<Double3> local_origin{};

  Precision precision = Precision::float32;
};

/// Triangles, copied to the device, with a tree over them.
///
/// Vertices are floats or doubles of width 3; triangles are integers of 16 to 64 bits, of width 3.
/// A call that is refused for its arguments leaves the mesh as it was.
///
/// A mesh that does not fit on the device is out of core: it is kept on the host, and every query
/// builds it piece by piece. The answers are the same, and device_bytes() is 0. The first query for
/// which there is room moves it to the device.
class KERF_API Mesh : public Surface {
 public:
  Mesh(const Context& context, View vertices, View triangles, const MeshOptions& options = {});

  /// A soup: vertices 3i, 3i + 1 and 3i + 2 are triangle i.
  Mesh(const Context& context, View soup, const MeshOptions& options = {});

  /// Moves every vertex. The tree is refitted, and rebuilt once refitting has made it slow.
  void update_vertices(View vertices);
  Pending update_vertices_async(BorrowedView vertices);

  /// Moves the vertices from number `first` on.
  void update_vertices(std::size_t first, View vertices);

  /// Replaces the mesh with another, reusing its storage. The local origin is chosen anew, unless
  /// MeshOptions set it.
  void assign(View vertices, View triangles);
  void assign(View soup);

  /// Builds a better tree now, which makes later queries about a tenth quicker and takes about ten
  /// times as long as the first build. A mesh does this by itself once it has answered many rays or
  /// points. It does nothing if the purpose is `update`, or if memory is short.
  void optimize();

  /// Gives each triangle a mask, as a 32-bit integer. A query sees the triangles whose mask shares
  /// a bit with its own, so it can hide bodies with no rebuild. Vertex updates keep the masks.
  /// An empty view or assign() removes them, and every triangle then has every bit.
  void set_masks(View masks);

  /// For each triangle, the distance from its centre, against its normal, to the first triangle met
  /// from behind; or the least over a cone of such rays. A triangle that touches the centre, as the
  /// face of a body in contact does, is skipped. The normals of a solid are taken to point out of
  /// it, however it is wound. It has the same three forms as the queries of Surface.
  [[nodiscard]] Walls thickness(const ThicknessOptions& options = {}) const;
  void thickness(Walls& walls, const ThicknessOptions& options = {}) const;
  Pending thickness_async(Walls& walls, const ThicknessOptions& options = {}) const;

  /// For each triangle, the shortest straight path through material from anywhere on it to a face
  /// of the same body that opposes it. This is the wall to sign off: the least of all does not
  /// depend on how faces are cut into triangles. A knife edge is a wall of 0, and a triangle that
  /// is too thin for a reliable normal neither has nor ends one.
  [[nodiscard]] LeastWalls least_walls(const LeastWallOptions& options = {}) const;
  void least_walls(LeastWalls& walls, const LeastWallOptions& options = {}) const;
  Pending least_walls_async(LeastWalls& walls, const LeastWallOptions& options = {}) const;

  /// For each triangle of a part that is pulled from its mould along `direction`, of any length:
  /// its draft, and whether it is an undercut. What only touches its outline does not hide it.
  [[nodiscard]] Undercuts undercuts(const Double3& direction,
                                    const UndercutOptions& options = {}) const;
  void undercuts(const Double3& direction, Undercuts& found,
                 const UndercutOptions& options = {}) const;
  Pending undercuts_async(const Double3& direction, Undercuts& found,
                          const UndercutOptions& options = {}) const;

  /// The sums run in double and in the triangles' order.
  [[nodiscard]] MassProperties mass_properties(const MassOptions& options = {}) const;
  void mass_properties(MassProperties& found, const MassOptions& options = {}) const;
  Pending mass_properties_async(MassProperties& found, const MassOptions& options = {}) const;

  /// For each point (floats or doubles of width 3), the nearest triangle, buried or not; of equally
  /// near ones, the lowest number. A point that is NaN or infinite finds none.
  [[nodiscard]] ClosestPoints closest_points(View points,
                                             const DistanceOptions& options = {}) const;
  void closest_points(View points, ClosestPoints& closest,
                      const DistanceOptions& options = {}) const;
  Pending closest_points_async(BorrowedView points, ClosestPoints& closest,
                               const DistanceOptions& options = {}) const;

  /// For each point, 1 if it is on a triangle or the mesh winds around it, and otherwise 0. That is
  /// exact if is_solid(). If not, an approximate winding number must exceed 0.5 in size.
  [[nodiscard]] Array<std::uint8_t> inside(View points, const DistanceOptions& options = {}) const;
  void inside(View points, Array<std::uint8_t>& inside, const DistanceOptions& options = {}) const;
  Pending inside_async(BorrowedView points, Array<std::uint8_t>& inside,
                       const DistanceOptions& options = {}) const;

  /// What inside() gives at each sample of a grid.
  [[nodiscard]] Array<std::uint8_t> inside_grid(const SampleGrid& grid,
                                                const GridOptions& options = {}) const;
  void inside_grid(const SampleGrid& grid, Array<std::uint8_t>& inside,
                   const GridOptions& options = {}) const;
  Pending inside_grid_async(const SampleGrid& grid, Array<std::uint8_t>& inside,
                            const GridOptions& options = {}) const;

  /// For each cell of a grid, 1 if it meets a triangle and otherwise 0. Both are closed sets, and
  /// the test is exact.
  [[nodiscard]] Array<std::uint8_t> surface_grid(const SampleGrid& grid,
                                                 const GridOptions& options = {}) const;
  void surface_grid(const SampleGrid& grid, Array<std::uint8_t>& surface,
                    const GridOptions& options = {}) const;
  Pending surface_grid_async(const SampleGrid& grid, Array<std::uint8_t>& surface,
                             const GridOptions& options = {}) const;

  /// The distance that closest_points() gives at each sample of a grid.
  [[nodiscard]] GridDistances distance_grid(const SampleGrid& grid,
                                            const GridOptions& options = {}) const;
  void distance_grid(const SampleGrid& grid, GridDistances& distances,
                     const GridOptions& options = {}) const;
  Pending distance_grid_async(const SampleGrid& grid, GridDistances& distances,
                              const GridOptions& options = {}) const;

  /// Cuts the mesh just above each of some parallel planes: a vertex on a plane counts as below it,
  /// by an exact test. `heights` (floats or doubles, in any order) are the planes' distances from
  /// zero along the unit normal. Segments are chained by the mesh's edges, never by nearness.
  [[nodiscard]] Sections section(const Double3& normal, View heights,
                                 const SectionOptions& options = {}) const;
  void section(const Double3& normal, View heights, Sections& sections,
               const SectionOptions& options = {}) const;
  Pending section_async(const Double3& normal, BorrowedView heights, Sections& sections,
                        const SectionOptions& options = {}) const;

  /// Whether the finite triangles that `mask` sees, of which there must be some, are watertight and
  /// consistently wound: they use every edge equally often in both directions. Edges are matched by
  /// their ends' positions, so a soup can be closed too.
  [[nodiscard]] bool is_closed(std::uint32_t mask = 0xFFFFFFFF) const;

  /// Whether those triangles bound a solid: they are closed, or they are watertight and kerf can
  /// orient them. Inside, signs and walls are then those of the solid, however it is wound.
  [[nodiscard]] bool is_solid(std::uint32_t mask = 0xFFFFFFFF) const;

  /// How far rounding may have moved a triangle with these corners along its normal: in the numbers
  /// that the mesh was given, or in holding and measuring them. It is 0 if there is no area.
  [[nodiscard]] double face_rounding(const Double3& a, const Double3& b, const Double3& c) const;

  [[nodiscard]] std::size_t vertex_count() const;
  [[nodiscard]] Precision precision() const;

  /// Triangles with a NaN or infinite vertex. They are never hit.
  [[nodiscard]] std::size_t non_finite_triangles() const;
};

}  // namespace kerf
