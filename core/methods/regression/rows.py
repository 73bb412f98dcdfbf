"""The training rows as the regressions read them: a block at a time, without a copy of the matrix."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.design import Design, gather
from core.fixes import drop_predictor
from core.lazy import cached_property
from core.notes import Refusal
from core.parallel import BLOCK_CELLS, CORES, map_blocks, map_items
from core.progress import checkpoint

T = TypeVar("T")

_LEAST_BLOCK = 1024  # Rows. With fewer, adding up cross-products would cost more than making them.
_MANY_COLUMNS = 150  # From here it pays to skip the zeros of indicators.
_RUNS = 2 * CORES
_TYPICAL_ROWS = 1001  # Enough to find a column's middle and spread.
_LARGE_OFFSET = 8  # In spreads. A column nearer zero than this loses too few digits to be worth centring.
_WORTH_SHARING = 1 << 18  # Cells from which a fold reads its parent's matrix and does not copy its own.


@dataclass(frozen=True, eq=False)
class Block:
    span: slice
    z: Floats  # Indexed [column, row], less the centre. It may be a view of the design.
    y: Ints
    weights: Floats
    certain: Bools | None


@dataclass(frozen=True, eq=False)
class Rows:
    """A row of weight zero is not there. The centre and spread are medians, which a far outlier cannot move."""

    x: Floats
    y: Ints
    weights: Floats
    present: Ints | None  # The rows that have weight, if not all.
    columns: Ints  # The design columns in use. The next two are for these alone.
    centre: Floats
    spread: Floats
    certain: Bools | None = None  # Indexed [margin, row]: the margins that separation makes infinite.
    rotation: Floats | None = None  # Multiplies the centred columns.

    @staticmethod
    def of(design: Design) -> "Rows":
        selection, source = design.selection, design.source
        if selection is None or source.size < _WORTH_SHARING or 2 * len(selection) < len(source):
            x, y, weights, present = design.x, design.y, design.weights, None
        else:
            x, y, weights, present = source, np.zeros(len(source), np.intp), np.zeros(len(source)), selection
            y[selection], weights[selection] = design.y, design.weights
        centre, spread = _centre_and_spread(x, present)
        for column in np.flatnonzero((spread < 1e-120) | (spread > 1e120)):
            name = design.encoding.columns[column].term[-1]
            message = f"The values of {design.names[column]} are too extreme to compute with. Change its units."
            raise Refusal(message, drop_predictor(name))
        return Rows(x, y, weights, present, np.arange(x.shape[1]), centre, spread)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def width(self) -> int:
        return len(self.columns)

    @cached_property
    def _centred(self) -> bool:
        return bool(self.centre.any())

    def using(self, positions: Ints) -> "Rows":
        """With only some of the columns in use."""
        return replace(
            self, columns=self.columns[positions], centre=self.centre[positions], spread=self.spread[positions]
        )

    def reading(self, design: Design) -> "Rows":
        """Another design's rows, with these columns, centres and spreads."""
        return replace(self, x=design.x, y=design.y, weights=design.weights, present=None)

    def take(self, positions: Ints, weights: Floats) -> "Rows":
        """A copy of a few rows, with new weights."""
        certain = None if self.certain is None else self.certain[:, positions]
        x = gather(self.x, positions).T
        return replace(self, x=x, y=self.y[positions], weights=weights, present=None, certain=certain)

    def scattered(self, count: int) -> "Rows":
        """That many rows from all over the table, or else all of it."""
        if 2 * count > len(self):
            return self
        positions = _spaced_rows(len(self), self.present, count)
        return self.take(positions, self.weights[positions])

    def balanced_sample(self, count: int) -> "Rows":
        """About that many rows, as many from a rare class as from a common one, weighted to stand for all."""
        labels = self.y.astype(np.int8)
        if self.present is not None:
            labels[self.weights == 0] = -1
        classes = int(labels.max()) + 1
        members = [rows for code in range(classes) if (rows := np.flatnonzero(labels == code)).size]
        chosen = [rows[_spaced(len(rows), count // classes)] for rows in members]
        weights = [self.weights[some] * len(rows) / len(some) for some, rows in zip(chosen, members, strict=True)]
        return self.take(np.concatenate(chosen), np.concatenate(weights))

    def block(self, span: slice) -> Block:
        z = self.x[span].T
        if self.width < len(z):
            z = z[self.columns]
        if self._centred:
            z = z - self.centre[:, None]
        if self.rotation is not None:
            z = self.rotation @ z
        certain = None if self.certain is None else self.certain[:, span]
        return Block(span, z, self.y[span], self.weights[span], certain)

    def lengths(self, block: Block) -> Floats:
        """The length of each row of [1, z], in spreads."""
        return np.sqrt(1 + np.einsum("cr,cr,c->r", block.z, block.z, self.spread**-2.0))

    def map(self, work: Callable[[Block], T], width: int) -> list[T]:
        """`work` on each block. `width` is the number of cells that it holds for a row."""
        if len(self) * width < BLOCK_CELLS:
            return [work(self.block(slice(0, len(self))))]
        return map_blocks(lambda span: work(self.block(span)), len(self), width)

    def total(self, work: Callable[[Block], Floats], width: int) -> Floats:
        """The sum of `work` over the blocks. They are summed in runs, so that few large results exist at once."""
        size = max(_LEAST_BLOCK, BLOCK_CELLS // max(width, 1))
        if len(self) <= size:
            return work(self.block(slice(0, len(self))))
        starts = range(0, len(self), size)

        def run(first: int) -> Floats:
            return _summed(work(self.block(slice(at, at + size))) for at in starts[first::_RUNS])

        return _summed(map_items(run, range(min(_RUNS, len(starts)))))


def scatter_of(rows: Rows, weigh: Callable[[Block], Floats]) -> tuple[Floats, Floats, float]:
    """The centred cross-product of the columns, their means and the total weight."""
    raw = rows.total(lambda block: cross_product(block.z, weigh(block)), rows.width + 1)
    means = raw[0, 1:] / raw[0, 0]
    return raw[1:, 1:] - np.outer(means, raw[0, 1:]), means + rows.centre, float(raw[0, 0])


def _summed(parts: Iterable[Floats]) -> Floats:
    remaining = iter(parts)
    total = next(remaining)
    for part in remaining:
        checkpoint()
        total += part
    return total


def products(left: Floats, z: Floats) -> Floats:
    """`left @ [1, z]'`, for a few rows on the left."""
    result = np.empty((len(left), len(z) + 1))
    result[:, 0] = left.sum(axis=1)
    # For a small result, matmul holds Python's lock throughout and the other cores wait.
    result[:, 1:] = np.einsum("er,cr->ec", left, z) if len(left) == 1 else left @ z.T
    return result


def cross_product(z: Floats, weights: Floats) -> Floats:
    """Σ w [1, z][1, z]', for weights that are not negative."""
    if len(z) >= _MANY_COLUMNS and len(weights) >= len(z) / 4:
        glimpse = z[:, :: len(weights) // 32 + 1]
        sparse = np.count_nonzero(glimpse, axis=1) < glimpse.shape[1] / 8
        if np.count_nonzero(sparse) >= max(_MANY_COLUMNS, len(z) / 2):
            return _sparse_cross_product(z, weights, sparse)
    return _dense_cross_product(z, weights)


def _sparse_cross_product(z: Floats, weights: Floats, sparse: Bools) -> Floats:
    """For the indicators of many levels, whose products are nearly all zero. `sparse` marks those columns."""
    from scipy.sparse import csr_array

    filled = z != 0
    filled[~sparse] = False
    columns, rows = np.divmod(np.flatnonzero(filled), len(weights))
    if len(rows) > 10 * len(weights):
        return _dense_cross_product(z, weights)
    roots, dense = np.sqrt(weights), np.flatnonzero(np.append(True, ~sparse))
    few = csr_array((z[columns, rows] * roots[rows], (columns + 1, rows)), shape=(len(z) + 1, len(weights)))
    rest = np.vstack([roots, z[~sparse] * roots])
    result = (few @ few.T).toarray()
    mixed = few @ rest.T
    mixed[dense] = np.dot(rest, rest.T)
    result[:, dense], result[dense] = mixed, mixed.T
    return result


def _dense_cross_product(z: Floats, weights: Floats) -> Floats:
    scaled = np.empty((len(z) + 1, len(weights)))
    np.sqrt(weights, out=scaled[0])
    np.multiply(z, scaled[0], out=scaled[1:])
    return np.dot(scaled, scaled.T)


def _spaced_rows(length: int, present: Ints | None, count: int) -> Ints:
    return _spaced(length, count) if present is None else present[_spaced(len(present), count)]


def _spaced(length: int, count: int) -> Ints:
    """One row from each of `count` equal stretches, at an irregular place so that no cycle in the data is missed."""
    if length <= count:
        return np.arange(length)
    steps = np.arange(count)
    edges = np.arange(count + 1) * length // count
    return edges[:-1] + (np.diff(edges) * (steps * steps * 0.6180339887498949 % 1)).astype(np.intp)


def _centre_and_spread(x: Floats, present: Ints | None) -> tuple[Floats, Floats]:
    sample = np.sort(gather(x, _spaced_rows(len(x), present, _TYPICAL_ROWS)), axis=1)
    count = sample.shape[1]
    middle = sample[:, count // 2]
    distances = np.sort(np.abs(sample - middle[:, None]), axis=1)
    # The median of the distances that are not zero, so that an indicator has a spread too.
    spread = distances[np.arange(len(middle)), count - 1 - np.count_nonzero(distances, axis=1) // 2]
    for column in np.flatnonzero(spread == 0):
        checkpoint()
        values = x[:, column] if present is None else x[:, column][present]
        spread[column] = max(values.max() - middle[column], middle[column] - values.min())
    centre = np.where(np.abs(middle) > _LARGE_OFFSET * spread, middle, 0.0)
    return centre, np.where(spread > 0, spread, 1.0)
