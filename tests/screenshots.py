"""Redraws docs/images from the real window: `python run.py screenshots [NAME ...]`."""

import gc
import os
import sys
import tempfile
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from tests.gui.driver import Driver

FOLDER = Path(__file__).parents[1] / "docs" / "images"


def start(app):
    pass


def data(app):
    app.open_sample("penguins")
    app.show("data")


def model(app):
    app.open_sample("Default")


def regions(app):
    app.open_sample("Default")
    app.type("Threshold", "0.2")
    app.show("regions")


def evaluate(app):
    app.open_sample("Default")
    app.type("Threshold", "0.2")
    app.show("evaluate", "roc")


def compare(app):
    app.open_sample("Auto")
    app.show("compare")
    app.click("Fit every method")
    app.click("Cross-validate")


def predict(app):
    app.open_sample("Default")
    app.show("predict")


def lesson(app):
    app.run("open-lesson", "bayes-rule")


SCENES = {scene.__name__: scene for scene in (start, data, model, regions, evaluate, compare, predict, lesson)}


def take(name):
    app = Driver()
    try:
        SCENES[name](app)
        if focused := QApplication.focusWidget():
            focused.clearFocus()
        app.settle()
        app.window.grab().save(str(FOLDER / f"{name}.png"), quality=0)  # The tightest, still lossless.
    finally:
        app.close()


def main(names):
    if unknown := [name for name in names if name not in SCENES]:
        sys.exit(f"There is no scene called {unknown[0]}. The scenes are {', '.join(SCENES)}.")
    os.environ["QT_QPA_PLATFORM"] = "offscreen"  # The same pixels on every desktop, and no pointer hovering.
    QApplication([])
    gc.disable()
    FOLDER.mkdir(exist_ok=True)
    # The user's own theme and recent files stay out of the pictures.
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch("classifier_gui.preferences.data_folder", lambda: Path(home)),
    ):
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        for name in names or SCENES:
            take(name)
            print(FOLDER / f"{name}.png")


if __name__ == "__main__":
    main(sys.argv[1:])
