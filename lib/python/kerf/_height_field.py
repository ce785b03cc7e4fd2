"""Height fields."""

from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import optional_vector, vector, whole_vector
from ._arrays import Array, Items, reals, rows
from ._context import Context
from ._render import Color, Drawable
from ._resident import latest
from ._surface import Surface


class HeightField(Surface[_core.HeightField], Drawable[_core.HeightField]):
    """A height for each sample of a grid: `heights[j, i]` lies at `origin + spacing * (i, j)`.

    It answers exactly as the mesh in which cell `c = j (columns - 1) + i` holds triangle
    2c = (i, j), (i+1, j), (i+1, j+1) and triangle 2c + 1 = (i, j), (i+1, j+1), (i, j+1). A NaN or
    masked height is a hole: its triangles are never hit.

    ${Grid::spacing}
    ${HeightFieldOptions::*}
    keep: As for a Mesh.
    """

    def __init__(
        self,
        heights: ArrayLike,
        spacing: ArrayLike = 1,
        origin: ArrayLike = (0, 0),
        *,
        local_origin: ArrayLike | None = None,
        keep: bool = True,
        context: Context | None = None,
    ) -> None:
        samples = _samples(heights)
        state = {
            "heights": samples,
            "updated": None,
            "shape": samples.shape,
            "spacing": vector(spacing, "spacing", 2, or_one=True),
            "origin": vector(origin, "origin", 2),
            "local_origin": optional_vector(local_origin, "local_origin"),
        }
        self._start(context, keep, state)

    def _build(self, context: _core.Context) -> _core.HeightField:
        state = self._state
        heights = _samples(state["heights"])
        placing = state["spacing"], state["origin"], state["local_origin"]
        built = _core.HeightField.build(context, heights, state["shape"], *placing)
        if state["updated"] is not None:
            built.update_heights(_samples(state["updated"]))
        return built

    def update_heights(self, heights: ArrayLike, at: Iterable[SupportsIndex] | None = None) -> None:
        """Replaces every height, or with `at=(row, column)` a rectangle from there on.

        A rectangle costs in proportion to its size.
        """
        samples = _samples(heights)
        if at is None and samples.shape != self.shape:
            raise ValueError(f"the field has shape {self.shape}, but the heights {samples.shape}")
        first = None if at is None else whole_vector(at, "at", 2)
        with self._changing() as core:
            if first is None:
                core.update_heights(samples)
                self._store(updated=samples)
            else:
                core.update_region(first, samples.shape, samples)
                where = tuple(slice(i, i + n) for i, n in zip(first, samples.shape, strict=True))
                self._store_part("heights", where, samples)

    @property
    def heights(self) -> Array:
        """The heights as they were given, read-only."""
        return self._latest("heights")

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns."""
        return self._state["shape"][0], self._state["shape"][1]

    @property
    def spacing(self) -> tuple[float, float]:
        return self._state["spacing"][0], self._state["spacing"][1]

    @property
    def origin(self) -> tuple[float, float]:
        return self._state["origin"][0], self._state["origin"][1]

    def holes(self) -> int:
        """${HeightField::holes}"""
        return self._core.holes()

    def _draw(self, state: dict[str, Any], color: Color, options: _core.PictureOptions) -> Any:
        if color in ("draft", "thickness"):
            raise ValueError(f"a height field has no walls, so color={color!r} needs a mesh")
        heights = _samples(np.asarray(latest(state, "heights")))
        placing = state["spacing"], state["origin"], self._core.local_origin()
        return _core.render_heights(self.context._core, options, heights, *placing)

    def __repr__(self) -> str:
        return f"<kerf.HeightField of {self.shape[0]} by {self.shape[1]} samples>"


def _samples(heights: ArrayLike) -> Items:
    samples = reals(heights, "heights")
    if samples.ndim != 2 or samples.size == 0:
        raise ValueError(f"heights must be rows and columns, but their shape is {samples.shape}")
    return rows(samples, "heights", samples.shape[1])
