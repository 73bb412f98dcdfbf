"""Remembers values under their frozen inputs. Nothing is ever invalidated, only forgotten."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import is_dataclass
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from core.notes import Refusal
from core.progress import checkpoint

BUDGET_BYTES = 192 << 20
_ENTRY_BYTES = 32 << 10  # Stands for an entry's key and small objects, so that their number is bounded too.


class Entry:
    """A value, or the refusal that stands in its place. It stays in the cache for as long as anyone holds it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.ready = False
        self.value: Any = None
        self.refusal: Refusal | None = None
        self.size = 0

    def result(self) -> Any:
        if self.refusal is not None:
            raise self.refusal.copy()
        return self.value


class Cache:
    """Keeps the entries in use, and the most recent of the others up to a number of bytes. Safe across threads."""

    def __init__(self, budget: int = BUDGET_BYTES) -> None:
        self._budget = budget
        self._lock = threading.Lock()
        self._alive: WeakValueDictionary[Hashable, Entry] = WeakValueDictionary()
        self._recent: OrderedDict[Entry, None] = OrderedDict()
        self._bytes = 0

    def has(self, key: Hashable) -> bool:
        with self._lock:
            entry = self._alive.get(key)
        return entry is not None and entry.ready

    def fetch(self, key: Hashable, compute: Callable[[], Any]) -> Entry:
        """The entry for `key`. If another thread is computing it, wait for that."""
        with self._lock:
            entry = self._alive.get(key)
            if entry is None:
                entry = self._alive[key] = Entry()
        while not entry.lock.acquire(timeout=0.02):
            checkpoint()
        try:
            if not entry.ready:
                checkpoint()
                try:
                    entry.value = compute()
                except Refusal as refusal:
                    entry.refusal = refusal.copy()
                entry.size, entry.ready = _ENTRY_BYTES + _bytes_in(entry.value, set()), True
        finally:
            entry.lock.release()
        self._remember(entry)
        return entry

    def _remember(self, entry: Entry) -> None:
        if entry.size > self._budget / 2:
            return
        with self._lock:
            if entry not in self._recent:
                self._recent[entry] = None
                self._bytes += entry.size
            self._recent.move_to_end(entry)
            while self._bytes > self._budget:
                self._bytes -= self._recent.popitem(last=False)[0].size


def _bytes_in(value: Any, seen: set[int]) -> int:
    if isinstance(value, str | float | int) or id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return _bytes_in(value.base, seen) if isinstance(value.base, np.ndarray) else value.nbytes
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    return sum(_bytes_in(item, seen) for item in value) if isinstance(value, list | tuple) else 0
