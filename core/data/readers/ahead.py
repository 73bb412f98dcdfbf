"""Keeps the other cores parsing the next pieces of a file while the caller types this one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from core.parallel import CORES

T = TypeVar("T")
R = TypeVar("R")


def map_ahead(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map(work, items)`, with a result under way for each core. Results and errors come in the order of the items."""
    # Threads of its own: the caller may be on one of the shared pool's, and would wait behind itself.
    pool = ThreadPoolExecutor(CORES, thread_name_prefix="ahead")
    ahead: deque[Future[R]] = deque()
    try:
        for item in items:
            ahead.append(pool.submit(copy_context().run, work, item))
            if len(ahead) > CORES:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
