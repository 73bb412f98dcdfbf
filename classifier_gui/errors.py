"""What happens to an error that nothing else caught: it is logged and shown once, and the app carries on."""

import platform
import sys
import threading
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QDialog

from classifier_gui import preferences
from classifier_gui.dialogs.base import message_box
from classifier_gui.jobs import OUT_OF_MEMORY
from core import __version__

if TYPE_CHECKING:
    from classifier_gui.window import Window

MOST_LOG_BYTES = 500_000
MOST_DETAIL = 20_000  # Characters. An error's message may quote a whole column.


class ErrorReporter(QObject):
    """Takes over Python's hooks until the window closes."""

    _raised = Signal(object)

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[object] = set()
        self._hooks = sys.excepthook, threading.excepthook
        # Queued, because the error may come from another thread or from the middle of a paint.
        self._raised.connect(self._report, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._catch
        threading.excepthook = lambda raised: self._catch(raised.exc_type, raised.exc_value, raised.exc_traceback)
        window.closed.connect(self._restore_hooks)

    def _restore_hooks(self) -> None:
        sys.excepthook, threading.excepthook = self._hooks

    def _catch(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        # Only text is passed on: the error's frames may hold the very arrays that used up the memory.
        frames = tuple((frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(trace))
        text = "".join(traceback.format_exception(kind, error, trace))
        self._raised.emit((kind, frames[-1:], text[:MOST_DETAIL]))

    def _report(self, raised: tuple[type[BaseException], object, str]) -> None:
        kind, place, text = raised
        new = (kind, place) not in self._seen
        self._seen.add((kind, place))
        details = f"{_circumstances()}\n{text}"
        log = write_log(details) if new else None
        if new:
            print(text, file=sys.stderr)
        if any(each.isVisible() for each in self._window.findChildren(QDialog, "error")):
            return
        if issubclass(kind, MemoryError):
            message_box(self._window, OUT_OF_MEMORY, {"Close": None}).setObjectName("error")
        elif new:
            from classifier_gui.dialogs.error import ErrorDialog

            dialog = ErrorDialog(self._window, details, log)
            dialog.setObjectName("error")
            dialog.open()
        else:
            self._window.say("That failed with the same error as before. Your work is still here.")


def write_log(details: str) -> Path | None:
    """Add to the log, dropping its oldest part to keep it small. Gives the file, if it could be written."""
    with suppress(OSError):
        log = preferences.data_folder() / "errors.log"
        earlier = log.read_bytes() if log.exists() else b""
        log.write_bytes((earlier + f"{details}\n".encode(errors="replace"))[-MOST_LOG_BYTES:])
        return log
    return None


def _circumstances() -> str:
    versions = f"{preferences.APP_NAME} {__version__}, Python {platform.python_version()}, Qt {qVersion()}"
    return f"{datetime.now():%Y-%m-%d %H:%M:%S}  {versions}, {platform.system()} {platform.release()}"
