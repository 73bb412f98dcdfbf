"""Two ways to fetch the points nearest to a query: a tree for few dimensions, and a shortlist for many."""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints


class Nearest(NamedTuple):
    """A row for each query, nearest first."""

    points: Ints
    squared: Floats  # Exact squared distances.
    beyond: Floats  # No point that is not listed has a squared distance below this.


class Tree:
    def __init__(self, points: Floats) -> None:
        from scipy.spatial import cKDTree

        self._tree = cKDTree(points, leafsize=24, balanced_tree=False, compact_nodes=False)

    def cells_per_query(self, count: int) -> int:
        return count * 2 ** max(0, self._tree.m - 4)

    def nearest(self, queries: Floats, count: int) -> Nearest:
        distances, points = (np.reshape(found, (len(queries), count)) for found in self._tree.query(queries, count))
        squared = np.square(distances)
        # The tree gives a position past the end for a point whose distance overflows.
        return Nearest(np.minimum(points, self._tree.n - 1), squared, squared[:, -1])


class Shortlist:
    """One float32 product gives a lower bound on every distance; only the lowest are then measured exactly."""

    _SPARE = 3  # Extra candidates, so that rounding seldom forces a second search.
    _FAR = 1e36

    def __init__(self, points: Floats) -> None:
        self._points = points
        count, width = points.shape
        self._unit = float(np.abs(points).max()) or 1.0
        # Rounding moves a float32 sum of products by less than this share of the two squared lengths.
        self._kept_share = 1 - 2 * (width + 4) * float(np.finfo(np.float32).eps)
        self._depth = int(np.clip(np.sqrt(count / 32), 1, 256))
        self._groups = -(-count // self._depth)
        small = points / self._unit
        self._factors = np.zeros((width + 1, self._depth * self._groups), np.float32)
        self._factors[:width, :count] = -2 * small.T
        self._factors[width, :count] = self._kept_share * np.vecdot(small, small)
        self._factors[width, count:] = self._FAR

    def cells_per_query(self, count: int) -> int:
        return max(len(self._points) // 32, count * self._points.shape[1] // 4, count)

    def nearest(self, queries: Floats, count: int) -> Nearest:
        count += self._SPARE
        if count < len(self._points):
            points, beyond = self._candidates(queries, count)
        else:
            points, beyond = np.tile(np.arange(len(self._points)), (len(queries), 1)), np.full(len(queries), np.inf)
        gaps = self._points[points] - queries[:, None, :]
        squared = np.vecdot(gaps, gaps)
        order = np.argsort(squared, axis=1)
        return Nearest(np.take_along_axis(points, order, 1), np.take_along_axis(squared, order, 1), beyond)

    def _candidates(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        # Moving a query towards the points' box, as the clip does, can only lower its bounds.
        small = np.clip(queries / self._unit, -1e12, 1e12)
        bounds = np.column_stack([small, np.ones(len(small))]).astype(np.float32) @ self._factors
        # The lowest `count` bounds lie in the `count` groups with the lowest minima, which are cheap to find.
        minima = bounds.reshape(len(queries), self._depth, self._groups).min(axis=1)
        chosen = min(count, self._groups)
        groups = np.argpartition(minima, chosen - 1, axis=1)[:, :chosen]
        members = (groups[:, :, None] + self._groups * np.arange(self._depth)).reshape(len(queries), -1)
        theirs = bounds.take(members + bounds.shape[1] * np.arange(len(queries))[:, None])
        lowest = np.argpartition(theirs, count - 1, axis=1)[:, :count]
        cutoff = np.take_along_axis(theirs, lowest[:, -1:], 1)[:, 0]
        underflow = 1e-36
        beyond = (cutoff + self._kept_share * np.vecdot(small, small) - underflow) * self._unit**2
        return np.take_along_axis(members, lowest, 1), beyond


def finder_for(points: Floats) -> Tree | Shortlist:
    """A tree pays while the points far outnumber the corners of their space."""
    count, width = points.shape
    return Tree(points) if width <= max(6, np.log2(count / 64)) else Shortlist(points)
