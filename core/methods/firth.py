"""Firth's logistic regression, which adds half the log-determinant of the information to the log-likelihood."""

import math
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.design import Design
from core.methods.contract import Fit
from core.methods.likelihoods import LINKS, Binary
from core.methods.maximum_likelihood import assemble, independent_objective, starting_point, unconverged_note
from core.methods.newton import invert, minimise
from core.methods.objective import Evaluation, Objective
from core.methods.regression import RegressionFit
from core.methods.regression_rows import Block, products


class _Penalised(Objective):
    """Its Hessian is that of the likelihood alone."""

    def evaluate(self, point: Floats, hessian: bool) -> Evaluation:
        plain = super().evaluate(point, True)
        assert plain.hessian is not None
        sign, log_determinant = np.linalg.slogdet(plain.hessian)
        if sign <= 0:
            return replace(plain, loss=math.inf)
        inverse, matrix = self.in_units(invert(plain.hessian)[0]), self.matrix(point)

        def adjustment(block: Block) -> Floats:
            """Σ leverage (p - 1/2) [1, z]."""
            values = self.likelihood.values(matrix, block.z)[0]
            odds = np.exp(-np.abs(values))
            image = inverse[:, 1:] @ block.z + inverse[:, :1]
            leverages = (image[0] + np.einsum("cr,cr->r", image[1:], block.z)) * block.weights * odds / (1 + odds) ** 2
            return products((leverages * np.tanh(values / 2) / 2)[None], block.z)[0]

        gradient = plain.gradient + self.rows.total(adjustment, self.size) / self.units
        return Evaluation(plain.loss - float(log_determinant) / 2, gradient, plain.hessian if hessian else None)


def fit_firth(design: Design, start: Fit | None) -> RegressionFit:
    objective, notes = independent_objective(design, Binary(LINKS["logit"], design.event))
    # In a small table the penalised likelihood can have several peaks, and a start could choose among them.
    point, _ = starting_point(design, objective, start if len(design.y) > 1000 * objective.size else None)
    solution = minimise(_Penalised(objective.likelihood, objective.rows), point, approximate=True)
    plain = objective.evaluate(solution.point, True)
    assert plain.hessian is not None
    if not solution.converged:
        notes += (unconverged_note(design, solution.iterations),)
    covariance = invert(plain.hessian)[0] if solution.converged else None
    fit = assemble(design, objective, replace(solution, loss=plain.loss), covariance, notes)
    null = -2 * float(design.counts @ np.log((design.counts + 0.5) / (design.total + 1)))
    return replace(fit, null_deviance=null, penalty="firth", estimator="Firth's penalised likelihood")
