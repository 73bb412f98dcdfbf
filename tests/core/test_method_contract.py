"""What every method promises, whatever it is. A new method is held to all of it, under each of its choices."""

import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.analysis import Analysis
from core.blocks import Table, flatten
from core.data.condition import Condition
from core.evaluation.splits import Judge
from core.methods import all_methods
from core.methods.fitting import fit_method
from core.options import Choice, Flag, Number
from core.response import Response
from tests.helpers import project_of, table

ROWS = 90
LABELS = ("low", "mid", "high")
TERMS = ["u", "v", "g", ("u", "v")]


def variants(method):
    """The defaults, and each other value of a choice, with the options that it reveals left to tune themselves."""
    yield {}
    for option in method.options:
        if isinstance(option, Choice):
            yield from ({option.id: value} for value in option.values if value != option.default)
        elif isinstance(option, Flag):
            yield {option.id: not option.default}
        elif isinstance(option, Number) and option.when is None:
            yield {option.id: None if option.automatic else sum(option.slider) / 2}


def every(counts=(2, 3), keep=lambda options: True):
    cases = [
        pytest.param(method, options, count, id="-".join(map(str, [method.id, *options.items(), count])))
        for method in all_methods()
        for options in filter(keep, variants(method))
        for count in counts
        if method.takes(count)
    ]
    return pytest.mark.parametrize(("method", "options", "count"), cases)


def columns(count, rows=ROWS, signal=1.5, seed=11):
    random = np.random.default_rng(seed)
    u, v = random.normal(size=(2, rows))
    g = random.choice(["p", "q", "r"], rows)
    latent = signal * (u - v / 2 + (g == "q") / 2) + random.logistic(size=rows)
    codes = np.searchsorted(np.quantile(latent, [0.55] if count == 2 else [0.3, 0.68]), latent)
    return {
        "y": np.array(LABELS)[codes],
        "u": u,
        "v": v,
        "g": g,
        "w": random.integers(0, 4, rows),
        "at": np.arange(rows),
    }


def analysis_of(method, options, cells, order=LABELS, weights="", event="", **split):
    response = Response("y", event=event, order=order, weights=weights)
    return Analysis(project_of(table(**cells), response, TERMS, method.id, **options).with_split(**split))


def probabilities(*args, **more):
    return analysis_of(*args, **more).scores("training").probabilities


def take(cells, rows):
    return {name: values[rows] for name, values in cells.items()}


@every()
def test_probabilities_sum_to_one_and_beat_chance(method, options, count):
    analysis = analysis_of(method, options, columns(count))
    scores = analysis.scores()
    assert isinstance(analysis.fit, method.produces)
    assert scores.probabilities.shape == (ROWS, count)
    assert_allclose(scores.probabilities.sum(axis=1), 1, atol=1e-12)
    assert scores.probabilities[np.arange(ROWS), scores.truth].mean() > (analysis.design.shares**2).sum() + 0.02


@every()
def test_a_row_scores_the_same_alone_in_any_layout_and_far_away(method, options, count):
    analysis = analysis_of(method, options, columns(count))
    fit, x = analysis.fit, analysis.design.x
    before = x.copy()
    assert_allclose(fit.predict(x[7:8]), fit.predict(x)[7:8], atol=1e-12)
    assert_allclose(fit.predict(np.ascontiguousarray(x)), fit.predict(x), atol=1e-12)
    assert_allclose(fit.predict(x * 1e6).sum(axis=1), 1, atol=1e-6)
    assert (x == before).all()


@every()
def test_the_summary_is_whole_and_is_json(method, options, count):
    fit = analysis_of(method, options, columns(count)).fit
    tables = [block for block in flatten(fit.describe()) if isinstance(block, Table)]
    assert tables
    assert all(len(row) == len(each.headers) for each in tables for row in each.rows)
    assert json.loads(json.dumps(fit.facts()))


@every()
def test_row_order_changes_nothing(method, options, count):
    cells, order = columns(count), np.random.default_rng(12).permutation(ROWS)
    assert_allclose(
        probabilities(method, options, take(cells, order)), probabilities(method, options, cells)[order], atol=1e-6
    )


