"""The Evaluate and Compare tabs, worked with the mouse."""

import pytest

from core.figures import Handle
from tests.gui.driver import cells
from tests.helpers import blocks_of, figures_in


def panel_rates(app):
    return {row[0]: row[1] for row in cells(app.tables(app.bench.decision)[1])}


def test_dragging_in_a_plot_moves_the_threshold_everywhere(app):
    app.open_sample("Default")
    app.show("evaluate", "roc")
    dot = next(layer for layer in figures_in(blocks_of(app.project, "roc"))[0].layers if isinstance(layer, Handle))
    app.drag_in_plot(app.plots()[0], (dot.x, dot.y), (0.03, 0.6), (0.08, 0.8))
    assert float(panel_rates(app)["Sensitivity"].rstrip("%")) == pytest.approx(80, abs=2)
    app.show("evaluate", "threshold-rates")
    app.drag_in_plot(app.plots()[0], (app.project.decision.threshold, 0.3), (0.2, 0.3), (0.7, 0.3))
    assert app.project.decision.threshold == pytest.approx(0.7, abs=0.01)


def test_a_typed_cost_offers_its_threshold(app):
    app.open_sample("Default")
    app.show("evaluate", "choose-threshold")
    app.type("Cost of a miss", "4")
    app.click("Use 0.2, where the costs break even")
    assert app.project.decision.threshold == 0.2
    assert panel_rates(app)["Cost per case"] == cells(app.tables()[0])[1][1]


def test_every_method_is_compared_in_one_click_and_a_row_picks_the_model(app):
    app.open_sample("penguins")
    app.show("compare")
    app.click("Fit every method")
    names = [row[0] for row in cells(app.tables()[0])]
    assert sorted(names[:-1]) == ["KNN", "LDA", "Multinomial", "Naive Bayes", "QDA"]
    app.click_cell(app.tables()[0], names.index("QDA"), 0)
    assert app.project.model.method == "qda"


def test_costs_lead_the_measures_and_a_tuned_threshold_is_pointed_out_in_a_comparison(app):
    app.open_sample("Default")
    app.edit(lambda project: project.with_decision(costs=(("No", "Yes", 4.0),)).with_threshold(0.3))
    app.show("evaluate", "measures")
    assert "always “No”, costs 0.133." in app.text(app.page)  # 4 × 333 / 10,000.
    app.run("duplicate-model", "lda")
    app.show("compare")
    app.click("Use 0.2", app.page)
    assert app.project.decision.threshold == 0.2
    assert "is favoured" not in app.text(app.page)
