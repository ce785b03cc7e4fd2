// Rays against a height field.
#include "rays/height_surface.h"

#include "rays/cast.h"
