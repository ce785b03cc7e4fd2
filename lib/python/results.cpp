#include "results.hpp"

namespace kerf::python {
namespace {

struct NamedArray {
  const char* name;
  UntypedArray& array;
  Bytes bytes = Bytes::flags;
};

Fields take_all(std::initializer_list<NamedArray> arrays, Fields fields = {}) {
  for (const auto& [name, array, bytes] : arrays) fields[name] = take(array, bytes);
  return fields;
}

std::int32_t signed_number(std::uint32_t number) { return static_cast<std::int32_t>(number); }

}  // namespace

Fields fields_of(Hits& hits) {
  return take_all({{"triangle", hits.triangle},
                   {"t", hits.t},
                   {"u", hits.u},
                   {"v", hits.v},
                   {"side", hits.side},
                   {"point", hits.point},
                   {"t_double", hits.t_double}});
}

Fields fields_of(HitLists& lists) {
  return take_all({{"offsets", lists.offsets}}, fields_of(lists.hits));
}

Fields fields_of(InstanceHits& hits) {
  return take_all({{"instance", hits.instance},
                   {"triangle", hits.triangle},
                   {"t", hits.t},
                   {"u", hits.u},
                   {"v", hits.v},
                   {"side", hits.side},
                   {"point", hits.point},
                   {"normal", hits.normal}});
}

Fields fields_of(InstanceHitLists& lists) {
  return take_all({{"offsets", lists.offsets}}, fields_of(lists.hits));
}

Fields fields_of(ClosestPoints& closest) {
  return take_all(
      {{"triangle", closest.triangle}, {"distance", closest.distance}, {"point", closest.point}});
}

Fields fields_of(InstancePoints& closest) {
  return take_all({{"instance", closest.instance},
                   {"triangle", closest.triangle},
                   {"distance", closest.distance},
                   {"point", closest.point}});
}

Fields fields_of(Containment& containment) {
  return take_all({{"inside", containment.inside}, {"instance", containment.instance}});
}

Fields fields_of(Walls& walls) {
  return take_all({{"thickness", walls.thickness}, {"opposite", walls.opposite}});
}

Fields fields_of(LeastWalls& walls) {
  return take_all({{"thickness", walls.thickness},
                   {"opposite", walls.opposite},
                   {"start", walls.start},
                   {"end", walls.end}});
}

Fields fields_of(Undercuts& found) {
  Fields fields = take_all({{"draft", found.draft}, {"undercut", found.undercut}});
  fields["area"] = found.area;
  return fields;
}

Fields fields_of(GridDistances& distances) {
  return take_all({{"floats", distances.floats}, {"doubles", distances.doubles}});
}

Fields fields_of(Sections& sections) {
  return take_all({{"loop_offsets", sections.loop_offsets},
                   {"point_offsets", sections.point_offsets},
                   {"closed", sections.closed},
                   {"area", sections.area},
                   {"outline", sections.outline},
                   {"instance", sections.instance},
                   {"point", sections.point},
                   {"triangle", sections.triangle}});
}

Fields fields_of(Selection& selection) {
  return take_all({{"instance", selection.instance}, {"triangle", selection.triangle}});
}

Fields fields_of(Snaps& snaps) {
  return take_all({{"instance", snaps.instance},
                   {"triangle", snaps.triangle},
                   {"corner", snaps.corner, Bytes::numbers},
                   {"offset", snaps.offset},
                   {"t", snaps.t},
                   {"point", snaps.point}});
}

Fields fields_of(Clashes& clashes) {
  return take_all({{"a", clashes.a},
                   {"b", clashes.b},
                   {"kind", clashes.kind, Bytes::numbers},
                   {"decided", clashes.decided},
                   {"distance", clashes.distance},
                   {"depth", clashes.depth},
                   {"point", clashes.point}});
}

Fields fields_of(TrianglePairs& pairs) { return take_all({{"a", pairs.a}, {"b", pairs.b}}); }

Fields fields_of(NeighborLists& lists) {
  Neighbors& found = lists.neighbors;
  return take_all({{"offsets", lists.offsets},
                   {"point", found.point},
                   {"distance", found.distance},
                   {"squared_distance", found.squared_distance}});
}

Fields fields_of(Frames& frames) {
  return take_all({{"normal", frames.normal},
                   {"tangent", frames.tangent},
                   {"bitangent", frames.bitangent},
                   {"sign", frames.sign},
                   {"degenerate", frames.degenerate, Bytes::numbers}});
}

Fields fields_of(const MassProperties& mass) {
  Fields fields;
  fields["area"] = mass.area;
  fields["volume"] = mass.volume;
  fields["centroid"] = mass.centroid;
  fields["inertia"] = mass.inertia;
  fields["solid"] = mass.solid;
  return fields;
}

Fields fields_of(const Clearance& nearest) {
  Fields fields;
  fields["distance"] = nearest.distance;
  fields["triangle_a"] = signed_number(nearest.triangle_a);
  fields["triangle_b"] = signed_number(nearest.triangle_b);
  fields["point_a"] = nearest.point_a;
  fields["point_b"] = nearest.point_b;
  return fields;
}

}  // namespace kerf::python
