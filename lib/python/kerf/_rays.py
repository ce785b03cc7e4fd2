"""Rays, from origins and directions that broadcast against each other."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import (
    Array,
    DeviceArray,
    Items,
    batch_shape,
    integers,
    one_for_each,
    reals,
    rows,
)
from ._context import Context

_T_MIN, _T_MAX = np.zeros(1), np.full(1, np.inf)


def given_rays(
    context: Context,
    origins: ArrayLike,
    directions: ArrayLike | None,
    t_min: ArrayLike | None,
    t_max: ArrayLike | None,
) -> tuple[Any, tuple[int, ...]]:
    """Rays as the library takes them, and the shape of their batch."""
    has_range = t_min is not None or t_max is not None
    if directions is None:
        whole_rays = reals(origins, "rays")
        rays = rows(whole_rays, "rays without directions", 6, 8)
        if not has_range:
            return rays, batch_shape(whole_rays)
        if rays.shape[-1] == 8:
            raise ValueError("rays of 8 numbers have their own t_min and t_max")
        host = np.asarray(rays).reshape(*batch_shape(whole_rays), 6)
        origins, directions = host[..., :3], host[..., 3:]

    starts, ways = _vectors(origins, "origins"), _vectors(directions, "directions")
    if type(starts) is DeviceArray and not has_range and _are_alike(starts, ways):
        return _core.join(context._core, starts, ways), batch_shape(starts)

    parts = [np.asarray(starts), np.asarray(ways)]
    if has_range:
        for end, usual, name in ((t_min, _T_MIN, "t_min"), (t_max, _T_MAX, "t_max")):
            parts.append(usual if end is None else np.asarray(reals(end, name))[..., None])
    shape = _common_shape([part.shape[:-1] for part in parts])
    if 0 in shape:
        return np.empty((0, 6), np.float32), shape
    return tuple([_for_each_ray(part, shape) for part in parts]), shape


def ignored(given: ArrayLike | None, name: str, shape: tuple[int, ...]) -> Items | None:
    """What each ray passes through."""
    return None if given is None else one_for_each(integers(given, name), name, shape)


def _vectors(given: ArrayLike, name: str) -> Items:
    array = reals(given, name)
    return array if array.shape[-1:] == (3,) else rows(array, name, 3)


def _are_alike(starts: DeviceArray, ways: Items) -> bool:
    return (
        isinstance(ways, DeviceArray)
        and (starts.shape, starts.dtype) == (ways.shape, ways.dtype)
        and starts._width == ways._width == 3
    )


def _common_shape(shapes: list[tuple[int, ...]]) -> tuple[int, ...]:
    distinct = set(shapes)
    distinct.discard(())
    if len(distinct) <= 1:
        return distinct.pop() if distinct else (1,)
    try:
        return np.broadcast_shapes(*distinct)
    except ValueError:
        names = ("origins", "directions", "t_min", "t_max")
        listed = ", ".join(f"{name} {shape}" for name, shape in zip(names, shapes, strict=False))
        raise ValueError(f"the numbers of rays do not broadcast: {listed}") from None


def _for_each_ray(part: Array, shape: tuple[int, ...]) -> Items:
    """A row for each ray, or one for all."""
    width = part.shape[-1]
    if part.size != width and part.shape[:-1] != shape:
        part = np.broadcast_to(part, (*shape, width))
    return rows(part, "rays", width)
