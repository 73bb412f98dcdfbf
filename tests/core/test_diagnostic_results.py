"""The diagnostics as results: on hard data, under every method, and while the threshold moves."""

import numpy as np
import pytest

from core.analysis import Analysis
from core.blocks import Text, flatten
from core.cache import Cache
from core.data.condition import Condition
from core.data.steps import Filter
from core.evaluation.splits import Judge
from core.notes import Note
from core.response import Response
from core.results import find_result
from tests.helpers import blocks_of, figures_in, project_of, table, tables_in, texts_of

IDS = [
    *("effects", "confounding", "importance", "term-tests", "collinearity"),
    *("residuals", "influence", "hosmer-lemeshow", "proportional-odds"),
]
NEED_A_PEAK = ["term-tests", "influence", "hosmer-lemeshow"]
ORDERED = Response("three", order=("0", "1", "2"))


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    x, z = random.normal(size=(2, 200))
    latent = x + random.logistic(size=200)
    return table(
        y=latent > 0,
        three=np.searchsorted([-1, 1], latent),
        x=x,
        z=z,
        copy=2 * x,
        flat=np.ones(200),
        far=z + 1e9,
        tell=(latent > 0) & (z > 1),
        g=random.choice(list("abc"), 200),
        h=random.choice(list("uv"), 200),
        lone=["rare", *["usual"] * 199],
        part=random.uniform(0.1, 1, 200),
    )


def shown(project):
    """The blocks of each diagnostic that applies."""
    analysis = Analysis(project)
    results = [result for result in map(find_result, IDS) if result.applies_to(analysis)]
    return {result.id: list(flatten(result.blocks(analysis))) for result in results}


def refusal(blocks):
    return next((block.text for block in blocks if isinstance(block, Note) and block.level == "error"), "")


def lead(blocks):
    return next(block.text for block in blocks if isinstance(block, Text) and block.style == "lead")


@pytest.mark.parametrize(
    ("response", "method"),
    [
        *(("y", method) for method in ("logistic", "linear", "lda", "qda", "naive-bayes", "knn")),
        (Response("y", event="0", weights="part"), "logistic"),
        ("three", "multinomial"),
        (ORDERED, "ordinal"),
    ],
)
def test_each_says_something_despite_set_aside_columns(data, response, method):
    project = project_of(data, response, ["g", "x", "copy", "flat", "far", ("g", "x")], method)
    for result_id, blocks in shown(project.with_split(judge=Judge.FOLDS, folds=3)).items():
        assert not refusal(blocks), result_id
        assert "–" not in lead(blocks), result_id


@pytest.mark.parametrize("terms", [["flat"], ["h"], ["flat", "copy"], ["lone", "x"], ["tell", "g"], [("g", "h")]])
@pytest.mark.parametrize(("response", "method"), [("y", "logistic"), ("y", "linear"), (ORDERED, "ordinal")])
def test_degenerate_models_get_a_sentence_or_a_reason(data, terms, response, method):
    for result_id, blocks in shown(project_of(data, response, terms, method)).items():
        assert isinstance(blocks[-1], Note) or "–" not in lead(blocks), result_id


@pytest.mark.parametrize("name", ["x", "g", "flat"])
@pytest.mark.parametrize("other", ["z", "h", "tell"])
def test_any_pair_of_predictors_can_be_drawn(data, name, other):
    project = project_of(data, "three", [name, other], "multinomial").with_setting("effects.by", other)
    for key in ("effects.predictor", "confounding.predictor", "residuals.against"):
        assert not refusal(blocks_of(project.with_setting(key, name), key.partition(".")[0]))


@pytest.mark.parametrize(
    ("terms", "options", "cause", "declining"),
    [
        (["x", "z"], {"penalty": "lasso", "strength": 0.01}, "lasso", [*NEED_A_PEAK, "confounding"]),
        (["x", "z"], {"firth": True}, "Firth", NEED_A_PEAK),
        (["x", "tell"], {}, "separated", NEED_A_PEAK),
    ],
)
def test_what_would_mean_nothing_is_declined_with_the_reason(data, terms, options, cause, declining):
    reasons = {key: refusal(blocks) for key, blocks in shown(project_of(data, "y", terms, **options)).items()}
    assert {key for key, reason in reasons.items() if reason} == set(declining)
    assert all(cause in reasons[key] for key in declining)


def test_a_duplicate_leaves_no_adjusted_effect_and_changes_no_test(data):
    project = project_of(data, "y", ["x", "z", "copy"])
    assert "others duplicate it" in lead(blocks_of(project, "confounding"))
    for result_id in ("term-tests", "collinearity"):
        *rest, last = texts_of(tables_in(blocks_of(project, result_id))[0])
        assert last[:2] == ["copy", "set aside"]
        assert rest == texts_of(tables_in(blocks_of(project.without_predictor("copy"), result_id))[0])


def test_residuals_notice_a_missing_curve():
    random = np.random.default_rng(0)
    x = random.normal(size=3000)
    curved = table(y=random.logistic(size=3000) < x + x**2 - 1, x=x, square=x**2)
    straight, right = (
        project_of(curved, "y", terms).with_setting("residuals.against", "x") for terms in (["x"], ["x", "square"])
    )
    assert "wrong shape in x" in lead(blocks_of(straight, "residuals"))
    assert "no more than chance" in lead(blocks_of(right, "residuals"))


def test_an_influential_row_keeps_its_number_under_a_filter():
    x = np.linspace(-3, 3, 60)
    y = x + np.tile([-1.5, 1.5], 30) > 0
    x[40], y[40] = 12, False
    project = project_of(table(y=y, x=x), "y", ["x"]).with_step(Filter(Condition("x", ">", ("-2.5",))))
    blocks = blocks_of(project, "influence")
    assert lead(blocks).startswith("Row 41 sways the fit")
    analysis = Analysis(project)
    rows = tables_in(blocks)[0].rows[0][0].action.argument.find(analysis)
    assert analysis.data["x"].values[rows].tolist() == [12]


def test_moving_the_threshold_computes_nothing(data):
    computed = []

    class Watched(Cache):
        def fetch(self, key, compute):
            return super().fetch(key, lambda: computed.append(key) or compute())

    cache, project = Watched(), project_of(data, "y", ["x", "g"]).with_split(judge=Judge.FOLDS)
    for threshold in (0.5, 0.2):
        computed.clear()
        for result_id in IDS[:-1]:
            find_result(result_id).blocks(Analysis(project.with_threshold(threshold), cache))
        assert bool(computed) == (threshold == 0.5)


def test_the_overview_of_many_predictors_starts_with_the_strongest():
    random = np.random.default_rng(0)
    noise, g = {f"x{i}": random.normal(size=800) for i in range(7)}, random.choice(list("abc"), 800)
    many = table(y=random.logistic(size=800) < 6 * (g == "b") - 3, **noise, g=g)
    figures = figures_in(blocks_of(project_of(many, "y", [*noise, "g"]), "effects"))
    assert (len(figures), figures[0].x.label) == (6, "g")
