"""Checks of the small arguments: numbers, vectors, poses and choices."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

ALL_BITS = 0xFFFFFFFF
LEAST_MASK = -(2**31)


def real(given: SupportsFloat, name: str) -> float:
    try:
        return float(given)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a number, not {given!r}") from None


def whole(given: SupportsIndex, name: str, least: int = 0, most: int = ALL_BITS) -> int:
    try:
        number = operator.index(given)
    except TypeError:
        raise ValueError(f"{name} must be an integer, not {given!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def all_whole(numbers: NDArray[Any], name: str, least: int = 0) -> None:
    """Checks integers as whole() does one."""
    for extreme in (numbers.min(initial=0), numbers.max(initial=0)):
        whole(extreme, name, least)


def bits(given: SupportsIndex, name: str = "mask") -> int:
    """A mask of 32 bits. A negative one, such as ~1, is in two's complement."""
    return ALL_BITS if given is ALL_BITS else whole(given, name, LEAST_MASK) & ALL_BITS


def doubles(given: ArrayLike, name: str) -> NDArray[np.float64]:
    try:
        return np.asarray(given).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be real numbers, in rows of equal length") from None


def vector(given: ArrayLike, name: str, size: int = 3, *, or_one: bool = False) -> list[float]:
    """`size` numbers. With `or_one`, a single number stands for them all."""
    numbers = doubles(given, name)
    if or_one and numbers.ndim == 0:
        return [float(numbers)] * size
    if numbers.shape != (size,):
        raise ValueError(f"{name} must be {size} numbers, not of shape {numbers.shape}")
    listed: list[float] = numbers.tolist()
    return listed


def optional_vector(given: ArrayLike | None, name: str) -> list[float] | None:
    return None if given is None else vector(given, name)


def whole_vector(given: Iterable[SupportsIndex], name: str, size: int) -> list[int]:
    numbers = list(given) if np.iterable(given) else []
    if len(numbers) != size:
        raise ValueError(f"{name} must be {size} integers, not {given!r}")
    return [whole(number, f"each of {name}", most=2**63 - 1) for number in numbers]


def poses(given: ArrayLike | None, name: str = "a pose") -> NDArray[np.float64]:
    """The top three rows of a matrix, or of each of several. None is the identity."""
    if given is None:
        return np.eye(3, 4)
    matrices = doubles(given, name)
    if matrices.shape[-2:] == (3, 4):
        return matrices
    if matrices.shape[-2:] != (4, 4):
        raise ValueError(f"{name} must be a 3 by 4 or 4 by 4 matrix, not of shape {matrices.shape}")
    # Inverting or fitting a matrix leaves rounding in its last row.
    last = matrices[..., 3, :]
    if last.tolist() != [0, 0, 0, 1] and not (abs(last - (0, 0, 0, 1)) <= 1e-12).all():
        raise ValueError(
            f"the last row of {name} is not 0, 0, 0, 1: if it is stored by columns, transpose it"
        )
    return matrices[..., :3, :]


def pose(given: ArrayLike | None, name: str = "pose") -> list[list[float]]:
    matrix = poses(given, name)
    if matrix.ndim != 2:
        raise ValueError(f"{name} must be one matrix, not {len(matrix)}")
    listed: list[list[float]] = matrix.tolist()
    return listed


def choice(given: Any, name: str, choices: Sequence[str]) -> int:
    """The position of `given` among `choices`."""
    if given not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {given!r}")
    return choices.index(given)


FieldNames = str | Iterable[str] | None


class FieldChoice:
    """The fields of a result, and the library's flags that fill them."""

    def __init__(self, *flags: str, always: str = "", on_request: str = "") -> None:
        """Each of `flags` names the fields that one flag fills, with spaces between them."""
        self._flags = [flag.split() for flag in flags]
        self._optional = [name for names in self._flags for name in names]
        self._known = always.split() + self._optional
        self._default = self([name for name in self._optional if name not in on_request.split()])

    def __call__(self, fields: FieldNames) -> tuple[list[bool], list[str]]:
        """The flags, and the fields to leave out of the result."""
        if fields is None:
            return self._default
        names = [fields] if isinstance(fields, str) else list(fields)
        for name in names:
            choice(name, "a field", self._known)
        flags = [not set(flag).isdisjoint(names) for flag in self._flags]
        return flags, [name for name in self._optional if name not in names]
