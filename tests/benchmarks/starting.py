"""Starts the app as `classifier-gui` does, and prints when it had painted the start screen, and then Default's fit.

`python -m tests.benchmarks.starting FOLDER`. It imports nothing that the app would not.
"""

import os
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QSettings
from PySide6.QtWidgets import QAbstractButton, QTableView

from classifier_gui import app, launch, preferences


def keep_preferences_in(folder):
    """The user's own preferences and recovery files are left alone."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    preferences.data_folder = lambda: folder


class FirstPaint(QObject):
    seen = False

    def eventFilter(self, watched, event):
        self.seen |= event.type() == QEvent.Type.Paint
        return False


class Timed(launch.Application):
    def exec(self):
        window = self.window
        window.start.installEventFilter(paint := FirstPaint())
        self.wait_until(lambda: paint.seen)
        started = time.time()
        buttons = window.start.findChildren(QAbstractButton)
        next(button for button in buttons if "Default" in (button.accessibleName(), button.text())).click()
        self.wait_until(lambda: window.workspace.is_open and window.jobs.idle)
        self.processEvents()
        fitted = time.time()
        assert any(table.isVisible() for table in window.workbench.decision.findChildren(QTableView))
        print([started, fitted], flush=True)
        os._exit(0)

    def wait_until(self, condition):
        while not condition():
            self.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


if __name__ == "__main__":
    keep_preferences_in(Path(sys.argv.pop()))
    launch.Application = Timed
    app.main()
