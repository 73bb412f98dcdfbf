"""Drawing must happen on the window's thread. Written as a generator, it is done a little at a time."""

import time
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

T = TypeVar("T")
Drawing = Generator[None, None, T]

_TURN_SECONDS = 0.01


def finish(drawing: Drawing[T]) -> T:
    """All at once, for when there is no window to keep alive."""
    while True:
        try:
            next(drawing)
        except StopIteration as end:
            return end.value


class Turns(QTimer):
    """Works on one drawing at a time, between the window's events."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: tuple[Drawing[Any], Callable[[Any], object]] | None = None
        self.timeout.connect(self._take_turn)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def run(self, drawing: Drawing[T], done: Callable[[T], object]) -> None:
        self.abandon()
        self._task = drawing, done
        self.start()

    def abandon(self) -> None:
        self.stop()
        if self._task:
            self._task[0].close()
        self._task = None

    def _take_turn(self) -> None:
        assert self._task is not None
        drawing, done = self._task
        until = time.monotonic() + _TURN_SECONDS
        try:
            while time.monotonic() < until:
                next(drawing)
        except StopIteration as end:
            self.abandon()
            done(end.value)
        except Exception:
            self.abandon()
            raise
