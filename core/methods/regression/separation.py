"""Finds separation: a direction of the parameters in which some margins grow for ever and none shrinks.

Every margin is either separated or *tied*: held at zero in all such directions by other margins that oppose it. The
search starts with every direction open, and closes those that would move a margin known to be tied. Among the rest it
looks for the shortest that lifts every other margin to 1. That is a least-distance problem, which non-negative least
squares either solves, or refutes with a set of margins that cancel each other and so are tied too.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.lazy import cached_property
from core.methods.regression.objective import Objective
from core.methods.regression.rows import Block
from core.parallel import BLOCK_CELLS, hold_blas, map_items
from core.progress import checkpoint

_MOST_ROUNDS = 200


@dataclass(frozen=True, eq=False)
class Separation:
    certain: Bools  # The separated margins, indexed [margin, row].
    open_directions: Floats  # Orthonormal columns: the changes to a point that move no tied margin.
    direction: Floats  # Lifts every separated margin to 1 or more.
    projector: Floats  # Takes a point to its part along the open directions, which means nothing.
    tolerance: float

    @cached_property
    def undetermined(self) -> Bools:
        """The parameters of a point that have no finite estimate."""
        return np.linalg.norm(self.open_directions, axis=1) > 10 * self.tolerance

    @cached_property
    def free(self) -> Bools:
        """Parameters enough to fit the tied margins, with the others held still."""
        from scipy.linalg import qr

        size, count = self.open_directions.shape
        *_, order = qr(self.open_directions.T, mode="r", pivoting=True)
        return np.isin(np.arange(size), order[count:])

    def drifts(self, combinations: Floats) -> Bools:
        """Which rows, each a linear combination of a point's parameters, have no finite estimate."""
        drift = np.linalg.norm(combinations @ self.open_directions, axis=1)
        return drift > 10 * self.tolerance * np.linalg.norm(combinations, axis=1)


