#pragma once

#include "kerf/c/assembly.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kerf_undercut_options {
  size_t size;
  uint32_t mask;
} kerf_undercut_options;

#define KERF_UNDERCUT_OPTIONS \
  { sizeof(kerf_undercut_options), 0xFFFFFFFFu }

/// Sets the defaults of KERF_UNDERCUT_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_undercut_options_init(kerf_undercut_options* options, size_t size,
                                                kerf_error* error);

/// Fills the KERF_UNDERCUT fields. `direction` has three numbers.
KERF_API kerf_status kerf_undercuts(const kerf_surface* mesh, const double* direction,
                                    const kerf_undercut_options* options, kerf_results* results,
                                    kerf_pending** pending, kerf_error* error);

/// The same for an instance by itself, hidden or not, in the world's frame and units.
KERF_API kerf_status kerf_assembly_instance_undercuts(const kerf_assembly* assembly,
                                                      uint32_t instance, const double* direction,
                                                      const kerf_undercut_options* options,
                                                      kerf_results* results, kerf_pending** pending,
                                                      kerf_error* error);

/// The undercut area of the last such query that filled `results`, or 0.
KERF_API kerf_status kerf_results_undercut_area(const kerf_results* results, double* area,
                                                kerf_error* error);

#ifdef __cplusplus
}
#endif
