"""Firth's logistic regression, which adds half the log-determinant of the information to the log-likelihood."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.design import Design
from core.methods.contract import Fit
from core.methods.regression.assembly import assemble, covariance_at, independent_objective, unconverged_note
from core.methods.regression.fit import RegressionFit
from core.methods.regression.likelihoods import LINKS, Binary
from core.methods.regression.newton import invert, minimise
from core.methods.regression.objective import Evaluation, Objective
from core.methods.regression.rows import Block, cross_product, products
from core.methods.regression.starts import starting_point


class _Penalised(Objective):
    """Its Hessian treats the leverages as fixed, which is near enough to start a search."""

    def evaluate(self, point: Floats, hessian: bool) -> Evaluation:
        plain = super().evaluate(point, True)
        assert plain.hessian is not None
        sign, log_determinant = np.linalg.slogdet(plain.hessian)
        if sign <= 0:
            return replace(plain, loss=math.inf)
        inverse, matrix = self.in_units(invert(plain.hessian)[0]), self.matrix(point)

        def adjustment(block: Block) -> Floats:
            """A row for the gradient, Σ leverage (p - 1/2) [1, z], and then those of the Hessian."""
            values = self.likelihood.values(matrix, block.z)[0]
            odds = np.exp(-np.abs(values))
            variances = odds / (1 + odds) ** 2
            image = inverse[:, 1:] @ block.z + inverse[:, :1]
            leverages = np.abs(image[0] + np.einsum("cr,cr->r", image[1:], block.z)) * block.weights * variances
            gradient = products((leverages * np.tanh(values / 2) / 2)[None], block.z)
            return np.vstack([gradient, cross_product(block.z, leverages * variances)]) if hessian else gradient

        added = self.rows.total(adjustment, self.size)
        curvature = plain.hessian + self.in_units(added[1:]) if hessian else None
        return Evaluation(plain.loss - float(log_determinant) / 2, plain.gradient + added[0] / self.units, curvature)


@dataclass(frozen=True, eq=False)
class _Blurred(Objective):
    """The likelihood with a small share of each case given to the other class, which always has a finite peak."""

    opposite: Objective
    share: float

    def evaluate(self, point: Floats, hessian: bool) -> Evaluation:
        own, other = super().evaluate(point, hessian), self.opposite.evaluate(point, False)
        loss = (1 - self.share) * own.loss + self.share * other.loss
        return Evaluation(loss, (1 - self.share) * own.gradient + self.share * other.gradient, own.hessian)


def _start(design: Design, objective: Objective, start: Fit | None) -> Floats:
    """In a small table the penalised likelihood can have several peaks, so start where R's brglm2 does."""
    cases_each = design.total / objective.size
    earlier = start if isinstance(start, RegressionFit) and design.counts.min() > 1000 * objective.size else None
    point, inverse, _ = starting_point(design, objective, earlier)
    if earlier:
        return point
    opposite = Objective(Binary(LINKS["logit"], 1 - design.event), objective.rows)
    blurred = _Blurred(objective.likelihood, objective.rows, opposite, 0.5 / (cases_each + 1))
    return minimise(blurred, point, inverse, tolerance=1e-3).point


def fit_firth(design: Design, start: Fit | None) -> RegressionFit:
    objective, notes = independent_objective(design, Binary(LINKS["logit"], design.event))
    penalised = _Penalised(objective.likelihood, objective.rows)
    solution = minimise(penalised, _start(design, objective, start), approximate=True)
    plain = objective.evaluate(solution.point, False)
    if not solution.converged:
        notes += (unconverged_note(design, objective, solution),)
    covariance = covariance_at(objective, solution.point) if solution.converged else None
    fit = assemble(design, objective, replace(solution, loss=plain.loss), covariance, notes)
    null = -2 * float(design.counts @ np.log((design.counts + 0.5) / (design.total + 1)))
    return replace(fit, null_deviance=null, penalty="firth", estimator="Firth's penalised likelihood")
