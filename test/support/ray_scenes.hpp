#pragma once

// The scenes and the plain loop that the tests share with `kerf conform`.

#include "conform/ray_scenes.hpp"

namespace kerf::test {
using namespace conform;
}
