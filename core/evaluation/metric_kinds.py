"""The kinds of measure, and how each finds its value, standard error and interval. `metrics` declares them."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np

from core import wording
from core.arrays import Floats
from core.blocks import Cell
from core.evaluation.assessment import Assessment, divide
from core.evaluation.scores import Scores
from core.evaluation.uncertainty import Z_95, delta_error, exact_interval, mean_with_error


@dataclass(frozen=True)
class Metric:
    id: str
    label: str
    explanation: str
    _: KW_ONLY
    form: Callable[[float], str] = wording.fixed
    higher_is_better: bool = True
    two_classes_only: bool = False
    bounds: tuple[float, float] = (0, 1)

    @property
    def heading(self) -> Cell:
        """Names the measure in a table, and explains it on hover."""
        return Cell(self.label, tip=self.explanation)

    def value(self, assessment: Assessment) -> float:
        raise NotImplementedError

    def error(self, assessment: Assessment) -> float:
        """The standard error that comes of having judged on only these rows."""
        raise NotImplementedError

    def interval(self, assessment: Assessment) -> tuple[float, float]:
        """A 95% interval."""
        ends = self.value(assessment) + np.array([-Z_95, Z_95]) * self.error(assessment)
        low, high = ends.clip(*self.bounds)
        return float(low), float(high)


@dataclass(frozen=True)
class Counted(Metric):
    """A measure of the confusion matrix, so it follows the threshold."""

    # Its numerator and denominator, from matrices indexed [..., predicted, truth] whose event is last.
    ratio: Callable[[Floats], tuple[Floats, Floats]]
    _: KW_ONLY
    proportion: bool = False  # Both parts count cases, so it has an exact interval.
    within_class: bool = False  # How common the classes are does not matter to it.

    def of(self, matrices: Floats) -> Floats:
        return divide(*self.ratio(matrices))

    def factors(self, assessment: Assessment) -> Floats:
        return np.ones(1) if self.within_class else assessment.event_last(assessment.factors)

    def value(self, assessment: Assessment) -> float:
        return float(self.of(assessment.event_last(assessment.confusion) * self.factors(assessment)))

    def error(self, assessment: Assessment) -> float:
        counts, factors = assessment.event_last(assessment.confusion), self.factors(assessment)
        return delta_error(lambda matrices: self.of(matrices * factors), counts, assessment.population is not None)

    def interval(self, assessment: Assessment) -> tuple[float, float]:
        if not self.proportion or (assessment.population is not None and not self.within_class):
            return super().interval(assessment)
        low, high = exact_interval(*self.ratio(assessment.event_last(assessment.confusion)))
        return float(low), float(high)


@dataclass(frozen=True)
class Ranked(Metric):
    """A measure of the order of the scores."""

    measure: Callable[[Assessment], float]
    measure_error: Callable[[Assessment], float]

    def value(self, assessment: Assessment) -> float:
        return self.measure(assessment)

    def error(self, assessment: Assessment) -> float:
        return self.measure_error(assessment)


@dataclass(frozen=True)
class Loss(Metric):
    """The mean of a penalty on each row's probabilities."""

    losses: Callable[[Scores], Floats]

    def _summary(self, assessment: Assessment) -> tuple[float, float]:
        def compute() -> tuple[float, float]:
            scores = assessment.scores
            return mean_with_error(assessment, self.losses(scores), scores.weights, scores.truth)

        return assessment.cached(self.id, compute)

    def value(self, assessment: Assessment) -> float:
        return self._summary(assessment)[0]

    def error(self, assessment: Assessment) -> float:
        return self._summary(assessment)[1]
