"""What the Evaluate and Compare tabs and the decision panel show, and what their inputs do."""

from dataclasses import replace

import numpy as np
import pytest

from core.analysis import Analysis
from core.blocks import Controls, Field, flatten
from core.cache import Cache
from core.data.condition import Condition
from core.evaluation.splits import Judge
from core.figures import Handle, Line, Rule
from core.notes import Action, Note
from core.project import Model
from core.results import find_result
from core.samples import sample_data
from tests.evaluation_data import tied_project
from tests.helpers import blocks_of, figures_in, project_of, table, tables_in, texts_of

DRAGGABLE = [
    "roc",
    "threshold-rates",
    "calibration",
    "precision-recall",
    "score-distributions",
    "gains",
    "compare-curves",
]
ANY_CLASSES = [*DRAGGABLE, "decision", "measures", "segments", "comparison", "nested-models"]


def two_models(**arguments):
    project = tied_project(**arguments).with_split(judge=Judge.FOLDS, folds=3)
    return replace(project, models=(*project.models, Model("Rival", "knn", (("a",),))))


def inputs(project, result_id):
    items = [item for block in blocks_of(project, result_id) if isinstance(block, Controls) for item in block.items]
    return {item.option.label if isinstance(item, Field) else item.label: item for item in items}


def test_the_panel_shows_the_textbook_matrix_and_each_cell_finds_its_rows():
    project = project_of(sample_data("Default"), "default", ["student", "balance"], "lda").with_threshold(0.2)
    matrix, rates = tables_in(blocks_of(project, "decision"))
    assert [row[1:] for row in texts_of(matrix)] == [["9,432", "138"], ["235", "195"]]
    assert [row[1] for row in texts_of(rates)] == ["3.7%", "3.3%", "58.6%", "97.6%", "45.3%"]
    missed = matrix.rows[0][2].action.argument.find(Analysis(project))
    assert [project.data["default"].text(row) for row in missed] == ["Yes"] * 138
    turned = project.with_setting("decision.transposed", True).with_setting("decision.rates", True)
    assert [row[1:] for row in texts_of(tables_in(blocks_of(turned, "decision"))[0])] == [
        ["97.6%", "2.4%"],
        ["41.4%", "58.6%"],
    ]


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_every_result_shows_without_a_refusal(classes):
    analysis = Analysis(two_models(classes=classes))
    for result_id in (*ANY_CLASSES, "choose-threshold" if classes == 2 else "costs"):
        blocks = list(flatten(find_result(result_id).blocks(analysis)))
        assert not [block.text for block in blocks if isinstance(block, Note) and block.level == "error"], result_id
        assert all(len(row) == len(table.headers) for table in tables_in(blocks) for row in table.rows)


@pytest.mark.parametrize("threshold", [0, 1])
@pytest.mark.parametrize("held_out", [Condition("y", "=", ("c0",)), Condition("b", ">=", ("5",))])
def test_scant_test_rows_never_show_nan(threshold, held_out):
    project = two_models().with_threshold(threshold)
    test = project.data.take(held_out.holds(project.data))
    analysis = Analysis(project.with_split(judge=Judge.FILE, test=test))
    for result_id in (*ANY_CLASSES, "choose-threshold"):
        tables = tables_in(find_result(result_id).blocks(analysis))
        assert "nan" not in str([texts_of(table) for table in tables]), result_id


@pytest.mark.parametrize("result_id", [*DRAGGABLE, "choose-threshold"])
def test_dragging_the_mark_to_where_another_threshold_puts_it_makes_that_decision(result_id):
    def mark(project):
        layers = figures_in(blocks_of(project, result_id))[0].layers
        return next(layer for layer in layers if isinstance(layer, Handle | Rule) and layer.drag)

    project = two_models()
    here, there = mark(project), mark(project.with_threshold(0.25))
    moved = (here.drag(there.x, there.y) if isinstance(there, Handle) else here.drag(there.value))(project)
    assert np.array_equal(Analysis(moved).confusion(), Analysis(project.with_threshold(0.25)).confusion())


@pytest.mark.parametrize("by", ["auc", "error"])
def test_moving_the_threshold_computes_nothing_new_and_keeps_the_curves(by):
    class Watched(Cache):
        computed = 0

        def fetch(self, key, compute):
            self.computed += not self.has(key)
            return super().fetch(key, compute)

    def curves(threshold):
        analysis = Analysis(project.with_threshold(threshold), cache)
        blocks = [block for name in (*ANY_CLASSES, "choose-threshold") for block in find_result(name).blocks(analysis)]
        lines = [layer for figure in figures_in(blocks) for layer in figure.layers if isinstance(layer, Line)]
        return [line for line in lines if len(line.x) > 2]

    project, cache = two_models().with_setting("comparison.by", by), Watched()
    before, computed = curves(0.5), cache.computed
    assert curves(0.45) == before
    assert cache.computed == computed


def test_a_cost_sets_the_threshold_in_two_clicks():
    project = tied_project()
    project = inputs(project, "choose-threshold")["Cost of a miss"].edit(4.0)(project)
    assert project.decision.costs == (("c0", "c1", 4.0),)
    offers = [item for item in inputs(project, "choose-threshold").values() if isinstance(item, Action) and item.edit]
    assert offers[1].edit(project).decision.threshold == 0.2
    counts = Analysis(project).confusion()
    cost = tables_in(blocks_of(project, "decision"))[1].rows[2][1]
    assert cost.value == pytest.approx((4 * counts[0, 1] + counts[1, 0]) / counts.sum())


def test_costs_change_the_decision_among_three_classes():
    project = tied_project(classes=3)
    costly = inputs(project, "costs")["c1"].edit(20.0)(project)
    assert costly.decision.costs == (("c1", "c2", 20.0),)
    least, likeliest, _ = (row[1].value for row in tables_in(blocks_of(costly, "costs"))[0].rows)
    assert least < likeliest


def test_a_population_rate_is_named_wherever_it_changes_the_figures():
    project = tied_project()
    project = inputs(project, "choose-threshold")["Enriched sample"].edit(True)(project)
    project = inputs(project, "choose-threshold")["Population rate of c1 (%)"].edit(2.0)(project)
    assert "at a population rate of 2% “c1”" in blocks_of(project, "decision")[0].text
    assert texts_of(tables_in(blocks_of(project, "decision"))[1])[1] == ["Always “c0”", "2.0%"]


def test_segments_of_a_column_named_fold_are_not_mistaken_for_the_folds():
    random, cache = np.random.default_rng(0), Cache()
    data = table(y=random.choice(["a", "b"], 60), x=random.normal(size=60), fold=["p"] * 10 + ["q"] * 50)
    project = project_of(data, "y", ["x"]).with_split(judge=Judge.FOLDS, folds=3)
    find_result("comparison").blocks(Analysis(project, cache))
    (after_comparing,) = tables_in(find_result("segments").blocks(Analysis(project, cache)))
    assert texts_of(after_comparing) == texts_of(tables_in(blocks_of(project, "segments"))[0])


def test_each_segment_is_judged_on_its_own_rows():
    project = tied_project()
    scores, group = Analysis(project).scores(), project.data["group"].values
    wrong = (scores.probabilities[:, 1] > 0.5) != scores.truth
    rows = tables_in(blocks_of(project, "segments"))[0].rows
    assert [row[0].text for row in rows] == ["north", "south", "(missing)", "All rows"]
    expected = [np.average(wrong[group == code], weights=scores.weights[group == code]) for code in (0, 1, -1)]
    assert [row[3].value for row in rows[:3]] == pytest.approx(expected)
