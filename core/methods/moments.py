"""The count, means and scatter of each class, from one pass over the rows."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from core import limits
from core.arrays import Bools, Floats
from core.design import Design, gather
from core.fixes import drop_predictor
from core.lazy import cached_property
from core.methods.collinearity import is_constant
from core.notes import Refusal
from core.parallel import BLOCK_CELLS, CORES, map_items
from core.progress import checkpoint

# Which cross-products to keep: a matrix for each class, their sum, or none.
Detail = Literal["class", "pooled", "none"]

NARROW = 200  # Up to this many columns, every method shares the pass that keeps everything.
_MOST_CANCELLATION = 64  # How much larger than its result a subtraction's terms may be: under two digits are lost.


@dataclass(frozen=True, eq=False)
class Moments:
    """Weighted sums of each row's difference from its class's anchor. Arrays are indexed by class first."""

    anchors: Floats
    counts: Floats
    sums: Floats
    squares: Floats
    products: Floats  # As many matrices as the Detail asks for.

    @cached_property
    def _offsets(self) -> Floats:
        return self.sums / self.counts[:, None]

    @cached_property
    def means(self) -> Floats:
        return self.anchors + self._offsets

    @cached_property
    def spread(self) -> Floats:
        """Each column's sum of squares about its class mean."""
        return self.squares - self.sums * self._offsets

    @cached_property
    def flat(self) -> Bools:
        """Whether a column takes one value in a class, to within the rounding of that value."""
        return is_constant(self.spread, self.means, self.counts[:, None])

    def scatter(self, code: int) -> Floats:
        return self.products[code] - np.outer(self.sums[code], self._offsets[code])

    @cached_property
    def within(self) -> Floats:
        """The sum of the classes' scatter matrices."""
        checkpoint()
        within = self.products.sum(axis=0)
        within -= self.sums.T @ self._offsets
        checkpoint()
        return within

    @cached_property
    def _between(self) -> Floats:
        """Its cross-product is the scatter of the class means."""
        gaps = (self.anchors - self.anchors[0]) + self._offsets
        return np.sqrt(self.counts)[:, None] * (gaps - self.counts @ gaps / self.counts.sum())

    @property
    def total_scatter(self) -> Floats:
        return self.within + self._between.T @ self._between

    @cached_property
    def total_variances(self) -> Floats:
        """Each column's variance over all rows, and zero for a constant."""
        total, spread = self.counts.sum(), self.spread.sum(axis=0) + (self._between**2).sum(axis=0)
        return np.where(is_constant(spread, self.means[0], total), 0, spread) / (total - 1 if total > 1 else total)

    def is_accurate(self, squares: Floats) -> bool:
        """Whether enough digits are left, given the sums of squares that the spread was taken from."""
        return bool((squares <= _MOST_CANCELLATION * self.spread).all())


def class_moments(design: Design, detail: Detail) -> Moments:
    return design.derive(_STATISTICS["class" if len(design.names) <= NARROW else detail])


def _moments(detail: Detail, design: Design) -> Moments:
    if design.whole is not None and design.removed is not None:
        whole = class_moments(design.whole, detail)
        part = _sum_rows(design.removed, whole.anchors, detail)
        sums, squares, products = whole.sums - part.sums, whole.squares - part.squares, whole.products - part.products
        left = Moments(whole.anchors, design.counts, sums, squares, products)
        if left.is_accurate(whole.squares):
            return left
    # A row of the class as its anchor cancels any offset, and gives exact zeros for a column that is flat.
    some_row = [np.argmax(design.y == code) for code in range(len(design.classes))]
    with np.errstate(over="ignore", invalid="ignore"):
        moments = _sum_rows(design, design.x[some_row], detail)
    if (vast := np.flatnonzero(~np.isfinite(moments.squares).all(axis=0))).size:
        column = design.encoding.columns[vast[0]]
        message = f"{column.name} has values too large to square. Take its logarithm, or filter those rows out."
        raise Refusal(message, drop_predictor(column.term[-1]))
    return moments if moments.is_accurate(moments.squares) else _sum_rows(design, moments.means, detail)


_DETAILS: tuple[Detail, ...] = ("class", "pooled", "none")
_STATISTICS = {detail: partial(_moments, detail) for detail in _DETAILS}


def _sum_rows(design: Design, anchors: Floats, detail: Detail) -> Moments:
    x, (classes, width) = design.x, anchors.shape
    matrices = {"class": classes, "pooled": 1, "none": 0}[detail]
    size = max(2 * BLOCK_CELLS // width, 512)  # Each class takes only a part of a block.
    starts = range(0, len(x), size)
    lanes = [starts[lane::CORES] for lane in range(min(CORES, len(starts)))]
    what = f"Finding the covariances of {width:,} columns in {classes} classes"
    limits.require_memory(8 * matrices * width**2 * (len(lanes) + 4), what)

    def sum_lane(lane: range) -> list[Floats]:
        sums, squares, products = np.zeros_like(anchors), np.zeros_like(anchors), np.zeros((matrices, width, width))
        for start in lane:
            codes = design.y[start : start + size].astype(np.uint8)
            ends = np.bincount(codes, minlength=classes).cumsum()
            parts = []
            for code, members in enumerate(np.split(start + np.argsort(codes, kind="stable"), ends[:-1])):
                if not members.size:
                    continue
                checkpoint()
                deviations, roots = gather(x, members), np.sqrt(design.weights[members])
                deviations -= anchors[code, :, None]
                if design.weighted:
                    deviations *= roots
                # For a small result, matmul and vecdot hold Python's lock throughout and the other cores wait.
                sums[code] += np.dot(deviations, roots)
                if detail == "class":
                    products[code] += np.dot(deviations, deviations.T)
                else:
                    squares[code] += np.vecdot(deviations, deviations)
                    parts.append(deviations)
            if detail == "pooled":
                pooled = np.hstack(parts)
                products[0] += np.dot(pooled, pooled.T)
        if detail == "class":
            squares += products.diagonal(axis1=1, axis2=2)
        return [sums, squares, products]

    sums, squares, products = (sum(rest, first) for first, *rest in zip(*map_items(sum_lane, lanes), strict=True))
    return Moments(anchors, design.counts, sums, squares, products)
