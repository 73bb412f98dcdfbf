"""Scores rows with a fit that has not seen them."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from core import wording
from core.arrays import Floats, Ints
from core.data.dataset import Column, Dataset
from core.design import Design
from core.evaluation.scores import Scores
from core.evaluation.splits import Fold, Judge, judge_on
from core.methods.contract import Fit
from core.notes import Note, Refusal, warning
from core.parallel import CORES, map_items
from core.progress import counted

T = TypeVar("T")

_MOST_BYTES_ABREAST = 350 << 20
_LEAST_ROWS_ABREAST = 100  # Smaller folds spend their time in Python, where threads only take turns.

# Fits without the fold, and returns that fit with the fold's probabilities and the reasons for any that are NaN.
FoldScorer = Callable[[Fold], tuple[Fit, Floats, dict[str, Ints]]]


def score_table(fit: Fit, data: Dataset) -> tuple[Floats, dict[str, Ints]]:
    """Probabilities for the rows of prepared data, NaN for those that cannot be scored; and those rows, by reason."""
    obstacles = fit.encoding.obstacles(data)
    values = fit.encoding.read(data)
    if not obstacles:
        return fit.predict(fit.encoding.matrix(values)), {}
    rows = np.flatnonzero(~np.logical_or.reduce(list(obstacles.values())))
    probabilities = np.full((data.rows, len(fit.classes)), np.nan)
    if rows.size:
        probabilities[rows] = fit.predict(fit.encoding.matrix(values, rows))
    return probabilities, {reason: np.flatnonzero(blocked) for reason, blocked in obstacles.items()}


def unscored_notes(counts: dict[str, int], noun: str = "row") -> tuple[Note, ...]:
    return tuple(warning(f"{wording.plural(n, noun)} not scored: {reason}.") for reason, n in counts.items() if n)


def score_test_rows(fit: Fit, design: Design, data: Dataset, truth: Column, weights: Floats, label: str) -> Scores:
    """Scores for the rows of `data` that have weight."""
    rows = np.flatnonzero(weights > 0)
    table = data.select(variable.name for variable in fit.encoding.variables).take(rows)
    probabilities, obstacles = score_table(fit, table)
    codes = truth.codes_in(fit.classes)[rows]
    strangers = wording.listing(f"“{truth.levels[code]}”" for code in np.unique(truth.values[rows[codes == -2]]))
    counts = {reason: len(blocked) for reason, blocked in obstacles.items()} | {
        f"{truth.name} is missing": int((codes == -1).sum()),
        f"{truth.name} is {strangers}, which the training rows never show": int((codes == -2).sum()),
    }
    notes = unscored_notes(counts, "test row")
    scored = (codes >= 0) & ~np.isnan(probabilities[:, 0])
    if not scored.any():
        raise Refusal(" ".join(["No test row could be scored.", *(note.text for note in notes)]))
    rows, codes = rows[scored], codes[scored].astype(np.intp)
    return Scores(
        label, fit.classes, fit.event, design.shares, probabilities[scored], codes, weights[rows], rows, None, notes
    )


def map_folds(
    work: Callable[[Fold], T], folds: Sequence[Fold], design: Design, label: str
) -> Iterator[tuple[Fold, T | Note]]:
    """Each fold, with the result of `work` on it or the reason that it was refused.

    One fold cannot keep the cores busy throughout, so several run abreast if copies of their rows would be modest.
    """

    def attempt(fold: Fold) -> T | Note:
        try:
            return work(fold)
        except Refusal as refusal:
            return refusal.note

    fitting = _MOST_BYTES_ABREAST // max(design.source.nbytes, 1)
    abreast = max(1, min(CORES, fitting)) if len(folds[0].positions) >= _LEAST_ROWS_ABREAST else 1
    for group in counted([folds[at : at + abreast] for at in range(0, len(folds), abreast)], label):
        yield from zip(group, map_items(attempt, group), strict=True)


def cross_validate(
    design: Design, folds: Sequence[Fold], score_fold: FoldScorer, label: str, known: Sequence[Note]
) -> Scores:
    """Pool the out-of-fold scores. Warnings that are not among the `known` ones of the full fit are passed on."""
    pooled = np.zeros((sum(len(fold.positions) for fold in folds), len(design.classes)))
    failed: dict[str, Note] = {}
    troubled: dict[str, Note] = {}
    unscored: dict[str, int] = {}
    lacking: dict[str, str] = {}  # For each class that lies wholly in one fold, that fold.
    already_warned = any(note.level == "warning" for note in known)
    start = 0
    for fold, outcome in map_folds(score_fold, folds, design, "Validating"):
        part = pooled[start : start + len(fold.positions)]
        start += len(part)
        if isinstance(outcome, Note):
            failed[fold.name] = outcome
            part[:] = np.nan
            continue
        fit, probabilities, obstacles = outcome
        for name, column in zip(fit.classes, probabilities.T, strict=True):
            part[:, design.classes.index(name)] = column
        lacking |= {name: fold.name for name in design.classes if name not in fit.classes}
        for reason, rows in obstacles.items():
            unscored[reason] = unscored.get(reason, 0) + len(rows)
            part[rows] = np.nan
        if not already_warned and (note := next((n for n in fit.notes if n.level == "warning"), None)):
            troubled[fold.name] = note

    notes = [*_fold_notes(failed, troubled), *unscored_notes(unscored, "held-out row")]
    if lacking:
        where = wording.listing(f"“{name}” in {fold}" for name, fold in lacking.items())
        notes.append(warning(f"A class that lies wholly in one fold cannot be predicted there: {where}."))
    scored = ~np.isnan(pooled[:, 0])
    if not scored.any():
        text = " ".join(["Cross-validation could score no row.", *(note.text for note in notes)])
        raise Refusal(text, judge_on("Judge on the training rows", Judge.TRAINING))
    kept = slice(None) if scored.all() else scored
    positions = np.concatenate([fold.positions for fold in folds])[kept]
    return Scores(
        label=label,
        classes=design.classes,
        event=design.event,
        training_shares=design.shares,
        probabilities=pooled[kept],
        truth=design.y[positions],
        weights=np.concatenate([fold.weights * fold.copies for fold in folds])[kept],
        rows=design.rows[positions],
        folds=np.repeat(np.arange(len(folds), dtype=np.int32), [len(fold.positions) for fold in folds])[kept],
        notes=tuple(notes),
    )


def _fold_notes(failed: dict[str, Note], troubled: dict[str, Note]) -> list[Note]:
    notes = []
    if failed:
        first = next(iter(failed.values()))
        held_out = wording.listing(failed, joiner="or")
        text = f"With {held_out} held out the model cannot be fitted, so those rows are not scored."
        notes.append(warning(f"{text} {first.text}", *first.fixes))
    if troubled:
        first = next(iter(troubled.values()))
        notes.append(Note(f"With {wording.listing(troubled, joiner='or')} held out: {first.text}", fixes=first.fixes))
    return notes
