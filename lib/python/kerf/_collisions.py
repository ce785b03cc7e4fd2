"""One mesh against another, and against itself."""

import math
from typing import SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import ALL_BITS, bits, pose, real
from ._mesh import Mesh
from ._results import Clearance, TrianglePairs
from ._tables import result

Pose = list[list[float]]


def intersections(
    a: Mesh,
    b: Mesh,
    *,
    pose_a: ArrayLike | None = None,
    pose_b: ArrayLike | None = None,
    mask_a: SupportsIndex = ALL_BITS,
    mask_b: SupportsIndex = ALL_BITS,
    on_device: bool = False,
) -> TrianglePairs:
    """${intersections}

    A pose is a 3 by 4 or 4 by 4 matrix that places its mesh, or None for the identity. Each mask
    says which triangles of its mesh are seen.
    """
    pair = _pair(a, b, pose_a, pose_b, mask_a, mask_b)
    found = _core.intersections(a._place(on_device), *pair)
    return result(TrianglePairs, found, a._device(on_device))


def intersects(
    a: Mesh,
    b: Mesh,
    *,
    pose_a: ArrayLike | None = None,
    pose_b: ArrayLike | None = None,
    mask_a: SupportsIndex = ALL_BITS,
    mask_b: SupportsIndex = ALL_BITS,
) -> bool:
    """${intersects}"""
    return _core.intersects(*_pair(a, b, pose_a, pose_b, mask_a, mask_b))


def clearance(
    a: Mesh,
    b: Mesh,
    *,
    pose_a: ArrayLike | None = None,
    pose_b: ArrayLike | None = None,
    mask_a: SupportsIndex = ALL_BITS,
    mask_b: SupportsIndex = ALL_BITS,
    max_distance: SupportsFloat = math.inf,
) -> Clearance:
    """${clearance}

    ${ClearanceOptions::max_distance}
    """
    pair = _pair(a, b, pose_a, pose_b, mask_a, mask_b)
    found = _core.clearance(*pair, real(max_distance, "max_distance"))
    points = {name: np.array(found[name]) for name in ("point_a", "point_b")}
    return result(Clearance, found | points)


def self_intersections(
    mesh: Mesh, *, mask: SupportsIndex = ALL_BITS, on_device: bool = False
) -> TrianglePairs:
    """${self_intersections}"""
    core = _core_of(mesh)
    found = _core.self_intersections(mesh._place(on_device), core, bits(mask))
    return result(TrianglePairs, found, mesh._device(on_device))


def intersects_itself(mesh: Mesh, *, mask: SupportsIndex = ALL_BITS) -> bool:
    """${intersects_itself}"""
    return _core.intersects_itself(_core_of(mesh), bits(mask))


def _core_of(mesh: Mesh) -> _core.Mesh:
    if not isinstance(mesh, Mesh):
        raise ValueError(f"a kerf.Mesh is needed, not {mesh!r}")
    return mesh._core


def _pair(
    a: Mesh,
    b: Mesh,
    pose_a: ArrayLike | None,
    pose_b: ArrayLike | None,
    mask_a: SupportsIndex,
    mask_b: SupportsIndex,
) -> tuple[_core.Mesh, Pose, _core.Mesh, Pose, list[int]]:
    masks = [bits(mask_a, "mask_a"), bits(mask_b, "mask_b")]
    return _core_of(a), pose(pose_a, "pose_a"), _core_of(b), pose(pose_b, "pose_b"), masks
