"""KNN's votes at every K, on the training rows and on validated ones, from one neighbour search for each fold."""

import math
from dataclasses import dataclass

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.evaluation.splits import Fold
from core.evaluation.validation import map_folds
from core.methods.knn import NearestNeighbours
from core.notes import Note, Refusal, warning

# The curves follow the threshold live, so they are measured on an even sample if there are more rows than this.
MOST_ROWS = 20_000
_MOST_SHARES = 6_000_000


@dataclass(frozen=True, eq=False)
class Votes:
    shares: Floats  # Indexed [row, K, class].
    truth: Ints
    weights: Floats

    def losses(self, analysis: Analysis) -> Floats:
        """The cost per case at each K, which without costs is the error. At the population's mix, if that is given."""
        (rows, ks, classes), weights = self.shares.shape, self.weights
        if (population := analysis.project.decision.population_shares(analysis.design.classes)) is not None:
            weights = weights * population[self.truth] / np.bincount(self.truth, weights)[self.truth]
        predicted = analysis.classify(self.shares.reshape(-1, classes)).reshape(rows, ks)
        costs = analysis.project.decision.cost_matrix(analysis.design.classes)
        return weights @ costs[predicted, self.truth[:, None]] / weights.sum()


@dataclass(frozen=True, eq=False)
class KSweep:
    ks: Ints
    training: Votes
    validated: Votes
    label: str
    sampled: bool
    notes: tuple[Note, ...]


def sweep_k(analysis: Analysis, ks: Ints) -> KSweep:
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
    return KSweep(ks, training, validated, label, max(len(design.y), judged_rows) > most, notes)


def _evenly(count: int, share: float) -> Ints:
    chosen = math.ceil(count * min(share, 1))
    return np.arange(chosen) * count // chosen


def _shares(analysis: Analysis, fit: NearestNeighbours, x: Floats, ks: Ints) -> Floats:
    """Over all of the design's classes, though a fold's fit may lack one."""
    classes = analysis.design.classes
    own = fit.vote_shares(x, ks).reshape(-1, len(fit.classes))
    shares = np.zeros((len(own), len(classes)))
    codes = [classes.index(name) for name in fit.classes]
    shares[:, codes] = analysis.project.decision.corrected(own, fit.classes, fit.priors)
    return shares.reshape(len(x), len(ks), len(classes))


def cross_validate_ks(analysis: Analysis, folds: list[Fold], ks: Ints, share: float) -> tuple[Votes, list[Note]]:
    """The out-of-fold votes at every K, for that share of each fold's rows."""
    design, failed = analysis.design, dict[str, str]()

    def vote(fold: Fold) -> tuple[Floats, Ints, Floats]:
        some = _evenly(len(fold.positions), share)
        fit, held = analysis.fit_without(fold)
        assert isinstance(fit, NearestNeighbours)
        if isinstance(held, Dataset):
            some = some[fit.encoding.scorable(held)[some]]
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
