"""Where a solver starts: at an earlier fit, at the fit to a sample, or with no slopes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.design import Design
from core.methods.contract import Fit
from core.methods.regression.fit import RegressionFit
from core.methods.regression.newton import invert, minimise
from core.methods.regression.objective import Evaluation, Objective


@dataclass(frozen=True, eq=False)
class _Steadied(Objective):
    """A slight ridge, since a sample may be separated or collinear where the whole is not."""

    ridge: float

    def evaluate(self, point: Floats, hessian: bool) -> Evaluation:
        plain = super().evaluate(point, hessian)
        pull = self.ridge * point
        curvature = None if plain.hessian is None else plain.hessian + self.ridge * np.eye(self.size)
        return Evaluation(plain.loss + float(pull @ point) / 2, plain.gradient + pull, curvature)


class Start(NamedTuple):
    point: Floats
    inverse: Floats | None = None  # A guess at the inverse Hessian there.
    trusted: bool = False  # It is the true one of a point close by.


def starting_point(design: Design, objective: Objective, start: Fit | None) -> Start:
    rows, units = objective.rows, objective.units
    null = objective.null_point(design.counts)
    if isinstance(start, RegressionFit) and _serves(start, objective):
        values, covariance = start.parameters.moved(objective.equations(null).centre - start.equations.centre)
        if covariance is not None and objective.costly and design.removed is not None:
            return _step_without(design.removed, objective, values * units, covariance * units * units[:, None])
        return Start(values * units)
    count = max(10_000, 100 * rows.width, len(rows) // 40)
    if len(design.y) < 4 * count:
        return Start(null)
    sample = rows.balanced_sample(count)
    steadied = _Steadied(objective.likelihood, sample, 0.01 * float(sample.weights.min()))
    solution = minimise(steadied, null, tolerance=1e-3)
    return Start(solution.point, solution.inverse)


def _step_without(removed: Design, objective: Objective, point: Floats, inverse: Floats) -> Start:
    """A fold's first Newton step from the fit to all rows, which needs a pass over the held-out rows alone."""
    lost = objective.on(objective.rows.reading(removed)).evaluate(point, True)
    assert lost.hessian is not None
    left, sound = invert(invert(inverse)[0] - lost.hessian)
    step = left @ lost.gradient
    if not (sound and np.abs(step).max() < 1):
        return Start(point, inverse)  # The fold held most of what settles some parameter.
    return Start(point + step, left, trusted=objective.likelihood.canonical and float(step @ step) < 1e-3)


def _serves(start: RegressionFit, objective: Objective) -> bool:
    return (
        start.converged
        and start.direction is None
        and start.scale is objective.likelihood.scale
        and start.parameter_count == objective.size
        and len(start.slopes) == objective.rows.x.shape[1]
        and np.array_equal(start.kept, objective.rows.columns)
    )
