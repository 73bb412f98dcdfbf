"""Setting a penalty's strength on its plots, and mending separation, in the window."""

import pytest

from core.samples import sample_data
from tests.helpers import project_of, table


def test_the_strength_follows_clicks_and_drags(app):
    project = project_of(sample_data("Carseats"), "US", ["Advertising", "Sales", "Price"], penalty="lasso")
    app.open(project.showing("model", "penalty-path"))
    assert "Every fit chooses its strength" in app.text()
    app.drag_in_plot(app.plots()[0], (-1, 1))
    assert app.project.model.options["strength"] == pytest.approx(0.1, rel=0.1)
    assert "the lasso keeps 1 of 3 columns" in app.text()
    app.drag_in_plot(app.plots()[1], (-1, 1), (-2, 1), (-3.5, 1))
    assert "the lasso keeps 3 of 3 columns" in app.text()
    app.click("Choose it in every fit")
    assert app.project.model.options["strength"] is None


def test_firth_is_one_click_from_separation(app):
    app.open(project_of(table(y=list("aaaabbbb"), dose=range(8)), "y", ["dose"]).showing("model"))
    assert "Complete separation: dose" in app.text()
    app.click("Use Firth's penalty")
    assert "Complete separation" not in app.text()
