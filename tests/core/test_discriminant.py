"""LDA, QDA, naive Bayes and Box's M against R, and on hard data."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

from core.analysis import Analysis
from core.blocks import Controls
from core.evaluation.splits import Judge
from core.methods.moments import NARROW, class_moments
from core.notes import Refusal
from core.response import Response
from core.results.model.box_m import box_m
from core.samples import sample_data
from tests.helpers import analyse, blocks_of, project_of, table, tables_in, texts_of

R = json.loads((Path(__file__).parents[1] / "reference" / "discriminant.json").read_text())
TERMS = ["bill_length_mm", "bill_depth_mm", "body_mass_g", "sex"]
CROSSED = ["bill_length_mm", "bill_depth_mm", "sex", ("sex", "bill_depth_mm")]
PRIORS = (("gentoo", 3), ("Adelie", 2), ("Chinstrap", 5))  # Out of order, unscaled, and one in another case.
FOUR = ["lda", "qda", "naive-bayes", "knn"]


@pytest.fixture(scope="module")
def penguins():
    data = sample_data("penguins")
    return data.take(~data["sex"].missing())


def shown(analysis):
    return analysis.scores("training").probabilities[R["shown"]]


def sample(rows=60, **more):
    random = np.random.default_rng(1)
    y = np.resize(["cured", "relapsed"], rows)
    columns = {"y": y, "dose": random.normal(y == "cured"), "age": random.normal(50, 9, rows)}
    return table(**columns, **{name: make(**columns) for name, make in more.items()})


def refusal_of(analysis):
    with pytest.raises(Refusal) as caught:
        _ = analysis.fit
    return caught.value.note


@pytest.mark.parametrize("method", ["lda", "qda"])
@pytest.mark.parametrize(
    ("case", "terms", "priors"), [("", TERMS, None), ("_priors", TERMS, PRIORS), ("_crossed", CROSSED, None)]
)
def test_fits_match_mass(penguins, method, case, terms, priors):
    analysis, expected = analyse(penguins, "species", terms, method, priors=priors), R[method + case]
    fit = analysis.fit
    assert_allclose(fit.means, expected["means"], rtol=1e-11)
    assert_allclose(shown(analysis), expected["posterior"], rtol=1e-8)
    if method == "lda":
        signs = np.sign(fit.axes[0] / expected["axes"][0])
        assert_allclose(fit.axes * signs, expected["axes"], rtol=1e-9)
        assert_allclose(fit.separation, expected["separation"], rtol=1e-9)
        assert_allclose(fit.project(analysis.design.x[R["shown"]]) * signs, expected["projected"], rtol=1e-8)


@pytest.mark.parametrize("method", ["lda", "qda"])
def test_leave_one_out_matches_mass(penguins, method):
    project = project_of(penguins, "species", TERMS, method, priors=PRIORS).with_split(judge=Judge.LEAVE_ONE_OUT)
    assert_allclose(Analysis(project).scores().probabilities[R["shown"]], R[method]["left_out"], rtol=1e-7)


def test_naive_bayes_matches_e1071(penguins):
    assert_allclose(shown(analyse(penguins, "species", TERMS, "naive-bayes")), R["bayes"], rtol=1e-9)
    absent = analyse(penguins, "species", ["bill_depth_mm", "island"], "naive-bayes")
    assert_allclose(shown(absent), R["bayes_absent_level"], rtol=1e-9)
    assert "island “Biscoe” in class “Chinstrap”" in absent.fit.notes[0].text


def test_a_level_never_shown_is_rarer_than_one_shown_once():
    data = table(y=["a"] * 3 + ["b"] * 3, g=list("pqrpqq"), w=[1, 1, 1, 1, 2000, 2000])
    fit = analyse(data, Response("y", weights="w"), ["g"], "naive-bayes").fit
    once, _, never = fit.predict(np.array([[0.0, 0], [1, 0], [0, 1]]))[:, 1]
    assert 0 < never < once


@pytest.mark.parametrize(
    "terms", [["island", "sex", ("island", "sex")], ["sex", ("sex", "body_mass_g")], [("island", "sex")]]
)
def test_naive_bayes_takes_interactions(penguins, terms):
    analysis = analyse(penguins, "species", terms, "naive-bayes")
    assert np.trace(analysis.confusion()) > 1.3 * analysis.design.counts.max()
    for term in analysis.fit.categorical:
        assert_allclose(term.shares.sum(axis=1), 1)


def test_naive_bayes_says_what_stands_in_for_no_spread():
    data = sample(visits=lambda y, age, **_: np.where(y == "relapsed", 40, age))
    fit = analyse(data, "y", ["dose", "visits"], "naive-bayes").fit
    assert fit.notes[0].text.startswith("visits has no spread in “relapsed”")
    assert fit.deviations[1, 1] == pytest.approx(data["visits"].values.std(ddof=1) / 10)


def test_priors_must_cover_the_classes(penguins):
    analysis = analyse(penguins, "species", TERMS, "lda", priors=PRIORS[:2])
    note = refusal_of(analysis)
    assert "Chinstrap" in note.text
    assert_allclose(Analysis(note.fixes[0].edit(analysis.project)).fit.priors, np.array([146, 68, 119]) / 333)


def test_priors_serve_a_fold_that_lacks_a_class(penguins):
    project = project_of(penguins, "species", TERMS, "lda", priors=PRIORS)
    scores = Analysis(project.with_split(judge=Judge.FOLD_COLUMN, column="island")).scores()
    assert len(scores.rows) == 333
    assert not scores.probabilities[scores.truth == 2, 2].any()  # Gentoos live on one island.


@pytest.mark.parametrize(
    ("method", "make", "named"),
    [
        ("qda", lambda y, age, **_: np.where(y == "relapsed", 0.1, age), ["odd", "relapsed"]),
        ("qda", lambda y, age, dose: np.where(y == "relapsed", 3 * dose + 1, age), ["odd", "dose", "relapsed"]),
        ("qda", lambda y, age, **_: np.where((y == "cured") & (age > 50), "p", "q"), ["odd[q]", "relapsed"]),
        ("qda", lambda y, **_: 0.1 + (y == "cured"), ["odd", "cured"]),
        ("lda", lambda y, **_: 0.1 + (y == "cured"), ["odd", "every class"]),
        ("lda", lambda y, dose, **_: dose + (y == "cured"), ["odd", "dose", "every class"]),
    ],
)
def test_a_singular_covariance_is_declined_and_every_fix_works(method, make, named):
    analysis = analyse(sample(odd=make), "y", ["dose", "odd"], method)
    note = refusal_of(analysis)
    assert all(word in note.text for word in named)
    assert [fix.label for fix in note.fixes[:2]] == ["Use shrinkage", "Drop odd"]
    for fix in note.fixes:
        assert np.isfinite(Analysis(fix.edit(analysis.project)).scores().probabilities).all()


def test_qda_declines_a_class_of_one_row_until_shrunk():
    analysis = analyse(sample(z=lambda y, **_: ["lone", *y[1:]]), "z", ["dose", "age"], "qda")
    note = refusal_of(analysis)
    assert "1 row of class “lone”" in note.text
    for fix in note.fixes:
        assert np.isfinite(Analysis(fix.edit(analysis.project)).scores().probabilities).all()


@pytest.mark.parametrize("method", FOUR)
def test_constant_and_collinear_columns_are_set_aside(method):
    data = sample(same=lambda y, **_: np.full(len(y), 0.1), both=lambda dose, age, **_: dose - 2 * age)
    full, plain = (
        Analysis(project_of(data, "y", terms, method).with_split(judge=Judge.FOLDS))
        for terms in (["dose", "same", "age", "both"], ["dose", "age"])
    )
    assert_allclose(full.scores().probabilities, plain.scores().probabilities, atol=1e-10)
    constant, collinear = (note.text for note in full.fit.notes)
    assert "same is constant" in constant
    assert "both is a combination of dose and age" in collinear
    assert "same is constant" in refusal_of(analyse(data, "y", ["same"], method)).text


@pytest.mark.parametrize("method", ["naive-bayes", "knn"])
def test_a_few_weighted_rows_set_aside_what_repeated_rows_do(method):
    data = table(y=list("aab"), u=[1, 2, 4], v=[3, 1, 2], twin=[2, 4, 8], w=[3, 4, 5])
    weighted = analyse(data, Response("y", weights="w"), ["u", "v", "twin"], method).fit
    repeated = analyse(data.take(np.repeat([0, 1, 2], [3, 4, 5])), "y", ["u", "v", "twin"], method).fit
    assert "twin duplicates u" in weighted.notes[0].text
    assert_allclose(weighted.predict(np.array([[3.0, 2, 6]])), repeated.predict(np.array([[3.0, 2, 6]])))


def wide(width, units=1):
    y = np.resize(["a", "b"], 24)
    x = (np.random.default_rng(2).normal(size=(width, 24)) + (y == "b")) * units
    return table(y=y, **{f"x{j}": column for j, column in enumerate(x)}), x.T, y


@pytest.mark.parametrize("method", ["lda", "qda"])
@pytest.mark.parametrize("width", [40, NARROW + 30])
def test_shrinkage_fits_more_columns_than_rows_in_any_units(method, width):
    from scipy.stats import multivariate_normal

    data, x, y = wide(width)
    names = data.names[1:]
    assert refusal_of(analyse(data, "y", names, method)).fixes[0].label == "Use shrinkage"
    own = [np.cov(x[y == label].T) for label in "ab"]
    pooled = (own[0] + own[1]) / 2
    shrunk = [0.1 * (pooled if method == "lda" else each) + 0.9 * np.diag(pooled.diagonal()) for each in own]
    between = x.mean(axis=0) + np.random.default_rng(3).normal(0, 0.1, (5, width))
    densities = [
        multivariate_normal(x[y == c].mean(axis=0), s).logpdf(between) for c, s in zip("ab", shrunk, strict=True)
    ]
    for units in (np.ones(width), np.geomspace(1e-8, 1e8, width)):
        fit = analyse(wide(width, units[:, None])[0], "y", names, method, shrinkage=0.9).fit
        assert_allclose(fit.predict(between * units), softmax(densities, axis=0).T, rtol=1e-7)


@pytest.mark.parametrize("method", ["naive-bayes", "knn"])
@pytest.mark.parametrize("width", [40, NARROW + 30])
def test_more_columns_than_rows_are_all_used(method, width):
    data = wide(width)[0]
    analysis = analyse(data, "y", data.names[1:], method)
    assert analysis.fit.notes == ()
    assert np.trace(analysis.confusion()) == 24


def test_moments_over_many_blocks_match_numpy():
    random = np.random.default_rng(4)
    x, y, w = (
        random.normal(1e6, 1, (30, 12_000)),
        np.sort(random.integers(3, size=12_000)),
        random.integers(1, 4, 12_000),
    )
    x[0, np.argmax(y == 2)] = 1e9  # The row that anchors the last class.
    data = table(y=y, w=w, **{f"x{j}": column for j, column in enumerate(x)})
    moments = class_moments(analyse(data, Response("y", weights="w"), data.names[2:], "lda").design, "class")
    for code in range(3):
        expected = np.cov(x[:, y == code], fweights=w[y == code])
        scales = np.outer(*2 * [np.sqrt(expected.diagonal())])
        assert_allclose(moments.scatter(code) / (moments.counts[code] - 1) / scales, expected / scales, atol=1e-12)


@pytest.mark.parametrize("wild", [50, 1e12])
def test_a_fold_subtracts_moments_unless_that_costs_accuracy(wild):
    design = analyse(sample(z=lambda age, **_: np.r_[wild, age[1:]]), "y", ["dose", "z"], "qda").design
    fold = design.without(np.arange(6), np.ones(6))
    moments = class_moments(fold, "class")
    assert ("x" in vars(fold)) == (wild > 100)
    assert_allclose(moments.within, class_moments(replace(fold, whole=None), "class").within, rtol=1e-12)


def test_values_too_large_to_square_are_declined():
    assert "vast" in refusal_of(analyse(sample(vast=lambda age, **_: age * 1e200), "y", ["vast"], "lda")).text


def test_lda_with_equal_means_has_no_axis():
    analysis = analyse(table(y=list("aabb"), x=[1, 3, 0, 4]), "y", ["x"], "lda")
    assert analysis.fit.facts()["discriminants"] == {}
    assert "same means" in next(analysis.fit.describe()).text


def test_summaries_show_the_numbers_of_the_textbook():
    project = project_of(sample_data("Default"), "default", ["student", "balance"], "lda")
    tables = {table.title: texts_of(table) for table in tables_in(blocks_of(project, "summary"))}
    assert tables["Priors"] == [["No", "9,667", "0.9667"], ["Yes", "333", "0.0333"]]
    assert tables["Group means"][1] == ["balance", "803.9", "1,748"]
    assert tables["Discriminant axes"][:2] == [["student[Yes]", "-0.2491"], ["balance", "0.002244"]]


@pytest.mark.parametrize("method", FOUR)
def test_every_summary_names_each_term_and_is_json(penguins, method):
    fit = analyse(penguins, "species", TERMS, method).fit
    shown_text, facts = str([texts_of(table) for table in tables_in(fit.describe())]), json.dumps(fit.facts())
    assert all(term in shown_text and term in facts for term in TERMS)


def test_box_m_matches_r_and_offers_the_other_method(penguins):
    project = project_of(penguins, "species", TERMS[:3], "lda")
    test = box_m(Analysis(project).design)
    assert {name: getattr(test, name) for name in R["box_m"]} == pytest.approx(R["box_m"], rel=1e-9, abs=0)
    blocks = blocks_of(project, "box-m")
    assert "favours QDA" in blocks[0].text
    compared = next(block for block in blocks if isinstance(block, Controls)).items[0].edit(project)
    assert [model.method for model in compared.models] == ["lda", "qda"]


def test_box_m_favours_lda_for_equal_covariances_and_declines_singular_ones():
    data = sample(odd=lambda y, age, **_: np.where(y == "relapsed", 1, age))
    assert "favours LDA" in blocks_of(project_of(data, "y", ["dose", "age"], "qda"), "box-m")[0].text
    assert "relapsed" in blocks_of(project_of(data, "y", ["dose", "odd"], "lda"), "box-m")[0].text
