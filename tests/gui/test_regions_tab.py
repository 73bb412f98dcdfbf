"""The Explore and Regions tabs, worked with the mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.figures import Handle
from core.samples import sample_data
from tests.gui.driver import cells
from tests.helpers import project_of

DEFAULT = sample_data("Default")


def test_explore_works_before_any_predictor_is_ticked(app):
    app.open(project_of(DEFAULT, "default", []))
    app.show("explore")
    assert app.plots()[0].figure.title == "default by balance and income"
    app.click("Class rates")
    app.pick("Column", "student")
    assert [row[:4] for row in cells(app.tables()[0])] == [
        ["No", "7,056", "206", "2.9%"],
        ["Yes", "2,944", "127", "4.3%"],
    ]


def test_dragging_the_line_on_the_curve_moves_the_threshold_and_a_second_predictor_gives_regions(app):
    app.open(project_of(DEFAULT, "default", ["balance"]))
    app.show("regions")
    app.drag_in_plot(app.plots()[0], (500, 0.5), (500, 0.35), (500, 0.2))
    assert app.project.decision.threshold == pytest.approx(0.2, abs=0.01)
    app.tick("income")
    assert app.plots()[0].figure.y.label == "income"


def test_zooming_recomputes_the_regions(app):
    app.open(project_of(DEFAULT, "default", ["balance", "income"]))
    app.show("regions")
    plot = app.plots()[0]
    whole = plot.figure.layers[0].x
    QTest.keyClick(plot, Qt.Key.Key_Plus)
    app.wait_until(lambda: plot.figure.layers[0].x != whole)
    assert plot.figure.layers[0].x == pytest.approx(plot.spans[0], abs=10)
    assert plot.spans[0][0] > whole[0] + 200
    app.settle()
    app.click("Zoom out")
    assert plot.figure.layers[0].x == whole


def test_a_click_finds_the_neighbours_of_that_point(app):
    app.open(project_of(DEFAULT, "default", ["balance", "income"], "knn"))
    app.show("regions", "neighbours")
    assert app.plots()[0].figure.title.startswith("Predicted No")
    app.drag_in_plot(app.plots()[0], (2600, 25_000))
    assert app.plots()[0].figure.title.startswith("Predicted Yes")


def test_dragging_the_coefficients_to_the_estimate_reaches_the_peak(app):
    app.open(project_of(DEFAULT, "default", ["balance"]))
    app.show("regions", "likelihood")
    hill = max(app.plots(), key=lambda plot: plot.figure.title == "Log-likelihood")
    handle = next(layer for layer in hill.figure.layers if isinstance(layer, Handle))
    assert float(cells(app.tables()[0])[0][4]) > 100
    app.drag_in_plot(hill, (handle.x, handle.y), (0.0055, -10.65))
    assert float(cells(app.tables()[0])[0][4]) < 5
