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

_LEAST_PINNED = 1 << 18
_MOST_PINNED = 1 << 30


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
    if not has_range and _are_alike_on_device(starts, ways):
        return _core.join(context._core, starts, ways), batch_shape(starts)

    parts = [np.asarray(starts), np.asarray(ways)]
    dtype = parts[0].dtype if parts[0].dtype == parts[1].dtype else _common_type(parts)
    if has_range:
        parts.append(np.asarray(reals(0 if t_min is None else t_min, "t_min"))[..., None])
        parts.append(np.asarray(reals(math.inf if t_max is None else t_max, "t_max"))[..., None])
    shape = _common_shape(parts)
    count = math.prod(shape)
    start, way, *ends = [_for_each_ray(part, dtype, shape) for part in parts]
    pinned = _is_worth_pinning(context, count * (8 if has_range else 6) * dtype.itemsize)
    return _core.pack_rays(context._core, count, pinned, start, way, ends or None), shape


def ignored(given: ArrayLike | None, name: str, shape: tuple[int, ...]) -> Items | None:
    """What each ray passes through."""
    return None if given is None else one_for_each(integers(given, name), name, shape)


def _vectors(given: ArrayLike, name: str) -> Items:
    array = reals(given, name)
    return array if array.shape[-1:] == (3,) else rows(array, name, 3)


def _are_alike_on_device(starts: Items, ways: Items) -> bool:
    return (
        isinstance(starts, DeviceArray)
        and isinstance(ways, DeviceArray)
        and (starts.shape, starts.dtype, starts._width, 3)
        == (ways.shape, ways.dtype, 3, ways._width)
    )


def _common_type(parts: list[Array]) -> np.dtype[Any]:
    """Doubles, unless those are one vector that floats hold exactly, such as [0, 0, -1]."""
    wide = max(parts, key=lambda part: part.itemsize)
    with np.errstate(over="ignore"):
        fits = wide.size == 3 and (wide.astype(np.float32) == wide).all()
    return np.dtype(np.float32 if fits else np.float64)


def _common_shape(parts: list[Array]) -> tuple[int, ...]:
    shapes = {part.shape[:-1] for part in parts} - {()}
    if len(shapes) <= 1:
        return shapes.pop() if shapes else (1,)
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        names = ("origins", "directions", "t_min", "t_max")
        listed = ", ".join(f"{n} {part.shape[:-1]}" for n, part in zip(names, parts, strict=False))
        raise ValueError(f"the numbers of rays do not broadcast: {listed}") from None


def _for_each_ray(part: Array, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Items:
    """A row for each ray, or one for all."""
    width = part.shape[-1]
    if part.size > width and not any(part.strides[:-1]):  # From numpy.broadcast_to().
        part = part[(0,) * (part.ndim - 1)]
    if part.dtype != dtype:
        with np.errstate(over="ignore"):
            part = part.astype(dtype)
    if part.size != width and part.shape[:-1] != shape:
        part = np.broadcast_to(part, (*shape, width))
    return rows(part, "rays", width)


def _is_worth_pinning(context: Context, size: int) -> bool:
    """Pinned memory counts towards the context's limit, and must leave the query room."""
    if not _LEAST_PINNED <= size <= min(_MOST_PINNED, context.device.largest_buffer):
        return False
    return 4 * size <= context._memory - context.usage().bytes_in_use
