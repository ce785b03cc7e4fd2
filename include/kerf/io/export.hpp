#pragma once

#include "kerf/version.h"

// KERF_IO_API marks what the shared library kerf::io exports; every other symbol is hidden.
#if defined(KERF_STATIC)
#define KERF_IO_API
#elif defined(_WIN32)
#if defined(KERF_IO_BUILDING)
#define KERF_IO_API __declspec(dllexport)
#else
#define KERF_IO_API __declspec(dllimport)
#endif
#else
#define KERF_IO_API __attribute__((visibility("default")))
#endif
