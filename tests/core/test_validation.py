"""Splits, and the scoring of rows that a fit has not seen."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.analysis import Analysis
from core.data.condition import Condition
from core.evaluation.splits import Judge
from core.notes import Refusal
from core.response import Response
from tests.helpers import project_of, table


def cells(common=70, rare=30):
    random = np.random.default_rng(2)
    y = np.repeat(["common", "rare"], [common, rare])
    rows = len(y)
    return {"y": y, "x": random.normal(y == "rare"), "g": np.resize(["p", "q"], rows), "site": np.arange(rows) % 3}


def judged(columns, terms=("x",), method="lda", response="y", **split):
    return Analysis(project_of(table(**columns), response, terms, method).with_split(**split))


def texts(scores):
    return " ".join(note.text for note in scores.notes)


def test_folds_are_stratified_cover_each_row_once_and_follow_the_seed():
    first, again, other = (judged(cells(), judge=Judge.FOLDS, seed=seed).scores() for seed in (1, 1, 2))
    assert sorted(first.rows) == list(range(100))
    assert np.bincount(2 * first.folds + first.truth).tolist() == [7, 3] * 10
    assert_array_equal(first.rows, again.rows)
    assert (first.rows != other.rows).any()


def test_pooled_scores_are_those_of_separate_fits():
    columns = cells()
    scores = judged(columns, ["x", "g"], judge=Judge.FOLD_COLUMN, column="site").scores()
    for site in range(3):
        training, test = (
            {k: v[(columns["site"] == site) == held] for k, v in columns.items()} for held in (False, True)
        )
        alone = judged(training, ["x", "g"], judge=Judge.FILE, test=table(**test)).scores()
        assert_allclose(scores.probabilities[scores.folds == site], alone.probabilities, rtol=1e-10)


def test_a_small_class_means_fewer_folds():
    scores = judged(cells(rare=4), judge=Judge.FOLDS).scores()
    assert scores.label.startswith("4-fold")
    assert texts(scores) == "Class “rare” has only 4 rows, so cross-validation uses 4 folds, not 10."


def test_a_fold_that_cannot_be_fitted_is_reported_and_the_rest_are_scored():
    columns = cells()
    columns["x"] = np.where((columns["y"] == "rare") & (columns["site"] != 1), 2.0, columns["x"])
    scores = judged(columns, method="qda", judge=Judge.FOLD_COLUMN, column="site").scores()
    assert set(columns["site"][scores.rows]) == {0, 2}
    assert "With site 1 held out the model cannot be fitted" in texts(scores)
    assert "x is constant within class “rare”" in texts(scores)


def test_when_no_fold_can_be_fitted_the_training_rows_are_offered():
    columns = cells() | {"site": np.repeat([0, 1], [70, 30])}
    analysis = judged(columns, judge=Judge.FOLD_COLUMN, column="site")
    with pytest.raises(Refusal, match="could score no row") as caught:
        analysis.scores()
    assert len(Analysis(caught.value.note.fixes[0].edit(analysis.project)).scores().rows) == 100


@pytest.mark.parametrize(
    "split",
    [
        {"judge": Judge.FOLDS},
        {"judge": Judge.LEAVE_ONE_OUT},
        {"judge": Judge.RULE, "rule": Condition("site", "<", ("1",))},
    ],
)
@pytest.mark.parametrize("level", ["a first level", "the last level"])
def test_a_row_with_an_unseen_level_is_named_and_not_scored(split, level):
    columns = cells()
    columns["g"] = [level, *columns["g"][1:]]
    scores = judged(columns, ["x", "g"], **split).scores()
    assert 0 not in scores.rows
    assert len(scores.rows) == (33 if split["judge"] is Judge.RULE else 99)
    assert f"row not scored: g is “{level}”" in texts(scores)


def test_a_test_file_reports_each_kind_of_row_that_it_cannot_score():
    test = table(y=["rare", "common", "novel", None], x=[1, np.nan, 0, 0])
    scores = judged(cells(), judge=Judge.FILE, test=test).scores()
    assert (scores.rows.tolist(), scores.truth.tolist()) == ([0], [1])
    assert all(reason in texts(scores) for reason in ("x is missing", "y is missing", "y is “novel”"))


def test_a_holdout_is_stratified_and_kept_from_the_fit():
    analysis = judged(cells(), judge=Judge.HOLDOUT, share=0.3)
    assert np.bincount(analysis.scores().truth).tolist() == [21, 9]
    assert sorted([*analysis.design.rows, *analysis.scores().rows]) == list(range(100))


def test_leave_one_out_leaves_out_one_case_of_a_weighted_row():
    columns = cells(12, 8) | {"w": np.resize([1, 3], 20)}
    repeated = {name: np.repeat(values, columns["w"]) for name, values in columns.items()}
    weighted = judged(columns, response=Response("y", weights="w"), judge=Judge.LEAVE_ONE_OUT).scores()
    expected = judged(repeated, judge=Judge.LEAVE_ONE_OUT).scores().probabilities
    assert_allclose(np.repeat(weighted.probabilities, weighted.weights.astype(int), axis=0), expected, rtol=1e-10)


@pytest.mark.parametrize("judge", [Judge.FOLDS, Judge.LEAVE_ONE_OUT])
def test_fractional_weights_are_all_scored(judge):
    columns = cells(24, 16) | {"w": np.resize([0.3, 2.5, 1], 40)}
    scores = judged(columns, response=Response("y", weights="w"), judge=judge).scores()
    assert_allclose(np.bincount(scores.rows, scores.weights), columns["w"])


@pytest.mark.parametrize(
    ("split", "words"),
    [
        ({"judge": Judge.FOLDS, "folds": 1}, "2 folds or more"),
        ({"judge": Judge.FOLDS, "seed": -1}, "seed must be 0 or more"),
        ({"judge": Judge.HOLDOUT, "share": 1.0}, "between 0 and 1"),
        ({"judge": Judge.RULE, "rule": Condition("site", ">", ("5",))}, "No row passes"),
        ({"judge": Judge.FOLD_COLUMN, "column": "same"}, "same has only one value"),
        ({"judge": Judge.FOLD_COLUMN, "column": "sight"}, "sight"),
    ],
)
def test_a_split_that_cannot_work_is_declined(split, words):
    with pytest.raises(Refusal, match=words):
        judged(cells() | {"same": np.ones(100)}, **split).scores()
