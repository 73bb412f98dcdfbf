"""Fits a likelihood without a penalty, and takes it to its limit if the data are separated."""

from dataclasses import replace

import numpy as np

from core.design import Design
from core.methods.contract import Fit
from core.methods.regression.assembly import (
    assemble,
    covariance_at,
    independent_objective,
    null_deviance,
    unconverged_note,
)
from core.methods.regression.fit import RegressionFit
from core.methods.regression.likelihoods import LINKS, Binary, Cumulative, Likelihood, Multinomial
from core.methods.regression.newton import Solution, invert, minimise
from core.methods.regression.objective import Objective
from core.methods.regression.scales import CUMULATIVE, SOFTMAX
from core.methods.regression.separation import Margins, Separation, find_separation
from core.methods.regression.separation_notes import separation_note
from core.methods.regression.starts import starting_point
from core.notes import Action
from core.progress import report

# The last step is taken, which leaves an error far below it. Only standard errors need less, and folds show none.
_FOLD_TOLERANCE = 3e-5


def fit_likelihood(
    design: Design, likelihood: Likelihood, start: Fit | None, remedies: tuple[Action, ...] = ()
) -> RegressionFit:
    """`remedies` are the method's own fixes for separation and for a fit that does not converge."""
    objective, notes = independent_objective(design, likelihood)
    stall = 0.01 * design.total / len(design.y)
    null = objective.null_point(design.counts), null_deviance(design.counts) / 2
    tolerance = _FOLD_TOLERANCE if design.whole is not None and objective.costly else 0
    point, inverse, trusted = starting_point(design, objective, start)
    solution = minimise(objective, point, inverse, trusted=trusted, stall=stall, tolerance=tolerance, retreat=null)
    separation = None
    if not solution.converged:
        report("Checking for separation")
        margins = Margins(objective)
        separation = find_separation(margins, solution.point)
        ending = _finish(objective, solution, separation)
        if not ending.converged and (thorough := find_separation(margins, None)):
            separation, ending = thorough, _finish(objective, solution, thorough)
        solution = replace(ending, iterations=solution.iterations + ending.iterations)
        if separation:
            objective = objective.on(replace(objective.rows, certain=separation.certain))
            notes = (separation_note(design, margins, separation, remedies), *notes)

    covariance = None
    if not solution.converged:
        notes += (unconverged_note(design, objective, solution, remedies),)
    elif separation:
        covariance = solution.inverse
        if not likelihood.canonical:
            covariance = invert(objective.information(solution.point), separation.free)[0]
    else:
        covariance = covariance_at(objective, solution.point, solution.inverse if likelihood.canonical else None)
    return assemble(design, objective, solution, covariance, notes, separation)


def _finish(objective: Objective, stalled: Solution, separation: Separation | None) -> Solution:
    """Go on from where the solver stalled, without the separated margins."""
    if separation is None:
        return minimise(objective, stalled.point)
    if not separation.free.any():
        return Solution(np.zeros(objective.size), 0.0, np.zeros((objective.size, objective.size)), True, 0)
    tied = objective.on(replace(objective.rows, certain=separation.certain))
    solution = minimise(tied, stalled.point - separation.projector @ stalled.point, free=separation.free)
    return replace(solution, point=solution.point - separation.projector @ solution.point)


def likelihood_of(fit: RegressionFit) -> Likelihood:
    if fit.scale is SOFTMAX:
        return Multinomial(len(fit.classes), symmetric=fit.shrunk)
    return Cumulative(len(fit.classes)) if fit.scale is CUMULATIVE else Binary(LINKS[fit.scale.id], fit.event)
