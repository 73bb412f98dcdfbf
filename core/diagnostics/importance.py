"""Permutation importance: how much worse a model predicts once a predictor's values are shuffled among the cases."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.analysis import Analysis
from core.arrays import Array, Floats, Ints
from core.data.dataset import Dataset
from core.diagnostics.sampling import count_cases, draw_cases
from core.evaluation.metrics import BRIER
from core.evaluation.scores import Scores
from core.evaluation.splits import Fold, Judge
from core.methods.contract import Fit
from core.notes import Note, Refusal, warning
from core.progress import counted

SHUFFLES = 5
_MOST_CASES = 50_000
_FEWEST_CASES = 100
_CELLS = 3_000_000_000  # Of design matrix or their like, over all the shuffles.
_MOST_FITS = 10


@dataclass(frozen=True, eq=False)
class Importance:
    names: tuple[str, ...]
    rises: Floats  # In the Brier score, indexed [predictor, shuffle].
    errors: Floats  # The standard error of each predictor's mean rise, over the cases.
    brier: float  # Before any shuffle.
    label: str  # The rows, to follow "judged on".
    sampled: int  # How many cases stood for them all, or 0.
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class _Trial:
    """A fit and some cases to judge it on."""

    fit: Fit
    values: dict[str, Array]  # As `Encoding.read` gives them.
    truth: Ints


def permutation_importance(analysis: Analysis, seed: int) -> Importance:
    """On the judged rows. Under cross-validation, each fold is shuffled for the fit that did not see it."""
    names, random = analysis.model.predictors, np.random.RandomState(seed % 2**32)
    most = int(np.clip(_CELLS // (len(names) * SHUFFLES * analysis.fit.case_cost), _FEWEST_CASES, _MOST_CASES))
    notes: list[Note] = []
    if analysis.project.split.cross_validates:
        folds, label = _folds(analysis)
        available = sum(count_cases(fold.weights) for fold in folds)
        total = sum(float(fold.weights.sum()) for fold in folds)
        trials = list(_fold_trials(analysis, folds, most, random, notes))
    else:
        scores = analysis.scores() if analysis.validates else None
        source = scores or analysis.design
        label, truth = (scores.label, scores.truth) if scores else ("training rows", analysis.design.y)
        available, total = count_cases(source.weights), float(source.weights.sum())
        drawn = draw_cases(source.weights, min(most, available), random)
        table = analysis.judged_data.select(names).take(source.rows[drawn])
        trials = [_Trial(analysis.fit, analysis.fit.encoding.read(table), truth[drawn])]
    cases = sum(len(trial.truth) for trial in trials)
    if cases < 2:
        raise Refusal(" ".join([f"Too few cases to shuffle when judged on {label}.", *(note.text for note in notes)]))
    shufflers = [_Shuffler(analysis, trial, random) for trial in trials]
    before = np.concatenate([each.loss(each.x) for each in shufflers])
    rises, errors = np.empty((len(names), SHUFFLES)), np.empty(len(names))
    for index, name in enumerate(counted(names, "Shuffling")):
        changes = np.hstack([each.losses(name) for each in shufflers]) - before
        # Weights that are not counts take more draws than there are rows, which must not pass for more evidence.
        rises[index], errors[index] = changes.mean(axis=1), changes.mean(axis=0).std(ddof=1) / min(cases, total) ** 0.5
    sampled = cases if most < available else 0
    return Importance(names, rises, errors, float(before.mean()), label, sampled, tuple(notes))


def _folds(analysis: Analysis) -> tuple[list[Fold], str]:
    """The project's folds. Many small ones, which leave nothing to shuffle, are merged into a few."""
    folds, _ = analysis.folds
    label = analysis.project.split.describe(len(folds))
    if len(folds) <= _MOST_FITS:
        return folds, label
    merged, rows = [], len(analysis.design.y)
    for index in range(_MOST_FITS):
        members = folds[index::_MOST_FITS]
        weights = np.concatenate([fold.weights * fold.copies for fold in members])
        held = np.bincount(np.concatenate([fold.positions for fold in members]), weights, rows).astype(float)
        merged.append(Fold(f"group {index + 1}", np.flatnonzero(held), held[held > 0]))
    return merged, f"{label}, with the folds merged into {_MOST_FITS}"


def _fold_trials(
    analysis: Analysis, folds: list[Fold], most: int, random: np.random.RandomState, notes: list[Note]
) -> Iterator[_Trial]:
    """Only as many folds as it takes to find `most` cases, unless a column gives the folds a meaning of their own."""
    design, split = analysis.design, analysis.project.split
    wanted = min(most, sum(count_cases(fold.weights) for fold in folds))
    if split.judge is not Judge.FOLD_COLUMN:
        sizes = np.cumsum([count_cases(fold.weights) for fold in folds])
        folds = folds[: int(np.searchsorted(sizes, wanted)) + 1]
    total = sum(fold.weights.sum() for fold in folds)
    for fold in counted(folds, "Fitting the folds"):
        try:
            fit, held = analysis.fit_without(fold)
        except Refusal as refusal:
            notes.append(warning(f"With {fold.name} held out the model cannot be fitted. {refusal.note.text}"))
            continue
        drawn = draw_cases(fold.weights, max(1, round(wanted * fold.weights.sum() / total)), random)
        positions = fold.positions[drawn]
        table = (
            held.take(drawn)
            if isinstance(held, Dataset)
            else analysis.data.select(analysis.model.predictors).take(design.rows[positions])
        )
        if (scorable := fit.encoding.scorable(table)).any():
            yield _Trial(fit, fit.encoding.read(table.take(scorable)), design.y[positions[scorable]])


class _Shuffler:
    def __init__(self, analysis: Analysis, trial: _Trial, random: np.random.RandomState) -> None:
        self._trial, self._design = trial, analysis.design
        self.x = trial.fit.encoding.matrix(trial.values)
        # Each case takes the value of the next in a random circle, so that none keeps its own.
        self._donors = np.empty((SHUFFLES, len(self.x)), dtype=np.intp)
        for donors in self._donors:
            circle = random.permutation(len(self.x))
            donors[circle] = np.roll(circle, 1)

    def loss(self, x: Floats) -> Floats:
        """The Brier score of each case."""
        fit, design, truth = self._trial.fit, self._design, self._trial.truth
        probabilities = np.zeros((len(x), len(design.classes)))
        probabilities[:, [design.classes.index(name) for name in fit.classes]] = fit.predict(x)
        scores = Scores("", design.classes, design.event, design.shares, probabilities, truth, np.ones(len(x)), truth)
        return BRIER.losses(scores)

    def losses(self, name: str) -> Floats:
        """With one predictor shuffled, indexed [shuffle, case]."""
        encoding, values = self._trial.fit.encoding, self._trial.values
        if any(name in term and len(term) > 1 for term in encoding.terms):
            return np.array([self.loss(encoding.matrix(values | {name: values[name][d]})) for d in self._donors])
        # Moving a predictor's own columns is much quicker than making the whole matrix again.
        columns = [index for index, column in enumerate(encoding.columns) if column.term == (name,)]
        original, losses = self.x[:, columns], []
        for donors in self._donors:
            self.x[:, columns] = original[donors]
            losses.append(self.loss(self.x))
        self.x[:, columns] = original
        return np.array(losses)
