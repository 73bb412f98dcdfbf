"""Separation in every likelihood, against linear programming and against fits to the rows that overlap."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import null_space
from scipy.optimize import linprog

from core.analysis import Analysis
from core.data.dataset import Column, Dataset
from core.methods.regression.parameters import State
from core.response import Response
from tests.helpers import analyse, table

MODELS = {
    "logit": ("logistic", 2, {}),
    "probit": ("logistic", 2, {"link": "probit"}),
    "cloglog": ("logistic", 2, {"link": "cloglog"}),
    "multinomial": ("multinomial", 3, {}),
    "ordinal": ("ordinal", 3, {}),
}
every_model = pytest.mark.parametrize("model", MODELS)


def analysed(model, y, **columns):
    method, _, options = MODELS[model]
    data = table(y=[f"c{code}" for code in y], **columns)
    return analyse(data, Response("y", order=("c0", "c1", "c2")), list(columns), method, **options)


def overlapping(model, rows=150, slope=1.0):
    random = np.random.default_rng(1)
    dose = random.normal(size=rows)
    return np.searchsorted([0] if MODELS[model][1] == 2 else [-1, 1], slope * dose + random.logistic(size=rows)), dose


def unbounded(fit):
    return {c.term for c in fit.coefficients if c.state is State.UNBOUNDED}


def estimates(fit, term):
    return [(c.estimate, c.std_error) for c in fit.coefficients if c.term == term]


def margins(model, x, y):
    """The vector of each inequality that a separating direction must keep."""
    classes = MODELS[model][1]
    for row, own in zip(x, y, strict=True):
        if model == "ordinal":
            for cut, sign in ((own, 1), (own - 1, -1)):
                if 0 <= cut < classes - 1:
                    yield sign * np.append(np.eye(classes - 1)[cut], -row)
        else:
            coding = np.eye(classes)[:, 1:]
            yield from (np.kron(coding[own] - coding[k], np.append(1, row)) for k in range(classes) if k != own)


def unbounded_by_linear_programming(vectors):
    count, size = vectors.shape
    bounds = [(None, None)] * size + [(0, 1)] * count
    lifted = linprog(
        np.repeat([0, -1], [size, count]), np.hstack([-vectors, np.eye(count)]), np.zeros(count), bounds=bounds
    )
    tied = vectors[lifted.x[size:] < 0.5]
    return np.linalg.norm(null_space(tied, 1e-10) if len(tied) else np.eye(size), axis=1) > 1e-8


@every_model
def test_exactly_the_terms_that_linear_programming_finds_are_unbounded(model):
    classes, kinds = MODELS[model][1], set()
    for seed in range(30):
        random = np.random.default_rng(seed)
        rows = random.integers(6, 40)
        a, b, group = random.normal(size=rows), random.integers(-2, 3, rows), random.integers(0, 4, rows)
        score = random.choice([0, 1, 6], 3) @ np.array([a, b, group == 1]) + random.logistic(size=rows)
        y = np.argsort(np.argsort(score)) * classes // rows
        analysis = analysed(model, y, a=a, b=b, group=[f"g{level}" for level in group])
        fit, x = analysis.fit, analysis.design.x
        expected = unbounded_by_linear_programming(np.array(list(margins(model, x[:, fit.kept], y))))
        assert [c.state is State.UNBOUNDED for c in fit.coefficients if c.state is not State.SET_ASIDE] == list(
            expected
        )
        assert -2 * np.log(fit.predict(x)[np.arange(rows), y]).sum() == pytest.approx(fit.deviance, abs=1e-6)
        kinds.add((expected.any(), expected.all()))
    assert len(kinds) == 3


@every_model
@pytest.mark.parametrize("level", ["alpha", "west"])
def test_a_level_of_one_class_leaves_the_rest_at_their_limits(model, level):
    y, dose = overlapping(model)
    clinic = np.array(["east", "north", level] * 50)
    others = clinic != level
    analysis = analysed(model, y * others, dose=dose, clinic=clinic)
    fit, x = analysis.fit, analysis.design.x
    rest = analysed(model, y[others], dose=dose[others], clinic=clinic[others])
    constants = {"c0|c1", "c1|c2"} if model == "ordinal" else {"(Intercept)"}
    assert unbounded(fit) == ({"clinic[west]"} if level == "west" else {*constants, "clinic[east]", "clinic[north]"})
    assert_allclose(estimates(fit, "dose"), estimates(rest.fit, "dose"), 1e-6)
    assert_allclose(fit.predict(x[others]), rest.fit.predict(rest.design.x), atol=1e-8)
    assert_allclose(fit.interval(x[others]), rest.fit.interval(rest.design.x), atol=1e-7)
    assert (fit.predict(x[~others])[:, 0] == 1).all()
    assert np.isnan(fit.interval(x[~others])).all()
    assert "Partial separation: clinic" in fit.notes[0].text
    assert f"y is never {'c1' if MODELS[model][1] == 2 else 'c1 or c2'} where clinic is {level}" in fit.notes[0].text


@every_model
def test_complete_separation_names_its_cause_and_splits_the_gap(model):
    y, noise = overlapping(model, slope=0)
    dose = 1e15 + 10 * y + np.arange(150) % 5
    fit = analysed(model, y, age=noise, dose=dose).fit
    assert all(c.state is State.UNBOUNDED for c in fit.coefficients)
    assert fit.notes[0].text.startswith("Complete separation: dose separates")
    assert fit.deviance == 0
    assert (analysed(model, y, dose=dose).fit.predict(1e15 + np.array([[6.0], [8.0]])).argmax(axis=1) == [0, 1]).all()


def test_a_combination_of_columns_with_ties_on_its_boundary():
    a, b = (values.ravel() for values in np.meshgrid(np.arange(7) / 10, np.arange(7) / 10))
    side = np.round(a + b - 0.6, 6)
    analysis = analysed("logit", np.where(side == 0, np.arange(49) % 4 == 0, side > 0) * 1, a=a, b=b)
    assert unbounded(analysis.fit) == {"(Intercept)", "a", "b"}
    assert "together rule out" in analysis.fit.notes[0].text
    chances = analysis.fit.predict(analysis.design.x)[:, 1]
    assert_allclose(chances, np.where(side == 0, 3 / 7, side > 0), atol=1e-9)


@every_model
@pytest.mark.parametrize("far", [1e4, -1e6, 1e12, -1e12])
def test_a_far_outlier_is_not_separation(model, far):
    y, dose = overlapping(model)
    top = MODELS[model][1] - 1
    fit = analysed(model, [*y, top], dose=[*dose, far]).fit
    assert fit.converged
    assert not fit.notes
    if far > 0:
        assert_allclose(estimates(fit, "dose"), estimates(analysed(model, y, dose=dose).fit, "dose"), 1e-6)


@pytest.mark.parametrize("model", ["logit", "probit", "cloglog"])
def test_the_slightest_overlap_is_not_separation(model):
    dose = np.array([*range(-50, 0), 1e-5, -1e-5, *range(1, 51)])
    y = np.repeat([0, 1], 51)
    fit = analysed(model, y, dose=dose).fit
    assert not fit.notes
    assert np.isfinite(estimates(fit, "dose")).all()
    assert unbounded(analysed(model, y, dose=np.sort(dose)).fit) == {"(Intercept)", "dose"}


def test_a_peak_too_flat_to_find_is_not_called_separation():
    """Only the far row keeps the slope of `b` from growing, and its pull is lost in rounding."""
    y, a, b = [1, 0, 1, 0, 0, 0, 1], [0.1, 0.1, 102.1, 0.3, 0.7, 1.7, 3.3], [1, 1, -2, 1, 0, 0, 1]
    analysis = analysed("probit", y, a=a, b=b)
    assert not unbounded_by_linear_programming(np.array(list(margins("probit", analysis.design.x, y)))).any()
    assert not unbounded(analysis.fit)
    assert "hardly settle the effect of b:" in analysis.fit.notes[0].text
    assert analysis.fit.deviance == pytest.approx(4.0396, abs=1e-4)  # R's glm.


def test_more_columns_than_rows_and_the_fixes_that_are_offered():
    random = np.random.default_rng(2)
    analysis = analysed("logit", np.arange(12) % 2, **{f"x{j}": random.normal(size=12) for j in range(40)})
    separation, aside = analysis.fit.notes
    assert separation.text.startswith("Complete separation")
    assert "more columns (40) than rows (12)" in aside.text
    assert np.trace(analysis.confusion()) == 12
    firth, ridge = (Analysis(fix.edit(analysis.project)).fit for fix in separation.fixes[:2])
    assert (firth.penalty, ridge.penalty) == ("firth", "ridge")
    assert firth.converged
    assert not unbounded(firth)
    assert not ridge.notes


@pytest.mark.parametrize(("method", "options"), [("logistic", {"link": "probit"}), ("multinomial", {})])
def test_firth_is_one_click_away_with_two_classes(method, options):
    analysis = analyse(table(y=list("aaabbb"), dose=range(6)), "y", ["dose"], method, **options)
    mended = Analysis(analysis.fit.notes[0].fixes[0].edit(analysis.project)).fit
    assert mended.penalty == "firth"
    assert not mended.notes


def test_three_separated_rows_are_found_among_many():
    y, dose = overlapping("logit", 60_000)
    flag = np.isin(np.arange(len(y)), np.flatnonzero(y)[[5, 500, 5000]])
    columns = (Column.numeric(name, values * 1.0) for name, values in {"y": y, "dose": dose, "flag": flag}.items())
    fit = analyse(Dataset("large", tuple(columns)), "y", ["dose", "flag"]).fit
    assert unbounded(fit) == {"flag"}
    assert "for 3 cases" in fit.notes[0].text
