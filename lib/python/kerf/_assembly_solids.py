"""What an assembly answers of points, walls and clashes."""

import math
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import ALL_BITS, FieldNames, all_whole, bits, real, vector, whole
from ._arrays import Items, integers, rows
from ._results import Clashes, Containment, InstancePoints, LeastWalls, Undercuts, Walls
from ._solid import Solid
from ._tables import result

CLASH_KINDS = np.array(["overlap", "touch", "near"])


class AssemblySolids(Solid[_core.Assembly]):
    def closest_points(
        self,
        points: ArrayLike,
        *,
        max_distance: SupportsFloat = math.inf,
        with_sign: bool = False,
        mask: SupportsIndex = ALL_BITS,
        fields: FieldNames = None,
        on_device: bool = False,
    ) -> InstancePoints:
        """${Assembly::closest_points}

        ${DistanceOptions::max_distance}
        ${SelectionOptions::mask}
        """
        return self._closest_points(
            InstancePoints, points, max_distance, with_sign, mask, fields, on_device
        )

    def inside(
        self, points: ArrayLike, *, mask: SupportsIndex = ALL_BITS, on_device: bool = False
    ) -> Containment:
        """${Assembly::inside}"""
        found, shape = self._inside(points, mask, on_device)
        return result(Containment, found, self._device(on_device), shape)

    def thickness(
        self,
        *,
        part: SupportsIndex | None = None,
        instance: SupportsIndex | None = None,
        cone_angle: SupportsFloat = 0,
        rays: SupportsIndex = 16,
        on_device: bool = False,
    ) -> Walls:
        """Mesh.thickness() of a part in its own units, or of an instance in the world's.

        Either is measured by itself, hidden or not.
        """
        cone = real(cone_angle, "cone_angle"), whole(rays, "rays")
        found = self._core.thickness(self._place(on_device), *_subject(part, instance), *cone)
        return result(Walls, found, self._device(on_device))

    def least_walls(
        self,
        *,
        part: SupportsIndex | None = None,
        instance: SupportsIndex | None = None,
        angle: SupportsFloat = 30,
        max_thickness: SupportsFloat = math.inf,
        with_ends: bool = True,
        on_device: bool = False,
    ) -> LeastWalls:
        """Mesh.least_walls() of a part in its own frame, or of an instance in the world's.

        Either is measured by itself, hidden or not.
        """
        options = real(angle, "angle"), real(max_thickness, "max_thickness"), bool(with_ends)
        placed, number = _subject(part, instance)
        found = self._core.least_walls(self._place(on_device), placed, number, *options)
        without = () if with_ends else ("start", "end")
        return result(LeastWalls, found, self._device(on_device), without=without)

    def undercuts(
        self, direction: ArrayLike, *, instance: SupportsIndex, on_device: bool = False
    ) -> Undercuts:
        """${Assembly::instance_undercuts}"""
        pulled = whole(instance, "instance"), vector(direction, "direction")
        found = self._core.undercuts(self._place(on_device), *pulled)
        return result(Undercuts, found, self._device(on_device))

    def clashes(
        self,
        *,
        tolerance: SupportsFloat | None = None,
        clearance: SupportsFloat = 0,
        with_depth: bool = True,
        first: ArrayLike | None = None,
        second: ArrayLike | None = None,
        excluded: ArrayLike = (),
        mask: SupportsIndex = ALL_BITS,
        effort: SupportsIndex = 256,
    ) -> Clashes:
        """${Assembly::clashes}

        ${ClashOptions::*}
        """
        found = self._core.clashes(
            None if tolerance is None else real(tolerance, "tolerance"),
            real(clearance, "clearance"),
            bool(with_depth),
            None if first is None else _listed(np.ravel(integers(first, "first")), "first"),
            None if second is None else _listed(np.ravel(integers(second, "second")), "second"),
            _listed(rows(integers(excluded, "excluded"), "excluded pairs", 2), "excluded"),
            bits(mask),
            whole(effort, "effort"),
        )
        found["kind"] = CLASH_KINDS[found["kind"]]
        return result(Clashes, found, without=() if with_depth else ("depth",))


def _subject(part: SupportsIndex | None, instance: SupportsIndex | None) -> tuple[bool, int]:
    if part is not None and instance is None:
        return False, whole(part, "part")
    if instance is not None and part is None:
        return True, whole(instance, "instance")
    raise ValueError("name either a part or an instance")


def _listed(instances: Items, name: str) -> Any:
    numbers = np.asarray(instances)
    all_whole(numbers, f"an instance of {name}")
    return numbers.tolist()
