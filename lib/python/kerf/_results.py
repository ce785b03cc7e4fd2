"""The results of queries."""

from collections.abc import Iterator
from typing import SupportsIndex

import numpy as np

from ._arguments import whole
from ._arrays import Array
from ._tables import Findings, Lists, Result, Table, position, result


class _HitFields:
    triangle: Array
    t: Array
    u: Array
    v: Array
    side: Array
    point: Array


class Hits(_HitFields, Findings):
    """Hits. A miss has the triangle -1 and an infinite t.

    ${Hit::u}
    ${Hit::side}
    ${Hit::point}
    """


class HitLists(_HitFields, Lists[Hits]):
    """The hits of each ray, by t and then by triangle. See Hits and `lists[i]`."""

    _rows = Hits


class _InstanceHitFields(_HitFields):
    instance: Array
    normal: Array


class InstanceHits(_InstanceHitFields, Findings):
    """Hits of an assembly. A miss has the instance -1 and an infinite t.

    ${InstanceHit::*}
    """


class InstanceHitLists(_InstanceHitFields, Lists[InstanceHits]):
    """The hits of each ray, by t, instance and triangle. See InstanceHits and `lists[i]`."""

    _rows = InstanceHits


class ClosestPoints(Findings):
    """The points of a mesh that are nearest to the queries. A miss has the triangle -1.

    ${ClosestPoint::*}
    """

    triangle: Array
    distance: Array
    point: Array


class InstancePoints(Findings):
    """The points of an assembly that are nearest to the queries. A miss has the instance -1.

    ${InstancePoint::*}
    """

    instance: Array
    triangle: Array
    distance: Array
    point: Array


class Containment(Findings):
    """${Containment}

    ${Containment::*}
    """

    inside: Array
    instance: Array


class Walls(Table):
    """${Walls}

    ${Walls::*}
    """

    thickness: Array
    opposite: Array


class LeastWalls(Table):
    """${LeastWalls}

    ${LeastWalls::*}
    """

    thickness: Array
    opposite: Array
    start: Array
    end: Array


class Undercuts(Table):
    """${Undercuts}

    ${Undercuts::*}
    """

    draft: Array
    undercut: Array
    area: float


class MassProperties(Result):
    """${MassProperties}

    ${MassProperties::*}
    """

    area: float
    volume: float
    centroid: Array
    inertia: Array
    solid: bool


class Loop(Result):
    """One loop of Sections, with the fields of its points and its own."""

    closed: bool
    area: float
    outline: int
    instance: int
    point: Array
    triangle: Array


class Sections(Result):
    """${Sections}

    `sections[p]` is a list of the loops of plane p.

    ${Sections::*}
    """

    loop_offsets: Array
    point_offsets: Array
    closed: Array
    area: Array
    outline: Array
    instance: Array
    point: Array
    triangle: Array

    def __len__(self) -> int:
        return max(len(self.loop_offsets) - 1, 0)

    def __getitem__(self, plane: SupportsIndex) -> list[Loop]:
        host, p = self.to_host(), position(plane, len(self))
        return [host._loop(i) for i in range(*host.loop_offsets[p : p + 2])]

    def __iter__(self) -> Iterator[list[Loop]]:
        host = self.to_host()
        return (host[p] for p in range(len(self)))

    def _loop(self, i: int) -> Loop:
        points = slice(*self.point_offsets[i : i + 2])
        own = {
            name: vars(self)[name][i].item() for name in ("closed", "area", "outline", "instance")
        }
        return result(Loop, own | {"point": self.point[points], "triangle": self.triangle[points]})


class Selection(Table):
    """${Selection}

    triangle: The part's own numbers, if triangles were selected.
    """

    instance: Array
    triangle: Array


class Snaps(Findings):
    """For each ray a vertex or a point of an edge, or the instance -1.

    ${Snap::*}
    """

    instance: Array
    triangle: Array
    corner: Array
    offset: Array
    t: Array
    point: Array


class Clashes(Table):
    """Pairs of instances with `a < b`, in order of `a` and then of `b`.

    kind: "overlap", "touch" or "near".
    ${Clash::*}
    """

    a: Array
    b: Array
    kind: Array
    decided: Array
    distance: Array
    depth: Array
    point: Array


class TrianglePairs(Table):
    """${TrianglePairs}"""

    a: Array
    b: Array


class Clearance(Result):
    """${Clearance}

    ${Clearance::*}
    """

    distance: float
    triangle_a: int
    triangle_b: int
    point_a: Array
    point_b: Array

    def __bool__(self) -> bool:
        return self.triangle_a != -1 or self.triangle_b != -1


class _NeighborFields:
    point: Array
    distance: Array
    squared_distance: Array


class Neighbors(_NeighborFields, Table):
    """Neighbours, by squared distance and then by number. `point` holds their numbers."""


class NeighborLists(_NeighborFields, Lists[Neighbors]):
    """The neighbours of each query. See Neighbors and `lists[i]`."""

    _rows = Neighbors

    def padded(self, width: SupportsIndex) -> Neighbors:
        """The first `width` of each list as a row, filled up with -1 and infinity."""
        host = self.to_host()
        counts, shape = host.counts, (len(host), whole(width, "width"))
        fields = {name: flat for name, flat in vars(host).items() if name != "offsets"}
        if (counts == shape[1]).all():
            return result(Neighbors, fields, shape=shape)
        filled = np.arange(shape[1]) < counts[:, None]
        places = (host.offsets[:-1, None] + np.arange(shape[1]))[filled]
        for name, flat in fields.items():
            fields[name] = np.full(shape, -1 if name == "point" else np.inf, flat.dtype)
            fields[name][filled] = flat[places]
        return result(Neighbors, fields)


class Frames(Table):
    """Unit vectors at right angles. Without UVs there is no `tangent`, `bitangent` or `sign`.

    ${Frames::normal}
    ${Frames::tangent}
    ${Frames::bitangent}
    ${Frames::sign}
    degenerate: 1 where the triangle has no area, plus 2 where its UVs have none.
    """

    normal: Array
    tangent: Array
    bitangent: Array
    sign: Array
    degenerate: Array
