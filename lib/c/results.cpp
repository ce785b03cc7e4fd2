#include "c/handles.hpp"

namespace c = kerf::c;

kerf_results::kerf_results(const kerf::Context& context, kerf::Memory memory)
    : lists(context, memory),
      any(context, memory),
      neighbors(context, memory),
      counts(context, memory),
      z_order(context, memory),
      frames(context, memory),
      closest(context, memory),
      inside(context, memory),
      walls(context, memory),
      instance_lists(context, memory),
      instance_points(context, memory),
      containment(context, memory),
      selection(context, memory),
      snaps(context, memory),
      pairs(context, memory),
      clashes(context, memory),
      least_walls(context, memory),
      inside_grid(context, memory),
      surface_grid(context, memory),
      grid_distances(context, memory),
      sections(context, memory),
      undercuts(context, memory) {
  fields[KERF_HIT_OFFSETS] = {&lists.offsets};
  fields[KERF_HIT_TRIANGLE] = {&lists.hits.triangle};
  fields[KERF_HIT_T] = {&lists.hits.t};
  fields[KERF_HIT_U] = {&lists.hits.u};
  fields[KERF_HIT_V] = {&lists.hits.v};
  fields[KERF_HIT_SIDE] = {&lists.hits.side};
  fields[KERF_HIT_POINT] = {&lists.hits.point};
  fields[KERF_HIT_T_DOUBLE] = {&lists.hits.t_double};
  fields[KERF_HIT_ANY] = {&any};
  fields[KERF_NEIGHBOR_OFFSETS] = {&neighbors.offsets};
  fields[KERF_NEIGHBOR_POINT] = {&neighbors.neighbors.point};
  fields[KERF_NEIGHBOR_DISTANCE] = {&neighbors.neighbors.distance};
  fields[KERF_NEIGHBOR_SQUARED_DISTANCE] = {&neighbors.neighbors.squared_distance};
  fields[KERF_NEIGHBOR_COUNT] = {&counts};
  fields[KERF_Z_ORDER] = {&z_order};
  fields[KERF_FRAME_NORMAL] = {&frames.normal};
  fields[KERF_FRAME_TANGENT] = {&frames.tangent};
  fields[KERF_FRAME_BITANGENT] = {&frames.bitangent};
  fields[KERF_FRAME_SIGN] = {&frames.sign};
  fields[KERF_FRAME_DEGENERATE] = {&frames.degenerate};
  fields[KERF_CLOSEST_TRIANGLE] = {&closest.triangle};
  fields[KERF_CLOSEST_DISTANCE] = {&closest.distance};
  fields[KERF_CLOSEST_POINT] = {&closest.point};
  fields[KERF_INSIDE] = {&inside};
  fields[KERF_WALL_THICKNESS] = {&walls.thickness};
  fields[KERF_WALL_OPPOSITE] = {&walls.opposite};
  fields[KERF_INSTANCE_HIT_OFFSETS] = {&instance_lists.offsets};
  fields[KERF_INSTANCE_HIT_INSTANCE] = {&instance_lists.hits.instance};
  fields[KERF_INSTANCE_HIT_TRIANGLE] = {&instance_lists.hits.triangle};
  fields[KERF_INSTANCE_HIT_T] = {&instance_lists.hits.t};
  fields[KERF_INSTANCE_HIT_U] = {&instance_lists.hits.u};
  fields[KERF_INSTANCE_HIT_V] = {&instance_lists.hits.v};
  fields[KERF_INSTANCE_HIT_SIDE] = {&instance_lists.hits.side};
  fields[KERF_INSTANCE_HIT_POINT] = {&instance_lists.hits.point};
  fields[KERF_INSTANCE_HIT_NORMAL] = {&instance_lists.hits.normal};
  fields[KERF_INSTANCE_CLOSEST_INSTANCE] = {&instance_points.instance};
  fields[KERF_INSTANCE_CLOSEST_TRIANGLE] = {&instance_points.triangle};
  fields[KERF_INSTANCE_CLOSEST_DISTANCE] = {&instance_points.distance};
  fields[KERF_INSTANCE_CLOSEST_POINT] = {&instance_points.point};
  fields[KERF_CONTAINMENT_INSIDE] = {&containment.inside};
  fields[KERF_CONTAINMENT_INSTANCE] = {&containment.instance};
  fields[KERF_SELECTION_INSTANCE] = {&selection.instance};
  fields[KERF_SELECTION_TRIANGLE] = {&selection.triangle};
  fields[KERF_SNAP_INSTANCE] = {&snaps.instance};
  fields[KERF_SNAP_TRIANGLE] = {&snaps.triangle};
  fields[KERF_SNAP_CORNER] = {&snaps.corner};
  fields[KERF_SNAP_OFFSET] = {&snaps.offset};
  fields[KERF_SNAP_T] = {&snaps.t};
  fields[KERF_SNAP_POINT] = {&snaps.point};
  fields[KERF_PAIR_A] = {&pairs.a};
  fields[KERF_PAIR_B] = {&pairs.b};
  fields[KERF_CLASH_A] = {&clashes.a};
  fields[KERF_CLASH_B] = {&clashes.b};
  fields[KERF_CLASH_KIND] = {&clashes.kind};
  fields[KERF_CLASH_DECIDED] = {&clashes.decided};
  fields[KERF_CLASH_DISTANCE] = {&clashes.distance};
  fields[KERF_CLASH_DEPTH] = {&clashes.depth};
  fields[KERF_CLASH_POINT] = {&clashes.point};
  fields[KERF_LEAST_WALL_THICKNESS] = {&least_walls.thickness};
  fields[KERF_LEAST_WALL_OPPOSITE] = {&least_walls.opposite};
  fields[KERF_LEAST_WALL_START] = {&least_walls.start};
  fields[KERF_LEAST_WALL_END] = {&least_walls.end};
  fields[KERF_GRID_INSIDE] = {&inside_grid};
  fields[KERF_GRID_SURFACE] = {&surface_grid};
  fields[KERF_GRID_DISTANCE] = {&grid_distances.floats};
  fields[KERF_GRID_DISTANCE_DOUBLE] = {&grid_distances.doubles};
  fields[KERF_SECTION_LOOP_OFFSETS] = {&sections.loop_offsets};
  fields[KERF_SECTION_POINT_OFFSETS] = {&sections.point_offsets};
  fields[KERF_SECTION_CLOSED] = {&sections.closed};
  fields[KERF_SECTION_AREA] = {&sections.area};
  fields[KERF_SECTION_OUTLINE] = {&sections.outline};
  fields[KERF_SECTION_INSTANCE] = {&sections.instance};
  fields[KERF_SECTION_POINT] = {&sections.point};
  fields[KERF_SECTION_TRIANGLE] = {&sections.triangle};
  fields[KERF_UNDERCUT_DRAFT] = {&undercuts.draft};
  fields[KERF_UNDERCUT_FLAG] = {&undercuts.undercut};
}

kerf_status kerf_results_create(const kerf_context* context, int32_t memory, kerf_results** results,
                                kerf_error* error) {
  return c::create(results, "results", error,
                   [&] { return kerf_results(c::context_of(context), c::memory_kind(memory)); });
}

void kerf_results_destroy(kerf_results* results) { delete results; }

kerf_status kerf_results_array(kerf_results* results, int32_t field, kerf_array** array,
                               kerf_error* error) {
  return c::guard(error, [&] {
    auto& fields = c::required(results, "results").fields;
    if (field < 0 || field >= std::ssize(fields)) c::refuse("there is no field {}", field);
    c::required(array, "array") = &fields[field];
  });
}

kerf_status kerf_results_view(kerf_results* results, int32_t field, kerf_view* view,
                              kerf_error* error) {
  kerf_array* array = nullptr;
  const kerf_status status = kerf_results_array(results, field, &array, error);
  return status != KERF_OK ? status : kerf_array_view(array, view, error);
}
