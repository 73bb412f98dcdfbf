"""The regressions against R (tests/reference/regression.R), and their hard data other than separation."""

import json
import tracemalloc
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from core.analysis import Analysis
from core.data.dataset import Column, Dataset
from core.evaluation.splits import Judge, stratified_folds
from core.methods.regression import newton
from core.methods.regression.parameters import State
from core.notes import Refusal
from core.response import Response
from core.samples import sample_data
from tests.helpers import analyse, blocks_of, figures_in, table, tables_in, texts_of

R = json.loads((Path(__file__).parents[1] / "reference/regression.json").read_text())
BINARY = ["Advertising", "Price", "ShelveLoc", ("ShelveLoc", "Price")]
SHELVES = ["Sales", "Price", "Urban"]
LIKELIHOODS = [
    ("logistic", 2, {}),
    ("logistic", 2, {"link": "probit"}),
    ("logistic", 2, {"link": "cloglog"}),
    ("multinomial", 3, {}),
    ("ordinal", 3, {}),
]


def seats(response, terms, method, weighted=False, event="", **options):
    data = sample_data("Carseats")
    data = Dataset("seats", (*data.columns, Column.numeric("w", data["Education"].values - 9)))
    order = ("Bad", "Medium", "Good") if method == "ordinal" else ()
    return analyse(data, Response(response, event, order, "w" if weighted else ""), terms, method, **options)


def numbers(fit, *fields):
    return np.array([[getattr(c, name) for name in fields or ("estimate", "std_error")] for c in fit.coefficients])


def simulated(classes, rows=200, seed=0):
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, rows))
    return {"y": np.searchsorted([0] if classes == 2 else [-1, 1], a - b + random.logistic(size=rows)), "a": a, "b": b}


def analysed(columns, method="logistic", **options):
    data = Dataset("test", tuple(Column.numeric(name, np.asarray(v, dtype=float)) for name, v in columns.items()))
    return analyse(data, Response("y", order=("0", "1", "2")), [n for n in columns if n != "y"], method, **options)


@pytest.mark.parametrize("name", ["logit", "probit", "cloglog", "weighted_logit", "linear", "weighted_linear"])
def test_two_classes_match_r(name):
    kind, expected = name.removeprefix("weighted_"), R[name]
    analysis = seats("US", BINARY, "linear" if kind == "linear" else "logistic", kind != name, link=kind)
    fit, x = analysis.fit, analysis.design.x[::40]
    assert_allclose(numbers(fit, "estimate", "std_error", "statistic", "p_value"), expected["table"], 1e-5, 1e-15)
    assert_allclose(numbers(fit, "low", "high"), expected["wald"], 1e-5)
    assert_allclose(fit.residual_quantiles, expected["residuals"], 1e-5, 1e-7)
    low, high = fit.interval(x)
    assert_allclose(np.column_stack([low[:, 1], fit.predict(x)[:, 1], high[:, 1]]), expected["band"], 1e-5)
    shared = fit.statistics().keys() & expected.keys()
    assert len(shared) >= 4
    assert {key: fit.statistics()[key] for key in shared} == pytest.approx({key: expected[key] for key in shared})


@pytest.mark.parametrize("name", ["firth", "weighted_firth", "separated_firth"])
def test_firth_matches_brglm2(name):
    analysis = seats("US", BINARY, "logistic", name == "weighted_firth", firth=True)
    if name == "separated_firth":
        few = analysis.data.take(slice(30))
        data = Dataset("few", (*few.columns, Column.numeric("dear", (few["Price"].values > 120) * 1.0)))
        analysis = analyse(data, "dear", ["Price", "Urban"], firth=True)
    fit, expected = analysis.fit, R[name]
    assert_allclose(numbers(fit, "estimate", "std_error", "statistic", "p_value"), expected["table"], 1e-5)
    assert_allclose([fit.deviance, fit.null_deviance], [expected["deviance"], expected["null_deviance"]], 1e-6)
    assert not fit.notes


@pytest.mark.parametrize("name", ["multinomial", "weighted_multinomial", "ordinal", "weighted_ordinal"])
def test_three_classes_match_r(name):
    method, expected = name.removeprefix("weighted_"), R[name]
    analysis = seats("ShelveLoc", SHELVES, method, method != name)
    fit, x = analysis.fit, analysis.design.x[::40]
    assert_allclose(numbers(fit), np.array(expected["table"])[:, :2], 1e-5)
    assert_allclose([fit.deviance, fit.aic, fit.bic], [expected[key] for key in ("deviance", "aic", "bic")])
    assert_allclose(fit.predict(x), expected["fitted"], 1e-5)
    if method == "ordinal":
        assert_allclose(fit.interval(x), [expected["low"], expected["high"]], 1e-5)
        assert [c.term for c in fit.coefficients] == ["Bad|Medium", "Medium|Good", "Sales", "Price", "Urban[Yes]"]


