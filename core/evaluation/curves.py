"""What happens to one class, against the rest, as the threshold moves through its scores.

A cut is a position in a ranking: cut `i` flags `scores[i:]`. Everything here but `thinned_cuts` and
`calibration` reads only the cuts that it is given.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.assessment import Assessment, divide
from core.evaluation.metrics import FLAGGED, PRECISION, SENSITIVITY
from core.evaluation.scores import Ranking
from core.evaluation.uncertainty import exact_interval

_STEPS = 300  # Along each axis of a curve: finer than a plot can show.


@dataclass(frozen=True, eq=False)
class Sweep:
    ranking: Ranking
    factors: Floats  # What an other and an event count for, at the population's mix.

    @staticmethod
    def of(assessment: Assessment, code: int) -> "Sweep":
        other = code - 1  # Of two classes, the other. With more, every factor is 1.
        return Sweep(assessment.ranking(code), assessment.factors[[other, code]])

    @property
    def event_rate(self) -> float:
        return float(PRECISION.of(self.matrices(np.array(0))))

    def cuts_at(self, thresholds: Floats | float) -> Ints:
        return np.asarray(np.searchsorted(self.ranking.scores, thresholds, side="right"))

    def matrices(self, cuts: Ints) -> Floats:
        """The confusion matrix at each cut, indexed [cut, predicted, truth] with the event last."""
        others, events = self.ranking.others, self.ranking.events
        left = [others[cuts], events[cuts]]
        cells = np.array([left, [others[-1] - left[0], events[-1] - left[1]]])
        return np.moveaxis(cells, (0, 1), (-2, -1)) * self.factors

    def threshold_for(self, cut: int) -> float:
        """A round threshold from 0 to 1 that makes this cut, or comes as near as one can."""
        scores = self.ranking.scores
        low = min(1.0, max(0.0, float(scores[cut - 1]))) if cut else 0.0
        high = min(1.0, max(0.0, float(scores[cut]))) if cut < len(scores) else 1.0
        candidates = (round((low + high) / 2, decimals) for decimals in range(2, 18))
        return next((value for value in candidates if low < value < high), low)

    def thinned_cuts(self) -> Ints:
        """Enough cuts to draw any curve, in order. Precision is jumpy among the top scores, so more are taken there."""
        ranking, last = self.ranking, len(self.ranking.scores)
        if last <= 4 * _STEPS:
            return np.arange(last + 1)
        even = [np.searchsorted(below, np.linspace(0, below[-1], _STEPS)) for below in (ranking.events, ranking.others)]
        top = last + 1 - np.geomspace(1, last, _STEPS // 2).astype(int)
        # With the cut before each, a block of tied scores keeps both of its ends.
        return np.unique(np.concatenate([*even, even[0] - 1, even[1] - 1, top]).clip(0, last))

    @property
    def span(self) -> tuple[float, float]:
        """0 to 1, widened to hold any scores that stray outside."""
        return min(0.0, float(self.ranking.scores[0])), max(1.0, float(self.ranking.scores[-1]))

    def bin_cuts(self, edges: Floats) -> Ints:
        """The cuts that part the scores into bins, closed above. The end bins take in whatever lies beyond them."""
        return np.concatenate([[0], self.cuts_at(edges[1:-1]), [len(self.ranking.scores)]])

    def cases_below(self) -> Floats:
        return self.ranking.others * self.factors[0] + self.ranking.events * self.factors[1]


def average_precision(sweep: Sweep) -> float:
    """The precision at each event's own score, averaged over the events."""
    precision = PRECISION.of(sweep.matrices(np.arange(len(sweep.ranking.scores))))
    return float(divide(np.diff(sweep.ranking.events) @ np.nan_to_num(precision), sweep.ranking.events[-1]))


@dataclass(frozen=True, eq=False)
class Deciles:
    """Tenths of the cases, from the highest scores down. Tied cases are shared in proportion."""

    lowest_score: Floats
    event_rate: Floats
    lift: Floats
    captured: Floats  # The share of all events in this tenth and those above it.
    cumulative_lift: Floats


def deciles(sweep: Sweep) -> Deciles:
    matrices = sweep.matrices(np.arange(len(sweep.ranking.scores) + 1)[::-1])
    flagged, shares = FLAGGED.of(matrices), np.arange(1, 11) / 10
    captured = np.interp(shares, flagged, SENSITIVITY.of(matrices))
    lift = np.diff(captured, prepend=0) * 10
    lowest = sweep.ranking.scores[-np.searchsorted(flagged, shares - 1e-12)]
    return Deciles(lowest, lift * sweep.event_rate, lift, captured, captured / shares)


@dataclass(frozen=True, eq=False)
class Calibration:
    """The bins that hold any cases. The counts are the sample's; the rates are at the population's mix."""

    cases: Floats
    events: Floats
    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats


def calibration(sweep: Sweep, bins: int, equal_counts: bool) -> Calibration:
    ranking, below = sweep.ranking, sweep.cases_below()
    edges = np.arange(bins + 1) / bins
    if equal_counts:
        edges = ranking.scores[np.searchsorted(below[1:], edges * below[-1] * (1 - 1e-12))]
    cuts = np.unique(sweep.bin_cuts(edges))
    events = np.diff(ranking.events[cuts])
    cases = events + np.diff(ranking.others[cuts])
    predicted = divide(np.add.reduceat(ranking.scores * np.diff(below), cuts[:-1]), np.diff(below[cuts]))
    for_others, for_events = sweep.factors
    observed, low, high = (
        divide(rate * for_events, rate * for_events + (1 - rate) * for_others)
        for rate in (divide(events, cases), *exact_interval(events, cases))
    )
    return Calibration(cases, events, predicted, observed, low, high)
