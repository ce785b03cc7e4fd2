#pragma once

// The C API of kerf::kerf, for C99 or C++. Each function does what its namesake in the C++ headers
// does. These rules hold for all:
//
// - One that can fail returns a kerf_status, and takes a kerf_error last, which may be null.
// - A handle that is created is destroyed by its own function, which accepts null. Handles may be
//   destroyed in any order, except while a call uses them.
// - A struct that starts with `size` can grow. Start options from their macro, which sets that and
//   the defaults; null options are the defaults. Where macros cannot be expanded, the struct's
//   `_init` function does the same. It writes no more than the size that it is given.
// - With a `pending` that is not null, a call is asynchronous. Its arrays and results must stay
//   until kerf_pending_wait().
// - What a callback is given is valid until it returns.

#include "kerf/c/array.h"
#include "kerf/c/assembly.h"
#include "kerf/c/collisions.h"
#include "kerf/c/context.h"
#include "kerf/c/frames.h"
#include "kerf/c/grids.h"
#include "kerf/c/mass.h"
#include "kerf/c/opencl.h"
#include "kerf/c/point_set.h"
#include "kerf/c/results.h"
#include "kerf/c/sections.h"
#include "kerf/c/selection.h"
#include "kerf/c/status.h"
#include "kerf/c/surface.h"
#include "kerf/c/tune.h"
#include "kerf/c/undercuts.h"
#include "kerf/version.h"
