"""The queries of grids, planes and mass that meshes and assemblies share."""

import math
from collections.abc import Iterable
from typing import Any, SupportsFloat, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _core
from ._arguments import ALL_BITS, FieldChoice, FieldNames, bits, real, vector, whole_vector
from ._arrays import Array, batch_shape, column, geometry, reals, rows
from ._resident import Resident
from ._results import MassProperties, Sections
from ._tables import R, result, returned

SolidCore = TypeVar("SolidCore", bound=_core.Mesh | _core.Assembly)

DISTANCE_FIELDS = FieldChoice("distance", "point", always="instance triangle")


class Solid(Resident[SolidCore]):
    def _closest_points(
        self,
        kind: type[R],
        points: ArrayLike,
        max_distance: SupportsFloat,
        with_sign: bool,
        mask: SupportsIndex,
        fields: FieldNames,
        on_device: bool,
    ) -> R:
        given = reals(points, "points")
        flags, without = DISTANCE_FIELDS(fields)
        options = real(max_distance, "max_distance"), bool(with_sign), flags, bits(mask)
        found = self._core.closest_points(
            self._place(on_device), rows(given, "points", 3), *options
        )
        return result(kind, found, self._device(on_device), batch_shape(given), without)

    def _inside(
        self, points: ArrayLike, mask: SupportsIndex, on_device: bool
    ) -> tuple[Any, tuple[int, ...]]:
        given = reals(points, "points")
        found = self._core.inside(self._place(on_device), rows(given, "points", 3), bits(mask))
        return found, batch_shape(given)

    def inside_grid(
        self,
        origin: ArrayLike,
        spacing: ArrayLike,
        shape: Iterable[SupportsIndex],
        *,
        first: Iterable[SupportsIndex] = (0, 0, 0),
        mask: SupportsIndex = ALL_BITS,
        on_device: bool = False,
    ) -> Array:
        """Whether each sample of a grid is inside, as inside() decides it.

        Value `[i, j, k]` is that of the sample at `origin + spacing * (first + (i, j, k))`.

        ${SampleGrid::first}
        """
        grid = _grid(origin, spacing, shape, first)
        found = self._core.inside_grid(self._place(on_device), grid, bits(mask))
        return returned(found, self.context, tuple(grid[2]))

    def surface_grid(
        self,
        origin: ArrayLike,
        spacing: ArrayLike,
        shape: Iterable[SupportsIndex],
        *,
        first: Iterable[SupportsIndex] = (0, 0, 0),
        mask: SupportsIndex = ALL_BITS,
        on_device: bool = False,
    ) -> Array:
        """${Mesh::surface_grid}

        The grid is that of inside_grid(). A cell reaches half a spacing to each side of its sample.
        """
        grid = _grid(origin, spacing, shape, first)
        found = self._core.surface_grid(self._place(on_device), grid, bits(mask))
        return returned(found, self.context, tuple(grid[2]))

    def distance_grid(
        self,
        origin: ArrayLike,
        spacing: ArrayLike,
        shape: Iterable[SupportsIndex],
        *,
        first: Iterable[SupportsIndex] = (0, 0, 0),
        max_distance: SupportsFloat = math.inf,
        with_sign: bool = False,
        mask: SupportsIndex = ALL_BITS,
        on_device: bool = False,
    ) -> Array:
        """${Mesh::distance_grid}

        The grid is that of inside_grid().

        ${GridOptions::max_distance}
        ${GridOptions::with_sign}
        """
        grid = _grid(origin, spacing, shape, first)
        options = real(max_distance, "max_distance"), bool(with_sign), bits(mask)
        found = self._core.distance_grid(self._place(on_device), grid, *options)
        name = "doubles" if self._state.get("precision") == "float64" else "floats"
        return returned(found[name], self.context, tuple(grid[2]))

    def section(
        self,
        normal: ArrayLike,
        heights: ArrayLike,
        *,
        mask: SupportsIndex = ALL_BITS,
        on_device: bool = False,
    ) -> Sections:
        """${Mesh::section}

        An assembly cuts each instance by itself.

        ${SectionOptions::*}
        """
        planes = vector(normal, "normal"), column(reals(heights, "heights"))
        found = self._core.section(self._place(on_device), *planes, bits(mask))
        return result(Sections, found, self._device(on_device))

    def mass_properties(self, *, mask: SupportsIndex = ALL_BITS) -> MassProperties:
        """The area, volume, centroid and inertia. An assembly sums those instances not hidden.

        ${MassOptions::*}
        """
        return _mass(self._core.mass_properties(bits(mask)))


def mass_properties(
    vertices: ArrayLike, triangles: ArrayLike | None = None, poses: ArrayLike | None = None
) -> MassProperties:
    """The mass of triangles as Mesh takes them, but not rounded. It needs no device.

    With `poses`, it is the sum of a copy at each.
    """
    placed = None if poses is None else pose_rows(poses)
    points, numbers = geometry(vertices, triangles)
    on_host = np.asarray(points), None if numbers is None else np.asarray(numbers)
    return _mass(_core.mass_properties(*on_host, placed))


def pose_rows(poses: ArrayLike | None) -> Array:
    return np.ascontiguousarray(_arguments.poses(poses)).reshape(-1, 12)


def _mass(found: dict[str, Any]) -> MassProperties:
    arrays = {name: np.array(found[name]) for name in ("centroid", "inertia")}
    return result(MassProperties, found | arrays)


def _grid(
    origin: ArrayLike,
    spacing: ArrayLike,
    shape: Iterable[SupportsIndex],
    first: Iterable[SupportsIndex],
) -> tuple[list[float], list[float], list[int], list[int]]:
    return (
        vector(origin, "origin"),
        vector(spacing, "spacing", or_one=True),
        whole_vector(shape, "shape", 3),
        whole_vector(first, "first", 3),
    )
