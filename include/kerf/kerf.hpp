#pragma once

// The whole of kerf::kerf. File formats are in kerf/io/, in the separate target kerf::io.

#include "kerf/array.hpp"
#include "kerf/assembly.hpp"
#include "kerf/context.hpp"
#include "kerf/distances.hpp"
#include "kerf/error.hpp"
#include "kerf/frames.hpp"
#include "kerf/height_field.hpp"
#include "kerf/hits.hpp"
#include "kerf/mesh.hpp"
#include "kerf/neighbors.hpp"
#include "kerf/pending.hpp"
#include "kerf/point_set.hpp"
#include "kerf/profile.hpp"
#include "kerf/progress.hpp"
#include "kerf/surface.hpp"
#include "kerf/thickness.hpp"
#include "kerf/tune.hpp"
#include "kerf/types.hpp"
#include "kerf/version.h"
#include "kerf/view.hpp"
