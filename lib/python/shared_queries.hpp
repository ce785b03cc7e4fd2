#pragma once

// The queries that have the same form in several classes.

#include <tuple>

#include <nanobind/stl/tuple.h>

#include "results.hpp"

namespace kerf::python {

using Indices3 = std::array<std::uint64_t, 3>;

/// The origin, spacing, shape and first indices.
using GridTuple = std::tuple<Double3, Double3, Indices3, Indices3>;

inline SampleGrid grid_of(const GridTuple& grid) {
  const auto& [origin, spacing, shape, first] = grid;
  return {origin, spacing, shape, first};
}

/// Binds the four queries of rays. `options_of` makes their options from the one tuple that holds
/// them.
template <class Closest, class Lists, class Class, class Given, class Options>
void bind_ray_queries(Class& type, Options (*options_of)(const Given&)) {
  using Subject = typename Class::Type;
  const auto bind = [&]<class Results>(const char* name,
                                       void (Subject::*query)(View, Results&, const Options&)
                                           const) {
    type.def(name, [=](const Subject& self, Place place, View rays, const Given& given) {
      return answer<Results>(
          place, [&](Results& found) { (self.*query)(rays, found, options_of(given)); });
    });
  };
  bind.template operator()<Closest>("closest_hits", &Subject::closest_hits);
  bind.template operator()<Array<std::uint8_t>>("any_hits", &Subject::any_hits);
  bind.template operator()<Lists>("all_hits", &Subject::all_hits);
  bind.template operator()<Lists>("touched_hits", &Subject::touched_hits);
}

/// Binds what a Mesh and an Assembly both answer of points, grids, planes and mass.
template <class Closest, class Inside, class Class>
void bind_solid_queries(Class& type) {
  using Subject = typename Class::Type;
  using Flags = Array<std::uint8_t>;
  type.def("closest_points", [](const Subject& self, Place place, View points, double max_distance,
                                bool with_sign, std::array<bool, 2> fields, std::uint32_t mask) {
    const DistanceOptions options{max_distance, with_sign, {fields[0], fields[1]}, mask};
    return answer<Closest>(place,
                           [&](Closest& found) { self.closest_points(points, found, options); });
  });
  type.def("inside", [](const Subject& self, Place place, View points, std::uint32_t mask) {
    return answer<Inside>(place,
                          [&](Inside& found) { self.inside(points, found, {.mask = mask}); });
  });
  type.def("inside_grid",
           [](const Subject& self, Place place, const GridTuple& grid, std::uint32_t mask) {
             return answer<Flags>(place, [&](Flags& found) {
               self.inside_grid(grid_of(grid), found, {.mask = mask});
             });
           });
  type.def("surface_grid",
           [](const Subject& self, Place place, const GridTuple& grid, std::uint32_t mask) {
             return answer<Flags>(place, [&](Flags& found) {
               self.surface_grid(grid_of(grid), found, {.mask = mask});
             });
           });
  type.def("distance_grid", [](const Subject& self, Place place, const GridTuple& grid,
                               double max_distance, bool with_sign, std::uint32_t mask) {
    return answer<GridDistances>(place, [&](GridDistances& found) {
      self.distance_grid(grid_of(grid), found, {max_distance, with_sign, mask});
    });
  });
  type.def("section", [](const Subject& self, Place place, const Double3& normal, View heights,
                         std::uint32_t mask) {
    return answer<Sections>(place,
                            [&](Sections& found) { self.section(normal, heights, found, {mask}); });
  });
  type.def("mass_properties", [](const Subject& self, std::uint32_t mask) {
    return fields_of(result_of([&] { return self.mass_properties({mask}); }));
  });
}

}  // namespace kerf::python
