"""Minimises loss / cases + λ·penalty on standardised slopes, where the penalty is ½‖b‖² (ridge) or ‖b‖₁ (lasso)."""

import math
from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats
from core.design import Design
from core.methods.collinearity import Redundancy, is_constant
from core.methods.regression.likelihoods import Likelihood
from core.methods.regression.objective import Evaluation, Objective
from core.methods.regression.rows import Block, Rows
from core.progress import checkpoint

_MOST_ITERATIONS = 100
_FEW_COLUMNS = 50  # With more, the lasso works only on those that may be in use.


class PenalisedProblem:
    """It keeps its last answer, so that solving along a falling sequence of strengths is cheap."""

    def __init__(self, design: Design, likelihood: Likelihood, lasso: bool) -> None:
        rows, self.redundancy = _standardised(design)
        self.objective = Objective(likelihood, rows)
        self.lasso, self.cases = lasso, design.total
        self.wide = rows.width >= len(design.y)
        self.converged, self.iterations = True, 0
        self._axes: Floats | None = None
        self._inner = self._rotated() if self.wide and not lasso else self.objective
        self._point = self._inner.null_point(design.counts)
        self._here: Evaluation | None = None
        self._null = self.objective.null_point(design.counts)

    def _rotated(self) -> Objective:
        """Ridge slopes lie in the span of the rows, so wide data need only as many columns as they have rows."""
        rows = self.objective.rows
        self._axes, triangle = np.linalg.qr(rows.block(slice(None)).z / rows.spread[:, None])
        width = len(triangle)
        rotated = replace(rows, x=triangle.T, columns=np.arange(width), centre=np.zeros(width), spread=np.ones(width))
        return self.objective.on(rotated)

    def strongest_useful(self) -> float:
        """The least strength at which the lasso leaves every slope at zero."""
        gradient = self.objective.evaluate(self._null, False).gradient
        return float(np.abs(gradient[self.objective.layout[0] >= 0]).max(initial=0)) / self.cases

    def solve(self, strength: float, tolerance: float) -> Floats:
        """The best point of `objective`, to within `tolerance` as a share of the loss."""
        price = strength * self.cases
        if self.lasso and self._inner.rows.width > _FEW_COLUMNS:
            return self._solve_by_columns(price, tolerance)
        answer, self._point, self._here = self._descend(self._inner, self._point, self._here, price, tolerance)
        if self._axes is None:
            return answer
        matrix = self._inner.likelihood.unpack(answer)
        return self._inner.likelihood.pack(np.column_stack([matrix[:, 0], matrix[:, 1:] @ self._axes.T]))

    def _solve_by_columns(self, price: float, tolerance: float) -> Floats:
        objective, point = self._inner, self._point.copy()
        positions = objective.layout[0]
        working = np.unique(positions[(point != 0) & (positions >= 0)])
        solved = False
        while True:
            self._here = self._here or objective.evaluate(point, False)
            excess = np.where((positions < 0) | np.isin(positions, working), 0, np.abs(self._here.gradient) - price)
            if solved and excess.max() <= 0:
                self._point = point
                return point
            keenest = np.argsort(-excess)[: max(20, len(working))]
            working = np.union1d(working, positions[keenest[excess[keenest] > 0]])
            inside = (positions < 0) | np.isin(positions, working)
            narrow = objective.on(objective.rows.using(working))
            point[inside], _, _ = self._descend(narrow, point[inside], None, price, tolerance)
            self._here, solved = None, True

    def _descend(
        self, objective: Objective, point: Floats, here: Evaluation | None, price: float, tolerance: float
    ) -> tuple[Floats, Floats, Evaluation]:
        """Proximal Newton steps. Gives the answer, then the last point that was evaluated, with its evaluation."""
        objective.check_memory()
        slopes = objective.layout[0] >= 0

        def total(at: Floats, loss: float) -> float:
            return loss + price * float(np.abs(at[slopes]).sum() if self.lasso else at[slopes] @ at[slopes] / 2)

        here = here or objective.evaluate(point, True)
        previous = math.inf
        for _ in range(_MOST_ITERATIONS):
            assert here.hessian is not None
            self.iterations += 1
            # The damping settles what the loss leaves open, such as a shift of every class's intercept.
            hessian = here.hessian + np.diag(1e-10 * here.hessian.diagonal() + 1e-14 * self.cases)
            if self.lasso:
                target = _lasso_minimum(hessian, hessian @ point - here.gradient, point, price, slopes)
            else:
                target = point - np.linalg.solve(
                    hessian + np.diag(price * slopes), here.gradient + price * slopes * point
                )
            step, level = target - point, total(point, here.loss)
            promise = float(step @ hessian @ step)
            if promise <= tolerance * level:
                return target, point, here
            refresh = not objective.costly or promise > min(previous / 30, level / 100)
            for _ in range(40):
                there = objective.evaluate(point + step, refresh)
                if total(point + step, there.loss) <= level * (1 + 1e-12):
                    break
                step = step / 2
            else:
                break
            point, here, previous = point + step, there if refresh else replace(there, hessian=here.hessian), promise
        # Near separation, a weak penalty leaves a valley so flat that the steps never quite end.
        self.converged &= promise < 1e-9 * level
        return point, point, here


def _lasso_minimum(hessian: Floats, linear: Floats, point: Floats, price: float, penalised: Bools) -> Floats:
    """The minimum of ½x'Hx - linear'x + price·‖x[penalised]‖₁, by guessing the signs and mending the guess."""
    point = point.copy()
    signs = np.sign(point) * penalised
    for _ in range(100 + 10 * len(point)):
        checkpoint()
        active = np.flatnonzero((signs != 0) | ~penalised)
        target = np.linalg.solve(hessian[active][:, active], linear[active] - price * signs[active])
        crossing = target * signs[active] < 0
        if crossing.any():
            old = point[active]
            shares = old[crossing] / (old[crossing] - target[crossing])
            point[active] = old + shares.min() * (target - old)
            dropped = active[crossing][shares <= shares.min()]
            point[dropped] = signs[dropped] = 0
            continue
        point[active] = target
        pull = linear - hessian @ point
        excess = np.abs(pull) - price * (1 + 1e-9)
        excess[active] = 0
        if excess.max() <= 0:
            break
        entering = excess >= excess.max() / 2
        signs[entering] = np.sign(pull[entering])
    return point


def _standardised(design: Design) -> tuple[Rows, Redundancy]:
    """The rows with standard deviations as their spreads. Only constant columns go: a penalty copes with the rest."""
    rows = Rows.of(design)

    def sums(block: Block) -> Floats:
        weighted = block.z * block.weights
        return np.array([weighted.sum(axis=1), np.einsum("cr,cr->c", weighted, block.z)])

    first, second = rows.total(sums, rows.width)
    squares = np.maximum(second - first**2 / design.total, 0)
    constant = is_constant(squares, first / design.total + rows.centre, design.total)
    kept = np.flatnonzero(~constant)
    standard = replace(rows, spread=np.sqrt(squares / design.total)).using(kept)
    return standard, Redundancy(kept, dict.fromkeys(np.flatnonzero(constant).tolist(), ()))
