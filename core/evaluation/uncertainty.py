"""Standard errors, intervals and p-values that several measures share. Weights count cases."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import betaincinv, ndtr, stdtr

from core.arrays import Floats, Ints
from core.evaluation.assessment import Assessment, divide

Z_95 = 1.959963984540054
SIGNIFICANT = 0.05  # A p-value below this is called more than chance.
_MOST_CELLS_TO_NUDGE = 400


def exact_interval(successes: Floats | float, trials: Floats | float) -> tuple[Floats, Floats]:
    """Clopper and Pearson's 95% interval for a proportion, as R's binom.test gives."""
    failures = trials - successes
    low = np.where(successes > 0, betaincinv(successes, failures + 1, 0.025), 0)
    high = np.where(failures > 0, betaincinv(successes + 1, failures, 0.975), 1)
    return np.where(trials > 0, low, np.nan), np.where(trials > 0, high, np.nan)


def delta_error(formula: Callable[[Floats], Floats], counts: Floats, fixed_classes: bool) -> float:
    """The standard error of a function of a confusion matrix, by the delta method.

    With `fixed_classes` the number of cases in each true class is taken as given, as in an enriched sample.
    """
    cells = np.flatnonzero(counts)
    if not 0 < len(cells) <= _MOST_CELLS_TO_NUDGE:
        return math.nan
    weights, truth = counts.ravel()[cells], cells % len(counts)
    steps = weights * 1e-4
    nudges = np.zeros((len(cells), counts.size))
    nudges[np.arange(len(cells)), cells] = steps
    nudges = nudges.reshape(-1, *counts.shape)
    slopes = (formula(counts + nudges) - formula(counts - nudges)) / (2 * steps)
    return math.sqrt(weights @ _centred(slopes, weights, truth if fixed_classes else None) ** 2)


def mean_with_error(assessment: Assessment, values: Floats, weights: Floats, truth: Ints) -> tuple[float, float]:
    """The mean of a value per case, at the population's mix if that is given, and its standard error."""
    cases, factors = weights.sum(), assessment.factors[truth]
    total = weights @ factors
    if not np.isfinite(values).all():
        return math.inf, math.nan
    mean = float(divide((weights * factors) @ values, total))
    deviations = _centred(values, weights, None if assessment.population is None else truth) * factors
    return mean, float(divide(np.sqrt(divide(weights @ deviations**2 * cases, cases - 1)), total))


def _centred(values: Floats, weights: Floats, groups: Ints | None) -> Floats:
    if groups is None:
        return values - divide(weights @ values, weights.sum())
    means = divide(np.bincount(groups, weights * values), np.bincount(groups, weights))
    return values - means[groups]


def two_sided(difference: float, error: float, degrees_of_freedom: float = math.inf) -> float:
    """The p-value of a difference, by the normal distribution or by t."""
    if not error > 1e-14:
        return 1.0 if abs(difference) < 1e-14 else math.nan
    size = -abs(difference) / error
    return float(2 * (ndtr(size) if math.isinf(degrees_of_freedom) else stdtr(degrees_of_freedom, size)))
