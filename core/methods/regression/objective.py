"""A likelihood over some rows, as a function for a solver to minimise."""

from dataclasses import dataclass, replace

import numpy as np

from core import limits
from core.arrays import Floats, Ints
from core.lazy import cached_property
from core.methods.regression.likelihoods import Likelihood
from core.methods.regression.parameters import Equations
from core.methods.regression.rows import Block, Rows

_COSTLY = 3e6  # Multiplications in a Hessian, past which it pays to reuse an old one.
_SQUARE_MATRICES = 12  # How many as large as the Hessian may exist at once.


@dataclass(frozen=True, eq=False)
class Evaluation:
    loss: float  # Half the deviance.
    gradient: Floats
    hessian: Floats | None


@dataclass(frozen=True, eq=False)
class Objective:
    """A point holds the parameters in standard units: each slope is per spread of its column."""

    likelihood: Likelihood
    rows: Rows

    @cached_property
    def layout(self) -> tuple[Ints, Ints]:
        return self.likelihood.layout(self.rows.width)

    @cached_property
    def units(self) -> Floats:
        """What the parameters are multiplied by to make a point."""
        return np.append(self.rows.spread, 1.0)[self.layout[0]]

    @property
    def size(self) -> int:
        return len(self.units)

    @property
    def costly(self) -> bool:
        return len(self.rows) * self.size**2 > _COSTLY

    def on(self, rows: Rows) -> "Objective":
        return replace(self, rows=rows)

    def check_memory(self) -> None:
        limits.require_memory(8 * _SQUARE_MATRICES * self.size**2, f"A regression with {self.size:,} coefficients")

    def null_point(self, counts: Floats) -> Floats:
        matrix = np.zeros((self.likelihood.equations, self.rows.width + 1))
        matrix[:, 0] = self.likelihood.null_intercepts(counts)
        return self.likelihood.pack(matrix)

    def matrix(self, point: Floats) -> Floats:
        return self.likelihood.unpack(point / self.units)

    def equations(self, point: Floats) -> Equations:
        """The point as equations in all the design's columns."""
        matrix, width = self.matrix(point), self.rows.x.shape[1]
        centre, slopes = np.zeros(width), np.zeros((width, len(matrix)))
        centre[self.rows.columns], slopes[self.rows.columns] = self.rows.centre, matrix[:, 1:].T
        return Equations(centre, matrix[:, 0].copy(), slopes)

    def evaluate(self, point: Floats, hessian: bool) -> Evaluation:
        matrix, size = self.matrix(point), self.size

        def packed(block: Block) -> Floats:
            loss, gradient, curvature = self.likelihood.derivatives(block, matrix, hessian)
            return np.concatenate([[loss], gradient, () if curvature is None else curvature.ravel()])

        # A trial step can overflow. Its loss is then infinite or NaN, and the step is turned down.
        with np.errstate(all="ignore"):
            total = self.rows.total(packed, size if hessian else self.light_width)
        curvature = self.in_units(total[size + 1 :].reshape(size, size)) if hessian else None
        return Evaluation(float(total[0]), total[1 : size + 1] / self.units, curvature)

    def information(self, point: Floats) -> Floats:
        matrix = self.matrix(point)
        with np.errstate(over="ignore"):
            return self.in_units(self.rows.total(lambda block: self.likelihood.information(block, matrix), self.size))

    def in_units(self, curvature: Floats) -> Floats:
        return curvature / self.units / self.units[:, None]

    def movement(self, point: Floats, step: Floats) -> float:
        """The most that a step changes any row's equations, relative to their size if that is above one."""
        both = np.vstack([self.matrix(point), self.matrix(step)])

        def most(block: Block) -> float:
            sizes, changes = np.abs(self.likelihood.values(both, block.z)).reshape(2, -1, len(block.y))
            return float((changes / (1 + sizes) * (block.weights > 0)).max())

        return max(self.rows.map(most, self.light_width))

    @property
    def light_width(self) -> int:
        """The cells held for each row by work that makes no cross-product."""
        return self.rows.width // 4 + 2 * self.likelihood.equations
