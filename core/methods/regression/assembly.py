"""The steps that every regression shares: its objective before the solver, and the fit that is made after it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core import limits, wording
from core.arrays import Floats
from core.design import Design
from core.methods.collinearity import Redundancy, find_redundant
from core.methods.regression.fit import RegressionFit
from core.methods.regression.likelihoods import Likelihood
from core.methods.regression.newton import Solution, invert
from core.methods.regression.objective import Objective
from core.methods.regression.parameters import Parameters, intercept_shift
from core.methods.regression.rows import Block, Rows, scatter_of
from core.methods.regression.separation import Separation
from core.methods.triangles import cholesky
from core.notes import Action, Note, warning
from core.quantiles import quantiles

_FAR = 1e3  # In spreads.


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
