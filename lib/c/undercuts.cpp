#include "c/handles.hpp"

namespace kerf::c {
namespace {

UndercutOptions undercut_options(const kerf_undercut_options* given) {
  return {.mask = read_struct(given, KERF_UNDERCUT_OPTIONS).mask};
}

Double3 pull_direction(const double* xyz) { return {required(xyz, "direction"), xyz[1], xyz[2]}; }

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_undercuts(const kerf_surface* mesh, const double* direction,
                           const kerf_undercut_options* options, kerf_results* results,
                           kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Mesh& target = c::mesh_of(mesh);
    const kerf::Double3 pull = c::pull_direction(direction);
    kerf::Undercuts& to = c::required(results, "results").undercuts;
    if (later) return target.undercuts_async(pull, to, c::undercut_options(options));
    target.undercuts(pull, to, c::undercut_options(options));
    return kerf::Pending();
  });
}

kerf_status kerf_assembly_instance_undercuts(const kerf_assembly* assembly, uint32_t instance,
                                             const double* direction,
                                             const kerf_undercut_options* options,
                                             kerf_results* results, kerf_pending** pending,
                                             kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    const kerf::Double3 pull = c::pull_direction(direction);
    const kerf::UndercutOptions chosen = c::undercut_options(options);
    kerf::Undercuts& to = c::required(results, "results").undercuts;
    if (later) return target.instance_undercuts_async(instance, pull, to, chosen);
    target.instance_undercuts(instance, pull, to, chosen);
    return kerf::Pending();
  });
}

kerf_status kerf_results_undercut_area(const kerf_results* results, double* area,
                                       kerf_error* error) {
  return c::guard(
      error, [&] { c::required(area, "area") = c::required(results, "results").undercuts.area; });
}
