#pragma once

#include "kerf/version.h"

// KERF_API marks what the shared library exports; every other symbol is hidden.
#if defined(KERF_STATIC)
#define KERF_API
#elif defined(_WIN32)
#if defined(KERF_BUILDING)
#define KERF_API __declspec(dllexport)
#else
#define KERF_API __declspec(dllimport)
#endif
#else
#define KERF_API __attribute__((visibility("default")))
#endif
