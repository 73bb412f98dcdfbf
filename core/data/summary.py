"""What one column holds: its gaps, its centre and spread, and the shape of its values."""

import math
from dataclasses import dataclass, field

import numpy as np

from core import wording
from core.arrays import Floats, Ints
from core.data.dataset import Column, Kind

BINS = 24


@dataclass(frozen=True, eq=False)
class Summary:
    """A figure that does not apply is NaN. Those of a date are in seconds from 1970; `text` spells them."""

    name: str
    kind: Kind
    rows: int
    missing: int
    distinct: int = 0
    mean: float = math.nan
    sd: float = math.nan
    minimum: float = math.nan
    quartiles: tuple[float, ...] = (math.nan,) * 3
    maximum: float = math.nan
    levels: tuple[str, ...] = ()  # Those that occur, in order.
    counts: Ints = field(default_factory=lambda: np.zeros(0, int))  # The rows in each level, or in each bin.
    edges: Floats = field(default_factory=lambda: np.zeros(0))  # Of the bins of a histogram.

    def text(self, value: float) -> str:
        if self.kind is Kind.DATE and not math.isnan(value):
            return str(np.datetime64(math.floor(value), "s").astype("datetime64[D]"))
        # Four figures would make a column that runs from 100.001 to 100.009 look constant.
        size, spread = max(abs(self.minimum), abs(self.maximum)), self.maximum - self.minimum
        digits = min(15, max(4, 3 + int(math.log10(size / spread)))) if 0 < spread < size else 4
        text = wording.short(value, digits)
        return text.replace(",", "") if size < 10_000 else text  # A year gets no comma.

    def commonest(self, most: int) -> list[tuple[str, int]]:
        """The levels with the most rows, and their counts."""
        order = np.argsort(-self.counts, kind="stable")[:most] if self.levels else ()
        return [(self.levels[code], int(self.counts[code])) for code in order]


def summarise(column: Column) -> Summary:
    name, kind, rows, missing = column.name, column.kind, len(column), column.missing_count
    if missing == rows:
        return Summary(name, kind, rows, missing)
    present = column.values[~column.missing()] if missing else column.values
    if kind is Kind.IDENTIFIER:
        import pyarrow.compute as pc

        return Summary(name, kind, rows, missing, pc.count_distinct(column.texts.take(present)).as_py())
    if kind is Kind.CATEGORICAL:
        counts = np.bincount(present)
        occurring = np.flatnonzero(counts)
        levels = tuple(column.levels[code] for code in occurring)
        return Summary(name, kind, rows, missing, len(levels), levels=levels, counts=counts[occurring])

    values = np.sort(present.view(np.int64).astype(float) if kind is Kind.DATE else present)
    low, high = float(values[0]), float(values[-1])
    # Dividing by a power of two is exact, and keeps the squares of huge or tiny numbers in range.
    unit = 2.0 ** (math.frexp(max(abs(low), abs(high)))[1] - 1)
    scaled = values / unit
    edges = _bin_edges(values)
    return Summary(
        name,
        kind,
        rows,
        missing,
        distinct=1 + int(np.count_nonzero(values[1:] != values[:-1])),
        mean=float(scaled.mean()) * unit,
        sd=float(scaled.std(ddof=1)) * unit if len(values) > 1 else math.nan,
        minimum=low,
        quartiles=tuple(_quantile(scaled, share) * unit for share in (0.25, 0.5, 0.75)),
        maximum=high,
        counts=np.diff(np.searchsorted(values, edges[1:-1]), prepend=0, append=len(values)),
        edges=edges,
    )


def _bin_edges(ordered: Floats) -> Floats:
    """Whole numbers get bins of a whole width, so that no bin looks empty or doubled by accident."""
    low, high = float(ordered[0]), float(ordered[-1])
    if low == high or (high - low < 1000 and (ordered == np.rint(ordered)).all()):
        width = math.ceil((high - low + 1) / BINS)
        return low - 0.5 + width * np.arange(math.ceil((high - low + 1) / width) + 1.0)
    shares = np.linspace(0, 1, BINS + 1)
    return low * (1 - shares) + high * shares


def _quantile(ordered: Floats, share: float) -> float:
    """R's default quantile, read off values that are sorted already."""
    rank = (len(ordered) - 1) * share
    below, above = float(ordered[math.floor(rank)]), float(ordered[math.ceil(rank)])
    return below + (above - below) * (rank % 1)
