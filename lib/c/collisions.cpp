#include "kerf/collisions.hpp"

#include "arrays/stream.hpp"
#include "arrays/views.hpp"
#include "c/handles.hpp"
#include "runtime/access.hpp"
#include "runtime/retry.hpp"

namespace kerf::c {
namespace {

static_assert(static_cast<int>(ClashKind::overlap) == KERF_OVERLAP &&
              static_cast<int>(ClashKind::touch) == KERF_TOUCH &&
              static_cast<int>(ClashKind::nearby) == KERF_NEARBY);

IntersectionOptions intersection_options(const kerf_intersection_options* given) {
  const auto from = read_struct(given, KERF_INTERSECTION_OPTIONS);
  return {.mask_a = from.mask_a, .mask_b = from.mask_b};
}

ClearanceOptions clearance_options(const kerf_clearance_options* given) {
  const auto from = read_struct(given, KERF_CLEARANCE_OPTIONS);
  return {.max_distance = from.max_distance, .mask_a = from.mask_a, .mask_b = from.mask_b};
}

void write_clearance(kerf_clearance_info* to, const Clearance& nearest) {
  kerf_clearance_info all{};
  all.distance = nearest.distance;
  std::ranges::copy(nearest.point_a, all.point_a);
  std::ranges::copy(nearest.point_b, all.point_b);
  all.triangle_a = nearest.triangle_a;
  all.triangle_b = nearest.triangle_b;
  write_struct(to, all, "nearest");
}

// Items of one instance number or more, from integers of any size in any memory.
template <class Item>
std::optional<std::vector<Item>> instance_list(const Context& context, const kerf_view& given,
                                               std::size_t width, std::string_view what) {
  const std::optional<View> view = optional_view(given, what);
  if (!view) return std::nullopt;
  const View items = detail::integer_items(*view, width, what);
  std::vector<Item> list(items.size());
  if (list.empty()) return list;
  detail::run_call(*detail::Access::runtime(context), "copy", [&](detail::Call& call) {
    detail::check_context(call, items);
    detail::convert_on_host(call, {items, Scalar::uint32}, list);
  });
  return list;
}

ClashOptions clash_options(const Context& context, const kerf_clash_options* given) {
  using Pair = std::array<std::uint32_t, 2>;
  const auto from = read_struct(given, KERF_CLASH_OPTIONS);
  return {
      .tolerance = from.tolerance != nullptr ? std::optional(*from.tolerance) : std::nullopt,
      .clearance = from.clearance,
      .with_depth = from.with_depth != 0,
      .first = instance_list<std::uint32_t>(context, from.first, 1, "first"),
      .second = instance_list<std::uint32_t>(context, from.second, 1, "second"),
      .excluded =
          instance_list<Pair>(context, from.excluded, 2, "excluded").value_or(std::vector<Pair>()),
      .mask = from.mask,
      .effort = from.effort};
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_intersections(const kerf_surface* mesh_a, const double* pose_a,
                               const kerf_surface* mesh_b, const double* pose_b,
                               const kerf_intersection_options* options, kerf_results* results,
                               kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Mesh& a = c::mesh_of(mesh_a, "mesh_a");
    const kerf::Mesh& b = c::mesh_of(mesh_b, "mesh_b");
    const kerf::Pose at_a = c::optional_pose(pose_a);
    const kerf::Pose at_b = c::optional_pose(pose_b);
    const kerf::IntersectionOptions chosen = c::intersection_options(options);
    kerf::TrianglePairs& to = c::required(results, "results").pairs;
    if (later) return kerf::intersections_async(a, at_a, b, at_b, to, chosen);
    kerf::intersections(a, at_a, b, at_b, to, chosen);
    return kerf::Pending();
  });
}

kerf_status kerf_intersects(const kerf_surface* mesh_a, const double* pose_a,
                            const kerf_surface* mesh_b, const double* pose_b,
                            const kerf_intersection_options* options, int32_t* found,
                            kerf_error* error) {
  return c::guard(error, [&] {
    int32_t& answer = c::required(found, "found");
    answer = kerf::intersects(c::mesh_of(mesh_a, "mesh_a"), c::optional_pose(pose_a),
                              c::mesh_of(mesh_b, "mesh_b"), c::optional_pose(pose_b),
                              c::intersection_options(options));
  });
}

kerf_status kerf_self_intersections(const kerf_surface* mesh,
                                    const kerf_intersection_options* options, kerf_results* results,
                                    kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Mesh& target = c::mesh_of(mesh);
    kerf::TrianglePairs& to = c::required(results, "results").pairs;
    if (later) return kerf::self_intersections_async(target, to, c::intersection_options(options));
    kerf::self_intersections(target, to, c::intersection_options(options));
    return kerf::Pending();
  });
}

kerf_status kerf_intersects_itself(const kerf_surface* mesh,
                                   const kerf_intersection_options* options, int32_t* found,
                                   kerf_error* error) {
  return c::guard(error, [&] {
    int32_t& answer = c::required(found, "found");
    answer = kerf::intersects_itself(c::mesh_of(mesh), c::intersection_options(options));
  });
}

kerf_status kerf_clearance(const kerf_surface* mesh_a, const double* pose_a,
                           const kerf_surface* mesh_b, const double* pose_b,
                           const kerf_clearance_options* options, kerf_clearance_info* nearest,
                           kerf_pending** pending, kerf_error* error) {
  const auto ask = [&](const auto& query) {
    c::check_struct_size(c::required(nearest, "nearest").size, sizeof *nearest,
                         alignof(kerf_clearance_info), "nearest");
    return query(c::mesh_of(mesh_a, "mesh_a"), c::optional_pose(pose_a),
                 c::mesh_of(mesh_b, "mesh_b"), c::optional_pose(pose_b),
                 c::clearance_options(options));
  };
  if (pending == nullptr) {
    return c::guard(error, [&] { c::write_clearance(nearest, ask(kerf::clearance)); });
  }
  return c::create(pending, "pending", error, [&] {
    const auto answer = std::make_shared<kerf::Clearance>();
    return kerf_pending{.deliver = [nearest, answer] { c::write_clearance(nearest, *answer); },
                        .call = ask([&](const auto& a, const auto& at_a, const auto& b,
                                        const auto& at_b, const auto& chosen) {
                          return kerf::clearance_async(a, at_a, b, at_b, *answer, chosen);
                        })};
  });
}

kerf_status kerf_assembly_clashes(const kerf_assembly* assembly, const kerf_clash_options* options,
                                  kerf_results* results, kerf_pending** pending,
                                  kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    const kerf::ClashOptions chosen = c::clash_options(assembly->context, options);
    kerf::Clashes& to = c::required(results, "results").clashes;
    if (later) return target.clashes_async(to, chosen);
    target.clashes(to, chosen);
    return kerf::Pending();
  });
}
