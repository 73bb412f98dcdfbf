"""Models side by side: the same rows, paired tests against R, and the command line."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar

from assets import asset
from classifier_gui.cli import main
from core.analysis import Analysis
from core.blocks import Controls, Text
from core.evaluation.comparison import compare
from core.evaluation.differences import TESTABLE, difference, spread
from core.evaluation.metrics import AUC, ERROR, expected_cost
from core.evaluation.nesting import nested_tests, regressions
from core.evaluation.splits import Judge
from core.notes import Action, Note
from core.project import Model
from core.samples import find_sample
from tests.evaluation_data import R, reference_project, tied_project
from tests.helpers import blocks_of, column, tables_in, texts_of


def assessments(project):
    return [assessment for _, assessment in compare(Analysis(project)).judged]


def with_rival(project, method, *predictors):
    return replace(project, models=(*project.models, Model("Rival", method, tuple((name,) for name in predictors))))


@pytest.mark.parametrize("metric", TESTABLE, ids=lambda metric: metric.id)
def test_paired_tests_match_r(metric):
    assert difference(metric, *assessments(reference_project())).p_value == pytest.approx(R["p_values"][metric.id])


@pytest.mark.parametrize(("classes", "event"), [(2, "c0"), (3, "")])
def test_mcnemar_matches_statsmodels(classes, event):
    pair = assessments(with_rival(tied_project(classes, event=event), "lda", "b").with_split(judge=Judge.FOLDS))
    first, second = (each.predictions() == each.scores.truth for each in pair)
    counts = np.bincount(2 * first + second, pair[0].scores.weights).reshape(2, 2)
    assert difference(ERROR, *pair).p_value == pytest.approx(mcnemar(counts, exact=False).pvalue, rel=1e-9, abs=0)


@pytest.mark.parametrize(("classes", "event"), [(2, "c0"), (2, "c1"), (3, "")])
def test_costs_are_tested_case_by_case_and_rank_the_models(classes, event):
    project = with_rival(tied_project(classes, event=event), "lda", "b")
    project = project.with_decision(costs=(("c0", "c1", 9), ("c1", "c0", 2), ("c1", "c1", 0.5)))
    pair = assessments(project)
    truth, cases, matrix = pair[0].scores.truth, pair[0].scores.weights, project.decision.cost_matrix(pair[0].classes)
    paid = [np.repeat(matrix[each.predictions(), truth], cases.astype(int)) for each in pair]
    assert difference(expected_cost(pair[0]), *pair).p_value == pytest.approx(
        stats.ttest_rel(*paid).pvalue, rel=1e-6, abs=0
    )
    assert any("best by Cost per case" in b.text for b in blocks_of(project, "comparison") if isinstance(b, Text))


def test_the_cheapest_guess_joins_the_baseline():
    project = find_sample("Default").open().with_decision(costs=(("No", "Yes", 100),))
    last = texts_of(tables_in(blocks_of(project, "comparison"))[0])[-2:]
    assert [row[:3] for row in last] == [["Always “No”", "3.3%", "3.33"], ["Always “Yes”", "96.7%", "0.967"]]


@pytest.mark.parametrize("event", ["c0", "c1"])
def test_errors_at_a_population_rate_are_tested_class_by_class(event):
    pair = assessments(with_rival(tied_project(event=event), "lda", "b").with_decision(population=("c1", 0.6)))
    truth, cases = pair[0].scores.truth, pair[0].scores.weights.astype(int)
    gaps = (pair[0].predictions() != truth).astype(float) - (pair[1].predictions() != truth)
    by_class = [np.repeat(gaps[truth == code], cases[truth == code]) for code in (0, 1)]
    mean = 0.4 * by_class[0].mean() + 0.6 * by_class[1].mean()
    variance = sum(share**2 * part.var() / len(part) for share, part in zip((0.4, 0.6), by_class, strict=True))
    df = cases.sum() - 1
    expected = 2 * stats.t.sf(abs(mean) / np.sqrt(variance * (df + 1) / df), df)
    assert difference(ERROR, *pair).p_value == pytest.approx(expected, rel=1e-6, abs=0)


@pytest.mark.parametrize("method", ["logistic", "linear"])
def test_nested_models_match_anova(method):
    (test,) = nested_tests(regressions(Analysis(reference_project(method))))
    assert (test.smaller.name, test.added) == ("small", [("b",)])
    assert [test.statistic, test.df, test.p_value] == pytest.approx(R["nested"][method])


def test_models_of_different_kinds_or_with_a_penalty_are_not_nested():
    for option, value in (("link", "probit"), ("firth", True)):
        assert nested_tests(regressions(Analysis(reference_project().with_option(option, value)))) == []


def test_the_spread_is_the_deviation_over_the_folds():
    (assessment,) = assessments(tied_project(event="c0").with_split(judge=Judge.FOLDS, folds=5))
    scores = assessment.scores
    p, truth, folds = scores.probabilities[:, 0], scores.truth == 0, [scores.folds == fold for fold in range(5)]
    areas = [roc_auc_score(truth[fold], p[fold], sample_weight=scores.weights[fold]) for fold in folds]
    errors = [np.average((p[fold] > 0.5) != truth[fold], weights=scores.weights[fold]) for fold in folds]
    assert spread(AUC, assessment) == pytest.approx(np.std(areas, ddof=1))
    assert spread(ERROR, assessment) == pytest.approx(np.std(errors, ddof=1))


@pytest.mark.parametrize("judge", [Judge.TRAINING, Judge.FOLDS, Judge.HOLDOUT, Judge.FILE])
def test_a_gap_in_one_models_predictor_costs_every_model_that_row(judge):
    project = with_rival(tied_project(), "lda", "a", "group")
    first, second = assessments(project.with_split(judge=judge, test=tied_project(seed=2).data))
    assert np.array_equal(first.scores.rows, second.scores.rows)
    assert np.array_equal(first.scores.weights, second.scores.weights)
    assert not first.analysis.judged_data["group"].missing()[first.scores.rows].any()


def test_a_row_that_one_model_cannot_score_is_left_out_for_all():
    project = tied_project().with_response(weights="").with_split(judge=Judge.FOLDS)
    data = project.data.with_column(column("kind", ["rare", *["x", "y", "z"] * 99, "x", "y"]))
    comparison = compare(Analysis(with_rival(replace(project, data=data), "lda", "a", "kind")))
    assert comparison.trimmed
    assert [assessment.totals.sum() for _, assessment in comparison.judged] == [299, 299]
    assert 0 < difference(AUC, *(assessment for _, assessment in comparison.judged)).p_value < 1


def test_a_model_that_cannot_be_fitted_is_listed_and_its_fix_goes_to_it():
    project = with_rival(tied_project(classes=3), "logistic", "a")
    blocks = blocks_of(project, "comparison")
    assert texts_of(tables_in(blocks)[0])[1][-1] == "Cannot be fitted"
    note = next(block for block in blocks if isinstance(block, Note) and block.text.startswith("Rival cannot"))
    assert [model.method for model in note.fixes[0].edit(project).models] == ["lda", "multinomial"]


def test_one_click_fits_every_method_and_a_row_makes_its_model_current():
    def buttons(project):
        controls = next(block for block in blocks_of(project, "comparison") if isinstance(block, Controls))
        return [item for item in controls.items if isinstance(item, Action)]

    project = tied_project(classes=3)
    project = buttons(project)[0].edit(project)
    assert {model.method for model in project.models} == {"lda", "qda", "naive-bayes", "knn", "multinomial"}
    assert buttons(project) == []
    blocks = blocks_of(project, "comparison")
    assert tables_in(blocks)[0].select(2)(project).model == project.models[2]
    assert any("is best by AUC" in block.text for block in blocks if isinstance(block, Text))


def test_the_command_line_compares_on_the_folds_that_fit_uses(capsys):
    flags = [str(asset("samples", "Smarket.csv")), "--response", "Direction", "--predictors", "Lag1", "Lag2"]
    assert main(["fit", *flags, "--method", "lda", "--folds", "10", "--json"]) == 0
    alone = json.loads(capsys.readouterr().out)["validation"]
    flags += ["--methods", "logistic", "lda", "ordinal", "--versus", "Lag1"]
    assert main(["compare", *flags, "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    models = {model["name"]: model for model in facts["models"]}
    assert models["LDA 1"]["confusion"] == alone["confusion"]
    assert models[facts["best"]]["auc"] == max(model.get("auc", 0) for model in models.values())
    assert [model["method"] for model in models.values() if model["refusal"]] == ["ordinal", "ordinal"]
    assert [(test["smaller"], test["df"]) for test in facts["nested"]] == [("Logistic 2", 1)]
    assert main(["compare", *flags]) == 0
    assert "Likelihood-ratio tests" in capsys.readouterr().out
