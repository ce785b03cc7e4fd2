#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <vector>

#include "kerf/clashes.hpp"
#include "kerf/context.hpp"
#include "kerf/distances.hpp"
#include "kerf/export.hpp"
#include "kerf/grids.hpp"
#include "kerf/instance_hits.hpp"
#include "kerf/instance_points.hpp"
#include "kerf/mass.hpp"
#include "kerf/pending.hpp"
#include "kerf/pose.hpp"
#include "kerf/sections.hpp"
#include "kerf/selection.hpp"
#include "kerf/thickness.hpp"
#include "kerf/undercuts.hpp"

namespace kerf {

namespace detail {
class AssemblyState;
}

/// One placing of a part.
struct Instance {
  std::uint32_t part = miss;
  Pose pose = identity_pose;
  std::uint32_t mask = 0xFFFFFFFF;
  bool hidden = false;
  detail::LaterFields later{};
};

/// Parts, each stored once on the device, and instances that place them any number of times.
///
/// Parts and instances are each numbered from 0 in the order of adding, and no number is ever
/// reused. A change of instances touches no triangle, and reaches the device with the next query. A
/// call that is refused leaves the assembly as it was.
///
/// In an array, part and instance numbers are integers of 16 to 64 bits. Poses are floats or
/// doubles: the 12 numbers of a Pose, or the 16 of a 4 by 4 matrix, row by row.
///
/// Rays and points are in the world's frame, and are given as for a Mesh. Each query has the three
/// forms of those of Surface. Ties go to the lowest instance, and then to its lowest triangle.
class KERF_API Assembly {
 public:
  /// Numbers in braces. Without the overloads that take one, `{}` would mean instance 0.
  using List = std::initializer_list<std::uint32_t>;

  explicit Assembly(const Context& context);

  /// Copies a part, as Mesh takes it, and returns its number. A part that does not fit on the
  /// device is refused with ErrorCode::out_of_memory.
  std::uint32_t add_part(View vertices, View triangles);
  std::uint32_t add_part(View soup);

  /// Frees the room of a part that has no instance, for later parts.
  void remove_part(std::uint32_t part);

  /// Places a part, and returns the instance's number.
  std::uint32_t add(std::uint32_t part, const Pose& pose = identity_pose);

  /// Adds an instance for each pose, and returns the number of the first. `parts` has a number for
  /// each pose, or one for all.
  std::uint32_t add(View parts, View poses);
  std::uint32_t add(std::uint32_t part, View poses) { return add(View(&part, 1), poses); }

  void move(std::uint32_t instance, const Pose& pose);

  /// `poses` has one for each instance, or one for all.
  void move(View instances, View poses);

  /// No query sees a hidden instance.
  void hide(std::uint32_t instance);
  void hide(View instances);
  void hide(List instances) { hide(View(instances.begin(), instances.size())); }
  void show(std::uint32_t instance);
  void show(View instances);
  void show(List instances) { show(View(instances.begin(), instances.size())); }

  /// A query sees the instances whose mask shares a bit with its own. A new one has every bit.
  void set_mask(std::uint32_t instance, std::uint32_t mask);
  void set_mask(View instances, std::uint32_t mask);
  void set_mask(List instances, std::uint32_t mask) {
    set_mask(View(instances.begin(), instances.size()), mask);
  }

  void remove(std::uint32_t instance);
  void remove(View instances);
  void remove(List instances) { remove(View(instances.begin(), instances.size())); }

  /// For each ray, the first of all_hits() or a miss.
  [[nodiscard]] InstanceHits closest_hits(View rays, const InstanceRayOptions& options = {}) const;
  void closest_hits(View rays, InstanceHits& hits, const InstanceRayOptions& options = {}) const;
  Pending closest_hits_async(BorrowedView rays, InstanceHits& hits,
                             const InstanceRayOptions& options = {}) const;

  /// For each ray, 1 if all_hits() has a hit and otherwise 0.
  [[nodiscard]] Array<std::uint8_t> any_hits(View rays,
                                             const InstanceRayOptions& options = {}) const;
  void any_hits(View rays, Array<std::uint8_t>& hit, const InstanceRayOptions& options = {}) const;
  Pending any_hits_async(BorrowedView rays, Array<std::uint8_t>& hit,
                         const InstanceRayOptions& options = {}) const;