def test_multinomial_intervals_of_a_saturated_model_are_those_of_a_proportion():
    counts = np.array([10, 25, 15])
    y = [*np.repeat(["a", "b", "c"], counts), "a", "b", "c"]
    fit = analyse(table(y=y, group=["p"] * 50 + ["q"] * 3), "y", ["group"], "multinomial").fit
    reach = 1.959963985 * np.sqrt(1 / counts + 1 / (50 - counts))
    expected = [1 / (1 + (50 - counts) / counts * np.exp(sign * reach)) for sign in (1, -1)]
    assert_allclose(np.array(fit.interval(np.zeros((1, 1))))[:, 0], expected, 1e-6)


@pytest.mark.parametrize("method", ["logistic", "multinomial"])
def test_the_equation_is_for_the_event(method):
    usual, flipped = (seats("US", BINARY, method, event=event) for event in ("Yes", "No"))
    assert_allclose(numbers(flipped.fit), np.array(R["logit"]["table"])[:, :2] * [-1, 1], 1e-6)
    assert_allclose(flipped.fit.predict(usual.design.x), usual.fit.predict(usual.design.x), atol=1e-12)
    assert flipped.fit.facts()["coefficients"][0].get("class") == ("No" if method == "multinomial" else None)


@pytest.mark.parametrize("name", ["logistic", "multinomial", "wide"])
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_penalties_match_glmnet(name, penalty):
    for strength, expected in zip(R["strengths"], np.transpose(R[f"penalised_{name}"][penalty]), strict=True):
        options = {"penalty": penalty, "strength": strength}
        if name == "wide":
            i = np.arange(1, 31)
            columns = {f"x{j}": np.sin(i * j + i**2 / j) for j in range(1, 81)}
            fit = analysed({"y": columns["x1"] + columns["x2"] > 0, **columns}, **options).fit
        else:
            fit = seats(*(("US", BINARY) if name == "logistic" else ("ShelveLoc", SHELVES)), name, True, **options).fit
        estimates, p_values = numbers(fit, "estimate", "p_value").T
        assert_allclose(estimates, expected, 2e-5, 1e-7)
        assert ((estimates == 0) == (expected == 0)).all()
        assert np.isnan(p_values).all()
        assert "p-value" not in tables_in(fit.describe())[0].headers
        assert not fit.notes


def test_the_table_reads_as_odds_ratios():
    fit = analyse(sample_data("Default"), "default", ["student"]).fit
    assert texts_of(next(fit.describe()))[1] == [
        *("student[Yes]", "0.4049", "0.1150", "3.52", "< 0.001"),
        *("1.499", "1.197", "1.878"),
    ]


@pytest.mark.parametrize(("method", "classes", "options"), [*LIKELIHOODS, ("linear", 2, {})])
def test_constant_and_collinear_columns_are_set_aside_and_named(method, classes, options):
    columns = simulated(classes)
    a, b = columns["a"], columns["b"]
    plain = analysed(columns, method, **options).fit
    fit = analysed(columns | {"site": a * 0 + 0.1, "twin": 1e9 + 12 * a, "mix": (a - b) * 1e-12}, method, **options).fit
    estimated = [c.state is State.ESTIMATED for c in fit.coefficients]
    assert_allclose(numbers(fit)[estimated], numbers(plain), 1e-7)
    assert {c.term for c in fit.coefficients if c.state is State.SET_ASIDE} == {"site", "twin", "mix"}
    said = " ".join(note.text for note in fit.notes)
    assert all(part in said for part in ("site is constant", "twin duplicates a", "mix is a combination of a and b"))


@pytest.mark.parametrize(("method", "classes", "options"), [*LIKELIHOODS, ("logistic", 2, {"firth": True})])
def test_offsets_and_units_change_nothing(method, classes, options):
    columns = simulated(classes)
    columns["a"] = np.round(columns["a"] * 100)
    tame = analysed(columns, method, **options)
    wild = analysed(columns | {"a": columns["a"] + 1e15, "b": columns["b"] * 1e-60}, method, **options)
    assert_allclose(wild.fit.predict(wild.design.x), tame.fit.predict(tame.design.x), atol=1e-7)
    assert_allclose(wild.fit.interval(wild.design.x), tame.fit.interval(tame.design.x), atol=1e-7)


