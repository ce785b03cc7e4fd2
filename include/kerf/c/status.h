#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kerf/export.hpp"

#ifdef __cplusplus
extern "C" {
#endif

/// The triangle, point or instance number that stands for "none".
#define KERF_MISS 0xFFFFFFFFu

typedef int32_t kerf_status;
enum {
  KERF_OK,
  KERF_INVALID_ARGUMENT,  ///< The message names the argument or item. Objects keep their state.
  KERF_NO_DEVICE,
  KERF_BUILD_FAILED,
  KERF_OUT_OF_MEMORY,  ///< The context stays usable.
  KERF_DEVICE_FAILURE,
  KERF_FILE_ERROR,
  KERF_CANCELLED,   ///< The context stays usable.
  KERF_OTHER_ERROR  ///< Such as a thread that could not be started.
};

/// Every call that is given a kerf_error fills it in, also on success.
typedef struct kerf_error {
  kerf_status status;
  char message[4092];  ///< Empty for KERF_OK. One that was too long ends in "...".
} kerf_error;

/// As "major.minor.patch".
KERF_API const char* kerf_version(void);

/// An asynchronous call.
typedef struct kerf_pending kerf_pending;

/// Whether kerf_pending_wait() would return at once.
KERF_API int32_t kerf_pending_ready(const kerf_pending* pending);

/// Waits for the call, destroys the handle, and returns the call's status. A null handle counts as
/// complete.
KERF_API kerf_status kerf_pending_wait(kerf_pending* pending, kerf_error* error);

#ifdef __cplusplus
}
#endif
