"""Assemblies: their parts and instances."""

from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import ALL_BITS, bits, whole
from ._arrays import Array, Items, column, geometry, integers
from ._assembly_rays import AssemblyRays
from ._assembly_solids import AssemblySolids
from ._context import Context
from ._mesh import soup_triangles
from ._render import Color, Drawable, drawn_parts
from ._resident import read_only
from ._solid import pose_rows


@dataclass(frozen=True, eq=False)
class Part:
    """${PartData}

    faces: For each triangle of a STEP file, the number of its face in the part. Otherwise None.
    """

    vertices: Array
    triangles: Array
    name: str
    faces: Array | None


@dataclass(frozen=True, eq=False)
class Instance:
    """${Instance}

    pose: A 4 by 4 matrix, from the part's frame to the world's.
    name: The name that its file gave it.
    groups: The names of the sub-assemblies that hold it there, from the top down.
    """

    part: int
    pose: Array
    mask: int
    hidden: bool
    name: str
    groups: tuple[str, ...]


class Assembly(AssemblyRays, AssemblySolids, Drawable[_core.Assembly]):
    """Parts, each stored once on the device, and instances that place them any number of times.

    Parts and instances are each numbered from 0 in the order of adding, and no number is ever
    reused. A pose is a 3 by 4 or 4 by 4 matrix, which may scale, shear and mirror. Rays and points
    are in the world's frame. Ties go to the lowest instance, and then to its lowest triangle.

    keep: As for a Mesh.
    """

    def __init__(self, *, keep: bool = True, context: Context | None = None) -> None:
        # `parts` holds None for a removed part, and `instances` is filled only for a pickle.
        self._start(
            context, keep, {"parts": [], "instances": None, "added": 0, "names": [], "unit": ""}
        )

    def add_part(self, vertices: ArrayLike, triangles: ArrayLike | None = None) -> int:
        """${Assembly::add_part}"""
        return self._add_part(*geometry(vertices, triangles))

    def _add_part(
        self, vertices: Items, triangles: Items | None, name: str = "", faces: Array | None = None
    ) -> int:
        part = {"vertices": vertices, "triangles": triangles, "name": name, "faces": faces}
        kept = {key: self._copied(value) for key, value in part.items()}
        with self._changing() as core:
            parts, before = self._state["parts"], core.part_count()
            try:
                return core.add_part(vertices, triangles)
            finally:  # Ctrl-C may come once the change is made.
                if core.part_count() != before:
                    parts.append(kept)

    def remove_part(self, part: SupportsIndex) -> None:
        """${Assembly::remove_part}"""
        number = whole(part, "part")
        with self._changing() as core:
            before = core.part_count()
            try:
                core.remove_part(number)
            finally:
                if core.part_count() != before:
                    self._state["parts"][number] = None

    def add(self, part: SupportsIndex, pose: ArrayLike | None = None) -> int:
        """${Assembly::add}"""
        rows = pose_rows(pose)
        if len(rows) != 1:
            raise ValueError(f"add() takes one pose, not {len(rows)}: use add_many()")
        return int(self.add_many(whole(part, "part"), rows.reshape(3, 4))[0])

    def add_many(self, parts: ArrayLike, poses: ArrayLike) -> Array:
        """Adds an instance for each pose, and returns their numbers.

        `parts` has a number for each pose, or one for all.
        """
        numbers, rows = _numbers(parts, "parts"), pose_rows(poses)
        with self._changing() as core:
            before = core.instance_count()
            try:
                first = core.add(numbers, rows)
            finally:
                self._state["added"] += core.instance_count() - before
        return np.arange(first, first + len(rows), dtype=np.int32)

    def move(self, instances: ArrayLike, poses: ArrayLike) -> None:
        """Gives one instance or several a new pose: one for each, or one for all."""
        numbers, rows = _numbers(instances), pose_rows(poses)
        with self._changing() as core:
            core.move(numbers, rows)

    def hide(self, instances: ArrayLike) -> None:
        """${Assembly::hide}"""
        with self._changing() as core:
            core.hide(_numbers(instances))

    def show(self, instances: ArrayLike) -> None:
        """Undoes hide()."""
        with self._changing() as core:
            core.show(_numbers(instances))

    def set_mask(self, instances: ArrayLike, mask: SupportsIndex) -> None:
        """${Assembly::set_mask}"""
        with self._changing() as core:
            core.set_mask(_numbers(instances), bits(mask))

    def remove(self, instances: ArrayLike) -> None:
        """Removes one instance or several. Their parts stay."""
        with self._changing() as core:
            core.remove(_numbers(instances))

    def part(self, number: SupportsIndex) -> Part:
        """A part as it was given. Its arrays are read-only."""
        number = whole(number, "part")
        count = self.triangle_count(number)
        self._require_kept()
        part = self._state["parts"][number]
        triangles, faces = part["triangles"], part["faces"]
        return Part(
            read_only(part["vertices"]),
            soup_triangles(count) if triangles is None else read_only(triangles),
            part["name"],
            None if faces is None else read_only(faces),
        )

    def instance(self, number: SupportsIndex) -> Instance:
        number = whole(number, "instance")
        table = self._core.instances([number])
        names = self._state["names"]
        name, groups = names[number] if number < len(names) else ("", ())
        pose = np.append(table["pose"], (0, 0, 0, 1)).reshape(4, 4)
        mask, hidden = bits(table["mask"][0]), bool(table["hidden"][0])
        return Instance(int(table["part"][0]), pose, mask, hidden, name, groups)

    def instance_numbers(self) -> Array:
        """${Assembly::instance_numbers}"""
        return np.array(self._core.instance_numbers(), np.int32)

    @property
    def part_count(self) -> int:
        return self._core.part_count()

    @property
    def instance_count(self) -> int:
        return self._core.instance_count()

    @property
    def unit(self) -> str:
        """The unit of length that its file names, or an empty string."""
        return str(self._state["unit"])

    @property
    def device_bytes(self) -> int:
        """${Assembly::device_bytes}"""
        return self._core.device_bytes()

    def triangle_count(self, part: SupportsIndex) -> int:
        return self._core.triangle_count(whole(part, "part"))

    def local_origin(self, part: SupportsIndex) -> Array:
        """${Assembly::local_origin}"""
        return np.array(self._core.local_origin(whole(part, "part")))

    def is_solid(self, part: SupportsIndex) -> bool:
        """${Assembly::is_solid}"""
        return self._core.is_solid(whole(part, "part"))

    def non_finite_triangles(self, part: SupportsIndex) -> int:
        """${Assembly::non_finite_triangles}"""
        return self._core.non_finite_triangles(whole(part, "part"))

    def __repr__(self) -> str:
        parts = sum(part is not None for part in self._state["parts"])
        table = self._state["instances"]
        count = len(table["number"]) if self._built is None else self.instance_count
        return f"<kerf.Assembly of {parts} parts and {count} instances>"

    def _draw(self, state: dict[str, Any], color: Color, options: _core.PictureOptions) -> Any:
        table = state["instances"]
        seen = ~table["hidden"] & (table["mask"] != 0)
        used, placed = np.unique(table["part"][seen], return_inverse=True)
        parts = drawn_parts(state["parts"][number] for number in used)
        numbers = table["number"][seen].astype(np.uint32)
        model = "the assembly", parts, placed.astype(np.uint32), table["pose"][seen], numbers
        return _core.render_model(self.context._core, options, *model, None, False)

    def _recover(self) -> None:
        """The library's object holds the instances, and a change of it is whole or not made."""

    def _snapshot(self) -> dict[str, Any]:
        state = self._state | {"parts": list(self._state["parts"])}
        if self._built is not None:
            numbers = self._built.instance_numbers()
            state["instances"] = self._built.instances(numbers) | {"number": np.array(numbers, int)}
        return state

    def _build(self, context: _core.Context) -> _core.Assembly:
        core = _core.Assembly.build(context)
        parts, table = self._state["parts"], self._state["instances"]
        if table is None:
            return core

        # What was removed is added and removed again, so that the rest keeps its numbers.
        live = table["number"]
        stand_in: dict[str, Any] = {"vertices": np.eye(3), "triangles": None}
        for kept in parts:
            part = kept or stand_in
            core.add_part(*geometry(part["vertices"], part["triangles"]))
        count = self._state["added"]
        placed, poses = np.zeros(count, np.int32), np.tile(pose_rows(None), (count, 1))
        placed[live], poses[live] = table["part"], table["pose"]
        core.add(placed, poses)
        core.remove(np.setdiff1d(np.arange(count), live))
        for number, kept in enumerate(parts):
            if kept is None:
                core.remove_part(number)

        core.hide(live[table["hidden"]])
        for mask in np.unique(table["mask"]):
            if bits(mask) != ALL_BITS:
                core.set_mask(live[table["mask"] == mask], bits(mask))
        return core


def _numbers(given: ArrayLike, name: str = "instances") -> Items:
    return column(integers(given, name))