@pytest.mark.parametrize("method", ["linear", "logistic", "multinomial", "ordinal"])
def test_powers_of_a_year_keep_their_digits(method):
    y = simulated(2 if method in ("linear", "logistic") else 3)["y"]
    years = np.arange(200) % 31 + 1990.0
    raw, centred = (analysed({"y": y, "t": t, "t2": t**2, "t3": t**3}, method).fit for t in (years, years - 2005))
    assert_allclose(numbers(raw)[-1], numbers(centred)[-1], 1e-6)


def test_a_model_of_constants_gives_the_class_shares():
    for method, options in [("multinomial", {}), ("ordinal", {}), ("multinomial", {"penalty": "lasso"})]:
        analysis = analysed({"y": [0, 0, 0, 1, 1, 1, 2, 2, 2, 2], "a": [7] * 10}, method, **options)
        assert_allclose(analysis.fit.predict(analysis.design.x), [[0.3, 0.3, 0.4]] * 10)


def test_an_exact_line_has_no_standard_errors():
    fit = analysed({"y": [0, 0, 1, 1], "a": [2, 2, 5, 5]}, "linear").fit
    assert fit.facts()["coefficients"][1]["std_error"] is None
    assert fit.facts()["statistics"]["f_statistic"] is None
    assert "gives y exactly" in fit.notes[0].text


def test_no_convergence_is_said_and_shows_no_tests(monkeypatch):
    monkeypatch.setattr(newton, "MOST_ITERATIONS", 1)
    fit = analysed(simulated(2)).fit
    assert "did not converge" in fit.notes[0].text
    assert not fit.converged
    assert np.isnan(numbers(fit, "std_error", "p_value")).all()


def test_what_cannot_be_computed_is_refused(monkeypatch):
    columns = simulated(2)
    with pytest.raises(Refusal, match="values of b are too extreme"):
        _ = analysed(columns | {"b": columns["b"] * 1e-200}).fit
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1e8))
    random = np.random.default_rng(0)
    many = {f"x{j}": random.normal(size=600) for j in range(100)}
    with pytest.raises(Refusal, match="1,919 coefficients needs"):
        _ = analyse(table(y=np.arange(600) % 20, **many), "y", list(many), "multinomial").fit


@pytest.mark.parametrize("kind", ["rare and sorted", "far outliers", "rare indicator"])
def test_a_start_from_a_sample_ends_at_the_same_answer(kind):
    random = np.random.default_rng(3)
    a, b = random.normal(size=(2, 45_000))
    y = a - b + random.logistic(size=len(a)) > (7 if kind == "rare and sorted" else 0)
    if kind == "rare and sorted":
        a, b, y = (values[np.argsort(y)] for values in (a, b, y))
    elif kind == "far outliers":
        a[np.flatnonzero(~y)[5]] = 1e7
    else:
        b = np.isin(np.arange(len(a)), [*np.flatnonzero(y)[7:9], np.flatnonzero(~y)[7]]) * 1.0
    expected = sm.Logit(y * 1.0, np.column_stack([np.ones(len(a)), a, b])).fit(disp=False, tol=1e-12, maxiter=100)
    fit = analysed({"y": y, "a": a, "b": b}).fit
    assert_allclose(numbers(fit), np.column_stack([expected.params, expected.bse]), 1e-5)


@pytest.mark.parametrize(("method", "classes", "options"), [*LIKELIHOODS, ("linear", 2, {})])
def test_a_large_fold_shares_the_matrix_and_ignores_its_held_out_rows(method, classes, options, monkeypatch):
    monkeypatch.setattr("core.methods.regression.rows._WORTH_SHARING", 0)
    columns = simulated(classes, 3000)
    analysis = analysed(columns, method, **options)
    fold = stratified_folds(analysis.design, 5, 1)[0][0]
    columns["a"][fold.positions] = 1e6
    spoilt = analysed(columns, method, **options)
    training = spoilt.design.without(fold.positions, fold.weights)
    fit = analysis.method.fit(training, analysis.settings, spoilt.fit)
    alone = analysed({name: np.delete(values, fold.positions) for name, values in columns.items()}, method, **options)
    assert_allclose(numbers(fit), numbers(alone.fit), 1e-6)
    assert "x" not in vars(training)


