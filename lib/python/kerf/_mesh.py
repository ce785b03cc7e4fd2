"""Meshes."""

import math
from typing import Any, Literal, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import (
    ALL_BITS,
    LEAST_MASK,
    FieldNames,
    all_whole,
    bits,
    choice,
    optional_vector,
    real,
    vector,
    whole,
)
from ._arrays import Array, Items, coordinates, count_triangles, geometry, integers, one_for_each
from ._context import Context
from ._render import Color, Drawable, drawn_parts
from ._resident import latest, read_only
from ._results import ClosestPoints, LeastWalls, Undercuts, Walls
from ._solid import Solid, pose_rows
from ._surface import Surface
from ._tables import result, returned


class Mesh(Surface[_core.Mesh], Solid[_core.Mesh], Drawable[_core.Mesh]):
    """${Mesh}

    triangles: Three vertex numbers for each. None: a soup, in which vertices 3i, 3i + 1 and 3i + 2
        are triangle i.
    purpose: "update" for a mesh that changes every frame, which keeps spare storage and builds
        fastest. Answers do not depend on it.
    precision: "float64" holds the vertices and computes in doubles.
    ${MeshOptions::local_origin}
    keep: Keeps a copy of the input, which pickling, `vertices` and render() need.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike | None = None,
        *,
        purpose: Literal["query", "update"] = "query",
        precision: Literal["float32", "float64"] = "float32",
        local_origin: ArrayLike | None = None,
        keep: bool = True,
        context: Context | None = None,
    ) -> None:
        choice(purpose, "purpose", ("query", "update"))
        choice(precision, "precision", ("float32", "float64"))
        points, numbers = geometry(vertices, triangles)
        origin = optional_vector(local_origin, "local_origin")
        options = {"purpose": purpose, "precision": precision, "local_origin": origin}
        self._start(context, keep, _state_of(points, numbers) | options)

    def _build(self, context: _core.Context) -> _core.Mesh:
        state = self._state
        options = state["purpose"] == "update", state["local_origin"], self.precision == "float64"
        points, numbers = geometry(state["vertices"], state["triangles"])
        built = _core.Mesh.build(context, points, numbers, *options)
        if state["updated"] is not None:
            if state["had_floats"]:  # The mesh allows for their rounding from then on.
                built.update_vertices(0, np.asarray(points)[:1].astype(np.float32))
            built.update_vertices(None, coordinates(state["updated"], "vertices", 3))
        if state["masks"] is not None:
            built.set_masks(state["masks"])
        return built

    def update_vertices(self, vertices: ArrayLike, *, first: SupportsIndex | None = None) -> None:
        """${Mesh::update_vertices}

        The mesh keeps its local origin, so use assign() to take it far away. With `first`, it moves
        only as many as are given, from that number on.
        """
        points = coordinates(vertices, "vertices", 3)
        start = None if first is None else whole(first, "first")
        with self._changing() as core:
            core.update_vertices(start, points)
            had_floats = self._state["had_floats"] or (
                points.dtype == np.float32 and len(points) > 0
            )
            if start is None:
                self._store(updated=points, had_floats=had_floats)
            else:
                where = slice(start, start + len(points))
                self._store_part("vertices", where, points, had_floats=had_floats)

    def assign(self, vertices: ArrayLike, triangles: ArrayLike | None = None) -> None:
        """Replaces the mesh with another, reusing its storage.

        The local origin is chosen anew, unless `local_origin` set it.
        """
        points, numbers = geometry(vertices, triangles)
        with self._changing() as core:
            core.assign(points, numbers)
            self._store(**_state_of(points, numbers))

    def optimize(self) -> None:
        """${Mesh::optimize}"""
        self._core.optimize()

    def set_masks(self, masks: ArrayLike | None) -> None:
        """Gives each triangle a mask of 32 bits, which vertex updates keep.

        A query sees the triangles whose mask shares a bit with its own, so it can hide bodies with
        no rebuild. None or assign() removes them, and every triangle then has every bit.
        """
        words = None if masks is None else _words(masks, self.triangle_count)
        with self._changing() as core:
            core.set_masks(words)
            self._store(masks=words)

    def closest_points(
        self,
        points: ArrayLike,
        *,
        max_distance: SupportsFloat = math.inf,
        with_sign: bool = False,
        mask: SupportsIndex = ALL_BITS,
        fields: FieldNames = None,
        on_device: bool = False,
    ) -> ClosestPoints:
        """${Mesh::closest_points}

        ${DistanceOptions::*}
        """
        return self._closest_points(
            ClosestPoints, points, max_distance, with_sign, mask, fields, on_device
        )

    def inside(
        self, points: ArrayLike, *, mask: SupportsIndex = ALL_BITS, on_device: bool = False
    ) -> Array:
        """${Mesh::inside}"""
        found, shape = self._inside(points, mask, on_device)
        return returned(found, self.context, shape)

    def thickness(
        self,
        *,
        cone_angle: SupportsFloat = 0,
        rays: SupportsIndex = 16,
        mask: SupportsIndex = ALL_BITS,
        on_device: bool = False,
    ) -> Walls:
        """${Mesh::thickness}

        ${ThicknessOptions::*}
        """
        cone = real(cone_angle, "cone_angle"), whole(rays, "rays")
        found = self._core.thickness(self._place(on_device), *cone, bits(mask))
        return result(Walls, found, self._device(on_device))

    def least_walls(
        self,
        *,
        angle: SupportsFloat = 30,
        max_thickness: SupportsFloat = math.inf,
        with_ends: bool = True,
        mask: SupportsIndex = ALL_BITS,
        on_device: bool = False,
    ) -> LeastWalls:
        """${Mesh::least_walls}

        ${LeastWallOptions::angle}
        ${LeastWallOptions::max_thickness}
        with_ends: Fills `start` and `end`.
        """
        options = real(angle, "angle"), real(max_thickness, "max_thickness"), bool(with_ends)
        found = self._core.least_walls(self._place(on_device), *options, bits(mask))
        without = () if with_ends else ("start", "end")
        return result(LeastWalls, found, self._device(on_device), without=without)

    def undercuts(
        self, direction: ArrayLike, *, mask: SupportsIndex = ALL_BITS, on_device: bool = False
    ) -> Undercuts:
        """${Mesh::undercuts}

        ${UndercutOptions::*}
        """
        pull = vector(direction, "direction")
        found = self._core.undercuts(self._place(on_device), pull, bits(mask))
        return result(Undercuts, found, self._device(on_device))

    def is_closed(self, *, mask: SupportsIndex = ALL_BITS) -> bool:
        """${Mesh::is_closed}"""
        return self._core.is_closed(bits(mask))

    def is_solid(self, *, mask: SupportsIndex = ALL_BITS) -> bool:
        """${Mesh::is_solid}"""
        return self._core.is_solid(bits(mask))

    def non_finite_triangles(self) -> int:
        """${Mesh::non_finite_triangles}"""
        return self._core.non_finite_triangles()

    @property
    def vertices(self) -> Array:
        """The vertices as they were given, read-only."""
        return self._latest("vertices")

    @property
    def triangles(self) -> Array:
        """The vertex numbers of each triangle, of a soup too, read-only."""
        if self._state["triangles"] is None:
            return soup_triangles(self.triangle_count)
        return self._kept("triangles")

    @property
    def triangle_count(self) -> int:
        count: int = self._state["triangle_count"]
        return count

    @property
    def vertex_count(self) -> int:
        return self._core.vertex_count()

    @property
    def precision(self) -> Literal["float32", "float64"]:
        return "float64" if self._state["precision"] == "float64" else "float32"

    def _draw(self, state: dict[str, Any], color: Color, options: _core.PictureOptions) -> Any:
        if state["masks"] is not None:
            count, given = state["triangle_count"], state["triangles"]
            triangles = soup_triangles(count) if given is None else np.asarray(given)
            state["triangles"] = triangles[np.asarray(state["masks"]).reshape(count) != 0]
        state["vertices"] = latest(state, "vertices")
        zero = np.zeros(1, np.uint32)
        model = "the mesh", drawn_parts([state]), zero, pose_rows(None), zero
        holding = state["local_origin"], state["precision"] == "float64"
        return _core.render_model(self.context._core, options, *model, *holding)

    def __repr__(self) -> str:
        return f"<kerf.Mesh of {self.triangle_count} triangles>"


def _state_of(points: Items, numbers: Items | None) -> dict[str, Any]:
    arrays = {"vertices": points, "triangles": numbers, "updated": None, "masks": None}
    return arrays | {"triangle_count": count_triangles(points, numbers), "had_floats": False}


def soup_triangles(count: int) -> Array:
    return read_only(np.arange(3 * count).reshape(-1, 3))


def _words(masks: ArrayLike, count: int) -> Items:
    numbers = one_for_each(integers(masks, "masks"), "masks", (count,))
    if numbers.dtype.itemsize == 4:
        return numbers
    wide = np.asarray(numbers)
    all_whole(wide, "a mask", LEAST_MASK)
    return wide.astype(np.uint32)
