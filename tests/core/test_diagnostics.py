"""The diagnostics against R (tests/reference/diagnostics.R) and closed forms. R's weighted fits repeat the rows."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.analysis import Analysis
from core.blocks import Text
from core.cases import current_case, training_ranges
from core.data.dataset import Column, Dataset
from core.diagnostics import confounding
from core.diagnostics.brant import brant_test
from core.diagnostics.curves import trace_curve
from core.diagnostics.importance import permutation_importance
from core.diagnostics.inflation import inflation
from core.diagnostics.influence import influence
from core.diagnostics.term_tests import term_tests
from core.evaluation.splits import Judge
from core.figures import Band, Points
from core.response import Response
from core.samples import find_sample, sample_data
from tests.helpers import analyse, blocks_of, figures_in, project_of, table, tables_in

R = json.loads((Path(__file__).parents[1] / "reference" / "diagnostics.json").read_text())
BINARY = ["Sales", "Price", "ShelveLoc", ("ShelveLoc", "Price")]
LINKS = ["logit", "probit", "cloglog"]


@pytest.fixture(scope="module")
def seats():
    data = sample_data("Carseats")
    rank = Column.categorical("rank", np.searchsorted([5, 7.5, 10], data["Sales"].values), list("abcd"), True)
    weights = Column.numeric("w", data["Education"].values - 9)
    return Dataset("seats", (*(data[name] for name in data.names), rank, weights))


@pytest.fixture(params=["plain", "weighted"])
def case(request, seats):
    """Makes analyses of the seats, with R's answers beside it."""

    def make(response, terms, method="logistic", **options):
        return analyse(seats, Response(response, weights="w" * (request.param == "weighted")), terms, method, **options)

    return make, R[request.param]


def binary(make, link):
    return make("US", BINARY, "linear") if link == "identity" else make("US", BINARY, link=link)


def figures(tests):
    return [[test.statistic, test.df, test.p_value] for test in tests]


def factors(analysis):
    return [[each.factor, each.df, each.widening] for each in inflation(analysis.design, analysis.fit)]


def lead(blocks):
    return next(block.text for block in blocks if isinstance(block, Text))


@pytest.mark.parametrize("link", [*LINKS, "identity"])
def test_two_class_diagnostics_match_r(case, link):
    analysis, expected = binary(case[0], link), case[1][link]
    design, fit = analysis.design, analysis.fit
    assert_allclose(figures(term_tests(design, fit, link != "identity")), expected["tests"], rtol=1e-5)
    assert_allclose(factors(analysis), expected["vif"], rtol=1e-5)
    found = influence(design, fit)
    assert_allclose(found.leverage[::20], expected["leverage"], rtol=1e-5, atol=1e-12)
    assert_allclose(found.cook[::20], expected["cook"], rtol=1e-5, atol=1e-12)


def test_wald_tests_match_car(case):
    analysis = binary(case[0], "logit")
    assert_allclose(figures(term_tests(analysis.design, analysis.fit, False)), case[1]["logit"]["wald"], rtol=1e-5)


def test_hosmer_lemeshow_and_binned_residuals_match_r(case):
    project, expected = binary(case[0], "logit").project, case[1]["logit"]
    test = tables_in(blocks_of(project, "hosmer-lemeshow"))[0]
    assert_allclose([cell.value for cell in test.rows[0]], expected["hosmer"], rtol=1e-5)
    layers = figures_in(blocks_of(project.with_setting("residuals.bins", 10), "residuals"))[0].layers
    points = sorted(pair for each in layers if isinstance(each, Points) for pair in zip(each.x, each.y, strict=True))
    assert_allclose([y for _, y in points], expected["residuals"], rtol=1e-5, atol=1e-10)
    assert_allclose(next(each.high for each in layers if isinstance(each, Band)), expected["limits"], rtol=1e-5)


def test_many_class_diagnostics_match_r(case):
    make, expected = case
    ordinal = make("rank", ["Price", "Advertising", "ShelveLoc"], "ordinal")
    assert_allclose(figures(term_tests(ordinal.design, ordinal.fit, True)), expected["ordinal"], rtol=1e-5)
    assert_allclose(factors(ordinal), expected["ordinal_vif"], rtol=2e-3)  # polr's Hessian is numerical.
    brant = brant_test(ordinal.design, ordinal.fit)
    assert_allclose(figures([brant.overall, *brant.terms]), expected["brant"], rtol=1e-5)
    nominal = make("ShelveLoc", ["Sales", "Price", "Urban", ("Price", "Urban")], "multinomial")
    assert_allclose(figures(term_tests(nominal.design, nominal.fit, True)), expected["multinomial"], rtol=1e-4)
    assert_allclose([factor for factor, *_ in factors(nominal)], expected["column_vif"], rtol=1e-7)


def test_balance_flips_the_sign_of_student():
    project = find_sample("Default").open()
    found = confounding.find_confounding(Analysis(project), "student")
    for key, (effect,) in {"alone": found.alone, "adjusted": found.adjusted, **found.beside}.items():
        assert_allclose([effect.estimate, effect.std_error], R["student"][key], rtol=1e-6)
    blocks = blocks_of(project, "confounding")
    assert lead(blocks).endswith("+0.405 alone and -0.647 beside balance and income: balance flips its sign.")
    assert [figure.title for figure in figures_in(blocks)] == ["At equal balance", "balance by student"]


