#include "c/handles.hpp"

namespace kerf::c {
namespace {

// A std::array of doubles, nested or not, from the caller's numbers.
template <class Numbers>
Numbers read_doubles(const double* given, std::string_view what) {
  Numbers numbers;
  std::memcpy(numbers.data(), &required(given, what), sizeof numbers);
  return numbers;
}

void write_region(double* to, const Region& region) {
  std::memcpy(&required(to, "region"), region.data(), sizeof region);
}

SelectionOptions selection_options(const kerf_selection_options* given) {
  const auto from = read_struct(given, KERF_SELECTION_OPTIONS);
  return {.triangles = from.triangles != 0,
          .wholly_within = from.wholly_within != 0,
          .mask = from.mask};
}

SnapOptions snap_options(const kerf_snap_options* given) {
  const auto from = read_struct(given, KERF_SNAP_OPTIONS);
  return {.to = choose(from.to, {SnapTo::edge, SnapTo::vertex}, "kind of snap"),
          .cone_angle = from.cone_angle,
          .radius = from.radius,
          .mask = from.mask};
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_box_region(const double* low, const double* high, const double* pose,
                            double* region, kerf_error* error) {
  return c::guard(error, [&] {
    const auto from = c::read_doubles<kerf::Double3>(low, "low");
    const auto to = c::read_doubles<kerf::Double3>(high, "high");
    c::write_region(region, kerf::box_region(from, to, c::optional_pose(pose)));
  });
}

kerf_status kerf_frustum_region(const double* corners, double* region, kerf_error* error) {
  return c::guard(error, [&] {
    const auto points = c::read_doubles<std::array<kerf::Double3, 8>>(corners, "corners");
    c::write_region(region, kerf::frustum_region(points));
  });
}

kerf_status kerf_assembly_select(const kerf_assembly* assembly, const double* region,
                                 const kerf_selection_options* options, kerf_results* results,
                                 kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    const auto planes = c::read_doubles<kerf::Region>(region, "region");
    kerf::Selection& to = c::required(results, "results").selection;
    if (later) return target.select_async(planes, to, c::selection_options(options));
    target.select(planes, to, c::selection_options(options));
    return kerf::Pending();
  });
}

kerf_status kerf_assembly_snap(const kerf_assembly* assembly, kerf_view rays,
                               const kerf_snap_options* options, kerf_results* results,
                               kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    const kerf::Assembly& target = c::assembly_of(assembly);
    const kerf::View items = c::required_view(rays, "rays");
    kerf::Snaps& to = c::required(results, "results").snaps;
    if (later) return target.snap_async(items, to, c::snap_options(options));
    target.snap(items, to, c::snap_options(options));
    return kerf::Pending();
  });
}