  /// Every hit, by t, instance and triangle. Within an instance, triangles met from the same side
  /// at a shared edge or vertex are one hit. Hits of different instances are never merged.
  [[nodiscard]] InstanceHitLists all_hits(View rays, const InstanceRayOptions& options = {}) const;
  void all_hits(View rays, InstanceHitLists& lists, const InstanceRayOptions& options = {}) const;
  Pending all_hits_async(BorrowedView rays, InstanceHitLists& lists,
                         const InstanceRayOptions& options = {}) const;

  /// As all_hits(), with every triangle at such an edge or vertex listed.
  [[nodiscard]] InstanceHitLists touched_hits(View rays,
                                              const InstanceRayOptions& options = {}) const;
  void touched_hits(View rays, InstanceHitLists& lists,
                    const InstanceRayOptions& options = {}) const;
  Pending touched_hits_async(BorrowedView rays, InstanceHitLists& lists,
                             const InstanceRayOptions& options = {}) const;

  /// For each point, the nearest triangle of any instance. A signed distance is negative where
  /// inside() finds an instance, which need not be the nearest one.
  [[nodiscard]] InstancePoints closest_points(View points,
                                              const DistanceOptions& options = {}) const;
  void closest_points(View points, InstancePoints& closest,
                      const DistanceOptions& options = {}) const;
  Pending closest_points_async(BorrowedView points, InstancePoints& closest,
                               const DistanceOptions& options = {}) const;

  /// For each point, the first instance that holds it. An instance holds the points of its part's
  /// box that Mesh::inside() finds in the part.
  [[nodiscard]] Containment inside(View points, const DistanceOptions& options = {}) const;
  void inside(View points, Containment& containment, const DistanceOptions& options = {}) const;
  Pending inside_async(BorrowedView points, Containment& containment,
                       const DistanceOptions& options = {}) const;

  /// For each sample of a grid, 1 if inside() finds an instance there and otherwise 0.
  [[nodiscard]] Array<std::uint8_t> inside_grid(const SampleGrid& grid,
                                                const GridOptions& options = {}) const;
  void inside_grid(const SampleGrid& grid, Array<std::uint8_t>& inside,
                   const GridOptions& options = {}) const;
  Pending inside_grid_async(const SampleGrid& grid, Array<std::uint8_t>& inside,
                            const GridOptions& options = {}) const;

  /// Mesh::surface_grid() of each instance, about its own origin: its corners are posed in floats,
  /// and the cells' borders are rounded to floats.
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

  /// Mesh::thickness() of a part by itself, in its own units. It holds for every instance that
  /// does not scale the part.
  [[nodiscard]] Walls part_thickness(std::uint32_t part,
                                     const ThicknessOptions& options = {}) const;
  void part_thickness(std::uint32_t part, Walls& walls, const ThicknessOptions& options = {}) const;
  Pending part_thickness_async(std::uint32_t part, Walls& walls,
                               const ThicknessOptions& options = {}) const;

  /// The same for an instance by itself, hidden or not, in the world's units.
  [[nodiscard]] Walls instance_thickness(std::uint32_t instance,
                                         const ThicknessOptions& options = {}) const;
  void instance_thickness(std::uint32_t instance, Walls& walls,
                          const ThicknessOptions& options = {}) const;
  Pending instance_thickness_async(std::uint32_t instance, Walls& walls,
                                   const ThicknessOptions& options = {}) const;

  /// Mesh::least_walls() of a part by itself, in its own frame and units.
  [[nodiscard]] LeastWalls part_least_walls(std::uint32_t part,
                                            const LeastWallOptions& options = {}) const;
  void part_least_walls(std::uint32_t part, LeastWalls& walls,
                        const LeastWallOptions& options = {}) const;
  Pending part_least_walls_async(std::uint32_t part, LeastWalls& walls,
                                 const LeastWallOptions& options = {}) const;

  /// The same for an instance by itself, hidden or not, in the world's frame and units.
  [[nodiscard]] LeastWalls instance_least_walls(std::uint32_t instance,
                                                const LeastWallOptions& options = {}) const;
  void instance_least_walls(std::uint32_t instance, LeastWalls& walls,
                            const LeastWallOptions& options = {}) const;
  Pending instance_least_walls_async(std::uint32_t instance, LeastWalls& walls,
                                     const LeastWallOptions& options = {}) const;

