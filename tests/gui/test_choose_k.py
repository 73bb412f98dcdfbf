"""Tuning KNN, and mending a QDA that is declined, in the window."""

import math

from core.samples import sample_data
from tests.helpers import project_of


def test_k_follows_the_rule_and_the_buttons(app):
    project = project_of(sample_data("penguins"), "species", ["bill_length_mm", "bill_depth_mm"], "knn", k=2)
    app.open(project.showing("model", "choose-k"))
    app.drag_in_plot(app.plots()[0], *((-math.log10(k), 0.04) for k in (2, 5, 20)))
    assert app.project.model.options["k"] == 20
    app.click("Choose K in every fit")
    assert app.project.model.options["k"] is None
    assert "Every fit chooses K from its own training rows" in app.text()


def test_shrinkage_is_one_click_from_a_singular_covariance(app):
    app.open(project_of(sample_data("penguins"), "species", ["bill_length_mm", "island"], "qda").showing("model"))
    assert "constant within class “Chinstrap”" in app.text()
    app.click("Use shrinkage")
    assert "Each class has its own covariance" in app.text()
