"""Newton's method, which reuses and mends an old Hessian for as long as that makes quick progress."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.methods.regression.objective import Evaluation, Objective
from core.methods.triangles import invert_definite
from core.progress import checkpoint

MOST_ITERATIONS = 100
_LEAST_PIVOT = 1e-14
_LONGEST_STEP = 5.0  # In standard units, unless the point is itself further out.


@dataclass(frozen=True, eq=False)
class Solution:
    point: Floats
    loss: float
    inverse: Floats | None  # Of the Hessian.
    converged: bool
    iterations: int


def invert(hessian: Floats, free: Bools | None = None) -> tuple[Floats, bool]:
    """The inverse within the free parameters, and whether it is sound. An unsound one still leads downhill."""
    if free is not None:
        inverse = np.zeros_like(hessian)
        inverse[np.ix_(free, free)], sound = invert(hessian[np.ix_(free, free)])
        return inverse, sound
    norms = np.sqrt(np.maximum(hessian.diagonal(), 1e-200))
    scales = norms * norms[:, None]
    balanced = hessian / scales
    try:
        inverse = invert_definite(balanced)
        if 0 < inverse.diagonal().min(initial=1) <= inverse.diagonal().max(initial=1) < 1 / _LEAST_PIVOT:
            return inverse / scales, bool(hessian.diagonal().min(initial=1) > 1e-200)
    except np.linalg.LinAlgError:
        pass
    return np.linalg.inv(balanced + 1e-10 * np.eye(len(norms))) / scales, False


def minimise(
    objective: Objective,
    point: Floats,
    inverse: Floats | None = None,
    *,
    free: Bools | None = None,
    stall: float = 0.0,
    approximate: bool = False,
    trusted: bool = False,
    tolerance: float = 0.0,
    retreat: tuple[Floats, float] | None = None,
) -> Solution:
    """Converged means that a step with the true Hessian moves no row, which proves that the minimum is finite.

    - `inverse` is a guess at the inverse Hessian. If `trusted`, it is near enough to count as true for the first step.
    - The search gives up early if it crawls while a step promises less than `stall`.
    - An `approximate` objective has no true Hessian to give, so near the end its last one is mended.
    - `retreat` is another start and its loss, taken if better: a far outlier can ruin a start made from other rows.
    """
    tolerance = tolerance or (1e-6 if objective.costly and not approximate else 1e-8)
    here = objective.evaluate(point, inverse is None)
    if retreat is not None and not here.loss <= retreat[1] * (1 + 1e-9):
        point, here = retreat[0], objective.evaluate(retreat[0], True)
    previous = math.inf
    for iteration in range(1, MOST_ITERATIONS + 1):
        checkpoint()
        sound = approximate or (trusted and iteration == 1)
        if here.hessian is not None:
            inverse, sound = invert(here.hessian, free)
        assert inverse is not None
        step = -inverse @ here.gradient
        promise = -float(here.gradient @ step)
        negligible = tolerance**2 * abs(here.loss)
        if sound and promise <= 100 * negligible and objective.movement(point, step) < tolerance:
            return Solution(point + step, here.loss, inverse, True, iteration)
        slow = promise > previous / 10
        if here.hessian is not None and promise < stall and (slow or not sound):
            break
        refresh = promise > 0.01 if approximate else slow or promise < 10 * negligible or not objective.costly
        step, there = _descend(objective, point, here, step, refresh)
        if there is None:
            if here.hessian is not None:
                break
            here = objective.evaluate(point, True)
            continue
        if not refresh:
            inverse = _mended(inverse, step, there.gradient - here.gradient)
        point, here, previous = point + step, there, promise
    return Solution(point, here.loss, inverse, False, iteration)


def _descend(
    objective: Objective, point: Floats, here: Evaluation, step: Floats, hessian: bool
) -> tuple[Floats, Evaluation | None]:
    """Shorten the step until the loss does not rise by more than its rounding."""
    longest = max(_LONGEST_STEP, 2 * np.abs(point).max())
    step = step * (longest / max(longest, np.abs(step).max()))
    for attempt in range(25):
        there = objective.evaluate(point + step, hessian)
        if there.loss <= here.loss + 1e-11 * abs(here.loss):
            return step, there
        step = step / (2 if attempt < 3 else 8)
    return step, None


def _mended(inverse: Floats, step: Floats, change: Floats) -> Floats:
    """The BFGS update, which makes the inverse agree with how the gradient changed over the step."""
    bend = float(step @ change)
    if not bend > 1e-150:
        return inverse
    image = inverse @ change
    half = np.outer(step / bend, (1 + change @ image / bend) / 2 * step - image)
    return inverse + half + half.T
