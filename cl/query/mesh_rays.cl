// Rays against a mesh.
#include "query/mesh_surface.h"

#include "query/cast.h"
