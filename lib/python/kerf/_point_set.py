"""Point sets."""

import math
from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import FieldChoice, FieldNames, optional_vector, whole
from ._arrays import (
    Array,
    Items,
    batch_shape,
    coordinates,
    one_for_each,
    reals,
    refuse_too_many,
    rows,
)
from ._context import Context
from ._resident import Resident
from ._results import NeighborLists
from ._tables import result, returned

NEIGHBOR_FIELDS = FieldChoice(
    "distance", "squared_distance", always="point", on_request="squared_distance"
)

Search = tuple[Items | None, bool, float, Items | None]


class PointSet(Resident[_core.PointSet]):
    """${PointSet}

    A search with `queries=None` is for the set's own points. A point is then not its own neighbour,
    but a copy of it is. With `in_z_order=True` as well, query i is point `z_order()[i]`.

    ${PointSetOptions::*}
    keep: As for a Mesh.
    """

    def __init__(
        self,
        points: ArrayLike,
        *,
        local_origin: ArrayLike | None = None,
        keep: bool = True,
        context: Context | None = None,
    ) -> None:
        items = coordinates(points, "points", 3, 2)
        refuse_too_many(len(items), "points")
        origin = optional_vector(local_origin, "local_origin")
        state = {"points": items, "updated": None, "shape": items.shape, "local_origin": origin}
        self._start(context, keep, state)

    def _build(self, context: _core.Context) -> _core.PointSet:
        points = coordinates(self._state["points"], "points", self.dimensions)
        built = _core.PointSet.build(context, points, self._state["local_origin"])
        if self._state["updated"] is not None:
            built.update_points(coordinates(self._state["updated"], "points", self.dimensions))
        return built

    def nearest(
        self,
        queries: ArrayLike | None = None,
        k: SupportsIndex = 1,
        *,
        radius: ArrayLike = math.inf,
        in_z_order: bool = False,
        fields: FieldNames = None,
        on_device: bool = False,
    ) -> NeighborLists:
        """${PointSet::nearest}

        radius: One for all queries or one for each. Points farther away are left out.
        fields: The fields to fill besides `point`. None: `distance`.
        """
        return self._find(self._search(queries, radius, in_z_order)[0], _k(k), fields, on_device)

    def within(
        self,
        queries: ArrayLike | None = None,
        radius: ArrayLike | None = None,
        *,
        in_z_order: bool = False,
        fields: FieldNames = None,
        on_device: bool = False,
    ) -> NeighborLists:
        """${PointSet::within}"""
        return self._find(self._search(queries, radius, in_z_order)[0], None, fields, on_device)

    def count_within(
        self,
        queries: ArrayLike | None = None,
        radius: ArrayLike | None = None,
        *,
        in_z_order: bool = False,
        on_device: bool = False,
    ) -> Array:
        """${PointSet::count_within}"""
        search, shape = self._search(queries, radius, in_z_order)
        return returned(
            self._core.count_within(self._place(on_device), search), self.context, shape
        )

    def search_in_batches(
        self,
        take: Callable[[int, NeighborLists], object],
        queries: ArrayLike | None = None,
        *,
        k: SupportsIndex | None = None,
        radius: ArrayLike | None = None,
        in_z_order: bool = False,
        fields: FieldNames = None,
        batch_size: SupportsIndex = 0,
    ) -> None:
        """nearest() if `k` is given and otherwise within(), for an answer of any size.

        It calls `take(first, lists)` with batch after batch of whole lists, in order, where `first`
        is the number of the batch's first query. That may use kerf, or raise to end the search.

        batch_size: The most neighbours in a batch of several queries. 0: kerf chooses.
        """
        reach = math.inf if radius is None and k is not None else radius
        flags, without = NEIGHBOR_FIELDS(fields)

        def receive(first: int, found: dict[str, Any]) -> None:
            take(first, result(NeighborLists, found, without=without))

        search, _ = self._search(queries, reach, in_z_order)
        size = whole(batch_size, "batch_size", most=2**64 - 1)
        self._core.find_in_batches(search, None if k is None else _k(k), flags, size, receive)

    def _search(
        self, queries: ArrayLike | None, radius: ArrayLike | None, in_z_order: bool
    ) -> tuple[Search, tuple[int, ...]]:
        if radius is None:
            raise ValueError("the search needs a radius")
        items, shape = None, self._state["shape"][:1]
        if queries is not None:
            if in_z_order:
                raise ValueError("in_z_order is for the set's own points, with queries=None")
            given = reals(queries, "queries")
            items, shape = rows(given, "queries", self.dimensions), batch_shape(given)
        radii = reals(radius, "radius")
        if radii.ndim == 0:
            return (items, bool(in_z_order), float(np.asarray(radii)), None), shape
        return (items, bool(in_z_order), 0, one_for_each(radii, "radius", shape)), shape

    def _find(
        self, search: Search, k: int | None, fields: FieldNames, on_device: bool
    ) -> NeighborLists:
        flags, without = NEIGHBOR_FIELDS(fields)
        found = self._core.find(self._place(on_device), search, k, flags)
        return result(NeighborLists, found, self._device(on_device), without=without)

    def update_points(self, points: ArrayLike) -> None:
        """${PointSet::update_points}"""
        items = coordinates(points, "points", self.dimensions)
        with self._changing() as core:
            core.update_points(items)
            self._store(updated=items)

    def z_order(self, *, on_device: bool = False) -> Array:
        """${PointSet::z_order}"""
        return returned(self._core.z_order(self._place(on_device)), self.context)

    def non_finite_points(self) -> int:
        """${PointSet::non_finite_points}"""
        return self._core.non_finite_points()

    @property
    def points(self) -> Array:
        """The points as they were given, read-only."""
        return self._latest("points")

    @property
    def dimensions(self) -> int:
        return int(self._state["shape"][1])

    @property
    def local_origin(self) -> Array:
        """${PointSet::local_origin}"""
        return np.array(self._core.local_origin())

    @property
    def device_bytes(self) -> int:
        """${PointSet::device_bytes}"""
        return self._core.device_bytes()

    def __len__(self) -> int:
        return int(self._state["shape"][0])

    def __repr__(self) -> str:
        return f"<kerf.PointSet of {len(self)} points in {self.dimensions}D>"


def _k(k: SupportsIndex) -> int:
    return whole(k, "k", 1, 2**63 - 1)
