"""What all results have in common."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, SupportsIndex, TypeVar, overload

import numpy as np

from . import _core
from ._arrays import Array, DeviceArray
from ._context import Context

R = TypeVar("R", bound="Result")
T = TypeVar("T", bound="Table")


class Result:
    """Fields by name, which `vars()` lists. A field that was not asked for is absent."""

    def to_host(self: R) -> R:
        """The same with NumPy arrays, for a result of `on_device=True`."""
        fields = vars(self).items()
        return result(
            type(self),
            {name: np.asarray(v) if isinstance(v, DeviceArray) else v for name, v in fields},
        )

    def __repr__(self) -> str:
        def summary(value: Any) -> str:
            is_long = isinstance(value, DeviceArray) or np.size(value) > 9
            if is_long:
                return f"{value.dtype}{list(value.shape)}"
            return repr(np.asarray(value).tolist())

        fields = ", ".join(f"{name}={summary(value)}" for name, value in vars(self).items())
        return f"<kerf.{type(self).__name__} {fields}>"

    if not TYPE_CHECKING:  # Otherwise a type checker would take any name for a field.

        def __getattr__(self, name: str) -> Any:
            known = ", ".join(vars(self))
            raise AttributeError(f"this {type(self).__name__} has no {name}; its fields: {known}")


class Table(Result):
    """A result with a row for each item. An index, a slice or a mask selects rows."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values()), ()))

    def __bool__(self) -> bool:
        """Whether it has a row."""
        return any(np.size(field) for field in vars(self).values() if not isinstance(field, float))

    # The fields of a single row are numbers, which its class cannot say.
    @overload
    def __getitem__(self: T, index: slice | Array | Sequence[int]) -> T: ...
    @overload
    def __getitem__(self, index: Any) -> Any: ...
    def __getitem__(self, index: Any) -> Any:
        fields = {name: v for name, v in vars(self.to_host()).items() if isinstance(v, np.ndarray)}
        axes = min((field.ndim for field in fields.values()), default=0)
        where = index if isinstance(index, tuple) else (index,)
        for name, field in fields.items():
            fields[name] = field[where + (slice(None),) * (field.ndim - axes)]
        return result(type(self), fields)

    def __iter__(self) -> Iterator[Any]:
        host = self.to_host()
        return (host[i] for i in range(len(self)))


class Findings(Table):
    """A table in which a row may be a miss."""

    def __bool__(self) -> bool:
        """Whether any row is no miss."""
        fields = vars(self)
        return bool((np.asarray(fields.get("instance", fields.get("triangle"))) >= 0).any())


class Lists(Result, Generic[T]):
    """A list for each query, in flat arrays: list i has rows `offsets[i]` to `offsets[i + 1] - 1`.

    `lists[i]` gives those rows.
    """

    offsets: Array
    _rows: ClassVar[type[Table]]

    @property
    def counts(self) -> Array:
        """The length of each list."""
        return np.diff(self.offsets)

    @property
    def query(self) -> Array:
        """For each row, the number of the ray or point whose list it is in."""
        return np.repeat(np.arange(len(self)), self.counts)

    def __len__(self) -> int:
        return max(len(self.offsets) - 1, 0)

    def __getitem__(self, index: SupportsIndex) -> T:
        fields = vars(self.to_host())
        i = position(index, len(self))
        begin, end = fields.pop("offsets")[i : i + 2]
        rows: Any = result(self._rows, {name: v[begin:end] for name, v in fields.items()})
        return rows  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[T]:
        host = self.to_host()
        return (host[i] for i in range(len(self)))


def position(index: SupportsIndex, length: int) -> int:
    """An index that may count from the end, as one that counts from the start."""
    return range(length)[operator.index(index)]


def returned(array: Any, context: Context, shape: tuple[int, ...] | None = None) -> Array:
    """An array of the module for the user, with `shape` in place of its number of items.

    Type checkers take a DeviceArray for a NumPy array too, which spares every query its overloads.
    """
    if type(array) is _core.Array:
        array = DeviceArray(context, array, shape)
    elif shape is not None and len(shape) != 1:
        array = array.reshape(*shape, *array.shape[1:])
    return array  # type: ignore[no-any-return]


def result(
    kind: type[R],
    fields: dict[str, Any],
    device: Context | None = None,
    shape: tuple[int, ...] | None = None,
    without: Iterable[str] = (),
) -> R:
    """A result from the module's fields. `device` is given if they are on one."""
    for name in without:
        del fields[name]
    if device is not None:
        for name, value in fields.items():
            fields[name] = returned(value, device, shape)
    elif shape is not None and len(shape) != 1:
        for name, value in fields.items():
            fields[name] = value.reshape(*shape, *value.shape[1:])
    made = kind.__new__(kind)
    made.__dict__ = fields
    return made
