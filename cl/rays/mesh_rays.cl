// Rays against a mesh.
#include "rays/mesh_surface.h"

#include "rays/cast.h"
