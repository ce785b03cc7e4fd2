#pragma once

#include "kerf/c/assembly.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kerf_section_options {
  size_t size;
  uint32_t mask;
} kerf_section_options;

#define KERF_SECTION_OPTIONS \
  { sizeof(kerf_section_options), 0xFFFFFFFFu }

/// Sets the defaults of KERF_SECTION_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_section_options_init(kerf_section_options* options, size_t size,
                                               kerf_error* error);

/// Cuts a mesh just above each of some parallel planes, and fills the KERF_SECTION fields. `normal`
/// is three numbers, which an asynchronous call copies. `heights` (floats or doubles) are the
/// planes' distances from zero along the unit normal.
KERF_API kerf_status kerf_section(const kerf_surface* mesh, const double* normal, kerf_view heights,
                                  const kerf_section_options* options, kerf_results* results,
                                  kerf_pending** pending, kerf_error* error);

/// kerf_section() of each instance by itself, in the world's frame.
KERF_API kerf_status kerf_assembly_section(const kerf_assembly* assembly, const double* normal,
                                           kerf_view heights, const kerf_section_options* options,
                                           kerf_results* results, kerf_pending** pending,
                                           kerf_error* error);

#ifdef __cplusplus
}
#endif
