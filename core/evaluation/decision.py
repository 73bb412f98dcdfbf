"""The rule that turns probabilities into classes. No fit ever sees it, so changing it cannot refit."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.options import Number

THRESHOLD = Number("threshold", "Threshold", 0.5, 0, 1, slider=(0, 1))
_TIE = 1e-12
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Decision:
    threshold: float = THRESHOLD.default
    # (predicted, truth, cost). A pair that is not listed costs 1 if wrong and 0 if right.
    costs: tuple[tuple[str, str, float], ...] = ()
    # (class, share): how common one of two classes is in the population, if the sample is enriched.
    population: tuple[str, float] | None = None

    def cost_matrix(self, classes: tuple[str, ...]) -> Floats:
        """Costs indexed [predicted, truth]."""
        matrix = 1 - np.eye(len(classes))
        for predicted, truth, cost in self.costs:
            if predicted in classes and truth in classes:
                matrix[classes.index(predicted), classes.index(truth)] = cost
        return matrix

    def merits(self, probabilities: Floats, classes: tuple[str, ...]) -> Floats:
        """How good each class is as the prediction: its probability or, with costs, minus its expected cost."""
        return -probabilities @ self.cost_matrix(classes).T if self.costs else probabilities

    def classify(self, probabilities: Floats, classes: tuple[str, ...], event: int, training_shares: Floats) -> Ints:
        """Two classes: the event if strictly above the threshold. More: the least expected cost."""
        if len(classes) == 2:
            return np.where(probabilities[:, event] > self.threshold, event, 1 - event)
        merit = self.merits(probabilities, classes)
        best = merit.max(axis=1, keepdims=True)
        commonest_first = np.argsort(-training_shares, kind="stable")
        return commonest_first[(merit >= best - _TIE * np.abs(best))[:, commonest_first].argmax(axis=1)]

    def population_shares(self, classes: tuple[str, ...]) -> Floats | None:
        if self.population is None or len(classes) != 2 or self.population[0] not in classes:
            return None
        label, share = self.population
        return np.array([share if name == label else 1 - share for name in classes])

    def corrected(self, probabilities: Floats, classes: tuple[str, ...], priors: Floats) -> Floats:
        """Bayes' rule, to move probabilities that assume `priors` to the population's shares."""
        shares = self.population_shares(classes)
        if shares is not None:
            scaled = probabilities.clip(0, 1) * (shares / priors)
            probabilities = scaled / scaled.sum(axis=1, keepdims=True)
        return _with_exact_halves(probabilities) if len(classes) == 2 else probabilities


def _with_exact_halves(probabilities: Floats) -> Floats:
    """An evenly split group is not above the usual threshold, whichever way its last digit was rounded."""
    first = probabilities[:, 0]
    even = (first > 0.5 - _ROUNDING) & (first < 0.5 + _ROUNDING)
    return np.where(even[:, None], 0.5, probabilities) if even.any() else probabilities
