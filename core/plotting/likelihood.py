"""The log-likelihood of a logistic curve on one predictor, at a cost that does not grow with the rows."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.parallel import map_items

_COLUMNS, _ROWS = 141, 61


@dataclass(frozen=True, eq=False)
class Likelihood:
    x: Floats
    signs: Floats  # -1 for an event, and 1 otherwise.
    weights: Floats

    def __call__(self, intercept: Floats | float, slope: float) -> Floats:
        return -np.logaddexp(0, self.signs * np.add.outer(intercept, slope * self.x)) @ self.weights


def likelihood_of(x: Floats, is_event: Bools, weights: Floats, bins: int) -> Likelihood:
    """Exact up to `bins` rows. Past that, the rows of a class in each of many narrow bins stand at their mean."""
    if len(x) <= bins:
        return Likelihood(x, 1 - 2.0 * is_event, weights)
    # Bins of equal width serve the tails, and bins of equal count serve a middle that outliers would squeeze.
    sample = np.sort(x[:: max(1, len(x) // 50_000)])
    edges = np.union1d(np.linspace(x.min(), x.max(), bins // 4), sample[:: max(1, 4 * len(sample) // bins)])
    cells: Ints = 2 * np.searchsorted(edges, x) + is_event
    totals = np.bincount(cells, weights).astype(float)
    filled = np.flatnonzero(totals)
    return Likelihood(np.bincount(cells, weights * x)[filled] / totals[filled], 1 - 2.0 * (filled % 2), totals[filled])


def level_sets(
    likelihood: Likelihood, peak: tuple[float, float], centre: float, reach: tuple[float, float], drops: Floats
) -> list[tuple[Floats, Floats, Floats]]:
    """For each drop: slopes, and at each the least and greatest intercept whose log-likelihood is that near the peak.

    The surface is a narrow ridge, along which the log-odds at x = `centre` hardly change, so it is sampled along and
    across that ridge, most finely near the peak. `reach` is how far to go in those log-odds, and in the slope.
    """
    intercept, slope = peak
    heights, slopes = (
        np.sinh(np.linspace(-4, 4, n)) / np.sinh(4) * far for n, far in zip((_ROWS, _COLUMNS), reach, strict=True)
    )
    top = likelihood(intercept, slope)

    def cross(change: float) -> Floats:
        intercepts = intercept - centre * change + heights
        # The root of the drop is nearly straight on each side, so it interpolates well.
        depth = np.sqrt(np.maximum(top - likelihood(intercepts, slope + change), 0))
        ridge = int(depth.argmin())
        sides = (slice(ridge, None, -1), slice(ridge, None))
        return np.array([np.interp(np.sqrt(drops), depth[side], intercepts[side], left=np.nan) for side in sides])

    ends = np.array(map_items(cross, list(slopes))).T  # Indexed [drop, side, slope].
    return [((slope + slopes)[~np.isnan(low)], low[~np.isnan(low)], high[~np.isnan(low)]) for low, high in ends]
