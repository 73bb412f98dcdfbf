"""How far new rows have moved from the training rows, tallied a batch at a time.

The measure is the population stability index, PSI = Σ (new - old) log(new / old), over the shares of rows in each
training decile of a numeric predictor or each level of a categorical one.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from core import wording
from core.analysis import Analysis
from core.arrays import Array, Bools, Floats
from core.blocks import Cell, Table, cell
from core.cases import training_values
from core.data.dataset import Dataset
from core.encoding import Variable
from core.notes import Note, warning
from core.parallel import map_items
from core.quantiles import quantiles

FEWEST_ROWS = 30
MODERATE, LARGE = 0.1, 0.25
_CHANCE = 0.01
_DECILES = np.arange(11) / 10


@dataclass(frozen=True, eq=False)
class Baseline:
    """One predictor in the training rows."""

    variable: Variable
    edges: Floats  # The least value, the deciles and the greatest. Empty for a categorical predictor.
    counts: Floats
    mean: float

    def beyond(self, values: Array) -> Bools:
        return (values < self.edges[0]) | (values > self.edges[-1])


def _bin_counts(variable: Variable, edges: Floats, values: Array, weights: Floats | None = None) -> Floats:
    if variable.numeric:
        cuts = np.unique(edges[1:-1])
        # Where most rows share the greatest value, the rows below it still need a bin of their own.
        cuts = np.where(cuts == edges[-1], np.nextafter(cuts, -np.inf), cuts)
        return np.bincount(np.searchsorted(cuts, values), weights, len(cuts) + 1).astype(float)
    unseen = len(variable.levels)
    return np.bincount(np.where(values < 0, unseen, values), weights, unseen + 1).astype(float)


def _baselines(analysis: Analysis) -> list[Baseline]:
    design = analysis.design

    def summarise(variable: Variable) -> Baseline:
        values = training_values(analysis, variable.name)
        edges = quantiles(values, design.weights, _DECILES) if variable.numeric else np.empty(0)
        counts = _bin_counts(variable, edges, values, design.weights)
        return Baseline(variable, edges, counts, float(np.average(values, weights=design.weights)))

    return map_items(summarise, design.encoding.variables)


class Drift:
    """One predictor in the new rows so far."""

    def __init__(self, baseline: Baseline) -> None:
        self.baseline = baseline
        self.name = baseline.variable.name
        self.counts = np.zeros_like(baseline.counts)
        self.missing = 0
        self.filled = 0  # Missing in the file, and given a value by a step.
        self.outside = 0  # Beyond the training range, or at a level never seen.
        self._sum = 0.0

    def add(self, data: Dataset, filled: Bools | None = None) -> None:
        """`filled` marks the rows that rest on a gap which a step filled."""
        column, variable, edges = data[self.name], self.baseline.variable, self.baseline.edges
        values = (column.values if variable.numeric else column.codes_in(variable.levels))[~column.missing()]
        self.counts += _bin_counts(variable, edges, values)
        self.missing += len(column) - len(values)
        if filled is not None:
            self.filled += int(np.count_nonzero(filled & ~column.missing()))
        self.outside += int((self.baseline.beyond(values) if variable.numeric else values < 0).sum())
        self._sum += float(values.sum())

    @property
    def present(self) -> int:
        return int(self.counts.sum())

    @property
    def mean(self) -> float:
        return self._sum / self.present if self.present else math.nan

    @property
    def _both(self) -> Floats:
        """The training and new counts of the bins that either fills."""
        both = np.array([self.baseline.counts, self.counts])
        return both[:, both.any(axis=0)]

    @property
    def index(self) -> float:
        """The PSI, or NaN with too few rows for it to mean anything. An empty bin counts as half a row."""
        if self.present < FEWEST_ROWS:
            return math.nan
        both = self._both
        old, new = np.where(both > 0, both, 0.5) / both.sum(axis=1, keepdims=True)
        return float((new - old) @ np.log(new / old))

    @property
    def verdict(self) -> str:
        if math.isnan(self.index):
            return "too few rows"
        if self.index < MODERATE:
            return "little"
        # A small file has a high index by chance alone. Pearson's test tells that from a shift.
        both = self._both
        expected = np.outer(both.sum(axis=1), both.sum(axis=0)) / both.sum()
        if chdtrc(both.shape[1] - 1, ((both - expected) ** 2 / expected).sum()) > _CHANCE:
            return "within chance"
        return "moderate" if self.index < LARGE else "large"


def start_drifts(analysis: Analysis) -> list[Drift]:
    return [Drift(baseline) for baseline in analysis.cached("design", "drift", lambda: _baselines(analysis))]


def drift_table(drifts: Sequence[Drift]) -> Table:
    worst_first = sorted(drifts, key=lambda drift: -np.nan_to_num(drift.index))
    return Table(
        "Drift from the training rows",
        ["Predictor", "Drift", "Measure", "Training", "New", "Out of range", "Missing", "PSI"],
        [_row(drift) for drift in worst_first],
        caption=f"PSI is the population stability index. Under {MODERATE} is little drift, and over {LARGE} is large.",
    )


def _row(drift: Drift) -> list[str | Cell]:
    rows = drift.present + drift.missing
    parts = (drift.outside, drift.missing + drift.filled)
    shares = (cell(part / rows if rows else math.nan, wording.percent) for part in parts)
    verdict = Cell(drift.verdict, color={"moderate": "warning", "large": "error"}.get(drift.verdict, ""))
    return [drift.name, verdict, *_contrast(drift), *shares, cell(drift.index, wording.fixed)]


def _contrast(drift: Drift) -> Iterator[str | Cell]:
    """The means, or the shares of the level that has moved most."""
    baseline = drift.baseline
    if baseline.variable.numeric:
        yield from ("mean", cell(baseline.mean), cell(drift.mean))
        return
    old, new = baseline.counts / baseline.counts.sum(), drift.counts / max(1, drift.present)
    level = int(np.abs(new - old)[:-1].round(9).argmax())
    yield f"share {baseline.variable.levels[level]}"
    yield from (cell(old[level], wording.percent), cell(new[level] if drift.present else math.nan, wording.percent))


def drift_notes(drifts: Sequence[Drift]) -> Iterator[Note]:
    if moved := [drift.name for drift in drifts if drift.verdict == "large"]:
        yield warning(
            f"The new rows differ greatly from the training rows in {wording.listing(moved)}, "
            "so the model may do worse on them than it did when it was judged."
        )
    if filled := [f"{drift.name} ({wording.plural(drift.filled, 'row')})" for drift in drifts if drift.filled]:
        yield Note(f"The project's steps filled the gaps in {wording.listing(filled)}.")
    beyond = [drift for drift in drifts if drift.outside and drift.baseline.variable.numeric]
    if beyond:
        counts = wording.listing(f"{drift.name} ({wording.plural(drift.outside, 'row')})" for drift in beyond)
        yield Note(f"Some values lie outside the training range, where the model extrapolates: {counts}.")
