"""Tuning KNN, and mending a QDA that is declined, in the window."""

import math
import re

from core.evaluation.splits import Judge
from core.samples import sample_data
from tests.gui.driver import cells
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


def test_with_costs_the_suggested_k_is_the_cheapest_and_its_cost_is_the_panels(app):
    project = project_of(sample_data("Default"), "default", ["balance", "income"], "knn")
    app.open(project.with_split(judge=Judge.FOLDS).with_decision(costs=(("No", "Yes", 20.0),), threshold=0.05))
    app.show("model", "choose-k")
    k, cost = re.search(r"K = (\d+) has the lowest validated cost per case, ([\d.]+)\.", app.text(app.page)).groups()
    app.click(f"Use K = {k}")
    assert ["Cost per case", cost] in [row[:2] for row in cells(app.tables(app.bench.decision)[1])]
