"""Geometry queries on OpenCL: rays, distances, thickness, clashes, sections and neighbours.

mesh = kerf.load("part.stl")  # or kerf.Mesh(vertices, triangles)
hits = mesh.closest_hits(origins, directions)
hits.triangle, hits.t, hits.point
"""

from . import _core
from . import trimesh as trimesh  # Not in __all__, where it would hide the package trimesh.
from ._arrays import DeviceArray, to_device
from ._assembly import Assembly, Instance, Part
from ._assembly_rays import box_region, frustum_region
from ._collisions import clearance, intersections, intersects, intersects_itself, self_intersections
from ._context import Context, DeviceInfo, Usage, default_context, devices, set_default_context
from ._core import Error
from ._files import (
    MeshData,
    load,
    load_assembly,
    load_height_field,
    read_mesh,
    read_points,
    read_rays,
)
from ._frames import Topology, triangle_frames
from ._height_field import HeightField
from ._mesh import Mesh
from ._point_set import PointSet
from ._progress import progress, progress_bars
from ._render import Picture
from ._results import (
    Clashes,
    Clearance,
    ClosestPoints,
    Containment,
    Frames,
    HitLists,
    Hits,
    InstanceHitLists,
    InstanceHits,
    InstancePoints,
    LeastWalls,
    Loop,
    MassProperties,
    NeighborLists,
    Neighbors,
    Sections,
    Selection,
    Snaps,
    TrianglePairs,
    Undercuts,
    Walls,
)
from ._solid import mass_properties

__all__ = [
    "Assembly",
    "Clashes",
    "Clearance",
    "ClosestPoints",
    "Containment",
    "Context",
    "DeviceArray",
    "DeviceInfo",
    "Error",
    "Frames",
    "HeightField",
    "HitLists",
    "Hits",
    "Instance",
    "InstanceHitLists",
    "InstanceHits",
    "InstancePoints",
    "LeastWalls",
    "Loop",
    "MassProperties",
    "Mesh",
    "MeshData",
    "NeighborLists",
    "Neighbors",
    "Part",
    "Picture",
    "PointSet",
    "Sections",
    "Selection",
    "Snaps",
    "Topology",
    "TrianglePairs",
    "Undercuts",
    "Usage",
    "Walls",
    "box_region",
    "clearance",
    "default_context",
    "devices",
    "frustum_region",
    "intersections",
    "intersects",
    "intersects_itself",
    "load",
    "load_assembly",
    "load_height_field",
    "mass_properties",
    "progress",
    "progress_bars",
    "read_mesh",
    "read_points",
    "read_rays",
    "self_intersections",
    "set_default_context",
    "to_device",
    "triangle_frames",
]

__version__: str = _core.version()

# A pickle names a class by its module, and must still open once the private modules have changed.
for _name in __all__:
    globals()[_name].__module__ = __name__
