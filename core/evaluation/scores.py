"""Probabilities beside the truth, and the ranking that makes any threshold's counts a single look-up."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.notes import Note


@dataclass(frozen=True, eq=False)
class Scores:
    """One entry per scored row. A weighted row whose cases fell in several folds has an entry for each."""

    label: str  # What they were measured on, to follow the words "judged on".
    classes: tuple[str, ...]
    event: int
    training_shares: Floats
    probabilities: Floats
    truth: Ints
    weights: Floats
    rows: Ints  # Where each entry is in the prepared data, or in the test file.
    folds: Ints | None = None
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False)
class Ranking:
    """One class against the rest. `events[i]` and `others[i]` are the weights scored below `scores[i]`.

    Both have one more entry than `scores`, which is their total.
    """

    scores: Floats  # Distinct, ascending.
    events: Floats
    others: Floats

    def counts(self, threshold: float) -> tuple[float, float, float, float]:
        """True negatives, false negatives, false positives and true positives."""
        at = np.searchsorted(self.scores, threshold, side="right")
        return self.others[at], self.events[at], self.others[-1] - self.others[at], self.events[-1] - self.events[at]


def rank(scores: Floats, is_event: Bools, weights: Floats) -> Ranking:
    """Works in place where it can: with many rows, this is the moment when most memory is in use."""
    order = np.argsort(scores)
    ascending, events, others = scores[order], np.zeros(len(order) + 1), np.zeros(len(order) + 1)
    weights.take(order, out=others[1:], mode="clip")
    np.multiply(others[1:], is_event[order], out=events[1:])
    del order
    others -= events
    edges = np.concatenate([[True], ascending[1:] != ascending[:-1], [True]])
    events = events.cumsum(out=events)[edges]
    others = others.cumsum(out=others)[edges]
    return Ranking(ascending[edges[1:]], events, others)


def tally(predicted: Ints, truth: Ints, weights: Floats, class_count: int) -> Floats:
    """A confusion matrix, indexed [predicted, truth]."""
    cells = np.bincount(predicted * class_count + truth, weights, class_count**2)
    return cells.reshape(class_count, class_count).astype(float)
