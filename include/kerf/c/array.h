#pragma once

#include "kerf/c/context.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The types of number. 0 is none, and marks a view that is left out.
enum {
  KERF_INT8 = 1,
  KERF_UINT8,
  KERF_INT32,
  KERF_UINT32,
  KERF_INT64,
  KERF_UINT64,
  KERF_FLOAT32,
  KERF_FLOAT64,
  KERF_INT16,
  KERF_UINT16
};

enum { KERF_MEMORY_HOST, KERF_MEMORY_PINNED, KERF_MEMORY_DEVICE };

typedef struct kerf_array kerf_array;

/// `count` items of `width` numbers each, in the caller's memory or in an array. It owns nothing.
/// A view of an array may narrow `offset`, `count` and `width`, and keeps the rest.
typedef struct kerf_view {
  const void* data;   ///< Null for device memory. kerf writes here if the view is a destination.
  kerf_array* array;  ///< Null for the caller's memory.
  size_t offset;      ///< Bytes from the start to the first number.
  size_t count;
  size_t width;
  size_t stride;  ///< Bytes from one item to the next. 0: they are packed.
  int32_t scalar;
} kerf_view;

#define KERF_NO_VIEW \
  { NULL, NULL, 0, 0, 0, 0, 0 }

/// For an argument that is left out.
static inline kerf_view kerf_no_view(void) {
  const kerf_view view = KERF_NO_VIEW;
  return view;
}

/// Packed items in the caller's memory.
static inline kerf_view kerf_view_of(const void* data, int32_t scalar, size_t count, size_t width) {
  const kerf_view view = {data, NULL, 0, count, width, 0, scalar};
  return view;
}

/// `count` unset items.
KERF_API kerf_status kerf_array_create(const kerf_context* context, int32_t memory, int32_t scalar,
                                       size_t count, size_t width, kerf_array** array,
                                       kerf_error* error);

/// Does nothing to an array that belongs to a kerf_results.
KERF_API void kerf_array_destroy(kerf_array* array);

/// Keeps the first items. Growing invalidates views.
KERF_API kerf_status kerf_array_resize(kerf_array* array, size_t count, kerf_error* error);

/// All of its items.
KERF_API kerf_status kerf_array_view(kerf_array* array, kerf_view* view, kerf_error* error);

/// Copies between any two kinds of memory. The views have the same count, width and scalar.
KERF_API kerf_status kerf_copy(kerf_view from, kerf_view to, kerf_error* error);

#ifdef __cplusplus
}
#endif
