"""What a regression estimates, as plain data: its equations, its parameters, and the rows of its table."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.encoding import DesignColumn

INTERCEPT = "(Intercept)"


class State(StrEnum):
    ESTIMATED = "estimated"
    UNBOUNDED = "unbounded"
    SET_ASIDE = "set aside"


@dataclass(frozen=True)
class Coefficient:
    """A number that means nothing is NaN."""

    term: str
    equation: str  # The class whose equation it is in, for a multinomial fit; otherwise empty.
    column: DesignColumn | None  # None for an intercept or a cut point.
    state: State
    estimate: float = math.nan
    std_error: float = math.nan
    statistic: float = math.nan  # z or t.
    p_value: float = math.nan
    low: float = math.nan  # The 95% Wald interval.
    high: float = math.nan


@dataclass(frozen=True, eq=False)
class Equations:
    """Equation e is `at_centre[e] + (x - centre) @ slopes[:, e]`. Only a column with a large offset has a centre."""

    centre: Floats
    at_centre: Floats
    slopes: Floats  # Indexed [design column, equation]; zero for a column that is set aside.

    @property
    def intercepts(self) -> Floats:
        return self.at_centre - self.centre @ self.slopes

    def __call__(self, x: Floats) -> Floats:
        return (self.slopes.T @ (x - self.centre if self.centre.any() else x).T).T + self.at_centre


@dataclass(frozen=True, eq=False)
class Parameters:
    """The fitted parameters, in the order of the coefficient table, with intercepts and cuts taken at the centre."""

    columns: Ints  # The design column that each multiplies, or -1 for an intercept or cut.
    equations: Ints  # The equation that each is in, or -1 for a slope that they all share.
    values: Floats
    covariance: Floats | None  # None where standard errors would mean nothing.
    unbounded: Bools  # These are about the coefficients as shown, with intercepts and cuts at zero.
    # Under separation: columns that span the changes to `values` which the data leave open.
    undetermined: Floats | None = None

    def moved(self, offset: Floats) -> tuple[Floats, Floats | None]:
        """The values and covariance that the parameters would have if the centre moved by `offset`."""
        shift, constants = intercept_shift(offset, self.columns, self.equations), self.columns < 0
        values = self.values.copy()
        values[constants] = shift @ values
        if self.covariance is None:
            return values, None
        covariance = self.covariance.copy()
        covariance[constants] = shift @ covariance
        covariance[:, constants] = covariance @ shift.T
        return values, covariance


def intercept_shift(offset: Floats, columns: Ints, equations: Ints) -> Floats:
    """The matrix that takes parameters to their intercepts or cuts at a centre moved by `offset`."""
    factors = np.append(offset, 1.0)[columns]
    return np.where(equations < 0, -factors, factors * (equations[columns < 0, None] == equations))
