"""Normals, tangents and bitangents."""

from typing import Literal, SupportsFloat

from numpy.typing import ArrayLike

from . import _core
from ._arguments import FieldChoice, FieldNames, choice, real
from ._arrays import Array, Items, coordinates, corners, geometry
from ._context import Context, context_or_default
from ._resident import Resident
from ._results import Frames
from ._tables import result

FrameInput = tuple[Items, Items | None, Items | None, Items | None]

FRAME_FIELDS = FieldChoice("normal", "tangent", "bitangent", "sign", "degenerate")
INPUT_NAMES = ("positions", "triangles", "uvs", "uv_triangles")


def triangle_frames(
    positions: ArrayLike,
    triangles: ArrayLike | None = None,
    uvs: ArrayLike | None = None,
    uv_triangles: ArrayLike | None = None,
    *,
    fields: FieldNames = None,
    on_device: bool = False,
    context: Context | None = None,
) -> Frames:
    """A frame for each triangle. The input streams through the device, so it may have any size.

    ${FrameInput::triangles}
    ${FrameInput::uv_triangles}
    """
    given = _frame_input(positions, triangles, uvs, uv_triangles)
    flags, without = _frame_fields(fields, uvs is not None)
    context = context_or_default(context)
    found = _core.triangle_frames(context._core, context._core if on_device else None, given, flags)
    return result(Frames, found, context if on_device else None, without=without)


class Topology(Resident[_core.Topology]):
    """${Topology}

    The arrays are those of triangle_frames().

    ${TopologyOptions::*}
    keep: As for a Mesh.
    """

    def __init__(
        self,
        positions: ArrayLike,
        triangles: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        uv_triangles: ArrayLike | None = None,
        *,
        weld: bool = False,
        keep: bool = True,
        context: Context | None = None,
    ) -> None:
        given = _frame_input(positions, triangles, uvs, uv_triangles)
        self._start(context, keep, dict(zip(INPUT_NAMES, given, strict=True), weld=bool(weld)))

    def _build(self, context: _core.Context) -> _core.Topology:
        given = _frame_input(*(self._state[name] for name in INPUT_NAMES))
        return _core.Topology.build(context, given, self._state["weld"])

    def smooth_frames(
        self,
        positions: ArrayLike | None = None,
        *,
        per: Literal["vertex", "corner"] = "vertex",
        weighting: Literal["angle", "area", "equal"] = "angle",
        crease_degrees: SupportsFloat = 180,
        vertex_normals: ArrayLike | None = None,
        corner_normals: ArrayLike | None = None,
        fields: FieldNames = None,
        on_device: bool = False,
    ) -> Frames:
        """Smooth frames for new positions of the vertices, or else for the first ones.

        per: With "corner", frame 3i + k belongs to corner k of triangle i. With "vertex", each
            position has the frame of its first corner that is not degenerate.
        weighting: How a triangle's normal is weighted in the smooth normal at one of its corners.
        ${SmoothOptions::crease_degrees}
        ${SmoothOptions::vertex_normals}
        """
        if positions is None:
            self._require_kept()
            positions = self._state["positions"]
        flags, without = _frame_fields(fields, self._state["uvs"] is not None)
        found = self._core.frames(
            self._place(on_device),
            bool(choice(per, "per", ("vertex", "corner"))),
            coordinates(positions, "positions", 3),
            flags,
            choice(weighting, "weighting", ("angle", "area", "equal")),
            real(crease_degrees, "crease_degrees"),
            None if vertex_normals is None else coordinates(vertex_normals, "vertex_normals", 3),
            None if corner_normals is None else coordinates(corner_normals, "corner_normals", 3),
        )
        return result(Frames, found, self._device(on_device), without=without)

    def welded_vertices(self) -> Array:
        """For each position, its number among the distinct ones, in order of first appearance."""
        numbers: Array = self._core.welded_vertices()
        return numbers

    def adjacent_triangles(self) -> Array:
        """${Topology::adjacent_triangles}"""
        numbers: Array = self._core.adjacent_triangles()
        return numbers

    @property
    def triangle_count(self) -> int:
        return self._core.triangle_count()

    @property
    def vertex_count(self) -> int:
        """${Topology::vertex_count}"""
        return self._core.vertex_count()


def _frame_input(
    positions: ArrayLike,
    triangles: ArrayLike | None,
    uvs: ArrayLike | None,
    uv_triangles: ArrayLike | None,
) -> FrameInput:
    return (
        *geometry(positions, triangles),
        None if uvs is None else coordinates(uvs, "uvs", 2),
        corners(uv_triangles, "uv_triangles"),
    )


def _frame_fields(fields: FieldNames, has_uvs: bool) -> tuple[list[bool], list[str]]:
    flags, without = FRAME_FIELDS(
        ("normal", "degenerate") if fields is None and not has_uvs else fields
    )
    if not has_uvs and any(flags[1:4]):
        raise ValueError("a tangent, a bitangent or a sign needs uvs")
    return flags, without
