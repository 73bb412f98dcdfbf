"""KNN's training and validated error against 1/K, from one neighbour search for each fold."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats, Ints
from core.blocks import Block, Controls, Field, Text
from core.data.dataset import Dataset
from core.evaluation.splits import Fold, Judge, Split
from core.evaluation.validation import map_folds
from core.figures import Axis, Figure, Line, Points, Rule
from core.fixes import option_setter, set_option
from core.methods.knn import K, NearestNeighbours, best_k, candidate_ks, most_neighbours
from core.notes import Edit, Note, Refusal, warning
from core.results.contract import Tab, fitted_as, result

# The curves follow the threshold live, so they are measured on an even sample if there are more rows than this.
MOST_ROWS = 20_000
_MOST_SHARES = 6_000_000
_TICKS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_set_k = option_setter(K.id)


@dataclass(frozen=True, eq=False)
class Votes:
    shares: Floats  # Indexed [row, K, class].
    truth: Ints
    weights: Floats

    def errors(self, analysis: Analysis) -> Floats:
        """At each K, and at the population's mix if that is given."""
        (rows, ks, classes), weights = self.shares.shape, self.weights
        if (population := analysis.project.decision.population_shares(analysis.design.classes)) is not None:
            weights = weights * population[self.truth] / np.bincount(self.truth, weights)[self.truth]
        predicted = analysis.classify(self.shares.reshape(-1, classes)).reshape(rows, ks)
        return weights @ (predicted != self.truth[:, None]) / weights.sum()


@dataclass(frozen=True, eq=False)
class Sweep:
    ks: Ints
    training: Votes
    validated: Votes
    label: str
    sampled: bool
    notes: tuple[Note, ...]


def sweep_k(analysis: Analysis, ks: Ints) -> Sweep:
    """The votes at every K. The analysis must validate; its own K plays no part."""
    design, fit, split = analysis.design, analysis.fit, analysis.project.split
    assert isinstance(fit, NearestNeighbours)
    most = min(MOST_ROWS, _MOST_SHARES // (len(ks) * len(design.classes)))
    some = _evenly(len(design.y), most / len(design.y))
    training = Votes(_shares(analysis, fit, design.x[some], ks), design.y[some], design.weights[some])
    if split.cross_validates:
        folds, notes = analysis.folds
        validated, failures = cross_validate_ks(analysis, folds, ks, most / sum(len(fold.positions) for fold in folds))
        label, notes = split.describe(len(folds)), (*notes, *failures)
        judged_rows = len(design.y)
    else:
        scores = analysis.scores()
        some = _evenly(len(scores.rows), most / len(scores.rows))
        x = fit.encoding.matrix(fit.encoding.read(analysis.judged_data), scores.rows[some])
        validated = Votes(_shares(analysis, fit, x, ks), scores.truth[some], scores.weights[some])
        label, notes, judged_rows = scores.label, (), len(scores.rows)
    if analysis.project.decision.population_shares(design.classes) is not None:
        label += ", at the population's rate"
    return Sweep(ks, training, validated, label, max(len(design.y), judged_rows) > most, notes)


def _evenly(count: int, share: float) -> Ints:
    chosen = math.ceil(count * min(share, 1))
    return np.arange(chosen) * count // chosen


def _shares(analysis: Analysis, fit: NearestNeighbours, x: Floats, ks: Ints) -> Floats:
    """Over all of the design's classes, though a fold's fit may lack one."""
    classes = analysis.design.classes
    own = fit.vote_shares(x, ks).reshape(-1, len(fit.classes))
    shares = np.zeros((len(own), len(classes)))
    shares[:, [classes.index(name) for name in fit.classes]] = analysis.project.decision.corrected(
        own, fit.classes, fit.priors
    )
    return shares.reshape(len(x), len(ks), len(classes))


def cross_validate_ks(analysis: Analysis, folds: list[Fold], ks: Ints, share: float) -> tuple[Votes, list[Note]]:
    """The out-of-fold votes at every K, for that share of each fold's rows."""
    design, failed = analysis.design, dict[str, str]()

    def vote(fold: Fold) -> tuple[Floats, Ints, Floats]:
        some = _evenly(len(fold.positions), share)
        fit, held = analysis.fit_without(fold)
        assert isinstance(fit, NearestNeighbours)
        if isinstance(held, Dataset):
            some = _scorable(fit, held, some)
            x = fit.encoding.matrix(fit.encoding.read(held), some)
        else:
            x = design.x[fold.positions[some]]
        return _shares(analysis, fit, x, ks), design.y[fold.positions[some]], fold.weights[some] * fold.copies

    parts = []
    for fold, outcome in map_folds(vote, folds, design, "Trying each K"):
        if isinstance(outcome, Note):
            failed[fold.name] = outcome.text
        else:
            parts.append(outcome)
    reason = next(iter(failed.values()), "")
    if not any(len(truth) for _, truth, _ in parts):
        raise Refusal(f"Cross-validation could score no row. {reason}".strip())
    notes = [warning(f"The curve leaves out {wording.listing(failed)}. {reason}")] if failed else []
    return Votes(*map(np.concatenate, zip(*parts, strict=True))), notes


def _scorable(fit: NearestNeighbours, table: Dataset, rows: Ints) -> Ints:
    for blocked in fit.encoding.obstacles(table).values():
        rows = rows[~blocked[rows]]
    return rows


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
        lambda: (sweep.training.errors(base), sweep.validated.errors(base)),
    )
    suggested, tuned = best_k(sweep.ks, validated), analysis.settings[K.id] is None
    k = analysis.fit.facts()["k"] if tuned else analysis.settings[K.id]
    buttons = [] if k == suggested and not tuned else [set_option(f"Use K = {suggested}", K.id, suggested)]
    yield Controls([Field(K, analysis.settings[K.id], _set_k), *buttons])
    yield _figure(sweep, training, validated, k, most_neighbours(total))
    yield Text(_advice(sweep, validated), "lead")
    if not tuned:
        text = (
            "The lowest point flatters its K, because these same rows chose it. For a fair figure, let every fit "
            "choose K from its own training rows."
        )
        yield Note(text, fixes=(set_option("Choose K in every fit", K.id, None),))
    else:
        yield Text(
            "Every fit chooses K from its own training rows, so the validated figures elsewhere are fair. "
            "They can be a little worse than the lowest point here.",
            "caption",
        )
    yield from sweep.notes


