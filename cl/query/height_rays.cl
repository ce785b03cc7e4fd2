// Rays against a height field.
#include "query/height_surface.h"

#include "query/cast.h"
