#pragma once

#include "kerf/c/results.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kerf_point_set kerf_point_set;

typedef struct kerf_point_set_options {
  size_t size;
  const double* local_origin;  ///< Three numbers. Null: kerf chooses.
} kerf_point_set_options;

#define KERF_POINT_SET_OPTIONS \
  { sizeof(kerf_point_set_options), NULL }

/// Sets the defaults of KERF_POINT_SET_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_point_set_options_init(kerf_point_set_options* options, size_t size,
                                                 kerf_error* error);

/// `points` are floats or doubles of width 2 or 3.
KERF_API kerf_status kerf_point_set_create(const kerf_context* context, kerf_view points,
                                           const kerf_point_set_options* options,
                                           kerf_point_set** set, kerf_error* error);
KERF_API void kerf_point_set_destroy(kerf_point_set* set);
KERF_API kerf_status kerf_point_set_update(kerf_point_set* set, kerf_view points,
                                           kerf_error* error);

/// Fills KERF_Z_ORDER.
KERF_API kerf_status kerf_point_set_z_order(const kerf_point_set* set, kerf_results* results,
                                            kerf_error* error);

typedef struct kerf_point_set_info {
  size_t size;  ///< Set by the caller.
  size_t point_count;
  size_t dimensions;
  size_t non_finite_points;
  uint64_t device_bytes;
  double local_origin[3];
} kerf_point_set_info;

KERF_API kerf_status kerf_point_set_describe(const kerf_point_set* set, kerf_point_set_info* info,
                                             kerf_error* error);

typedef struct kerf_neighbor_options {
  size_t size;
  kerf_view radii;  ///< One for each query, in place of `radius`.

  /// If set, the results are filled with batch after batch of whole lists, those of the queries
  /// from number `first` on, and this is called for each. It may call kerf. Anything but 0 cancels
  /// the search.
  int32_t (*take_batch)(void* user, size_t first, kerf_results* results);
  void* user;
  uint64_t batch_size;  ///< The most neighbours in a batch of several queries. 0: kerf chooses.

  int32_t with_distance;
  int32_t with_squared_distance;
  int32_t in_z_order;  ///< Takes the set's own points as queries in the order of KERF_Z_ORDER.
} kerf_neighbor_options;

#define KERF_NEIGHBOR_OPTIONS \
  { sizeof(kerf_neighbor_options), KERF_NO_VIEW, NULL, NULL, 0, 1, 0, 0 }

/// Sets the defaults of KERF_NEIGHBOR_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_neighbor_options_init(kerf_neighbor_options* options, size_t size,
                                                kerf_error* error);

// With `queries` left out, they are the set's own points. `radius` may be INFINITY.

/// These two fill the KERF_NEIGHBOR fields, except the count.
KERF_API kerf_status kerf_nearest(const kerf_point_set* set, kerf_view queries, size_t k,
                                  double radius, const kerf_neighbor_options* options,
                                  kerf_results* results, kerf_error* error);
KERF_API kerf_status kerf_within(const kerf_point_set* set, kerf_view queries, double radius,
                                 const kerf_neighbor_options* options, kerf_results* results,
                                 kerf_error* error);

/// Fills KERF_NEIGHBOR_COUNT. It uses only the options `radii` and `in_z_order`.
KERF_API kerf_status kerf_count_within(const kerf_point_set* set, kerf_view queries, double radius,
                                       const kerf_neighbor_options* options, kerf_results* results,
                                       kerf_error* error);

#ifdef __cplusplus
}
#endif
