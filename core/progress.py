"""Progress and cancellation for long work. With no monitor installed, every call here does nothing."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Thread
from typing import TypeVar

T = TypeVar("T")


class Cancelled(BaseException):
    """Unwinds cancelled work. Not an Exception, so that no handler for bad input swallows it."""


@dataclass
class Monitor:
    """Written by the work, read by whoever shows it; `cancelled` goes the other way."""

    label: str = ""
    fraction: float | None = None
    cancelled: bool = False
    counting: bool = False
    share: tuple[float, float] | None = None  # The start and width of the outermost loop's item.


_current: ContextVar[Monitor | None] = ContextVar("monitor", default=None)


@contextmanager
def monitored(monitor: Monitor) -> Iterator[None]:
    token = _current.set(monitor)
    try:
        yield
    finally:
        _current.reset(token)


def checkpoint() -> None:
    """Stop here if the work was cancelled. Call it at least every 100 ms."""
    monitor = _current.get()
    if monitor is not None and monitor.cancelled:
        raise Cancelled


def cancellable(work: Callable[[], T]) -> T:
    """Run one long library call on a thread of its own. On Cancel it is left to finish, and its result is dropped."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, name="long call", daemon=True).start()
    while not wait([future], timeout=0.05).done:
        checkpoint()
    return future.result()


def report(label: str, fraction: float | None = None) -> None:
    """Say what is under way, unless an enclosing `counted` loop already does."""
    checkpoint()
    monitor = _current.get()
    if monitor is not None and not monitor.counting:
        monitor.label, monitor.fraction = label, fraction


def counted(items: Sequence[T], label: str) -> Iterator[T]:
    """Yield the items, reporting the share done. The outermost such loop is shown, refined by the next within it."""
    monitor = _current.get() or Monitor()
    outermost = not monitor.counting
    share = (0.0, 1.0) if outermost else monitor.share
    monitor.counting, monitor.share = True, None
    try:
        for index, item in enumerate(items):
            checkpoint()
            if share:
                monitor.fraction = share[0] + share[1] * index / len(items)
            if outermost:
                monitor.label, monitor.share = label, (index / len(items), 1 / len(items))
            yield item
    finally:
        if outermost:
            monitor.counting, monitor.share = False, None
        elif share:
            monitor.share = share
