"""Keeps a load cancellable during one long call into a library."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

from core.progress import checkpoint

T = TypeVar("T")


def cancellable(work: Callable[[], T]) -> T:
    """Run `work` on a thread of its own. On Cancel it is left to finish, and its result is dropped."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, name="reading", daemon=True).start()
    while not wait([future], timeout=0.05).done:
        checkpoint()
    return future.result()
