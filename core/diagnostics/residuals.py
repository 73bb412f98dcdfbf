"""What happened against what the model expected, in groups of cases."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.quantiles import few_distinct, quantiles


@dataclass(frozen=True, eq=False)
class Binned:
    """One entry for each group that has cases."""

    centres: Floats  # The mean of what the cases were grouped by.
    cases: Floats
    observed: Floats  # Events.
    expected: Floats
    variances: Floats  # Of the number of events, if the model is right.

    @property
    def residuals(self) -> Floats:
        return (self.observed - self.expected) / self.cases

    @property
    def limits(self) -> Floats:
        """Two standard errors of each mean residual."""
        return 2 * np.sqrt(self.variances) / self.cases

    @property
    def exact(self) -> bool:
        """Whether the model gives every group its own share, as it must if it has a parameter for each."""
        return bool(np.abs(self.residuals).max() < 1e-7)

    @property
    def outside(self) -> Bools:
        return np.abs(self.residuals) > self.limits + 1e-9


def quantile_groups(values: Floats, weights: Floats, count: int) -> Ints:
    """Groups of about equal weight, each including its upper edge. Equal values stay together.

    A column of few values gets a group for each, which its quantiles might merge.
    """
    if (distinct := few_distinct(values, count)) is not None:
        return np.searchsorted(distinct, values)
    return np.searchsorted(np.unique(quantiles(values, weights, np.arange(1, count) / count)), values)


def bin_residuals(groups: Ints, values: Floats, probabilities: Floats, is_event: Bools, weights: Floats) -> Binned:
    chances = probabilities.clip(0, 1)
    cases = np.bincount(groups, weights).astype(float)
    filled = cases > 0
    sums = (
        np.bincount(groups, weights * part)[filled]
        for part in (values, is_event, probabilities, chances * (1 - chances))
    )
    total, observed, expected, variances = (part.astype(float) for part in sums)
    return Binned(total / cases[filled], cases[filled], observed, expected, variances)


@dataclass(frozen=True)
class HosmerLemeshow:
    chi_squared: float
    df: int
    p_value: float


def hosmer_lemeshow(binned: Binned) -> HosmerLemeshow:
    """Pearson's χ² over the events and non-events of three or more groups by fitted probability."""
    from scipy.special import chdtrc

    spread = np.maximum(binned.expected * (1 - binned.expected / binned.cases), 1e-300)
    chi_squared, df = float(((binned.observed - binned.expected) ** 2 / spread).sum()), len(binned.cases) - 2
    return HosmerLemeshow(chi_squared, df, float(chdtrc(df, chi_squared)))
