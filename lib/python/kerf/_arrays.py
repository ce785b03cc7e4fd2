"""Arrays on the device, and users' arrays in the forms that the library takes."""

import math
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._context import Context, context_or_default

Array = NDArray[Any]


class DeviceArray(NDArrayOperatorsMixin):
    """Numbers in a device's memory, which never change.

    It comes from to_device() or from a query with `on_device=True`, and can be passed wherever an
    array is asked for. `numpy.asarray()` copies it to the host, as operators and pickling do.
    """

    def __init__(
        self,
        context: Context,
        array: _core.Array,
        shape: tuple[int, ...] | None = None,
        dtype: np.dtype[Any] | None = None,
    ) -> None:
        """`shape` takes the place of the number of items, and `dtype` that of a result's type."""
        like: Array = array.empty_like()
        self._context = context
        self._array = array
        self._width = math.prod(like.shape[1:])
        self._dtype = like.dtype if dtype is None else dtype
        self._shape: tuple[int, ...] = (
            *((array.size(),) if shape is None else shape),
            *like.shape[1:],
        )

    @property
    def context(self) -> Context:
        return self._context

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    def __len__(self) -> int:
        return self._shape[0]

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a kerf.DeviceArray reaches the host only as a copy")
        numbers: Array = _core.download(self._context._core, self._array)
        return np.asarray(numbers.view(self._dtype).reshape(self._shape), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(target, DeviceArray) for target in options.get("out", ())):
            raise ValueError("a kerf.DeviceArray is read-only")
        on_host = (np.asarray(x) if isinstance(x, DeviceArray) else x for x in inputs)
        return getattr(ufunc, method)(*on_host, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return np.asarray, (np.asarray(self),)

    def __copy__(self) -> "DeviceArray":
        return self

    def __deepcopy__(self, memo: object) -> "DeviceArray":
        return self

    def __repr__(self) -> str:
        return f"<kerf.DeviceArray {self._dtype}{list(self._shape)} on {self._context.device.name}>"


Items = Array | DeviceArray

_FLOATS = (np.dtype(np.float32), np.dtype(np.float64))


def to_device(array: ArrayLike, context: Context | None = None) -> DeviceArray:
    """Copies an array to the device, where queries use it in place."""
    context = context_or_default(context)
    given = reals(array, "the array") if _has_masked_items(array) else array
    host = np.atleast_1d(_on_host(given, "the array"))
    if host.dtype.kind in "biu":
        host = host.astype(host.dtype.newbyteorder("="), copy=False)
    else:
        host = np.asarray(reals(host, "the array"))
    has_rows = host.ndim > 1 and host.shape[-1] > 1
    items = rows(host, "the array", host.shape[-1]) if has_rows else column(host)
    shape = host.shape[:-1] if has_rows else host.shape
    return DeviceArray(context, _core.upload(context._core, items), shape, host.dtype)


def _on_host(given: ArrayLike, name: str) -> Array:
    try:
        return np.asarray(given)
    except ValueError:
        raise ValueError(f"{name} must be numbers, in rows of equal length") from None


def _has_masked_items(given: Any) -> bool:
    return (
        isinstance(given, np.ndarray) and type(given) is not np.ndarray and np.ma.is_masked(given)
    )


def reals(given: ArrayLike, name: str) -> Items:
    """Floats or doubles in the host's byte order, of any shape. What is masked becomes NaN."""
    if (type(given) is np.ndarray or type(given) is DeviceArray) and given.dtype in _FLOATS:
        return given
    array = _on_host(given, name)
    if array.dtype in _FLOATS and not isinstance(given, np.ndarray):
        return array
    if array.dtype == object:  # Such as fractions, or a table of mixed columns.
        try:
            array = np.vectorize(float, otypes=[np.float64])(array)
        except (TypeError, ValueError, OverflowError):
            raise ValueError(f"{name} must be real numbers") from None
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be real numbers, not {array.dtype}")
    is_narrow = array.dtype.kind == "f" and array.itemsize <= 4
    array = array.astype(np.float32 if is_narrow else np.float64, copy=False)
    if _has_masked_items(given):
        array = np.where(np.ma.getmaskarray(np.asanyarray(given)), np.nan, array)
    return array


def integers(given: ArrayLike, name: str) -> Items:
    """Integers of 32 or 64 bits in the host's byte order, of any shape."""
    if type(given) is DeviceArray and given.dtype.kind in "iu" and given.dtype.itemsize >= 4:
        return given
    array = _on_host(given, name)
    if _has_masked_items(given):
        raise ValueError(f"{name} cannot have masked items: fill them first")
    if array.dtype == object:
        array = np.asarray(reals(array, name))
    if array.dtype.kind in "iu":
        return array if array.itemsize >= 4 and array.dtype.isnative else array.astype(np.int64)
    if array.dtype.kind == "f" or array.size == 0:  # As numpy.loadtxt() gives them.
        with np.errstate(invalid="ignore"):
            numbers = array.astype(np.int64)
        if (numbers == array).all():
            return numbers
    raise ValueError(f"{name} must be whole numbers, which these of {array.dtype} are not")


def rows(array: Items, name: str, *widths: int) -> Items:
    """The last axis as items of one of `widths` numbers. It copies only what a view cannot show."""
    shape = array.shape
    if not shape or shape[-1] not in widths:
        if shape == (0,):
            return np.empty((0, widths[0]), array.dtype)
        wanted = " or ".join(map(str, widths))
        raise ValueError(f"{name} need {wanted} numbers each, but their shape is {shape}")
    if isinstance(array, DeviceArray):
        if array._width == shape[-1] > 1:
            if len(shape) == 2:
                return array
            return DeviceArray(array.context, array._array, dtype=array.dtype)
        array = np.asarray(array)
    if len(shape) != 2:
        array = array.reshape(-1, shape[-1])
    step, size = array.strides
    if (size != array.itemsize and shape[-1] > 1) or step < array.itemsize * shape[-1]:
        return np.ascontiguousarray(array)
    return array


def column(array: Items) -> Items:
    """All the numbers, as items of one number each."""
    if isinstance(array, DeviceArray) and array._width == 1:
        return array
    flat = np.asarray(array).reshape(-1)
    return flat if flat.strides[0] >= flat.itemsize else flat.copy()


def one_for_each(array: Items, name: str, shape: tuple[int, ...]) -> Items:
    """A column with a number for each item of a batch of `shape`."""
    if array.shape == shape or array.shape == (math.prod(shape),):
        return column(array)
    try:
        return column(np.broadcast_to(array, shape))
    except ValueError:
        raise ValueError(f"{name} has shape {array.shape}, which does not fit {shape}") from None


def batch_shape(array: Items) -> tuple[int, ...]:
    """The shape of the results for these items. A lone item is a batch of one."""
    return array.shape[:-1] or ((1,) if array.size else (0,))


def coordinates(given: ArrayLike, name: str, *widths: int) -> Items:
    return rows(reals(given, name), name, *widths)


def corners(given: ArrayLike | None, name: str = "triangles") -> Items | None:
    """Three numbers for each triangle, or None for a soup."""
    return None if given is None else rows(integers(given, name), name, 3)


def refuse_too_many(count: int, name: str) -> None:
    if count >= 2**31:
        raise ValueError(f"results number {name} in int32, so {count} are too many")


def count_triangles(points: Items, numbers: Items | None) -> int:
    return len(points) // 3 if numbers is None else len(numbers)


def geometry(vertices: ArrayLike, triangles: ArrayLike | None) -> tuple[Items, Items | None]:
    """The vertices and triangles of a mesh."""
    points, numbers = coordinates(vertices, "vertices", 3), corners(triangles)
    refuse_too_many(count_triangles(points, numbers), "triangles")
    return points, numbers
