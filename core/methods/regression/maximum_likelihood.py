"""Fits a likelihood without a penalty, and takes it to its limit if the data are separated."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core import limits, wording
from core.arrays import Floats
from core.design import Design
from core.methods.collinearity import Redundancy, find_redundant
from core.methods.contract import Fit
from core.methods.regression.fit import Parameters, RegressionFit, intercept_shift
from core.methods.regression.likelihoods import LINKS, Binary, Cumulative, Likelihood, Multinomial
from core.methods.regression.newton import Solution, invert, minimise
from core.methods.regression.objective import Evaluation, Objective
from core.methods.regression.rows import Block, Rows, scatter_of
from core.methods.regression.scales import CUMULATIVE, SOFTMAX
from core.methods.regression.separation import Margins, Separation, find_separation
from core.methods.regression.separation_notes import separation_note
from core.methods.triangles import cholesky
from core.notes import Action, Note, warning
from core.progress import report
from core.quantiles import quantiles

_FAR = 1e3  # In spreads.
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


def covariance_at(objective: Objective, point: Floats, inverse: Floats | None = None) -> Floats:
    """The inverse of the information, which the caller may already have.

    A cross-product of nearly collinear columns, such as year and year², has lost digits. It is then made again from
    columns turned to be uncorrelated.
    """
    inverse = invert(objective.information(point))[0] if inverse is None else inverse
    rows, (positions, equations) = objective.rows, objective.layout
    first = np.flatnonzero((positions >= 0) & (equations == equations[-1]))
    errors = np.sqrt(inverse.diagonal()[first])
    correlation = inverse[first][:, first] / errors / errors[:, None]
    with suppress(np.linalg.LinAlgError):
        if cholesky(correlation).diagonal().min(initial=1) > 1e-3:
            return inverse
    sizes, axes = np.linalg.eigh(correlation + correlation.T)
    # Takes slopes of the turned columns to those of a point.
    rotation = errors[:, None] * axes * np.sqrt(np.abs(sizes) + 1e-15)
    turned = objective.on(replace(rows, rotation=rotation.T / rows.spread, spread=np.ones(rows.width)))
    back = np.eye(objective.size)
    for equation in np.unique(equations[positions >= 0]):
        slopes = (positions >= 0) & (equations == equation)
        back[np.ix_(slopes, slopes)] = rotation
    return back @ invert(turned.information(np.linalg.solve(back, point).astype(float)))[0] @ back.T


def unconverged_note(
    design: Design, objective: Objective, solution: Solution, remedies: tuple[Action, ...] = ()
) -> Note:
    text = f"The fit of {design.response} did not converge, so its estimates are not final and have no standard errors."
    positions, _ = objective.layout
    if solution.inverse is not None and objective.rows.width:
        doubts = np.abs(solution.inverse.diagonal()) * (positions >= 0)
        vague = objective.rows.columns[np.unique(positions[(doubts >= doubts.max() / 100) & (positions >= 0)])]
        text += (
            f" The data hardly settle the effect of {wording.listing(design.names[column] for column in vague)}: "
            "look there for extreme values, near duplicates, or classes that barely overlap."
        )
    return warning(text, *remedies)


def independent_objective(design: Design, likelihood: Likelihood) -> tuple[Objective, tuple[Note, ...]]:
    """The objective without the constant and collinear columns, and what to say about those."""
    rows = Rows.of(design)
    limits.require_memory(8 * 8 * rows.width**2, f"A regression on {rows.width:,} columns")
    # Columns that are independent in some rows are independent in all, so a sample usually settles it.
    sample = rows.scattered(500 + 10 * rows.width)
    redundancy = _redundancy(sample)
    if redundancy.aside and sample is not rows:
        redundancy = _redundancy(rows)
    objective = Objective(likelihood, rows.using(redundancy.kept) if redundancy.aside else rows)
    objective.check_memory()
    if len(redundancy.aside) > 1 and len(redundancy.kept) + 1 == len(design.y):
        text = (
            f"There are more columns ({rows.width:,}) than rows ({len(design.y):,}), so some must be collinear with "
            f"earlier ones. Set aside: {wording.listing(design.names[column] for column in redundancy.aside)}."
        )
        return objective, (warning(text),)
    return objective, redundancy.notes(design.encoding)


def _redundancy(rows: Rows) -> Redundancy:
    def weigh(block: Block) -> Floats:
        # Any weights give the same answer. These keep a far outlier from drowning the other rows' digits.
        return (block.weights > 0) / (1 + (rows.lengths(block) / _FAR) ** 2)

    return find_redundant(*scatter_of(rows, weigh))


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
    held = replace(objective.rows, x=removed.x, y=removed.y, weights=removed.weights, present=None)
    lost = objective.on(held).evaluate(point, True)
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


def likelihood_of(fit: RegressionFit) -> Likelihood:
    if fit.scale is SOFTMAX:
        return Multinomial(len(fit.classes), symmetric=fit.shrunk)
    return Cumulative(len(fit.classes)) if fit.scale is CUMULATIVE else Binary(LINKS[fit.scale.id], fit.event)


def null_deviance(counts: Floats) -> float:
    return -2 * float(counts @ np.log(counts / counts.sum()))


def assemble(
    design: Design,
    objective: Objective,
    solution: Solution,
    covariance: Floats | None,
    notes: tuple[Note, ...],
    separation: Separation | None = None,
) -> RegressionFit:
    """The fit, in the units of the data."""
    rows, units, likelihood = objective.rows, objective.units, objective.likelihood
    positions, equations = objective.layout
    columns = np.append(rows.columns, -1)[positions]
    unbounded, direction, undetermined = np.zeros(objective.size, dtype=bool), None, None
    if separation:
        drifts = separation.open_directions * separation.undetermined[:, None]
        shift = intercept_shift(-rows.centre / rows.spread, positions, equations)
        unbounded = separation.undetermined.copy()
        unbounded[positions < 0] = separation.drifts(shift * separation.undetermined)
        direction = objective.equations(separation.direction * separation.undetermined)
        undetermined = drifts / units[:, None]
    covariance = None if covariance is None else covariance / units / units[:, None]
    fit = RegressionFit(
        encoding=design.encoding,
        classes=design.classes,
        event=design.event,
        priors=design.shares,
        notes=notes,
        response=design.response,
        scale=likelihood.scale,
        equations=objective.equations(solution.point),
        direction=direction,
        parameters=Parameters(columns, equations, solution.point / units, covariance, unbounded, undetermined),
        kept=rows.columns,
        cases=design.total,
        deviance=2 * solution.loss,
        null_deviance=null_deviance(design.counts),
        converged=solution.converged,
        iterations=solution.iterations,
    )
    if likelihood.equations > 1 or design.whole is not None:
        return fit
    matrix = objective.matrix(solution.point)
    residuals = np.concatenate(rows.map(lambda block: likelihood.residuals(block, matrix), objective.light_width))
    present = residuals if rows.present is None else residuals[rows.present]
    return replace(fit, residual_quantiles=tuple(quantiles(present, design.weights, np.linspace(0, 1, 5)).tolist()))
