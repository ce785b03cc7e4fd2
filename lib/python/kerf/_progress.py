"""Reports of how far long calls have come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import _core


@contextmanager
def progress(report: Callable[[str, float], object]) -> Iterator[None]:
    """Within the block, this thread's long calls call `report(operation, fraction)`.

    It runs between launches, and with a fraction of 1 when a call that has reported is complete. It
    must not use kerf. What it raises ends the call.
    """
    if not callable(report):
        raise ValueError(f"report must be a function, not {report!r}")
    earlier = _core.exchange_reporter(report)
    try:
        yield
    finally:
        _core.exchange_reporter(earlier)


@contextmanager
def progress_bars(**options: Any) -> Iterator[None]:
    """Within the block, each of this thread's long calls shows a bar of tqdm, with `options`."""
    from tqdm.auto import tqdm  # noqa: PLC0415

    look = {"total": 1, "bar_format": "{l_bar}{bar}| {elapsed}<{remaining}"}
    bar: Any = None

    def close() -> None:
        nonlocal bar
        if bar is not None:
            bar.close()
        bar = None

    def report(operation: str, fraction: float) -> None:
        nonlocal bar
        if bar is None:
            bar = tqdm(**{"desc": operation, **look, **options})
        bar.update(fraction * bar.total - bar.n)
        if fraction == 1:
            close()

    try:
        with progress(report):
            yield
    finally:
        close()
