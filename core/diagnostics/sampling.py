"""Samples of cases, where a row of weight w is w cases."""

import numpy as np

from core.arrays import Floats, Ints

_DRAWS_PER_ROW = 10  # For weights that are not counts, so that a row's draws can follow its weight.


def count_cases(weights: Floats) -> int:
    """How many draws stand for all the rows."""
    return round(weights.sum()) if (weights == np.rint(weights)).all() else _DRAWS_PER_ROW * len(weights)


def draw_cases(weights: Floats, count: int, random: np.random.RandomState) -> Ints:
    """The row of one case from each of `count` equal stretches of the cases. Drawing them all repeats each row."""
    ends = np.cumsum(weights)
    places = (np.arange(count) + random.random_sample(count)) * (ends[-1] / count)
    return np.searchsorted(ends[:-1], places, side="right")
