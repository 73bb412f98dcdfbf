"""Two ways to fetch the points nearest to a query: a tree for few dimensions, and a shortlist for many."""

from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints
from core.parallel import BLOCK_CELLS, map_blocks
from core.progress import checkpoint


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

    _FAR = 1e36  # The bound of the padding that fills the last group.
    _UNDERFLOW = 1e-36

    def __init__(self, points: Floats) -> None:
        self._points = points
        count, width = points.shape
        self._unit = float(max(points.max(), -points.min())) or 1.0
        # Rounding moves a float32 sum of products by less than this share of the two squared lengths.
        self._kept_share = 1 - 2 * (width + 4) * float(np.finfo(np.float32).eps)
        depth = int(np.clip(np.sqrt(count / 64), 1, 128))
        factors = np.zeros((count + -count % depth, width + 1), np.float32)

        def fill(rows: slice) -> None:
            small = points[rows] / self._unit
            factors[rows, :width] = -2 * small
            factors[rows, width] = self._kept_share * np.vecdot(small, small)

        map_blocks(fill, count, width)
        factors[count:, width] = self._FAR
        self._groups = factors.reshape(-1, depth, width + 1)

    def cells_per_query(self, count: int) -> int:
        groups, depth, width = self._groups.shape
        return max(groups, count * width * max(depth, 8) // 4) // 8 + count

    def nearest(self, queries: Floats, count: int) -> Nearest:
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
        factors = np.column_stack([small, np.ones(len(small))]).astype(np.float32)
        # The lowest `count` bounds lie in the `count` groups with the lowest minima, so only those are looked into.
        groups, group_cutoff = _lowest(self._group_minima(factors), count)
        _, depth, width = self._groups.shape
        bounds = np.empty((len(queries), groups.shape[1] * depth, 1), np.float32)
        for start in range(0, len(queries), 16):
            some = slice(start, start + 16)
            np.matmul(
                self._groups[groups[some]].reshape(-1, bounds.shape[1], width), factors[some, :, None], bounds[some]
            )
        members, cutoff = _lowest(bounds[:, :, 0], count)
        beyond = np.minimum(cutoff, group_cutoff) + self._kept_share * np.vecdot(small, small) - self._UNDERFLOW
        return np.take_along_axis(groups, members // depth, 1) * depth + members % depth, beyond * self._unit**2

    def _group_minima(self, factors: Array) -> Array:
        """Indexed [query, group]. The product is taken in tiles that stay in the cache."""
        groups, depth, width = self._groups.shape
        minima = np.empty((groups, len(factors)), np.float32)
        step = max(1, 2 * BLOCK_CELLS // (depth * len(factors)))
        for start in range(0, groups, step):
            checkpoint()
            tile = self._groups[start : start + step].reshape(-1, width) @ factors.T
            tile.reshape(-1, depth, len(factors)).min(axis=1, out=minima[start : start + step])
        return np.ascontiguousarray(minima.T)


def _lowest(values: Array, count: int) -> tuple[Ints, Array]:
    """The positions of the lowest `count` values in each row, and a value that none of the rest is below."""
    if count >= values.shape[1]:
        return np.broadcast_to(np.arange(values.shape[1]), values.shape), np.full(len(values), np.inf)
    order = np.argpartition(values, count, axis=1)
    return order[:, :count], values[np.arange(len(values)), order[:, count]]


def finder_for(points: Floats) -> Tree | Shortlist:
    """A tree pays while the points far outnumber the corners of their space."""
    count, width = points.shape
    return Tree(points) if width <= max(6, np.log2(count / 512)) else Shortlist(points)
