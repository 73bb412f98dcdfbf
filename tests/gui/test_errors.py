import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from classifier_gui import errors
from classifier_gui.errors import ErrorReporter
from classifier_gui.jobs import OUT_OF_MEMORY

pytestmark = pytest.mark.qt_no_exception_capture


@pytest.fixture(autouse=True)
def reporter(app):
    return ErrorReporter(app.window)


def fail(app, error):
    """Raise from the event loop, as a fault in a click's handler would."""

    def handler():
        raise error

    QTimer.singleShot(0, handler)
    app.settle()


def test_an_error_is_shown_logged_and_copied_and_the_work_can_be_saved(app, private_home, tmp_path):
    app.open_sample("Default")
    app.tick("income")
    work = app.project
    fail(app, KeyError("<b>balance</b>"))
    assert "Something went wrong" in app.text()
    app.click("Copy details")
    copied = QGuiApplication.clipboard().text()
    assert "KeyError: '<b>balance</b>'" in copied
    assert copied in (private_home / "errors.log").read_text(encoding="utf-8")
    app.click("Save the project")
    assert isinstance(app.dialog, QFileDialog)
    app.answer_file_dialog(tmp_path / "rescued.clab")
    assert (tmp_path / "rescued.clab").exists()
    assert app.project == work


def test_the_same_error_interrupts_once_and_another_interrupts_again(app, private_home):
    fail(app, ValueError("first"))
    app.click("Close")
    fail(app, ValueError("second"))
    assert app.dialog is None
    assert "same error" in app.text()
    assert (private_home / "errors.log").read_text(encoding="utf-8").count("Traceback") == 1
    fail(app, TypeError("third"))
    assert "Something went wrong" in app.text()


def test_errors_on_a_worker_and_on_any_other_thread_are_shown(app):
    app.window.run("Working", lambda: 1 / 0, print)
    app.settle()
    app.click("Close")
    thread = threading.Thread(target=lambda: [][0])
    thread.start()
    thread.join()
    app.settle()
    app.click("Copy details")
    assert "IndexError" in QGuiApplication.clipboard().text()


def test_running_out_of_memory_is_a_plain_message_every_time(app):
    for _ in range(2):
        fail(app, MemoryError())
        assert app.dialog.text() == OUT_OF_MEMORY
        app.click("Close")


def test_the_log_keeps_the_latest_within_its_bound(private_home):
    for number in range(40):
        log = errors.write_log(f"{'x' * errors.MOST_DETAIL} error {number}")
    assert log.stat().st_size == errors.MOST_LOG_BYTES
    assert log.read_text(encoding="utf-8").endswith("error 39\n")


def test_an_error_is_shown_even_if_it_cannot_be_logged(app, private_home):
    (private_home / "errors.log").mkdir()
    fail(app, ValueError())
    assert "Something went wrong" in app.text()
    assert "errors.log" not in app.text()


def test_closing_the_window_gives_the_hook_back(app):
    ours = sys.excepthook
    app.window.close()
    assert sys.excepthook != ours
