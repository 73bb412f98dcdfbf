"""The Simulate tab, worked with the mouse."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from core.figures import Handle
from core.results.contract import TABS
from core.simulation.painting import Sample
from core.simulation.sampling import scale_matrix
from tests.gui.driver import LEFT, cells


def shown_errors(app):
    return dict(cells(app.tables()[0]))


def layer(app, label):
    return next((each for each in app.plots()[0].figure.layers if each.label == label), None)


def test_the_tab_offers_a_simulation_and_every_other_tab_works_on_it(app):
    app.open_sample("Default")
    app.show("simulate")
    app.click("Start a simulation")
    assert app.project.view.tab == "simulate"
    assert app.project.data.rows == 100
    for tab in TABS:
        app.show(tab)
    app.show("regions")
    assert len(layer(app, "Bayes boundary").x)


def test_normals_on_a_line_with_a_prior_moved_and_a_new_draw(app):
    app.run("simulate", "two-normals")
    assert shown_errors(app)["Bayes"] == "10.56%"
    assert "Bayes boundary: 0.00." in app.text()
    first = shown_errors(app)
    app.click("Draw again")
    assert shown_errors(app)["Test"] != first["Test"]
    assert shown_errors(app)["Bayes"] == first["Bayes"]
    app.type("Prior of B", "0.2")
    assert f"Bayes boundary: {np.log(4) / 2.5:.2f}." in app.text()
    app.drag_in_plot(app.plots()[0], (-1.25, 0.8 / np.sqrt(2 * np.pi)), (-2, 0.2), (-3, 0.1))
    assert app.project.world.groups[0].mean == pytest.approx((-3, 0), abs=0.04)


def test_dragging_a_mean_and_an_ellipse(app):
    app.run("simulate")
    before, plot = shown_errors(app), app.plots()[0]
    app.drag_in_plot(plot, (1, -0.4), (1.5, -1), (2, -1))
    assert app.project.world.groups[1].mean == pytest.approx((2, -1), abs=0.04)
    assert float(shown_errors(app)["Bayes"][:-1]) < float(before["Bayes"][:-1])
    app.click("Same covariance")
    untouched = app.project.world.groups[1]
    end = min((each for each in plot.figure.layers if isinstance(each, Handle)), key=lambda each: each.x)
    app.drag_in_plot(plot, (end.x, end.y), (-3, -3), (-1, -3.6))
    shape = scale_matrix(app.project.world.groups[0])
    assert (shape[1, 1], shape[0, 1]) == pytest.approx((4**2 / 5.9915, 0), abs=0.08)
    assert app.project.world.groups[1] == untouched
    assert app.workspace.history.count() == 3


def test_the_boundary_follows_a_stroke_which_is_one_step_to_undo(app):
    app.run("simulate")
    app.pick("Mouse", "Paint B")
    plot, drawn = app.plots()[0], app.project.data
    size, boundaries = plot.size(), set()
    QTest.mousePress(plot.viewport(), LEFT, pos=plot.to_pixel(-4, 3).toPoint())
    for x in (-3.5, -3, -2.5):
        QTest.mouseMove(plot.viewport(), plot.to_pixel(x, 3).toPoint())
        app.settle()
        boundaries.add(layer(app, "Fitted boundary").x.tobytes())
    QTest.mouseRelease(plot.viewport(), LEFT, pos=plot.to_pixel(-2.5, 3).toPoint())
    app.settle()
    assert len(boundaries) == 3
    assert plot.size() == size
    painted = app.project.data
    assert Sample.of(app.project).codes[100:].tolist() == [1] * 4
    assert "no longer a pure sample" in app.text()
    app.click("Draw again")
    assert "no longer a pure sample" not in app.text()
    app.workspace.history.undo()
    assert app.project.data is painted
    app.workspace.history.undo()
    assert app.project.data is drawn


def test_moving_and_erasing_points(app):
    app.run("simulate", "separated")
    app.type("Rows", "8")
    app.pick("Mouse", "Move points")
    plot, start = app.plots()[0], Sample.of(app.project).points
    app.drag_in_plot(plot, (5, -4), start[1], (5, 4))
    assert not app.project.world.painted
    app.drag_in_plot(plot, start[0], start[1], (-5, 4))
    points = Sample.of(app.project).points
    assert points[0] == pytest.approx((-5, 4), abs=0.04)
    assert (points[1:] == start[1:]).all()
    app.pick("Mouse", "Erase points")
    app.drag_in_plot(plot, (-5, 3), (-5, 4.5))
    assert (Sample.of(app.project).points == start[1:]).all()
    app.drag_in_plot(plot, *start[4:])
    assert "needs two classes" in app.text(app.page)
    assert layer(app, "Fitted boundary") is None
    app.click("Restore the sample")
    assert (Sample.of(app.project).points == start).all()


def test_the_views_of_many_samples(app):
    app.run("simulate", "two-normals")
    app.click("Repeat 100 times")
    lines = [each for each in app.plots()[0].figure.layers if each.color == "ink"]
    assert len({x for line in lines for x in line.x if np.isfinite(x)}) == 100
    app.click("Coefficients")
    assert [row[0] for row in cells(app.tables()[0])] == ["Logistic", "LDA"]
    app.click("Every method")
    assert layer(app, "Bayes error").y[0] == pytest.approx(0.10565, abs=1e-4)
    app.click("Flexibility")
    app.drag_in_plot(app.plots()[0], (np.log10(1 / 3), 0.1))
    assert (app.project.model.method, app.project.model.options["k"]) == ("knn", 3)


def test_replacing_the_data_drops_the_world(app, tmp_path):
    path = tmp_path / "real.csv"
    path.write_text("x1,x2,class\n" + "".join(f"{n % 7}.5,{n % 5}.1,{'AB'[n % 2]}\n" for n in range(30)))
    app.run("simulate")
    app.run("replace-data")
    app.answer_file_dialog(path)
    assert (app.project.data.rows, app.project.world) == (30, None)
    assert "nobody knows the true boundary" in app.text()
