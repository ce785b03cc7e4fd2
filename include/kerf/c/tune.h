#pragma once

#include "kerf/c/context.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Calls `take` with the launches and copies so far, as JSON in the Chrome trace format.
KERF_API kerf_status kerf_context_trace(const kerf_context* context,
                                        void (*take)(void* user, const char* json), void* user,
                                        kerf_error* error);

typedef struct kerf_kernel_profile {
  size_t size;
  const char* name;
  uint64_t calls;
  double seconds;
  uint64_t bytes;
} kerf_kernel_profile;

/// Calls `take` with each kernel's totals since the last time, the most seconds first.
KERF_API kerf_status kerf_context_take_profile(kerf_context* context,
                                               void (*take)(void* user,
                                                            const kerf_kernel_profile* kernel),
                                               void* user, kerf_error* error);

typedef struct kerf_program {
  size_t size;
  const char* file;
  const char* options;
  const char* source;
  const char* build_log;
  const uint8_t* binary;
  size_t binary_size;
} kerf_program;

/// Calls `take` with each program that the context has needed so far.
KERF_API kerf_status kerf_context_programs(const kerf_context* context,
                                           void (*take)(void* user, const kerf_program* program),
                                           void* user, kerf_error* error);

/// Compiles the programs of `operations`: names, and then a null. Null: all. With `pending`, that
/// happens on a thread of its own, while other calls go on.
KERF_API kerf_status kerf_context_precompile(const kerf_context* context,
                                             const char* const* operations, kerf_pending** pending,
                                             kerf_error* error);

typedef struct kerf_tune_options {
  size_t size;
  const char* const* operations;  ///< Names, and then a null. Null: all.
  double scale;
  int32_t exhaustive;
  int32_t save;
} kerf_tune_options;

#define KERF_TUNE_OPTIONS \
  { sizeof(kerf_tune_options), NULL, 1, 0, 1 }

/// Sets the defaults of KERF_TUNE_OPTIONS. `size` is the caller's `sizeof *options`.
KERF_API kerf_status kerf_tune_options_init(kerf_tune_options* options, size_t size,
                                            kerf_error* error);

typedef struct kerf_tune_trial {
  uint32_t group;
  uint32_t items;
  double seconds;
  int32_t rejected;
} kerf_tune_trial;

typedef struct kerf_kernel_tuning {
  size_t size;
  const char* name;
  const char* operation;
  const kerf_tune_trial* trials;
  size_t trial_count;
  kerf_tune_trial before;
  kerf_tune_trial chosen;
} kerf_kernel_tuning;

typedef struct kerf_tune_report {
  size_t size;
  const kerf_device_info* device;
  const kerf_kernel_tuning* const* kernels;
  size_t kernel_count;
  uint64_t few_rays;
  const char* file;  ///< Empty if nothing was saved.
} kerf_tune_report;

/// Finds the fastest launches on a device, for the contexts that are created afterwards. `take`
/// may be null.
KERF_API kerf_status kerf_tune(const kerf_context_options* context,
                               const kerf_tune_options* options,
                               void (*take)(void* user, const kerf_tune_report* report), void* user,
                               kerf_error* error);

/// A null member leaves that choice as it was.
typedef struct kerf_kernel_choice {
  size_t size;
  const int32_t* serial_tiles;
  const uint64_t* few_rays;
  const uint64_t* many_rays;
} kerf_kernel_choice;

#define KERF_KERNEL_CHOICE \
  { sizeof(kerf_kernel_choice), NULL, NULL, NULL }

/// Sets the defaults of KERF_KERNEL_CHOICE. `size` is the caller's `sizeof *choice`.
KERF_API kerf_status kerf_kernel_choice_init(kerf_kernel_choice* choice, size_t size,
                                             kerf_error* error);

/// Overrides kerf's choice among kernels with the same answers.
KERF_API kerf_status kerf_context_choose_kernels(kerf_context* context,
                                                 const kerf_kernel_choice* choice,
                                                 kerf_error* error);

#ifdef __cplusplus
}
#endif
