"""KNN against R and against brute force, and the choice of K."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.analysis import Analysis
from core.blocks import Controls
from core.cache import Cache
from core.evaluation.splits import Judge
from core.figures import Rule
from core.methods.knn import candidate_ks
from core.methods.neighbours.nearest import Shortlist, Tree, finder_for
from core.methods.neighbours.voting import Voters, gather_voters
from core.notes import Refusal
from core.progress import Cancelled, Monitor, monitored
from core.response import Response
from core.results import find_result
from core.samples import sample_data
from tests.helpers import analyse, blocks_of, figures_in, project_of, table

R = json.loads((Path(__file__).parents[1] / "reference" / "discriminant.json").read_text())


def brute_force(points, codes, weights, query, k):
    squared = ((points - query) ** 2).sum(axis=1)
    order = np.argsort(squared)
    kth = order[np.searchsorted(weights[order].cumsum(), k * (1 - 1e-12))]
    near = squared <= squared[kth] * (1 + 1e-9)
    return np.flatnonzero(near), np.bincount(codes[near], weights[near], 3)


def wiggly(rows=150):
    random = np.random.default_rng(5)
    u, v = random.normal(size=(2, rows))
    y = np.where(np.sin(2 * u) + random.normal(0, 0.6, rows) > v, "up", "down")
    return table(y=y, u=u, v=v, g=["rare", *random.choice(["p", "q"], rows - 1)], w=random.integers(1, 3, rows))


def test_votes_match_r():
    data = sample_data("penguins")
    data = data.take(~data["sex"].missing())
    scaled = analyse(data, "species", ["bill_length_mm", "bill_depth_mm", "body_mass_g", "sex"], "knn", k=7)
    tied = analyse(data, "species", ["flipper_length_mm", "year"], "knn", k=4, standardize=False)
    assert_allclose(scaled.scores().probabilities[R["shown"]], R["knn_scaled"], atol=1e-12)
    assert_allclose(tied.scores().probabilities[R["shown"]], R["knn_tied"], atol=1e-12)


SHAPES = {
    "smooth": lambda random, size: random.normal(size=size),
    "lattice": lambda random, size: random.integers(2, size=size) * 0.1,
    "too fine for float32": lambda random, size: random.normal(size=size) + 1e7 * random.integers(2, size=(size[0], 1)),
    "tiny": lambda random, size: random.normal(size=size) * 1e-30,
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("width", "finder"), [(3, Tree), (14, Shortlist)])
@pytest.mark.parametrize("weights", [[1.0], [0.1, 0.3, 4.0]])
def test_every_search_is_exact(shape, width, finder, weights):
    random = np.random.default_rng(6)
    points, codes, weights = (
        SHAPES[shape](random, (701, width)),
        random.integers(3, size=701),
        random.choice(weights, 701),
    )
    queries = np.vstack([points[:10], points[:3], SHAPES[shape](random, (20, width)), 1e4 * points[:2]])
    voters, ks = gather_voters(points, codes, weights, 3), np.array([1, 2, 9, 40])
    assert isinstance(finder_for(voters.points), finder)
    expected = [[brute_force(points, codes, weights, query, k)[1] for k in ks] for query in queries]
    assert_allclose(voters.votes(queries, ks), expected, atol=1e-9)
    assert_allclose(voters.votes(queries, np.array([int(weights.sum())])).sum(axis=2), weights.sum(), atol=4)
    for query in queries[::7]:
        assert_array_equal(np.sort(voters.rows_near(query, 9)), brute_force(points, codes, weights, query, 9)[0])


def test_neighbours_come_nearest_first_with_ties_and_copies():
    fit = analyse(table(y=list("ababab"), x=[9, 4, 2, 3.1, 2, 7]), "y", ["x"], "knn", k=2).fit
    found = fit.neighbours(np.array([3.0]))
    assert (found[0], sorted(found)) == (3, [1, 2, 3, 4])


def test_equal_rows_are_searched_once():
    random = np.random.default_rng(7)
    analysis = analyse(table(y=random.integers(2, size=50_000), x=random.integers(3, size=50_000)), "y", ["x"], "knn")
    assert len(analysis.fit.voters.points) == 6
    x, y = analysis.design.x[:, 0], analysis.design.y
    assert_allclose(analysis.scores().probabilities[x == 1, 1], y[x == 1].mean())


def test_k_counts_weight_and_is_declined_above_it():
    data, response = table(y=list("aab"), x=[1, 2, 3], w=[2, 3, 4]), Response("y", weights="w")
    assert_allclose(analyse(data, response, ["x"], "knn", k=9).scores().probabilities[0], [5 / 9, 4 / 9])
    with pytest.raises(Refusal, match="only 9 training rows"):
        _ = analyse(data, response, ["x"], "knn", k=10).fit


def test_a_search_can_be_cancelled():
    analysis = analyse(wiggly(), "y", ["u", "v"], "knn")
    fit, x = analysis.fit, analysis.design.x
    with monitored(Monitor(cancelled=True)), pytest.raises(Cancelled):
        fit.predict(x)


def test_automatic_k_is_the_best_by_leave_one_out():
    analysis = analyse(wiggly(), "y", ["u", "v"], "knn", k=None, standardize=False)
    x, y = analysis.design.x, analysis.design.y
    squared = ((x[:, None] - x) ** 2).sum(axis=2)
    agreeing = (y[np.argsort(squared, axis=1)[:, 1:]] == y[:, None]).cumsum(axis=1)
    errors = {k: (1 - np.sign(2 * agreeing[:, k - 1] - k)).sum() for k in candidate_ks(150)}
    assert analysis.fit.k == max(k for k in errors if errors[k] == min(errors.values()))
    assert 1 < analysis.fit.k < 50


@pytest.mark.parametrize("judge", [Judge.TRAINING, Judge.FOLDS, Judge.HOLDOUT])
def test_the_curves_are_the_errors_of_fits_at_each_k(judge):
    project = project_of(wiggly(), Response("y", weights="w"), ["u", "v", "g"], "knn").with_split(judge=judge)
    project = project.with_threshold(0.4)
    training, validated = figures_in(blocks_of(project, "choose-k"))[0].layers[:2]
    judged = project.with_split(judge=Judge.FOLDS) if judge is Judge.TRAINING else project
    for k in (1, 4, 23):
        analysis = Analysis(judged.with_option("k", k))
        assert training.x[k - 1] == pytest.approx(np.log10(1 / k))
        for curve, matrix in ((training, analysis.confusion("training")), (validated, analysis.confusion())):
            assert curve.y[k - 1] == pytest.approx(1 - np.trace(matrix) / matrix.sum())


@pytest.mark.parametrize("judge", [Judge.FOLDS, Judge.HOLDOUT])
def test_the_curves_are_at_the_mix_of_the_population(judge):
    project = project_of(wiggly(), "y", ["u", "v"], "knn", k=9).with_split(judge=judge)
    analysis = Analysis(project.with_decision(population=(project.data["y"].levels[1], 0.1)))
    figure = figures_in(blocks_of(analysis.project, "choose-k"))[0]
    for curve, rows in zip(figure.layers, ("training", "judged"), strict=False):
        matrix = analysis.confusion(rows)
        assert curve.y[8] == pytest.approx((1 - matrix.diagonal() / matrix.sum(axis=0)) @ [0.9, 0.1])
    assert "population" in figure.caption


def test_dragging_k_searches_nothing_and_the_button_takes_the_suggestion(monkeypatch):
    project, cache, result = project_of(wiggly(), "y", ["u", "v"], "knn", k=1), Cache(), find_result("choose-k")
    figure = figures_in(result.blocks(Analysis(project, cache)))[0]
    rule = next(layer for layer in figure.layers if isinstance(layer, Rule))
    assert [rule.drag(x)(project).model.options["k"] for x in (5, -1, -400)] == [1, 10, 75]
    monkeypatch.delattr(Voters, "votes")
    blocks = result.blocks(Analysis(rule.drag(-1.8)(project), cache))
    button = next(block for block in blocks if isinstance(block, Controls)).items[-1]
    chosen = button.edit(project).model.options["k"]
    assert figure.layers[1].y[chosen - 1] == figure.layers[1].y.min()
