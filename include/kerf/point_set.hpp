#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <type_traits>

#include "kerf/array.hpp"
#include "kerf/context.hpp"
#include "kerf/export.hpp"
#include "kerf/neighbors.hpp"
#include "kerf/view.hpp"

namespace kerf {

namespace detail {
struct PointSetState;
template <class T>
using IfView = std::enable_if_t<std::is_convertible_v<const T&, View>>;
}  // namespace detail

/// A set's own points as the queries. A point is then not its own neighbour, but a copy of it is.
enum class OwnPoints {
  by_number,   ///< Query i is point i.
  in_z_order,  ///< Query i is point z_order()[i]. Neighbours keep the caller's numbers.
};
inline constexpr OwnPoints itself = OwnPoints::by_number;
inline constexpr OwnPoints itself_in_z_order = OwnPoints::in_z_order;

// NOLINTBEGIN(google-explicit-constructor)

/// The points whose neighbours are wanted: `itself`, `itself_in_z_order`, or a view of floats or
/// doubles as wide as the set's points. One that is not finite has no neighbours.
struct Queries {
  Queries(OwnPoints order) : own(order) {}
  template <class Points, class = detail::IfView<Points>>
  Queries(const Points& separate) : points(separate) {}

  /// With these two, the compiler warns where a temporary container would be kept. See View.
  template <class Points, class = detail::IfOwnerOf<Points, View>>
  Queries(const Points&& separate KERF_LIFETIME_BOUND) : Queries(separate) {}
  template <class Points, class = detail::IfOwnerOf<Points, View>>
  KERF_ASSIGNS_TEMPORARY Queries& operator=(const Points&& separate) {
    *this = separate;
    return *this;
  }

  std::optional<OwnPoints> own;
  View points;
};

/// One radius for all queries, or a view of floats or doubles with one for each. A radius is
/// rounded to float and squared in float. It may be infinite, but not negative or NaN.
struct Radius {
  Radius(double radius) : for_all(radius) {}
  template <class Radii, class = detail::IfView<Radii>>
  Radius(const Radii& radii) : for_each(View(radii)) {}

  /// With these two, the compiler warns where a temporary container would be kept. See View.
  template <class Radii, class = detail::IfOwnerOf<Radii, View>>
  Radius(const Radii&& radii KERF_LIFETIME_BOUND) : Radius(radii) {}
  template <class Radii, class = detail::IfOwnerOf<Radii, View>>
  KERF_ASSIGNS_TEMPORARY Radius& operator=(const Radii&& radii) {
    *this = radii;
    return *this;
  }

  double for_all = 0;
  std::optional<View> for_each;
};

// NOLINTEND(google-explicit-constructor)

struct PointSetOptions {
  /// Unset: zero, unless the points are doubles that lie far from zero for the set's size.
  std::optional<Double3> local_origin;
};

/// The fields of Neighbors to fill, besides `point`.
struct NeighborFields {
  bool distance = true;
  bool squared_distance = false;
};

struct NearestOptions {
  /// Points farther than this are left out.
  Radius radius = std::numeric_limits<double>::infinity();
  NeighborFields fields{};

  /// For the batch form: the most neighbours in a batch of several queries. 0: kerf chooses.
  std::uint64_t batch_size = 0;
};

struct WithinOptions {
  NeighborFields fields{};
  std::uint64_t batch_size = 0;  ///< As in NearestOptions.
};

/// Takes the lists of the queries from number `first` on. It runs on the calling thread, may call
/// kerf, and may throw to end the search.
using NeighborBatch = std::function<void(std::size_t first, const NeighborLists& lists)>;

/// Points in the plane or in space, copied to the device, with a tree over them.
///
/// Neighbours are exact. They come by squared distance, which is fma(dz, dz, fma(dy, dy, dx * dx))
/// in float, and then by number. A point with a NaN or infinite coordinate is never found. A call
/// that is refused for its arguments leaves the set and the results as they were.
///
/// Each search has three forms: one returns new results in host memory, one fills the caller's
/// results wherever they live, and one fills them with batch after batch of whole lists, in order,
/// for an answer of any size.
class KERF_API PointSet {
 public:
  /// `points` are floats or doubles of width 2 or 3.
  PointSet(const Context& context, View points, const PointSetOptions& options = {});

  /// For each query, its `k` >= 1 nearest points, or as many as there are.
  [[nodiscard]] NeighborLists nearest(const Queries& queries, std::size_t k,
                                      const NearestOptions& options = {}) const;
  void nearest(const Queries& queries, std::size_t k, NeighborLists& lists,
               const NearestOptions& options = {}) const;
  void nearest_in_batches(const Queries& queries, std::size_t k, NeighborLists& lists,
                          const NeighborBatch& take, const NearestOptions& options = {}) const;

  /// For each query, every point whose squared distance is at most the radius squared.
  [[nodiscard]] NeighborLists within(const Queries& queries, const Radius& radius,
                                     const WithinOptions& options = {}) const;
  void within(const Queries& queries, const Radius& radius, NeighborLists& lists,
              const WithinOptions& options = {}) const;
  void within_in_batches(const Queries& queries, const Radius& radius, NeighborLists& lists,
                         const NeighborBatch& take, const WithinOptions& options = {}) const;

  /// The length of each list of within(). It does not visit every pair.
  [[nodiscard]] Array<std::uint32_t> count_within(const Queries& queries,
                                                  const Radius& radius) const;
  void count_within(const Queries& queries, const Radius& radius,
                    Array<std::uint32_t>& counts) const;

  /// Moves every point, by any distance: the order and the tree are made anew.
  void update_points(View points);

  /// The points' numbers along the Z-order curve. Those that are not finite come last.
  [[nodiscard]] Array<std::uint32_t> z_order() const;
  void z_order(Array<std::uint32_t>& numbers) const;

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t dimensions() const;

  /// Points with a NaN or infinite coordinate.
  [[nodiscard]] std::size_t non_finite_points() const;

  /// What is subtracted from coordinates before they are rounded to float. Updates keep it.
  [[nodiscard]] Double3 local_origin() const;

  /// The device memory that the set keeps between calls.
  [[nodiscard]] std::uint64_t device_bytes() const;

  PointSet(PointSet&& other) noexcept;
  PointSet& operator=(PointSet&& other) noexcept;
  PointSet(const PointSet&) = delete;
  PointSet& operator=(const PointSet&) = delete;
  ~PointSet();

 private:
  /// Throws if the set was moved from.
  [[nodiscard]] detail::PointSetState& state() const;

  std::unique_ptr<detail::PointSetState> state_;
};

}  // namespace kerf