class Margins:
    """The margins of all rows, as linear functions of a point. One is named by its flat index in [margin, row]."""

    def __init__(self, objective: Objective) -> None:
        hold_blas("scipy.linalg")
        self.objective, self.rows = objective, objective.rows
        rows = self.rows
        # A large offset leaves fewer digits in which values can tie.
        offset = float(np.abs(rows.centre / rows.spread).max(initial=0))
        self.tolerance = min(1e-9 + 1e-15 * offset, 1e-5)
        self.lengths = np.concatenate(rows.map(rows.lengths, rows.width + 1))
        self._batch = 2 * objective.size + 100

    def at(self, point: Floats) -> Floats:
        likelihood = self.objective.likelihood
        matrix = self.objective.matrix(point)
        matrix = np.vstack([matrix, np.zeros_like(matrix[0])])
        added, subtracted = likelihood.sides
        result = np.empty((len(added), len(self.rows)))

        def fill(block: Block) -> None:
            values, each = likelihood.values(matrix, block.z), np.arange(len(block.y))
            result[:, block.span] = values[added[:, block.y], each] - values[subtracted[:, block.y], each]

        self.rows.map(fill, self.objective.light_width)
        return result

    def vectors(self, indices: Ints) -> Floats:
        """A row of coefficients for each of these margins."""
        slots, positions = np.divmod(indices, len(self.rows))
        block = self.rows.take(positions, self.rows.weights[positions]).block(slice(None))
        added, subtracted = (side[slots, block.y, None] for side in self.objective.likelihood.sides)
        each = np.arange(self.objective.likelihood.equations)
        signs = (added == each) * 1.0 - (subtracted == each)
        columns, equations = self.objective.layout
        factors = np.vstack([block.z / self.rows.spread[:, None], np.ones(len(positions))]).T
        return factors[:, columns] * np.column_stack([signs, -signs.sum(axis=1)])[:, equations]

    def unit_vectors(self, indices: Ints) -> Floats:
        return self.vectors(indices) / self.lengths[indices % len(self.rows), None]

    def moved_by(self, directions: Floats) -> Bools:
        """The margins that some direction changes. Two mixtures of the directions stand for them all."""
        mixtures = np.random.RandomState(0).standard_normal((2, directions.shape[1]))[: directions.shape[1]]
        mixtures /= np.linalg.norm(mixtures, axis=1, keepdims=True)
        moved = [np.abs(self.at(directions @ mixture)) > self.tolerance * self.lengths for mixture in mixtures]
        return np.logical_or.reduce(moved) & (self.rows.weights > 0)

    def holding(self, directions: Floats, indices: Ints) -> Floats:
        """The directions that leave these margins alone, which are always fewer."""
        vectors = self.unit_vectors(self.spaced(indices)) @ directions
        checkpoint()
        triangle = np.linalg.qr(vectors, mode="r")
        checkpoint()
        _, sizes, axes = np.linalg.svd(triangle)
        return directions @ axes[max(1, np.count_nonzero(sizes > self.tolerance * max(1, sizes[0]))) :].T

    def spaced(self, indices: Ints) -> Ints:
        return indices[:: len(indices) // self._batch + 1]

    def _lowest(self, indices: Ints, heights: Floats) -> Ints:
        count = 2 * self._batch
        return indices if len(indices) <= count else indices[np.argpartition(heights[indices], count)[:count]]

    def lift(self, directions: Floats, wanted: Bools, guess: Floats | None, even: bool) -> tuple[Floats | None, Ints]:
        """The shortest mix of the directions that lifts the wanted margins, and the margins that it rests on.

        If there is none, the margins that cancel. Only a working set is solved for: at first the lowest under a guessed
        point, and then those that fall short too.
        With `even`, each margin is measured against its row's length, so that a far outlier is like any other row.
        """
        from scipy.optimize import nnls

        indices = np.flatnonzero(wanted)
        working = self.spaced(indices) if guess is None else self._lowest(indices, self.at(guess).ravel())
        for _ in range(_MOST_ROUNDS):
            checkpoint()
            vectors = (self.unit_vectors if even else self.vectors)(working) @ directions
            system = np.vstack([vectors.T / max(np.abs(vectors).max(), 1e-300), np.ones(len(working))])
            try:
                shares, _ = nnls(system, np.eye(1, len(system), len(system) - 1)[0], maxiter=30 * len(working))
            except RuntimeError:
                break
            support = shares > 1e-7 * shares.max()
            # Solving again on the support keeps the digits that a narrow gap needs.
            mix = np.linalg.lstsq(vectors[shares > 0], np.ones(np.count_nonzero(shares)))[0]
            if (vectors @ mix).min() < 0.5 or (even and np.linalg.norm(mix) * self.tolerance > 1):
                return None, working[support]
            direction = directions @ mix
            heights = np.where(wanted, self.at(direction) / (self.lengths if even else 1), np.inf).ravel()
            short = np.setdiff1d(np.flatnonzero(heights < (0.5 if even else 1 - 1e-9)), working, assume_unique=True)
            if not short.size:
                return direction, working[support]
            # The margins that are furthest clear are let go, which keeps each solve short.
            working = np.concatenate([self._lowest(working, heights), self._lowest(short, heights)])
        return None, working[:0]

    def gram(self, wanted: Bools) -> Floats:
        """Σ w aa' over these margins' vectors: a measure of length that no change of units or coding alters."""
        indices, size = np.flatnonzero(wanted), max(256, BLOCK_CELLS // self.objective.size)
        gram = np.zeros((self.objective.size,) * 2)

        def part(first: int) -> Floats:
            some = indices[first : first + size]
            vectors = self.vectors(some) * np.sqrt(self.rows.weights[some % len(self.rows), None])
            return np.dot(vectors.T, vectors)

        for first in range(0, len(indices), 8 * size):
            gram += sum(map_items(part, range(first, min(first + 8 * size, len(indices)), size)))
        return gram


def find_separation(margins: Margins, point: Floats | None) -> Separation | None:
    """The separation, if there is any.

    Margins that still carry loss at `point`, where a solver stalled, are taken as tied. That saves time and may miss
    some separation, but whatever is found is real. With no point, nothing is missed.
    """
    directions = np.eye(margins.objective.size)
    weights = margins.rows.weights
    tied = np.False_ if point is None else margins.at(point) < 2 + np.log(weights / weights.mean() + 1e-300)
    while directions.shape[1] and (moved := margins.moved_by(directions)).any():
        held: Ints = np.flatnonzero(moved & tied)
        if not held.size:
            direction, held = margins.lift(directions, moved, point, even=True)
            if direction is not None:
                return _settled(margins, directions, moved, direction)
            if not held.size:
                break
        directions = margins.holding(directions, held)
    return None


def _settled(margins: Margins, directions: Floats, moved: Bools, direction: Floats) -> Separation:
    """Many directions may separate, and new rows can tell them apart. Choose one that depends on the data alone."""
    gram = margins.gram(moved)
    sizes, axes = np.linalg.eigh(directions.T @ gram @ directions)
    projector = directions @ directions.T
    if sizes[0] > 1e-13 * sizes[-1]:
        whitened = directions @ axes / np.sqrt(sizes)
        projector = whitened @ (whitened.T @ gram)
        shortest, _ = margins.lift(whitened, moved, direction, even=False)
        direction = direction if shortest is None else shortest
    direction = direction / margins.at(direction)[moved].min()
    return Separation(moved, directions, direction, projector, margins.tolerance)