  /// Mesh::undercuts() of an instance by itself, hidden or not, in the world's frame and units.
  [[nodiscard]] Undercuts instance_undercuts(std::uint32_t instance, const Double3& direction,
                                             const UndercutOptions& options = {}) const;
  void instance_undercuts(std::uint32_t instance, const Double3& direction, Undercuts& found,
                          const UndercutOptions& options = {}) const;
  Pending instance_undercuts_async(std::uint32_t instance, const Double3& direction,
                                   Undercuts& found, const UndercutOptions& options = {}) const;

  /// The sum of the instances that are not hidden, each by itself, in the world's frame.
  [[nodiscard]] MassProperties mass_properties(const MassOptions& options = {}) const;
  void mass_properties(MassProperties& found, const MassOptions& options = {}) const;
  Pending mass_properties_async(MassProperties& found, const MassOptions& options = {}) const;

  /// The instances or triangles that meet a region or lie wholly within it, behind others or not.
  /// An instance meets it if one of its triangles does.
  [[nodiscard]] Selection select(const Region& region, const SelectionOptions& options = {}) const;
  void select(const Region& region, Selection& selection,
              const SelectionOptions& options = {}) const;
  Pending select_async(const Region& region, Selection& selection,
                       const SelectionOptions& options = {}) const;

  /// For each ray, the vertex or the point of an edge with the least Snap::offset in a cone round
  /// it, behind others or not; of those within 1/256 of that, the one with the least t. The ray's
  /// range ends the cone.
  [[nodiscard]] Snaps snap(View rays, const SnapOptions& options = {}) const;
  void snap(View rays, Snaps& snaps, const SnapOptions& options = {}) const;
  Pending snap_async(BorrowedView rays, Snaps& snaps, const SnapOptions& options = {}) const;

  /// The pairs of instances that overlap, touch or come within the clearance. For each pair, the
  /// higher instance is rounded once into the frame of the lower.
  [[nodiscard]] Clashes clashes(const ClashOptions& options = {}) const;
  void clashes(Clashes& found, const ClashOptions& options = {}) const;
  Pending clashes_async(Clashes& found, const ClashOptions& options = {}) const;

  /// Mesh::section() of each instance by itself, in the world's frame.
  [[nodiscard]] Sections section(const Double3& normal, View heights,
                                 const SectionOptions& options = {}) const;
  void section(const Double3& normal, View heights, Sections& sections,
               const SectionOptions& options = {}) const;
  Pending section_async(const Double3& normal, BorrowedView heights, Sections& sections,
                        const SectionOptions& options = {}) const;

  [[nodiscard]] Instance instance(std::uint32_t number) const;

  /// The numbers of the instances that have not been removed, in ascending order.
  [[nodiscard]] std::vector<std::uint32_t> instance_numbers() const;

  /// Of those that have not been removed.
  [[nodiscard]] std::size_t part_count() const;
  [[nodiscard]] std::size_t instance_count() const;

  [[nodiscard]] std::size_t triangle_count(std::uint32_t part) const;

  /// What is subtracted from the part's coordinates before they are rounded to float.
  [[nodiscard]] Double3 local_origin(std::uint32_t part) const;

  /// As Mesh::is_solid().
  [[nodiscard]] bool is_solid(std::uint32_t part) const;

  /// The part's triangles with a NaN or infinite vertex. They are never found.
  [[nodiscard]] std::size_t non_finite_triangles(std::uint32_t part) const;

  /// The device memory that the assembly keeps between calls. Like a query, this first brings the
  /// device up to date.
  [[nodiscard]] std::uint64_t device_bytes() const;

  Assembly(const Assembly&) = delete;
  Assembly& operator=(const Assembly&) = delete;
  Assembly(Assembly&& other) noexcept;
  Assembly& operator=(Assembly&& other) noexcept;
  ~Assembly();

 private:
  // Throws if the assembly was moved from.
  [[nodiscard]] detail::AssemblyState& state() const;

  std::unique_ptr<detail::AssemblyState> state_;
};

}  // namespace kerf
