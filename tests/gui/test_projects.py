"""Saving, recovering and replacing data, through the window."""

import os
import subprocess
import sys
import threading

import pytest

from core.storage import project_file
from core.storage.project_file import load_project
from tests.fixtures.make_project import varied_project
from tests.gui.driver import Driver
from tests.helpers import project_of, table

CRASH = """
import os, pathlib, sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from classifier_gui import preferences
from tests.fixtures.make_project import varied_project
from tests.gui.driver import Driver

home = pathlib.Path(sys.argv[1])
preferences.data_folder = lambda: home
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
application = QApplication([])
drivers = [Driver(), Driver()]
for driver, name, threshold in zip(drivers, ("one.clab", "two.clab"), (0.11, 0.22)):
    driver.window.recovery.timer.setInterval(0)
    driver.workspace.open(varied_project().showing("data"), home / name)
    driver.edit(lambda project: project.with_threshold(threshold))
print("working", flush=True)
input()
"""


@pytest.fixture
def edited(app):
    app.window.recovery.timer.setInterval(0)
    app.open(varied_project().showing("model"))
    app.edit(lambda project: project.with_threshold(0.6))
    return app


def copies(home):
    return sorted(path.parent for path in home.glob("recovery/*/label.json"))


def test_save_asks_for_a_name_once_and_the_project_reopens(edited, tmp_path):
    app, path = edited, tmp_path / "work.clab"
    app.click("Save")
    app.answer_file_dialog(tmp_path / "work")
    assert app.window.windowTitle().startswith("work.clab")
    app.edit(lambda project: project.with_threshold(0.7))
    app.click("Save")
    assert (app.dialog, app.window.isWindowModified()) == (None, False)
    app.run("close-project")
    app.click("work.clab")
    assert (app.project.decision.threshold, app.workspace.path) == (0.7, path)


def test_closing_offers_to_save_and_stays_open_if_that_fails(edited, tmp_path):
    app = edited
    app.workspace.path = tmp_path / "gone" / "work.clab"
    app.run("quit")
    app.click("Cancel")
    app.run("quit")
    app.click("Save")
    assert "work.clab could not be written" in app.text()
    assert app.window.isVisible()
    app.click("Save somewhere else…")
    app.answer_file_dialog(tmp_path / "work.clab")
    assert not app.window.isVisible()
    assert load_project(tmp_path / "work.clab").decision.threshold == 0.6


def test_an_edit_during_a_save_stays_unsaved_and_closing_waits(edited, tmp_path, monkeypatch):
    app, go_on, write = edited, threading.Event(), project_file.write_table
    monkeypatch.setattr(project_file, "write_table", lambda *args: go_on.wait(30) and write(*args))
    app.workspace.path = tmp_path / "work.clab"
    app.window.run_command("save")
    app.workspace.edit(lambda project: project.with_threshold(0.8), "Edit")
    app.window.close()
    assert app.dialog is None
    go_on.set()
    app.settle()
    assert load_project(app.workspace.path).decision.threshold == 0.6
    assert "Save the changes to work.clab?" in app.text()


def test_a_damaged_file_gets_a_message_and_the_work_stays(edited, tmp_path):
    (tmp_path / "essay.clab").write_text("Dear professor")
    edited.run("open", tmp_path / "essay.clab")
    assert "essay.clab cannot be opened" in edited.text()
    assert edited.project.decision.threshold == 0.6


def test_replacing_the_data_reruns_the_model_and_can_be_undone(app, tmp_path):
    app.open(project_of(table(y=list("abbaab"), x=[1, 2, 3, 4, 5, 6]), "y", ["x"]).showing("model"))
    for text, said in (("Y,z\na,1\nb,2\n", "no column “x”"), ("X,Y\n" + "1,A\n2,B\n3,A\n4,B\n" * 2, "to 8 rows")):
        (tmp_path / "next.csv").write_text(text)
        app.run("replace-data")
        app.answer_file_dialog(tmp_path / "next.csv")
        assert said in app.text()
        if app.dialog:
            app.click("Close")
    app.window.menus.actions["undo"].trigger()
    app.settle()
    assert "to 6 rows" in app.text()


def test_the_copy_is_private_and_lasts_only_while_there_is_work_to_lose(edited, private_home, tmp_path):
    app = edited
    (folder,) = copies(private_home)
    assert os.name != "posix" or folder.stat().st_mode & 0o077 == 0
    other = Driver()
    assert "UNSAVED WORK" not in other.text()
    other.close()
    app.workspace.path = tmp_path / "work.clab"
    app.click("Save")
    assert not copies(private_home)
    app.edit(lambda project: project.with_threshold(0.1))
    assert copies(private_home) == [folder]
    app.run("quit")
    app.click("Don't save")
    assert not list((private_home / "recovery").iterdir())


def test_the_work_of_two_windows_comes_back_after_a_crash(app, private_home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", CRASH, private_home], **pipes, text=True) as child:
        assert child.stdout.readline() == "working\n"
        app.open(None)
        assert "UNSAVED WORK" not in app.text()
        child.kill()
    app.open(None)
    other = Driver()
    app.click("two.clab")
    app.click("Recover")
    assert (app.project.decision.threshold, app.workspace.path.name) == (0.22, "two.clab")
    assert app.project.data.fingerprint == varied_project().data.fingerprint
    assert app.workspace.modified
    other.click("two.clab")
    other.click("Recover")
    assert "Another window" in other.text()
    other.click("Close")
    other.click("one.clab")
    other.click("Discard")
    assert "UNSAVED WORK" not in other.text()
    other.close()
    assert len(copies(private_home)) == 1
