"""Spreads vectorised work over the cores, in pieces small enough to fit the cache and to cancel between."""

import importlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import TypeVar

from threadpoolctl import threadpool_limits

from core.progress import checkpoint

T = TypeVar("T")
R = TypeVar("R")

CORES = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
BLOCK_CELLS = 1 << 17


@cache
def hold_blas(module: str) -> None:
    """Load a module and hold its BLAS to one thread. Numpy and scipy each bring one, whose threads would fight ours."""
    importlib.import_module(module)
    threadpool_limits(1, user_api="blas")


@cache
def _pool() -> ThreadPoolExecutor:
    hold_blas("numpy")
    return ThreadPoolExecutor(CORES, thread_name_prefix="blocks")


def map_items(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`[work(item) for item in items]` on all cores. The caller works too, so calls can nest and never queue."""
    results: dict[int, R] = {}
    waiting = list(range(len(items)))[::-1]

    def drain() -> None:
        try:
            while True:
                try:
                    index = waiting.pop()
                except IndexError:
                    return
                checkpoint()
                results[index] = work(items[index])
        finally:
            waiting.clear()

    pool = _pool()
    helpers = [pool.submit(copy_context().run, drain) for _ in range(min(CORES, len(items)) - 1)]
    try:
        drain()
    finally:
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [results[index] for index in range(len(items))]


def map_blocks(work: Callable[[slice], R], rows: int, width: int) -> list[R]:
    """Run `work` on consecutive slices of `rows` rows, sized for an array `width` columns wide."""
    size = max(256, BLOCK_CELLS // max(width, 1))
    return map_items(work, [slice(start, min(start + size, rows)) for start in range(0, rows, size)])
