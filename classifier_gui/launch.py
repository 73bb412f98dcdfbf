"""The order of start-up: paint the start screen, then get the rest ready while the user reads it."""

import gc
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from classifier_gui import preferences
from classifier_gui.errors import ErrorReporter
from classifier_gui.memory import Collector
from classifier_gui.window import Window
from core.discovery import import_all

_PATIENCE_MS = 1000  # A window that starts minimised is not painted.


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setApplicationName(preferences.APP_NAME)
        self.setDesktopFileName("classifier-lab")

    def launch(self, file: Path | None) -> None:
        collector = Collector(self)
        self.window = Window()
        self.window.workspace.left.connect(collector.release_soon)
        ErrorReporter(self.window)
        WarmUp(self.window, file)
        self.window.show()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # macOS hands over a double-clicked file so, not as an argument.
            self.window.run_command("open", Path(event.file()))
            return True
        return super().event(event)


class WarmUp(QObject):
    """Takes one step in each turn of the event loop, so that a click need not wait for them all."""

    def __init__(self, window: Window, file: Path | None) -> None:
        super().__init__(window)
        self._start = window.start
        self.steps: list[Callable[[], object]] = [
            *([partial(window.run_command, "open", file)] if file else []),
            lambda: window.menus,
            partial(import_module, "pyqtgraph"),
            partial(import_module, "scipy.special"),
            partial(import_all, "core.methods"),
            partial(import_all, "core.results"),
            partial(import_module, "core.data.reading"),
            partial(import_module, "classifier_gui.workbench"),
            lambda: window.workbench,
        ]
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._step)
        QTimer.singleShot(_PATIENCE_MS, self, self._begin)
        self._start.installEventFilter(self)
        window.closed.connect(self._timer.stop)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self._begin()
        return False

    def _begin(self) -> None:
        self._start.removeEventFilter(self)
        if self.steps:
            self._timer.start()

    def _step(self) -> None:
        step = self.steps.pop(0)
        if not self.steps:
            self._timer.stop()
        step()
        gc.freeze()  # What exists by now lives as long as the app, and collections can pass it by.
