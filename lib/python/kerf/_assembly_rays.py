"""What an assembly answers of rays and regions."""

from typing import Any, Literal, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _core
from ._arguments import ALL_BITS, FieldChoice, FieldNames, bits, choice, doubles, real, vector
from ._arrays import Array
from ._rays import given_rays, ignored
from ._resident import Resident
from ._results import InstanceHitLists, InstanceHits, Selection, Snaps
from ._tables import result, returned

INSTANCE_HIT_FIELDS = FieldChoice(
    "t", "u v", "side", "point", "normal", always="instance triangle", on_request="normal"
)


class AssemblyRays(Resident[_core.Assembly]):
    def closest_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike | None = None,
        *,
        t_min: ArrayLike | None = None,
        t_max: ArrayLike | None = None,
        ignore_instance: ArrayLike | None = None,
        ignore_triangle: ArrayLike | None = None,
        mask: SupportsIndex = ALL_BITS,
        fields: FieldNames = None,
        on_device: bool = False,
    ) -> InstanceHits:
        """${Assembly::closest_hits}

        The rays are given as to Mesh.closest_hits().

        ${InstanceRayOptions::*}
        fields: The fields to fill besides `instance` and `triangle`. None: all but `normal`.
        """
        rays, shape = given_rays(self.context, origins, directions, t_min, t_max)
        flags, without = INSTANCE_HIT_FIELDS(fields)
        options = _ray_options(flags, ignore_instance, ignore_triangle, mask, shape)
        found = self._core.closest_hits(self._place(on_device), rays, options)
        return result(InstanceHits, found, self._device(on_device), shape, without)

    def any_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike | None = None,
        *,
        t_min: ArrayLike | None = None,
        t_max: ArrayLike | None = None,
        ignore_instance: ArrayLike | None = None,
        ignore_triangle: ArrayLike | None = None,
        mask: SupportsIndex = ALL_BITS,
        on_device: bool = False,
    ) -> Array:
        """${Assembly::any_hits}

        The arguments are those of closest_hits().
        """
        rays, shape = given_rays(self.context, origins, directions, t_min, t_max)
        flags = INSTANCE_HIT_FIELDS(None)[0]
        options = _ray_options(flags, ignore_instance, ignore_triangle, mask, shape)
        found = self._core.any_hits(self._place(on_device), rays, options)
        return returned(found, self.context, shape)

    def all_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike | None = None,
        *,
        t_min: ArrayLike | None = None,
        t_max: ArrayLike | None = None,
        ignore_instance: ArrayLike | None = None,
        ignore_triangle: ArrayLike | None = None,
        mask: SupportsIndex = ALL_BITS,
        fields: FieldNames = None,
        merge: bool = True,
        on_device: bool = False,
    ) -> InstanceHitLists:
        """${Assembly::all_hits}

        With `merge=False`, every triangle at such an edge or vertex is listed. The other arguments
        are those of closest_hits().
        """
        rays, shape = given_rays(self.context, origins, directions, t_min, t_max)
        flags, without = INSTANCE_HIT_FIELDS(fields)
        options = _ray_options(flags, ignore_instance, ignore_triangle, mask, shape)
        query = self._core.all_hits if merge else self._core.touched_hits
        found = query(self._place(on_device), rays, options)
        return result(InstanceHitLists, found, self._device(on_device), without=without)

    def snap(
        self,
        origins: ArrayLike,
        directions: ArrayLike | None = None,
        *,
        t_min: ArrayLike | None = None,
        t_max: ArrayLike | None = None,
        to: Literal["edge", "vertex"] = "edge",
        cone_angle: SupportsFloat = 0.5,
        radius: SupportsFloat = 0,
        mask: SupportsIndex = ALL_BITS,
        on_device: bool = False,
    ) -> Snaps:
        """${Assembly::snap}

        ${SnapOptions::*}
        """
        rays, shape = given_rays(self.context, origins, directions, t_min, t_max)
        to_vertex = bool(choice(to, "to", ("edge", "vertex")))
        cone = real(cone_angle, "cone_angle"), real(radius, "radius")
        found = self._core.snap(self._place(on_device), rays, to_vertex, *cone, bits(mask))
        return result(Snaps, found, self._device(on_device), shape)

    def select(
        self,
        region: ArrayLike,
        *,
        triangles: bool = False,
        wholly_within: bool = False,
        mask: SupportsIndex = ALL_BITS,
        on_device: bool = False,
    ) -> Selection:
        """${Assembly::select}

        region: The points where `a x + b y + c z + d <= 0` for each of up to six rows (a, b, c, d),
            as box_region() and frustum_region() give them.
        ${SelectionOptions::*}
        """
        planes = np.atleast_2d(doubles(region, "region"))
        if planes.shape[1:] != (4,) or len(planes) > 6:
            raise ValueError(f"a region is up to 6 rows of 4 numbers, not of shape {planes.shape}")
        six = planes.tolist() + [[0, 0, 0, 0]] * (6 - len(planes))
        options = bool(triangles), bool(wholly_within), bits(mask)
        found = self._core.select(self._place(on_device), six, *options)
        without = () if triangles else ("triangle",)
        return result(Selection, found, self._device(on_device), without=without)


def box_region(low: ArrayLike, high: ArrayLike, pose: ArrayLike | None = None) -> Array:
    """${box_region}"""
    corners = vector(low, "low"), vector(high, "high")
    return np.array(_core.box_region(*corners, _arguments.pose(pose)))


def frustum_region(corners: ArrayLike) -> Array:
    """${frustum_region}"""
    points = doubles(corners, "corners")
    if points.shape != (8, 3):
        raise ValueError(f"a frustum has 8 corners of 3 numbers, not the shape {points.shape}")
    return np.array(_core.frustum_region(points.tolist()))


def _ray_options(
    flags: list[bool],
    instances: ArrayLike | None,
    triangles: ArrayLike | None,
    mask: SupportsIndex,
    shape: tuple[int, ...],
) -> tuple[list[bool], Any, Any, int]:
    return (
        flags,
        ignored(instances, "ignore_instance", shape),
        ignored(triangles, "ignore_triangle", shape),
        bits(mask),
    )
