"""Devices and contexts."""

import os
import sys
import threading
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any, Literal, NoReturn, SupportsFloat, SupportsIndex

from . import _core
from ._arguments import real, whole


@dataclass(frozen=True)
class DeviceInfo:
    """An OpenCL device.

    ${DeviceInfo::*}
    """

    index: int
    name: str
    vendor: str
    platform: str
    driver: str
    kind: Literal["gpu", "cpu", "other"]
    compute_units: int
    memory: int
    largest_buffer: int
    largest_group: int
    has_double: bool
    correctly_rounded: bool


@dataclass(frozen=True)
class Usage:
    """${Usage}

    ${Usage::*}
    """

    bytes_in_use: int
    bytes_held: int
    peak_bytes_held: int
    allocations: int
    programs_compiled: int
    programs_from_cache: int
    launches: int


def devices() -> list[DeviceInfo]:
    """${devices}"""
    return [DeviceInfo(**fields) for fields in _core.devices()]


class Context:
    """One device, with its compiled kernels and its memory. Any thread may use it.

    ${ContextOptions::device}
    ${ContextOptions::memory_limit}
    launch_budget: The seconds for which one launch may keep the device from other work, and
        Ctrl-C from being seen. 0: no limit.
    ${ContextOptions::cache_directory}
    trace: Records every launch and copy for trace().
    """

    def __init__(
        self,
        device: str | SupportsIndex | DeviceInfo | None = None,
        *,
        memory_limit: SupportsIndex = 0,
        launch_budget: SupportsFloat = 0.1,
        cache_directory: str | os.PathLike[str] | None = None,
        trace: bool = False,
    ) -> None:
        limit = whole(memory_limit, "memory_limit", most=2**64 - 1)
        cache = None if cache_directory is None else os.fsencode(cache_directory)
        budget = real(launch_budget, "launch_budget")
        name = str(
            device.index if isinstance(device, DeviceInfo) else "" if device is None else device
        )
        self._core = _core.Context.open(name, limit, budget, cache, bool(trace))
        self._device = DeviceInfo(**self._core.device())

        # What the latest unpickled objects built here, by their tokens. See Resident.
        self._received: OrderedDict[str, Any] = OrderedDict()
        self._receiving = threading.RLock()

    @property
    def device(self) -> DeviceInfo:
        return self._device

    def usage(self) -> Usage:
        """${Usage}"""
        return Usage(**self._core.usage())

    def trim(self) -> None:
        """Gives back pooled memory, and that of unpickled objects which no longer exist."""
        with self._receiving:
            self._received.clear()
        self._core.trim()

    def trace(self) -> str:
        """${Context::trace}"""
        return self._core.trace()

    def __repr__(self) -> str:
        return f"<kerf.Context on {self._device.name}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a kerf.Context stays in its process: let each process make its own")


_default: Context | None = None
_opening = threading.RLock()


def default_context() -> Context:
    """The context of objects that are given none. It is made on first use, as Context() is."""
    global _default  # noqa: PLW0603
    with _opening:
        if _default is None:
            _default = Context()
        return _default


def set_default_context(context: Context | None) -> None:
    """Sets the context of later objects that are given none. None: a new one, on first use."""
    global _default  # noqa: PLW0603
    with _opening:
        _default = None if context is None else context_or_default(context)


def context_or_default(context: Context | None) -> Context:
    if context is None:
        return default_context()
    if not isinstance(context, Context):
        raise ValueError(f"context must be a kerf.Context, not {context!r}")
    return context


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_core.forget_other_threads)
