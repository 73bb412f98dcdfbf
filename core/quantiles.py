"""Quantiles under frequency weights, and the columns that have too few values to need them."""

import numpy as np

from core.arrays import Floats
from core.figures import Numbers


def quantiles(values: Floats, weights: Floats, shares: Numbers) -> Floats:
    """R's default quantiles of the values, each repeated as often as its weight says. Weights must be above zero."""
    if (weights == 1).all():
        return np.quantile(values, shares)
    order = np.argsort(values)
    # Weights that average below one are not counts, and would leave too few ranks to choose among.
    ends = np.cumsum(weights[order]) / min(1.0, float(weights.mean()))
    ranks = (ends[-1] - 1) * np.asarray(shares, dtype=float)
    below, above = (
        values[order[np.searchsorted(ends[:-1], rank, side="right")]] for rank in (np.floor(ranks), np.ceil(ranks))
    )
    return below + (above - below) * (ranks % 1)


def few_distinct(values: Floats, most: int) -> Floats | None:
    """The distinct values in order, or None if there are more than `most`, which the first rows usually show."""
    if len(np.unique(values[:2000])) > most:
        return None
    distinct = np.unique(values)
    return distinct if len(distinct) <= most else None
