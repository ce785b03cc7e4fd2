"""Pictures of meshes, height fields and assemblies."""

import sys
from collections.abc import Iterable
from typing import Any, Literal, SupportsFloat, SupportsIndex, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import choice, real, vector, whole, whole_vector
from ._arrays import Array, Items, geometry
from ._resident import Core, Resident

Color = Literal["shading", "depth", "draft", "instance", "normals", "occlusion", "thickness"]


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """An array of shape (height, width, 3) with bytes of red, green and blue, from the top down.

    A notebook shows it as an image, and so it does a slice or a result of that same form.
    """

    def _repr_png_(self) -> bytes | None:
        if not _is_picture(self):
            return None
        height, width, _ = self.shape
        return _core.encode_png(np.ascontiguousarray(self).reshape(-1, 3), width, height)

    def __array_wrap__(self, array: Array, context: Any = None, return_scalar: bool = False) -> Any:
        if _is_picture(array):
            return array if isinstance(array, Picture) else array.view(Picture)
        plain = np.asarray(array)
        return plain if plain.ndim else plain[()]


def _is_picture(array: Array) -> bool:
    return array.dtype == np.uint8 and array.shape[2:] == (3,) and array.size > 0


class Drawable(Resident[Core]):
    def render(
        self,
        color: Color = "shading",
        *,
        size: Iterable[SupportsIndex] = (1200, 900),
        view: ArrayLike = (-60, 30),
        up: Literal["x", "y", "z"] = "z",
        range: ArrayLike | None = None,
        direction: ArrayLike | None = None,
        cone_angle: SupportsFloat = 0,
        rays: SupportsIndex = 16,
    ) -> Picture:
        """Draws what `kerf render` draws: a parallel projection that holds the whole surface.

        What is hidden, or has a mask of 0, is left out. It needs the copy that `keep` keeps.

        color: What the colours show. A height field has no "draft" or "thickness".
        size: The width and the height in pixels, from 32 to 16,384 each.
        view: The viewer's azimuth and elevation in degrees.
        up: The axis that points up. The azimuth counts from the next axis.
        range: The low and the high end of the scale of colours. None: one that suits what is seen.
        direction: For "draft", the direction in which the part is pulled from its mould.
        cone_angle, rays: For "thickness", as for Mesh.thickness().
        """
        choice(color, "color", get_args(Color))
        sides = [whole(side, "each of size", 32, 16384) for side in whole_vector(size, "size", 2)]
        options = _core.PictureOptions(
            color,
            sides,
            _finite(view, "view", 2),
            choice(up, "up", ("x", "y", "z")),
            _scale(range, color),
            _pull(direction, color),
            _cone_angle(cone_angle, color),
            whole(rays, "rays", 1, 1024),
        )
        with self._lock:
            self._require_kept()
            state = self._snapshot()
        pixels: Array = self._draw(state, color, options)
        return pixels.reshape(sides[1], sides[0], 3).view(Picture)

    def _draw(self, state: dict[str, Any], color: Color, options: _core.PictureOptions) -> Any:
        """An array with a row for each pixel."""
        raise NotImplementedError


def drawn_parts(parts: Iterable[dict[str, Any]]) -> list[tuple[Items, Items | None]]:
    """The `vertices` and `triangles` of each, in host memory and as render_model() takes them."""
    return [
        geometry(
            np.asarray(part["vertices"]),
            None if part["triangles"] is None else np.asarray(part["triangles"], np.uint32),
        )
        for part in parts
    ]


def _finite(given: ArrayLike, name: str, size: int) -> list[float]:
    numbers = vector(given, name, size)
    if not np.isfinite(numbers).all():
        raise ValueError(f"{name} must be finite, not {numbers}")
    return numbers


def _scale(given: ArrayLike | None, color: Color) -> list[float] | None:
    if given is None:
        return None
    if color in ("shading", "instance", "normals"):
        raise ValueError(f"color={color!r} has no scale, so it takes no range")
    low, high = _finite(given, "range", 2)
    if not sys.float_info.min <= high - low <= sys.float_info.max:
        raise ValueError(f"range must go from a low end to a higher one, not from {low} to {high}")
    return [low, high]


def _pull(given: ArrayLike | None, color: Color) -> list[float] | None:
    if (color == "draft") != (given is not None):
        raise ValueError("color='draft' needs a direction, and no other color takes one")
    pull = None if given is None else _finite(given, "direction", 3)
    if pull == [0, 0, 0]:
        raise ValueError("direction cannot be zero")
    return pull


def _cone_angle(given: SupportsFloat, color: Color) -> float:
    angle = real(given, "cone_angle")
    if not 0 <= angle < 90:
        raise ValueError(f"cone_angle must be at least 0 and below 90, not {angle}")
    if angle != 0 and color != "thickness":
        raise ValueError("cone_angle is for color='thickness'")
    return angle
