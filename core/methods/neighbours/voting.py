"""Votes among nearest neighbours, where K counts weight and every row tied with the K-th votes too."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.lazy import cached_property
from core.methods.neighbours.duplicates import collapse
from core.methods.neighbours.nearest import Nearest, Shortlist, Tree, finder_for
from core.parallel import BLOCK_CELLS, CORES, map_items
from core.progress import cancellable, checkpoint, report

TIE = 1e-9  # Squared distances that agree to this share are tied.
_WEIGHT_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Voters:
    """The distinct training points. Equal rows of one class are one voter, who has all their weight."""

    points: Floats
    codes: Ints
    weights: Floats
    class_count: int
    of_rows: Ints | None  # The voter of each training row, unless each row is its own.

    @cached_property
    def _finder(self) -> Tree | Shortlist:
        return cancellable(lambda: finder_for(self.points))

    @cached_property
    def _equal_weights(self) -> bool:
        return bool((self.weights == self.weights[0]).all())

    def votes(self, queries: Floats, ks: Ints) -> Floats:
        """The weight that votes for each class, indexed [query, K, class], for ascending `ks`, from one search."""
        if not len(queries):
            return np.empty((0, len(ks), self.class_count))
        if repeats := collapse(queries):
            return self._distinct_votes(queries[repeats[0]], ks)[repeats[1]]
        return self._distinct_votes(queries, ks)

    def rows_near(self, query: Floats, k: int) -> Ints:
        """The training rows that vote on one query, nearest first."""
        _, points, sizes = next(self._search(query[None, :], np.array([k]), self._first_count(k)))
        voters = points[0, : sizes[0, 0]]
        if self.of_rows is None:
            return voters
        place = np.full(len(self.points), -1)
        place[voters] = np.arange(len(voters))
        rows = np.flatnonzero(place[self.of_rows] >= 0)
        return rows[np.argsort(place[self.of_rows[rows]], kind="stable")]

    def _distinct_votes(self, queries: Floats, ks: Ints) -> Floats:
        votes = np.empty((len(queries), len(ks), self.class_count))
        count = self._first_count(int(ks[-1]))
        order = _by_locality(queries)
        size = min(self._batch_size(count), max(128, math.ceil(len(queries) / CORES)))
        finished = itertools.count()

        def vote(start: int) -> None:
            rows = order[start : start + size]
            for settled, points, sizes in self._search(queries[rows], ks, count):
                votes[rows[settled]] = self._tally(points, sizes)
            report("Finding neighbours", next(finished) * size / len(queries))

        map_items(vote, range(0, len(queries), size))
        return votes

    def _first_count(self, k: int) -> int:
        """Enough voters, as a rule, to reach weight `k` and to see that the next one is not tied."""
        typical = min(float(self.weights.mean()), max(1.0, float(self.weights.min())))
        return min(len(self.points), math.ceil(k / typical) + 1)

    def _batch_size(self, count: int) -> int:
        return int(np.clip(BLOCK_CELLS // self._finder.cells_per_query(count), 1, 2048))

    def _search(self, queries: Floats, ks: Ints, count: int) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Yield some of the queries, their nearest voters, and how many of those vote at each K, until all are done."""
        waiting = np.arange(len(queries))
        while waiting.size:
            unsettled = []
            for batch in np.array_split(waiting, math.ceil(len(waiting) / self._batch_size(count))):
                checkpoint()
                with np.errstate(over="ignore", invalid="ignore"):
                    nearest = self._finder.nearest(queries[batch], count)
                    sizes, radii = self._reach(nearest, ks)
                settled = (radii < nearest.beyond) | (count == len(self.points))
                if settled.any():
                    yield batch[settled], nearest.points[settled], sizes[settled]
                unsettled.append(batch[~settled])
            waiting, count = np.concatenate(unsettled), min(3 * count, len(self.points))

    def _reach(self, nearest: Nearest, ks: Ints) -> tuple[Ints, Floats]:
        """How many of the nearest vote at each K, and how far the largest K reaches: for ever, if they fall short."""
        squared, (queries, listed) = nearest.squared, nearest.squared.shape
        # Equal weights add up alike for every query, so one query stands for all.
        running = self.weights[nearest.points[: 1 if self._equal_weights else None]].cumsum(axis=1)
        kth = _count_at_most(running, np.broadcast_to(ks * (1 - _WEIGHT_ROUNDING), (len(running), len(ks))))
        last = np.broadcast_to(np.minimum(kth, listed - 1), (queries, len(ks)))
        sizes, reach = last + 1, squared * (1 + TIE)
        tied = np.flatnonzero((squared[:, 1:] <= reach[:, :-1]).any(axis=1))
        sizes[tied] = _count_at_most(squared[tied], np.take_along_axis(reach[tied], last[tied], 1))
        return sizes, np.where(kth[:, -1] < listed, reach[np.arange(queries), last[:, -1]], np.inf)

    def _tally(self, points: Ints, sizes: Ints) -> Floats:
        (queries, listed), steps = points.shape, sizes.shape[1] + 1
        rows = np.arange(queries)[:, None]
        # Each voter is counted under the first K that includes it, and the running sum carries it to the rest.
        ends = np.bincount((rows * (listed + 1) + sizes).ravel(), minlength=queries * (listed + 1))
        first_k = ends.reshape(queries, -1)[:, :-1].cumsum(axis=1)
        cells = (rows * steps + first_k) * self.class_count + self.codes[points]
        gains = np.bincount(cells.ravel(), self.weights[points].ravel(), queries * steps * self.class_count)
        return gains.reshape(queries, steps, -1)[:, :-1].cumsum(axis=1, dtype=float)


def gather_voters(points: Floats, codes: Ints, weights: Floats, class_count: int) -> Voters:
    if repeats := collapse(points, codes):
        rows, groups = repeats
        return Voters(points[rows], codes[rows], np.bincount(groups, weights).astype(float), class_count, groups)
    return Voters(points, codes, weights, class_count, None)


def _count_at_most(ascending: Floats, limits: Floats) -> Ints:
    """`searchsorted(side="right")` for each row of two matrices, by bisecting them all at once."""
    rows, length = ascending.shape
    before = length * np.arange(rows)[:, None] - 1
    counts = np.zeros(limits.shape, np.intp)
    for power in reversed(range(length.bit_length())):
        trial = np.minimum(counts + (1 << power), length)
        counts = np.where(ascending.take(before + trial) <= limits, trial, counts)
    return counts


def _by_locality(queries: Floats) -> Ints:
    """An order that keeps nearby queries together, so that they find their points still in the cache."""
    leading = queries[:, :4]
    bins = 2 ** (16 // max(leading.shape[1], 2))
    cells = np.zeros(len(queries), np.uint16)
    for column in leading.T:
        sample = np.sort(column[:: len(column) // 500 + 1])
        low, high = sample[len(sample) // 100], sample[-1 - len(sample) // 100]
        places = (column.clip(low, high) - low) / (high - low or 1) * (bins - 2)
        cells = cells * np.uint16(bins - 1) + places.astype(np.uint16)
    return np.argsort(cells, kind="stable")
