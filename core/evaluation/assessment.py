"""A model's scores under the project's decision: what every measure, curve and comparison is computed from."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from core import wording
from core.analysis import Analysis, Rows
from core.arrays import Array, Bools, Floats, Ints
from core.evaluation.decision import Decision
from core.evaluation.scores import Ranking, Scores, rank, tally
from core.lazy import cached_property

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Assessment:
    """Cheap to make. What grows with the rows is cached, so another threshold costs only a look-up."""

    analysis: Analysis
    rows: Rows = "judged"
    # For a part of the scores: a key that settles which part, and how to cut it from the whole.
    name: Hashable = None
    cut: Callable[[], Scores] | None = None
    within: "Assessment | None" = None  # The sample that stands for the population, if these rows are only some of it.

    @cached_property
    def whole(self) -> Scores:
        return self.analysis.scores(self.rows)

    @cached_property
    def scores(self) -> Scores:
        """Read this only inside a `cached` computation: a part copies its rows."""
        return self.whole if self.cut is None else self.cut()

    @property
    def classes(self) -> tuple[str, ...]:
        return self.whole.classes

    @property
    def event(self) -> int:
        return self.whole.event

    @property
    def binary(self) -> bool:
        return len(self.classes) == 2

    @property
    def decision(self) -> Decision:
        return self.analysis.project.decision

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, which may depend on these scores and on `key`, but not on the threshold or the costs."""
        return self.analysis.cached(self.rows, ("assessment", self.name, key), compute)

    def part(self, name: Hashable, pick: Callable[[Scores], Bools | Ints]) -> "Assessment":
        """The entries that `pick` selects. It runs only when something about them is not yet cached."""

        def cut() -> Scores:
            scores = self.scores
            at = pick(scores)
            return replace(
                scores,
                probabilities=scores.probabilities[at],
                truth=scores.truth[at],
                weights=scores.weights[at],
                rows=scores.rows[at],
                folds=None if scores.folds is None else scores.folds[at],
            )

        return replace(self, name=(self.name, name), cut=cut, within=self.within or self)

    @cached_property
    def totals(self) -> Floats:
        """The weight of each true class."""
        size = len(self.classes)
        return self.cached("totals", lambda: np.bincount(self.scores.truth, self.scores.weights, size).astype(float))

    @cached_property
    def population(self) -> Floats | None:
        return self.decision.population_shares(self.classes)

    @cached_property
    def factors(self) -> Floats:
        """What a case of each class must count for, if the sample is to have the population's mix."""
        if self.population is None:
            return np.ones(len(self.classes))
        totals = (self.within or self).totals
        return divide(self.population * totals.sum(), totals)

    @property
    def label(self) -> str:
        """What the figures were measured on, to follow the words "judged on"."""
        if self.population is None:
            return self.whole.label
        rate = wording.short(100 * self.population[self.event], 3)
        return f"{self.whole.label}, at a population rate of {rate}% “{self.classes[self.event]}”"

    def ranking(self, code: int | None = None) -> Ranking:
        """The scores of the event, or of another class, against the rest."""
        of = self.event if code is None else code
        if self.cut is None:
            return self.analysis.ranking(self.rows, of)
        return self.cached(
            ("ranking", of),
            lambda: rank(self.scores.probabilities[:, of], self.scores.truth == of, self.scores.weights),
        )

    def against_rest(self, code: int) -> Floats:
        """The decision as a two-class matrix whose second class is `code`, at the population's mix."""
        matrix = self.confusion * self.factors
        hits, predicted, truth = matrix[code, code], matrix[code].sum(), matrix[:, code].sum()
        return np.array([[matrix.sum() - predicted - truth + hits, truth - hits], [predicted - hits, hits]])

    def predictions(self) -> Ints:
        scores = self.scores
        return self.decision.classify(scores.probabilities, scores.classes, scores.event, scores.training_shares)

    @cached_property
    def confusion(self) -> Floats:
        """The sample's own counts, indexed [predicted, truth]."""
        if self.cut is None:
            return self.analysis.confusion(self.rows)
        if self.binary:
            return self.event_last(np.reshape(self.ranking().counts(self.decision.threshold), (2, 2)))
        return self.cached(
            ("confusion", self.decision.costs),
            lambda: tally(self.predictions(), self.scores.truth, self.scores.weights, len(self.classes)),
        )

    def event_last(self, by_class: Floats) -> Floats:
        """Reorder the classes on every axis so that, of two, the event is second. Doing it again undoes it."""
        return np.flip(by_class) if self.binary and self.event == 0 else by_class

    @property
    def shares(self) -> Floats:
        """How common each class is expected to be, before any predictor is seen."""
        return self.whole.training_shares if self.population is None else self.population

    @property
    def costs(self) -> Floats:
        """Indexed [predicted, truth]."""
        return self.decision.cost_matrix(self.classes)

    @property
    def baseline(self) -> "Assessment":
        return self.always(int(self.shares.argmax()))

    @property
    def guesses(self) -> dict[str, "Assessment"]:
        """The baseline by its name; and, where costs make another class the cheapest to guess, that too."""
        cheapest = (self.costs @ self.shares).argmin()
        codes = (self.shares.argmax(), cheapest) if self.decision.costs else (self.shares.argmax(),)
        return {f"Always “{self.classes[code]}”": self.always(int(code)) for code in codes}

    def always(self, code: int) -> "Assessment":
        """The same rows, judged as if every one were given the class shares as its probabilities, and this class.

        It refers back to this one, so keeping it would make a cycle that held the whole design in memory.
        """

        def cut() -> Scores:
            truth = np.flatnonzero(self.totals)
            guess = np.tile(self.shares, (len(truth), 1))
            return replace(self.whole, probabilities=guess, truth=truth, weights=self.totals[truth], rows=truth)

        return _Baseline(self.analysis, self.rows, (self.name, "baseline"), cut, self.within or self, code)


@dataclass(frozen=True, eq=False)
class _Baseline(Assessment):
    guess: int = 0

    @cached_property
    def confusion(self) -> Floats:
        return np.outer(np.arange(len(self.classes)) == self.guess, self.totals)


def divide(top: Array | float, bottom: Array | float) -> Floats:
    """A ratio, which is NaN where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)
