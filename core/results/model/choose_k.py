"""KNN's training and validated error, or cost, against 1/K."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block, Controls, Field, Text
from core.diagnostics.k_sweep import KSweep, sweep_k
from core.evaluation.splits import Judge, Split
from core.figures import Axis, Figure, Line, Points, Rule
from core.fixes import option_setter, set_option
from core.methods.knn import K, NearestNeighbours, best_k, candidate_ks, most_neighbours
from core.notes import Edit, Note
from core.results.contract import Tab, fitted_as, result

_TICKS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_FLATTERS = "The lowest point flatters its K, because these same rows chose it."
_set_k = option_setter(K.id)


def _for_any_k(analysis: Analysis) -> Analysis:
    """The same model with K fixed, so that moving K finds the sweep in the cache. It always validates."""
    project = analysis.project
    if not analysis.validates:
        project = replace(project, split=Split(Judge.FOLDS, seed=project.split.seed))
    return Analysis(project, analysis.cache, replace(analysis.model, options=analysis.model.options | {K.id: 1}))


@result("choose-k", "Choose K", Tab.MODEL, 20, applies=fitted_as(NearestNeighbours))
def choose_k(analysis: Analysis) -> Iterator[Block]:
    base, decision = _for_any_k(analysis), analysis.project.decision
    total = analysis.design.total
    # Held by the caller's analysis, so that a large sweep outlives this call.
    sweep = analysis.cached("design", ("k sweep", base.inputs("judged")), lambda: sweep_k(base, candidate_ks(total)))
    training, validated = analysis.cached(
        "design",
        ("k errors", base.inputs("judged"), decision),
        lambda: (sweep.training.losses(base), sweep.validated.losses(base)),
    )
    suggested, tuned = best_k(sweep.ks, validated), analysis.settings[K.id] is None
    k = analysis.fit.facts()["k"] if tuned else analysis.settings[K.id]
    buttons = [] if k == suggested and not tuned else [set_option(f"Use K = {suggested}", K.id, suggested)]
    yield Controls([Field(K, analysis.settings[K.id], _set_k), *buttons])
    by_cost = bool(decision.costs)
    yield _figure(sweep, training, validated, k, most_neighbours(total), by_cost)
    yield Text(_advice(sweep, validated, by_cost), "lead")
    if by_cost:
        yield Text(
            f"{_FLATTERS} A fit that chooses its own K goes by the error, and does not see your costs.", "caption"
        )
    elif not tuned:
        text = f"{_FLATTERS} For a fair figure, let every fit choose K from its own training rows."
        yield Note(text, fixes=(set_option("Choose K in every fit", K.id, None),))
    else:
        yield Text(
            "Every fit chooses K from its own training rows, so the validated figures elsewhere are fair. "
            "They can be a little worse than the lowest point here.",
            "caption",
        )
    yield from sweep.notes


def _advice(sweep: KSweep, losses: Floats, by_cost: bool) -> str:
    least, best = float(losses.min()), best_k(sweep.ks, losses)
    if by_cost:
        text = f"K = {best} has the lowest validated cost per case, {wording.number(least, 3)}."
    else:
        text = f"K = {best} has the lowest validated error, {wording.percent(least)}."
        close = sweep.ks[losses <= least + math.sqrt(least * (1 - least) / sweep.validated.weights.sum())]
        if len(close) > 1:
            text += f" Other values between {close[0]} and {close[-1]} come within one standard error of it."
    return text + (" It is the largest K tried." if best == sweep.ks[-1] > 1 else "")


def _figure(sweep: KSweep, training: Floats, validated: Floats, k: int, most: int, by_cost: bool) -> Figure:
    measure, form = ("Cost per case", wording.short) if by_cost else ("Error", wording.percent)
    x, best = -np.log10(sweep.ks), int(np.searchsorted(sweep.ks, best_k(sweep.ks, validated)))
    widest = max(int(sweep.ks[-1]), k, 2)
    ticks = tuple((-math.log10(tick), f"1/{tick}" if tick > 1 else "1") for tick in _TICKS if tick <= widest)
    margin = math.log10(widest) / 30

    def drag(position: float) -> Edit:
        return _set_k(max(1, min(round(10 ** min(-position, math.log10(widest))), most)))

    def hover(position: float, _: float) -> str:
        at = int(np.abs(x - position).argmin())
        return f"K = {sweep.ks[at]}: training {form(training[at])}, validated {form(validated[at])}"

    sample = f" An even sample of {len(sweep.validated.truth):,} rows stands for them all." if sweep.sampled else ""
    return Figure(
        f"{measure} against 1/K",
        Axis("1/K (more flexible to the right)", (-math.log10(widest) - margin, margin), ticks),
        Axis(measure, percent=not by_cost),
        [
            Line(x, training, color="muted", dash="dotted", label="Training"),
            Line(x, validated, label="Validated"),
            Points(x[best : best + 1], validated[best : best + 1], size=10, label="Suggested"),
            Rule("x", -math.log10(k), color="ink", text=f"K = {k:,}", drag=drag),
        ],
        caption=f"Validated on {sweep.label}.{sample} Drag the upright line to set K.",
        hover=hover,
    )