def _advice(sweep: Sweep, errors: Floats) -> str:
    least, best = float(errors.min()), best_k(sweep.ks, errors)
    close = sweep.ks[errors <= least + math.sqrt(least * (1 - least) / sweep.validated.weights.sum())]
    text = f"K = {best} has the lowest validated error, {wording.percent(least)}."
    if len(close) > 1:
        text += f" Other values between {close[0]} and {close[-1]} come within one standard error of it."
    return text + (" It is the largest K tried." if best == sweep.ks[-1] > 1 else "")


def _figure(sweep: Sweep, training: Floats, validated: Floats, k: int, most: int) -> Figure:
    x, best = -np.log10(sweep.ks), int(np.searchsorted(sweep.ks, best_k(sweep.ks, validated)))
    widest = max(int(sweep.ks[-1]), k, 2)
    ticks = tuple((-math.log10(tick), f"1/{tick}" if tick > 1 else "1") for tick in _TICKS if tick <= widest)
    margin = math.log10(widest) / 30

    def drag(position: float) -> Edit:
        return _set_k(max(1, min(round(10 ** min(-position, math.log10(widest))), most)))

    def hover(position: float, _: float) -> str:
        at = int(np.abs(x - position).argmin())
        return (
            f"K = {sweep.ks[at]}: training {wording.percent(training[at])}, validated {wording.percent(validated[at])}"
        )

    sample = f" An even sample of {len(sweep.validated.truth):,} rows stands for them all." if sweep.sampled else ""
    return Figure(
        "Error against 1/K",
        Axis("1/K (more flexible to the right)", (-math.log10(widest) - margin, margin), ticks),
        Axis("Error", percent=True),
        [
            Line(x, training, color="muted", dash="dotted", label="Training"),
            Line(x, validated, label="Validated"),
            Points(x[best : best + 1], validated[best : best + 1], size=10, label="Suggested"),
            Rule("x", -math.log10(k), color="ink", text=f"K = {k:,}", drag=drag),
        ],
        caption=f"Validated on {sweep.label}.{sample} Drag the upright line to set K.",
        hover=hover,
    )
