import gc
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings
from PySide6.QtWidgets import QApplication

from tests.gui.driver import Driver


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """Preferences and recovery files go to a folder of the test's own."""
    home = tmp_path / "home"
    home.mkdir()
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    monkeypatch.setattr("classifier_gui.preferences.data_folder", lambda: home)
    return home


@pytest.fixture(autouse=True)
def collect_on_this_thread(qapp):
    """As in the app: a collection on a worker would free widgets there."""
    gc.disable()
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)


@pytest.fixture
def app(qtbot):
    """The window at its start screen. The test fails if it leaves a window or a worker behind."""
    driver = Driver()
    yield driver
    driver.close()
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("job")]
