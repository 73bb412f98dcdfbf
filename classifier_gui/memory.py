"""When garbage is collected, and when free memory goes back to the system."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer

_M_ARENA_MAX = -8  # From <malloc.h>.
_TICKS_BETWEEN_FULL_COLLECTIONS = 20


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def share_one_heap() -> None:
    """glibc gives each thread a heap, and what one job frees is then kept from the next: 200 MB at a million rows."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def release_free_memory() -> None:
    """The allocators would keep as much as the largest project ever needed."""
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    _call_glibc("malloc_trim", 0)


class Collector(QTimer):
    """Collects garbage on the window's thread. Python's own collector may run on a worker and free widgets there."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=500)
        gc.disable()
        self._ticks = 0
        self._release_wanted = False
        self.timeout.connect(self._collect)
        self.start()

    def release_soon(self) -> None:
        """For when a project is closed. At other times free memory is worth keeping, since fresh memory is slow."""
        self._release_wanted = True

    def _collect(self) -> None:
        self._ticks += 1
        full = self._ticks % _TICKS_BETWEEN_FULL_COLLECTIONS == 0
        gc.collect(2 if full else 1)
        if full and self._release_wanted:
            self._release_wanted = False
            release_free_memory()
