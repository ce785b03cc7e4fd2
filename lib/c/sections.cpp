#include "c/handles.hpp"

namespace kerf::c {
namespace {

template <class Target>
Pending section_of(const Target& target, const double* normal, const kerf_view& heights,
                   const kerf_section_options* given, kerf_results* results, bool later) {
  required(normal, "normal");
  const Double3 up{normal[0], normal[1], normal[2]};
  const View items = required_view(heights, "heights");
  const SectionOptions options{.mask = read_struct(given, KERF_SECTION_OPTIONS).mask};
  Sections& to = required(results, "results").sections;
  if (later) return target.section_async(up, items, to, options);
  target.section(up, items, to, options);
  return {};
}

}  // namespace
}  // namespace kerf::c

namespace c = kerf::c;

kerf_status kerf_section(const kerf_surface* mesh, const double* normal, kerf_view heights,
                         const kerf_section_options* options, kerf_results* results,
                         kerf_pending** pending, kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    return c::section_of(c::mesh_of(mesh), normal, heights, options, results, later);
  });
}

kerf_status kerf_assembly_section(const kerf_assembly* assembly, const double* normal,
                                  kerf_view heights, const kerf_section_options* options,
                                  kerf_results* results, kerf_pending** pending,
                                  kerf_error* error) {
  return c::now_or_later(pending, error, [&](bool later) {
    return c::section_of(c::assembly_of(assembly), normal, heights, options, results, later);
  });
}
