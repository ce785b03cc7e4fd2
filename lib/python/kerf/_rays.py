"""Rays, from origins and directions that broadcast against each other."""

import math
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


def packed_rays(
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
    shapes = [starts.shape[:-1], ways.shape[:-1]]
    if has_range:
        parts.append(np.asarray(reals(0.0 if t_min is None else t_min, "t_min")))
        parts.append(np.asarray(reals(math.inf if t_max is None else t_max, "t_max")))
        shapes += parts[2].shape, parts[3].shape
    shape = _common_shape(shapes)
    if len(shape) > 1:
        parts = [_flattened(part, own, shape) for part, own in zip(parts, shapes, strict=True)]
    return _core.pack_rays(context._core, context._memory, math.prod(shape), *parts), shape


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


def _flattened(part: Array, own: tuple[int, ...], shape: tuple[int, ...]) -> Array:
    """An item for each ray of a batch of `shape`, from items of their `own` shape."""
    item = part.shape[len(own) :]
    return np.broadcast_to(part, shape + item).reshape(math.prod(shape), *item)