@every()
def test_label_names_change_nothing(method, options, count):
    cells, names = columns(count), {"low": "zebra", "mid": "10", "high": "<b>é"}
    renamed = cells | {"y": [names[label] for label in cells["y"]], "g": np.char.add(cells["g"], " group")}
    found = probabilities(method, options, renamed, order=tuple(names.values()))
    assert_allclose(found, probabilities(method, options, cells), atol=1e-9)


@every(keep=lambda options: options.get("standardize", True))
def test_units_and_offsets_change_nothing(method, options, count):
    cells = columns(count)
    rescaled = cells | {"u": cells["u"] * 1e-9, "v": cells["v"] * 1e7}
    assert_allclose(probabilities(method, options, rescaled), probabilities(method, options, cells), atol=1e-6)
    # An offset changes what a product means, so that part is checked without the interaction.
    plain, shifted = (
        Analysis(analysis_of(method, options, each).project.with_model(terms=(("u",), ("v",), ("g",)))).scores()
        for each in (cells, cells | {"u": cells["u"] + 1e9})
    )
    assert_allclose(shifted.probabilities, plain.probabilities, atol=1e-5)


@every()
@pytest.mark.parametrize("judge", [Judge.TRAINING, Judge.FOLDS, Judge.HOLDOUT])
def test_weights_equal_repeated_rows(method, options, count, judge):
    cells = columns(count)
    repeated = take(cells, np.repeat(cells["at"], cells["w"]))

    def totals(cells, **more):
        """The probability given to each class, summed over the cases of each original row."""
        scores = analysis_of(method, options, cells, judge=judge, folds=2, **more).scores()
        return [np.bincount(cells["at"][scores.rows], scores.weights * p, ROWS) for p in scores.probabilities.T]

    assert_allclose(totals(cells, weights="w"), totals(repeated), atol=1e-5)


@every(counts=(2,), keep=lambda options: options.get("link") != "cloglog")  # That link is lopsided by design.
def test_flipping_the_event_swaps_only_the_roles(method, options, count):
    usual, flipped = (analysis_of(method, options, columns(2), event=event) for event in ("", "low"))
    assert (usual.fit.event, flipped.fit.event) == (1, 0)
    assert_allclose(flipped.scores().probabilities, usual.scores().probabilities, atol=1e-6)


@every()
def test_held_out_rows_change_nothing_that_is_learned(method, options, count):
    cells = columns(count) | {"part": np.arange(ROWS) % 2}
    held = cells["part"] == 1
    other = columns(count, signal=-3, seed=13) | {"part": cells["part"]}
    other["u"] = 50 * other["u"] + 7
    # Row 1 is held out and stays as it was, to be scored by what the training rows taught.
    changed = {name: np.where(held & (cells["at"] != 1), other[name], cells[name]) for name in cells}
    for split in (
        {"judge": Judge.RULE, "rule": Condition("part", ">=", ("1",))},
        {"judge": Judge.FOLD_COLUMN, "column": "part"},
    ):
        before, after = (analysis_of(method, options, each, **split).scores() for each in (cells, changed))
        assert_allclose(after.probabilities[after.rows == 1], before.probabilities[before.rows == 1], atol=1e-6)
        assert (before.rows == 1).sum() == 1


@every()
def test_a_fold_and_a_warm_start_give_the_fit_from_scratch(method, options, count):
    analysis = analysis_of(method, options, columns(count))
    design, settings = analysis.design, analysis.settings
    fold = design.without(np.arange(0, ROWS, 4), np.ones(23))
    helped = fit_method(method, fold, settings, analysis.fit)
    alone = fit_method(method, replace(fold, whole=None, removed=None), settings)
    assert_allclose(helped.predict(design.x), alone.predict(design.x), atol=1e-6)


@every()
def test_pure_noise_validates_near_chance(method, options, count):
    analysis = analysis_of(method, options, columns(count, rows=400, signal=0), judge=Judge.FOLDS, folds=3)
    matrix = analysis.confusion()
    recalls = matrix.diagonal() / matrix.sum(axis=0)
    assert recalls.mean() == pytest.approx(1 / count, abs=0.07)
