// Point sets.

#include <tuple>

#include <nanobind/stl/tuple.h>

#include "results.hpp"

namespace kerf::python {
namespace {

// The points, or none for the set's own; whether those come in Z-order; a radius for all; and
// perhaps one for each.
using SearchTuple = std::tuple<std::optional<View>, bool, double, std::optional<View>>;

Queries queries_of(const SearchTuple& search) {
  const auto& [points, in_z_order, radius, radii] = search;
  return points ? Queries(*points) : Queries(in_z_order ? itself_in_z_order : itself);
}

Radius radius_of(const SearchTuple& search) {
  const auto& [points, in_z_order, radius, radii] = search;
  return radii ? Radius(*radii) : Radius(radius);
}

// Without `k`, all the points within the radius.
Fields find_neighbors(const PointSet& set, Place place, const SearchTuple& search,
                      std::optional<std::size_t> k, std::array<bool, 2> fields) {
  const NeighborFields wanted{fields[0], fields[1]};
  return answer<NeighborLists>(place, [&](NeighborLists& found) {
    k ? set.nearest(queries_of(search), *k, found, {radius_of(search), wanted})
      : set.within(queries_of(search), radius_of(search), found, {wanted});
  });
}

void find_in_batches(const PointSet& set, const SearchTuple& search, std::optional<std::size_t> k,
                     std::array<bool, 2> fields, std::uint64_t batch_size,
                     const nb::typed<nb::callable, nb::any(std::size_t, Fields)>& receive) {
  const NeighborFields wanted{fields[0], fields[1]};
  NeighborLists lists;
  // Python takes the arrays, so each batch fills new ones.
  const NeighborBatch hand_over = [&](std::size_t first, const NeighborLists& /*filled*/) {
    call_back([&] { receive(first, fields_of(lists)); });
  };
  work([&] {
    k ? set.nearest_in_batches(queries_of(search), *k, lists, hand_over,
                               {radius_of(search), wanted, batch_size})
      : set.within_in_batches(queries_of(search), radius_of(search), lists, hand_over,
                              {wanted, batch_size});
  });
}

}  // namespace

void bind_point_set(nb::module_& module) {
  using Numbers = Array<std::uint32_t>;
  nb::class_<PointSet> type(module, "PointSet");
  type.def_static(
      "build", [](const Context& context, View points, const std::optional<Double3>& local_origin) {
        return owned([&] { return PointSet(context, points, {local_origin}); });
      });
  type.def("find", find_neighbors);
  type.def("find_in_batches", find_in_batches);
  type.def("count_within", [](const PointSet& self, Place place, const SearchTuple& search) {
    return answer<Numbers>(place, [&](Numbers& found) {
      self.count_within(queries_of(search), radius_of(search), found);
    });
  });
  type.def("update_points",
           [](PointSet& self, View points) { work([&] { self.update_points(points); }); });
  type.def("z_order", [](const PointSet& self, Place place) {
    return answer<Numbers>(place, [&](Numbers& found) { self.z_order(found); });
  });
  type.def("non_finite_points", released(&PointSet::non_finite_points));
  type.def("local_origin", released(&PointSet::local_origin));
  type.def("device_bytes", released(&PointSet::device_bytes));
}

}  // namespace kerf::python
