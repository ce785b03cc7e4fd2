#pragma once

#include "kerf/c/status.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { KERF_DEVICE_GPU, KERF_DEVICE_CPU, KERF_DEVICE_OTHER };

typedef struct kerf_device_info {
  size_t size;
  size_t index;
  const char* name;
  const char* vendor;
  const char* platform;
  const char* driver;
  uint64_t memory;          ///< Bytes.
  uint64_t largest_buffer;  ///< Bytes.
  uint64_t largest_group;   ///< Work-items.
  int32_t kind;
  uint32_t compute_units;
  int32_t has_double;
  int32_t correctly_rounded;
} kerf_device_info;

/// Calls `take` for every usable OpenCL device.
KERF_API kerf_status kerf_devices(void (*take)(void* user, const kerf_device_info* device),
                                  void* user, kerf_error* error);

enum { KERF_LOG_DEBUG, KERF_LOG_INFO, KERF_LOG_WARNING, KERF_LOG_OFF };

typedef struct kerf_context_options {
  size_t size;
  const char* device;           ///< An index, "gpu", "cpu" or a part of a name. Null: the best.
  const char* cache_directory;  ///< Null: the usual place. Empty: nowhere. UTF-8 on Windows.

  /// Null: standard error. Neither callback may use the context. They and `user` must stay until
  /// the context and all that was made from it are destroyed.
  void (*log)(void* user, int32_t level, const char* message);

  /// Anything but 0 cancels the call.
  int32_t (*progress)(void* user, const char* operation, double fraction);
  void* user;

  uint64_t memory_limit;  ///< Bytes. 0: what the device has.
  double launch_budget;   ///< Seconds. 0: no limit.
  uint64_t chunk;         ///< 0: kerf chooses.
  uint64_t group_size;    ///< 0: kerf chooses.
  int32_t log_level;
  int32_t trace;
} kerf_context_options;

#define KERF_CONTEXT_OPTIONS \
  { sizeof(kerf_context_options), NULL, NULL, NULL, NULL, NULL, 0, 0.1, 0, 0, KERF_LOG_WARNING, 0 }

/// Sets the defaults of KERF_CONTEXT_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_context_options_init(kerf_context_options* options, size_t size,
                                               kerf_error* error);

typedef struct kerf_context kerf_context;

KERF_API kerf_status kerf_context_create(const kerf_context_options* options,
                                         kerf_context** context, kerf_error* error);

/// Objects that were made from the context stay usable.
KERF_API void kerf_context_destroy(kerf_context* context);

/// The description belongs to the handle.
KERF_API kerf_status kerf_context_device(const kerf_context* context,
                                         const kerf_device_info** device, kerf_error* error);

/// While `cancelled` is not 0, calls end with KERF_CANCELLED before their next launch.
KERF_API kerf_status kerf_context_cancel(kerf_context* context, int32_t cancelled,
                                         kerf_error* error);

/// Gives pooled memory back to the driver.
KERF_API kerf_status kerf_context_trim(kerf_context* context, kerf_error* error);

/// Lets short calls go ahead of earlier asynchronous queries, though not of updates. You must then
/// wait for a query before you use its results or change its inputs.
KERF_API kerf_status kerf_context_allow_overtaking(kerf_context* context, int32_t allowed,
                                                   kerf_error* error);

typedef struct kerf_usage {
  size_t size;  ///< Set by the caller.
  uint64_t bytes_in_use;
  uint64_t bytes_held;
  uint64_t peak_bytes_held;
  uint64_t allocations;
  uint64_t programs_compiled;
  uint64_t programs_from_cache;
  uint64_t launches;
} kerf_usage;

KERF_API kerf_status kerf_context_usage(const kerf_context* context, kerf_usage* usage,
                                        kerf_error* error);

#ifdef __cplusplus
}
#endif
