"""The real program, in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from classifier_gui import preflight
from core.notes import Refusal

ROOT = Path(__file__).parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display or Qt's libraries")

# Starts the app as its entry point does, says what was loaded at the first paint, and then opens a file as macOS would.
SESSION = """
import sys
from pathlib import Path
from PySide6.QtCore import QEvent, QObject, QSettings, QTimer
from PySide6.QtGui import QFileOpenEvent
from classifier_gui import launch, preferences

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
preferences.data_folder = lambda: Path(sys.argv[1])

class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            print([name for name in ("pandas", "pyarrow", "pyqtgraph", "qtawesome", "scipy") if name in sys.modules])
        return False

def poll():
    if not app.window.jobs.idle or app.window.findChild(launch.WarmUp).steps:
        return
    print(app.window.workspace.project.data.name, "File" in app.window.menuBar().actions()[0].text())
    if app.window.workspace.path:
        timer.stop()
        app.window.close_without_asking()
    else:
        app.window.workspace.open(None)
        app.sendEvent(app, QFileOpenEvent(sys.argv[3]))

app = launch.Application()
app.launch(Path(sys.argv[2]))
watcher, timer = Watcher(), QTimer(interval=20)
app.window.start.installEventFilter(watcher)
timer.timeout.connect(poll)
timer.start()
sys.exit(app.exec())
"""


def run_python(*words, without=(), **variables):
    environment = {name: value for name, value in os.environ.items() if name not in without} | variables
    return subprocess.run(
        [sys.executable, *words], cwd=ROOT, env=environment, capture_output=True, text=True, timeout=120
    )


def test_the_start_screen_is_painted_first_and_then_files_open(tmp_path):
    table, project = ROOT / "assets" / "samples" / "Auto.csv", ROOT / "tests" / "fixtures" / "format-1.clab"
    done = run_python("-c", SESSION, tmp_path, table, project)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    loaded, first, second = done.stdout.splitlines()
    assert (loaded, first) == ("[]", "Auto.csv True")
    assert second != first


@linux_only
def test_no_display_is_explained_and_is_no_crash():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM")
    done = run_python("-m", "classifier_gui.app", without=unset)
    assert done.returncode == preflight.CANNOT_START
    assert done.stderr.startswith("There is no display")


@linux_only
def test_missing_libraries_are_named_with_their_packages(monkeypatch):
    monkeypatch.setattr(preflight, "_loads", lambda name: name not in ("libEGL.so.1", "libxcb-cursor.so.0"))
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.delenv("QT_QPA_PLATFORM")
    assert "sudo apt install libxcb-cursor0\n" in preflight.why_no_window()
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    with pytest.raises(Refusal, match="sudo apt install libegl1\n"):
        preflight.require_qt()
    with pytest.raises(Refusal, match="sudo apt install libegl1 libxcb-cursor0\n"):
        preflight.require_qt(for_a_window=True)