def test_the_effect_alone_is_on_the_rows_of_the_whole_model():
    random = np.random.default_rng(0)
    group, y, other = random.integers(2, size=300), random.integers(2, size=300), random.normal(size=300)
    other[:120] = np.nan
    (alone,) = confounding.find_confounding(analyse(table(y=y, g=group, x=other), "y", ["g", "x"]), "g").alone
    (a, b), (c, d) = np.histogram2d(group[120:], y[120:], 2)[0]
    assert alone.estimate == pytest.approx(np.log(a * d / b / c))


def test_balanced_groups_have_an_effect_of_exactly_zero():
    project = project_of(sample_data("penguins"), "species", ["sex", "bill_length_mm"], "multinomial")
    assert "for Chinstrap is 0 alone" in lead(blocks_of(project, "confounding"))


def test_a_sample_finds_the_confounder_and_the_table_uses_every_row(monkeypatch):
    monkeypatch.setattr(confounding, "_SCREENING_CELLS", 1)
    random = np.random.default_rng(1)
    x = random.normal(size=(8, 6000))
    x[0] += x[5]
    data = table(y=random.logistic(size=6000) < 2 * x[5] - x[0] / 2, **{f"x{i}": v for i, v in enumerate(x)})
    blocks = blocks_of(project_of(data, "y", [f"x{i}" for i in range(8)]), "confounding")
    shown = tables_in(blocks)[0]
    assert lead(blocks).endswith("x5 flips its sign.")
    assert "A sample of 2,000" in shown.caption
    assert shown.rows[1][1].value == pytest.approx(analyse(data, "y", ["x0", "x5"]).fit.coefficients[1].estimate)


@pytest.mark.parametrize("population", [None, ("Yes", 0.2)])
def test_effect_curve_and_band_match_r(population):
    analysis = Analysis(find_sample("Default").open().with_decision(population=population))
    curve = trace_curve(analysis, analysis.fit, training_ranges(analysis)["balance"], current_case(analysis))
    expected = np.array(R["curve"])
    odds = expected / (1 - expected) * (0.25 / (333 / 9667) if population else 1)
    found = np.column_stack([part[::30, 1] for part in (curve.probabilities, *curve.band)])
    assert_allclose(found, odds / (1 + odds), rtol=1e-6)


@pytest.fixture(scope="module")
def signal():
    random = np.random.default_rng(2)
    x, noise = random.normal(size=(2, 600))
    return table(y=random.logistic(size=600) < 2 * x, x=x, noise=noise, w=random.integers(1, 4, 600))


@pytest.mark.parametrize("terms", [["x", "noise"], ["x", "noise", ("x", "noise")]])
def test_importance_estimates_the_loss_over_all_pairs_of_held_out_rows(signal, terms):
    analysis = Analysis(project_of(signal, "y", terms).with_split(judge=Judge.HOLDOUT, share=0.5))
    rows = analysis.scores().rows
    x, noise, y = (signal[name].values[rows] for name in ("x", "noise", "y"))
    b = [*(c.estimate for c in analysis.fit.coefficients), 0]
    losses = (1 / (1 + np.exp(-(b[0] + b[1] * x[:, None] + b[2] * noise + b[3] * x[:, None] * noise))) - y) ** 2
    found = [permutation_importance(analysis, seed) for seed in range(12)]
    assert found[0].brier == pytest.approx(losses.diagonal().mean())
    expected = losses[~np.eye(len(y), dtype=bool)].mean() - found[0].brier
    assert np.mean([each.rises[0] for each in found]) == pytest.approx(expected, rel=0.04)
    by_case = (losses - losses.diagonal()).mean(axis=0)
    assert 1 < found[0].errors[0] / (by_case.std() / len(y) ** 0.5) < 2  # A few shuffles add noise of their own.


@pytest.mark.parametrize("judge", [Judge.FOLDS, Judge.LEAVE_ONE_OUT])
def test_noise_matters_to_one_neighbour_only_on_its_training_rows(signal, judge):
    project = project_of(signal, "y", ["x", "noise"], "knn", k=1)
    assert permutation_importance(Analysis(project), 1).rises[1].mean() > 0.2
    useful, noise = permutation_importance(Analysis(project.with_split(judge=judge)), 1).rises.mean(axis=1)
    assert abs(noise) < 0.04 < useful


@pytest.mark.parametrize("judge", [Judge.TRAINING, Judge.FOLDS, Judge.HOLDOUT])
def test_importance_treats_weights_as_repeated_rows(signal, judge):
    weighted = project_of(signal, Response("y", weights="w"), ["x", "noise"], "lda").with_split(judge=judge)
    repeated = replace(weighted, data=signal.take(np.arange(600).repeat(signal["w"].values.astype(int))))
    one, other = (permutation_importance(Analysis(p), 3) for p in (weighted, repeated.with_response(weights="")))
    assert_allclose(one.rises, other.rises, atol=1e-10)


def test_quick_refits_of_a_large_model_match_whole_fits():
    random = np.random.default_rng(4)
    x = random.normal(size=(12, 40_000))
    y = random.logistic(size=40_000) < 4 * x[0] + 0.1 * x[1] - 3
    data = table(y=y, **{f"x{i}": values + 1e6 * (i == 1) for i, values in enumerate(x)})
    whole = analyse(data, "y", data.names[1:])
    for test in term_tests(whole.design, whole.fit, True)[:3]:
        smaller = Analysis(whole.project.without_predictor(test.term[0]))
        assert test.statistic == pytest.approx(smaller.fit.deviance - whole.fit.deviance, abs=1e-4)
