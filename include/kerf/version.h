#pragma once

// The version of these headers, for C and C++. The build reads the three numbers from this file.
// kerf_version() and kerf::version() give that of the library which a program runs with.

#define KERF_VERSION_MAJOR 0
#define KERF_VERSION_MINOR 1
#define KERF_VERSION_PATCH 0

/// Whether these headers are of the given version or a later one. It works in `#if`.
#define KERF_VERSION_AT_LEAST(major, minor, patch)                \
  (KERF_VERSION_MAJOR != (major)   ? KERF_VERSION_MAJOR > (major) \
   : KERF_VERSION_MINOR != (minor) ? KERF_VERSION_MINOR > (minor) \
                                   : KERF_VERSION_PATCH >= (patch))
