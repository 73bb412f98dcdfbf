"""A test of each term given all the others that do not contain it: type II, as in R's `car::Anova`."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats
from core.design import Design
from core.encoding import Term
from core.methods.regression.fit import RegressionFit
from core.methods.regression.maximum_likelihood import likelihood_of
from core.methods.regression.newton import invert, minimise
from core.methods.regression.objective import Objective
from core.methods.regression.rows import Rows
from core.progress import counted

_TOLERANCE = 1e-5


@dataclass(frozen=True)
class TermTest:
    term: Term
    df: int  # Zero if all of its columns are set aside.
    statistic: float  # χ², or F for least squares. NaN if there is none.
    p_value: float


def slopes_of(fit: RegressionFit) -> dict[Term, Bools]:
    """For each term, which of the fit's parameters belong to it."""
    position = {term: index for index, term in enumerate(fit.encoding.terms)}
    owners = np.array([*(position[column.term] for column in fit.encoding.columns), -1])[fit.parameters.columns]
    return {term: owners == index for term, index in position.items()}


def wald_statistic(values: Floats, covariance: Floats, tested: Bools) -> float:
    """The χ² for the hypothesis that the `tested` values are all zero."""
    return float(values[tested] @ invert(covariance[np.ix_(tested, tested)])[0] @ values[tested])


def term_tests(design: Design, fit: RegressionFit, refit: bool) -> list[TermTest]:
    """Likelihood ratios if `refit`, and otherwise Wald's tests, which for least squares are the exact F tests."""
    from scipy.special import chdtrc, fdtrc

    values, covariance = fit.parameters.values, fit.parameters.covariance
    assert covariance is not None
    slopes, refitter = slopes_of(fit), _Refitter(design, fit) if refit else None
    interactions = [term for term in slopes if len(term) > 1]
    costs: dict[bytes, float] = {}

    def cost(dropped: Bools) -> float:
        """How much worse the fit is without these parameters."""
        if dropped.any() and dropped.tobytes() not in costs:
            costs[dropped.tobytes()] = (
                refitter.cost(dropped) if refitter else wald_statistic(values, covariance, dropped)
            )
        return costs.get(dropped.tobytes(), 0.0)

    def test(term: Term) -> TermTest:
        above = np.zeros(len(values), dtype=bool)
        for other in interactions:
            if set(term) < set(other):
                above |= slopes[other]
        df = int(slopes[term].sum())
        if not df:
            return TermTest(term, 0, math.nan, math.nan)
        gain = float(np.maximum(cost(above | slopes[term]) - cost(above), 0))
        if math.isinf(fit.test_df):
            return TermTest(term, df, gain, float(chdtrc(df, gain)))
        return TermTest(term, df, gain / df, float(fdtrc(df, fit.test_df, gain / df)))

    return [test(term) for term in counted(fit.encoding.terms, "Testing the terms")]


class _Refitter:
    """Fits again with some parameters held at zero, starting from where the full fit's curvature points."""

    def __init__(self, design: Design, fit: RegressionFit) -> None:
        rows = Rows.of(design).using(fit.kept)
        self._objective = Objective(likelihood_of(fit), replace(rows, centre=fit.equations.centre[fit.kept]))
        units, covariance = self._objective.units, fit.parameters.covariance
        assert covariance is not None
        self._point, self._inverse = fit.parameters.values * units, covariance * units * units[:, None]
        self._null = self._objective.null_point(design.counts), fit.null_deviance / 2
        self._deviance = fit.deviance

    def cost(self, dropped: Bools) -> float:
        """The rise in deviance; NaN if the smaller fit does not converge."""
        pull = self._inverse[:, dropped] @ invert(self._inverse[np.ix_(dropped, dropped)])[0]
        free = ~dropped
        start = (self._point - pull @ self._point[dropped]) * free
        inverse = (self._inverse - pull @ self._inverse[dropped]) * free * free[:, None]
        # The full fit is finite, so this one is too, and needs no last Hessian to prove it.
        solution = minimise(
            self._objective, start, inverse, free=free, approximate=True, tolerance=_TOLERANCE, retreat=self._null
        )
        return 2 * solution.loss - self._deviance if solution.converged else math.nan
