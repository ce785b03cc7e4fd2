#pragma once

// References for an assembly: loops over its flattened triangles in more than double precision,
// which share no code with the kernels. Each throws if too few of its answers are clear.

#include "conform/answer.hpp"
#include "conform/assembly_scenes.hpp"

namespace kerf::conform {

/// Each takes results with every field.
Answer hit_answer(const InstanceHitLists& lists);
Answer hit_answer(const InstanceHits& closest);
Answer point_answer(const InstancePoints& closest);
Answer holder_answer(const Containment& containment);
Answer snap_answer(const Snaps& snaps);

/// All hits of each ray, or only its first. A ray that passes near an edge is unclear.
Answer plain_instance_hits(const HostAssembly& scene, const std::vector<DoubleRay>& rays,
                           bool only_first);

/// Signed distances. Where several triangles are about as near, any of them will do.
Answer plain_instance_points(const HostAssembly& scene, const std::vector<Double3>& points);
Answer plain_holders(const HostAssembly& scene, const std::vector<Double3>& points);
Answer plain_snaps(const HostAssembly& scene, const std::vector<DoubleRay>& rays,
                   const SnapOptions& options);

/// A row for each triangle of each instance, or for each instance: 1 if it is selected.
Answer selection_answer(const HostAssembly& scene, const Selection& selection, bool triangles);
Answer plain_selection(const HostAssembly& scene, const Region& region,
                       const SelectionOptions& options);

}  // namespace kerf::conform
