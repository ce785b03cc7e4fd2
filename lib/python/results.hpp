#pragma once

// The library's results, as their fields. Each of these takes the arrays out of its argument.

#include "arrays.hpp"
#include "kerf/kerf.hpp"

namespace kerf::python {

inline nb::any fields_of(UntypedArray& array) { return take(array); }
Fields fields_of(Hits& hits);
Fields fields_of(HitLists& lists);
Fields fields_of(InstanceHits& hits);
Fields fields_of(InstanceHitLists& lists);
Fields fields_of(ClosestPoints& closest);
Fields fields_of(InstancePoints& closest);
Fields fields_of(Containment& containment);
Fields fields_of(Walls& walls);
Fields fields_of(LeastWalls& walls);
Fields fields_of(Undercuts& found);
Fields fields_of(GridDistances& distances);
Fields fields_of(Sections& sections);
Fields fields_of(Selection& selection);
Fields fields_of(Snaps& snaps);
Fields fields_of(Clashes& clashes);
Fields fields_of(TrianglePairs& pairs);
Fields fields_of(NeighborLists& lists);
Fields fields_of(Frames& frames);
Fields fields_of(const MassProperties& mass);
Fields fields_of(const Clearance& nearest);

/// The context whose device is to hold the results, or none for the host.
using Place = const std::optional<Context>&;

/// The fields of new results, which `fill` fills as a job of work().
template <class Results, class Fill>
auto answer(Place place, const Fill& fill) {
  Results results = place ? Results(*place, Memory::device) : Results();
  work([&] { fill(results); });
  return fields_of(results);
}

}  // namespace kerf::python
