"""Objects that live on a device, and can be built again on another."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, Generic, TypeVar

import numpy as np

from ._arrays import Array, DeviceArray, Items
from ._context import Context, context_or_default
from ._core import Context as CoreContext
from ._core import was_interrupted

Core = TypeVar("Core")
Same = TypeVar("Same", bound="Resident[Any]")

PICKLE_VERSION = 1

# A worker may drop an object between two tasks, so its context keeps this many.
KEPT_AFTER_UNPICKLING = 4

# Any other attribute is the user's, and is pickled as usual.
_OWN = ("_context", "_token", "_state", "_keep", "_built", "_own", "_lock")


class Resident(Generic[Core]):
    """An object of the library, and the state on the host from which it can be built again.

    The state is what a pickle holds: a dictionary of arrays and plain values. An array in it is
    writable only while no one else has it. A token names one version of one object. Copies with the
    same token share what the first of them built, until they are changed.

    The library learns things from the first coordinates that updates keep, such as a local origin.
    So the state holds those, and the latest ones as "updated", and building repeats both steps.
    """

    _built: Core | None

    def _start(self, context: Context | None, keep: bool, state: dict[str, Any]) -> None:
        self._adopt(context_or_default(context), None, state)
        self._keep = bool(keep)
        self._built = self._build(self.context._core)
        self._own = True
        self._store(**state)

    def _adopt(self, context: Context | None, token: str | None, state: dict[str, Any]) -> None:
        self._context = context
        self._token = token
        self._state = dict(state)
        self._keep = True
        self._built = None
        self._own = False
        self._lock = threading.RLock()

    def _build(self, context: CoreContext) -> Core:
        raise NotImplementedError

    @property
    def context(self) -> Context:
        """The context that holds it. That of an unpickled object is the default one."""
        if self._context is None:
            self._context = context_or_default(None)
        return self._context

    @property
    def _core(self) -> Core:
        built = self._built
        if built is not None:
            return built
        with self._lock:
            if self._built is None:
                self._built = self._received(self._token) if self._token else self._own_core()
            return self._built

    def _place(self, on_device: bool) -> CoreContext | None:
        return self.context._core if on_device else None

    def _device(self, on_device: bool) -> Context | None:
        return self.context if on_device else None

    def _received(self, token: str) -> Core:
        context = self.context
        with context._receiving:
            received = context._received
            if token not in received:
                try:
                    received[token] = self._build(context._core)
                except MemoryError:
                    received.clear()
                    received[token] = self._build(context._core)
            received.move_to_end(token)
            if len(received) > KEPT_AFTER_UNPICKLING:
                received.popitem(last=False)
            built: Core = received[token]
            return built

    def _own_core(self) -> Core:
        if self._built is None or not self._own:
            self._built = self._build(self.context._core)
            self._own = True
        return self._built

    @contextmanager
    def _changing(self) -> Iterator[Core]:
        """The block changes the library's object first, and then the state."""
        with self._lock:
            built = self._own_core()
            self._token = None
            try:
                yield built
            except BaseException as error:
                if was_interrupted() or not isinstance(error, ValueError):
                    self._recover()
                raise

    def _recover(self) -> None:
        """An interrupted change may leave a mixture, so the next use builds from the state."""
        if self._keep:
            self._built, self._own = None, False

    def _copied(self, value: Any) -> Any:
        if not isinstance(value, np.ndarray | DeviceArray):
            return value
        if not self._keep:
            return ...
        return value.copy() if isinstance(value, np.ndarray) else value

    def _store(self, **values: Any) -> None:
        self._state.update({name: self._copied(value) for name, value in values.items()})

    def _store_part(self, first: str, where: Any, items: Items, **values: Any) -> None:
        if not self._keep:
            return
        whole, part = np.asarray(latest(self._state, first)), np.asarray(items)
        is_own = whole is self._state["updated"] and whole.flags.writeable
        if not is_own or part.itemsize > whole.itemsize:
            whole = whole.astype(np.result_type(whole, part))
        whole[where] = part.reshape(whole[where].shape)
        self._state.update(values, updated=whole)

    def _require_kept(self) -> None:
        if not self._keep:
            kind = type(self).__name__
            raise ValueError(f"this {kind} was made with keep=False, so the host has no copy of it")

    def _kept(self, name: str) -> Array:
        with self._lock:
            self._require_kept()
            return read_only(self._state[name])

    def _latest(self, first: str) -> Array:
        with self._lock:
            self._require_kept()
            return read_only(latest(self._state, first))

    def _snapshot(self) -> dict[str, Any]:
        """The state, in a form that later changes do not touch. The lock is held."""
        return _frozen(self._state)

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            self._require_kept()
            self._token = self._token or uuid.uuid4().hex
            return {
                "version": PICKLE_VERSION,
                "token": self._token,
                "state": self._snapshot(),
                "attributes": {name: v for name, v in vars(self).items() if name not in _OWN},
            }

    def __setstate__(self, pickled: dict[str, Any]) -> None:
        # Nothing is built yet, since a scheduler that passes it on needs no device.
        if pickled["version"] > PICKLE_VERSION:
            raise ValueError(f"this {type(self).__name__} was pickled by a later release of kerf")
        self._adopt(None, pickled["token"], _frozen(pickled["state"]))
        vars(self).update(pickled["attributes"])

    def _copy(self: Same, pickled: dict[str, Any]) -> Same:
        copy = type(self).__new__(type(self))
        copy.__setstate__(pickled)
        copy._context = self._context
        return copy

    def __copy__(self: Same) -> Same:
        return self._copy(self.__getstate__())

    def __deepcopy__(self: Same, memo: dict[int, Any]) -> Same:
        pickled = self.__getstate__()
        copy = memo[id(self)] = self._copy(pickled)
        vars(copy).update(deepcopy(pickled["attributes"], memo))
        return copy


def latest(state: dict[str, Any], first: str) -> Any:
    return state[first] if state["updated"] is None else state["updated"]


def read_only(items: Items) -> Array:
    array = np.asarray(items)
    array.flags.writeable = False
    return array.view()


def _frozen(state: dict[str, Any]) -> dict[str, Any]:
    return {name: read_only(v) if isinstance(v, np.ndarray) else v for name, v in state.items()}
