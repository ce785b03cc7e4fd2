#pragma once

#include "kerf/c/assembly.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kerf_mass_options {
  size_t size;
  uint32_t mask;  ///< Of a mesh's triangles, or of an assembly's instances.
} kerf_mass_options;

#define KERF_MASS_OPTIONS \
  { sizeof(kerf_mass_options), 0xFFFFFFFFu }

/// Sets the defaults of KERF_MASS_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_mass_options_init(kerf_mass_options* options, size_t size,
                                            kerf_error* error);

/// Of a solid of density 1, however it is wound.
typedef struct kerf_mass_info {
  size_t size;  ///< Set by the caller.
  double area;
  double volume;
  double centroid[3];
  double inertia[9];  ///< The tensor about the centroid, row by row.
  int32_t solid;      ///< 0 if a surface is open, so that only the area is sure.
} kerf_mass_info;

/// In an asynchronous call, it is kerf_pending_wait() that fills `mass`.
KERF_API kerf_status kerf_mass_properties(const kerf_surface* mesh,
                                          const kerf_mass_options* options, kerf_mass_info* mass,
                                          kerf_pending** pending, kerf_error* error);

/// The same for the sum of the instances that are not hidden.
KERF_API kerf_status kerf_assembly_mass_properties(const kerf_assembly* assembly,
                                                   const kerf_mass_options* options,
                                                   kerf_mass_info* mass, kerf_pending** pending,
                                                   kerf_error* error);

/// The same for triangles in host memory, with no context. `triangles` is left out for a soup, and
/// `poses` for one copy as it is.
KERF_API kerf_status kerf_host_mass_properties(kerf_view vertices, kerf_view triangles,
                                               kerf_view poses, kerf_mass_info* mass,
                                               kerf_error* error);

#ifdef __cplusplus
}
#endif