@pytest.mark.parametrize("lone_event", [False, True])
def test_a_fold_that_starts_from_the_whole_fit_ends_where_a_fresh_fit_does(lone_event):
    random = np.random.default_rng(5)
    a, b = random.normal(size=(2, 400_000))
    y = a - b + random.logistic(size=len(a)) > 0
    if lone_event:  # Holding out that row leaves the level with no event.
        b = np.isin(np.arange(len(a)), [np.argmax(y), *np.flatnonzero(~y)[:300]]) * 1.0
    held = np.arange(np.argmax(y), len(a), 10)
    whole = analysed({"y": y, "a": a, "b": b})
    fit = whole.method.fit(whole.design.without(held, np.ones(len(held))), whole.settings, whole.fit)
    fresh = analysed({"y": np.delete(y, held), "a": np.delete(a, held), "b": np.delete(b, held)}).fit
    assert_allclose(fit.predict(whole.design.x[held]), fresh.predict(whole.design.x[held]), atol=1e-7)
    assert (fit.direction is not None) == lone_event
    assert lone_event or fit.iterations == 1


@pytest.mark.parametrize("method", ["logistic", "linear", "lda"])
@pytest.mark.parametrize("offset", [1e7, -1.7e9])
def test_a_huge_offset_does_not_swamp_an_interaction(method, offset):
    random = np.random.default_rng(2)
    x, z, g = random.integers(0, 20, 300), random.normal(size=300), random.choice(["a", "b"], 300)
    y = (x - 10) * np.where(g == "a", 0.3, -0.2) + random.logistic(size=300) > 0
    terms = ["x", "z", "g", ("x", "g"), ("x", "z")]
    tame, far = (analyse(table(y=y, x=x + shift, z=z, g=g.tolist()), "y", terms, method) for shift in (0, offset))
    assert_allclose(far.scores().probabilities, tame.scores().probabilities, atol=1e-7)
    assert far.design.names[-1].startswith("(x − 1" if offset > 0 else "(x + 1")


def test_many_levels_match_statsmodels():
    columns = simulated(2, 2400)
    columns["y"][:400] = np.arange(400) // 200
    level = [f"level {row % 200}" for row in range(2400)]
    analysis = analyse(table(level=level, **columns), "y", ["a", "level", "b"])
    expected = sm.Logit(columns["y"], sm.add_constant(analysis.design.x)).fit(disp=False)
    assert_allclose(numbers(analysis.fit), np.column_stack([expected.params, expected.bse]), 1e-5, 1e-8)


def test_a_large_fit_does_not_copy_the_matrix():
    random = np.random.default_rng(0)
    columns = {f"x{j}": random.normal(1e6, size=200_000) for j in range(30)}
    analysis = analysed({"y": random.random(200_000) < 0.3, **columns})
    size = analysis.design.x.nbytes
    tracemalloc.start()
    try:
        assert analysis.fit.converged
        assert tracemalloc.get_traced_memory()[1] < size * 0.8
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_an_automatic_strength_owes_nothing_to_the_start(penalty):
    analysis = analysed(simulated(2, 120), penalty=penalty)
    training = analysis.design.without(np.arange(0, 120, 3), np.ones(40))
    cold, warm = (analysis.method.fit(training, analysis.settings, start) for start in (None, analysis.fit))
    assert cold.strength == warm.strength != analysis.fit.strength
    assert (cold.slopes == warm.slopes).all()


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize(("method", "classes"), [("logistic", 2), ("multinomial", 3)])
def test_the_path_passes_through_the_fit_and_its_curve_is_lowest_there(method, classes, penalty):
    analysis = analysed(simulated(classes), method, penalty=penalty)
    fit = analysis.fit
    path, curve = figures_in(blocks_of(analysis.project, "penalty-path"))
    validated = next(layer for layer in curve.layers if layer.label == "Validated")
    at = np.argmin(validated.y)
    assert 10 ** validated.x[at] == pytest.approx(fit.strength)
    line = next(layer for layer in path.layers if layer.label in ("a", "2: a"))
    assert line.y[at] == pytest.approx(fit.slopes[0, -1] * analysis.design.x[:, 0].std(), 1e-3)


def test_a_class_of_one_row_needs_a_strength_but_still_has_a_path():
    analysis = analysed({"y": [0, 0, 0, 0, 1], "a": [1, 2, 3, 5, 4]}, penalty="ridge")
    with pytest.raises(Refusal, match="has only one row") as refusal:
        _ = analysis.fit
    mended = refusal.value.note.fixes[0].edit(analysis.project)
    assert [figure.title for figure in figures_in(blocks_of(mended, "penalty-path"))] == ["Coefficient path"]


def test_noise_validates_near_chance_after_tuning():
    random = np.random.default_rng(5)
    analysis = analysed({"y": np.arange(120) % 2, **{f"x{j}": random.normal(size=120) for j in range(150)}})
    project = analysis.project.with_option("penalty", "lasso")
    tuned = Analysis(project.with_split(judge=Judge.FOLDS, folds=4))
    assert 0.38 < np.trace(tuned.confusion()) / 120 < 0.62
