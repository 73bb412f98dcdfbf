"""Variance inflation factors, generalised to terms of several columns as by Fox and Monette."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.design import Design
from core.encoding import Term
from core.methods.collinearity import find_redundant
from core.methods.regression.fit import RegressionFit
from core.methods.regression.newton import invert
from core.methods.regression.rows import Rows, scatter_of
from core.methods.regression.scales import SOFTMAX

_LARGEST_LOG = 709  # Of a float.


@dataclass(frozen=True)
class Inflation:
    term: Term
    df: int  # Zero if all of its columns are set aside.
    log_factor: float  # NaN if `df` is zero.

    @property
    def factor(self) -> float:
        return math.inf if self.log_factor > _LARGEST_LOG else math.exp(self.log_factor)

    @property
    def widening(self) -> float:
        """GVIF^(1/2df): how many times larger the term's standard errors are than if it overlapped with nothing."""
        return math.exp(self.log_factor / (2 * self.df)) if self.df else math.nan


def uses_covariance(fit: RegressionFit) -> bool:
    """Whether the fit has one finite slope for each column, with a covariance to read the factors from."""
    return fit.parameters.covariance is not None and fit.direction is None and fit.scale is not SOFTMAX


def inflation(design: Design, fit: RegressionFit) -> list[Inflation]:
    """As R's `car::vif`. For other fits, the factors that least squares on the same columns would have."""
    columns, matrix = _slope_covariance(fit) if uses_covariance(fit) else _scatter(design)
    scales = np.sqrt(matrix.diagonal())
    correlation = matrix / scales / scales[:, None]
    inverse = invert(correlation)[0]
    members: dict[Term, list[int]] = {term: [] for term in fit.encoding.terms}
    for position, column in enumerate(columns):
        members[fit.encoding.columns[column].term].append(position)

    def log_factor(own: list[int]) -> float:
        # det(R₁₁) det(R₂₂) / det(R), which is the same for a matrix and its inverse.
        return sum(float(np.linalg.slogdet(each[np.ix_(own, own)])[1]) for each in (correlation, inverse))

    return [Inflation(term, len(own), log_factor(own) if own else math.nan) for term, own in members.items()]


def _slope_covariance(fit: RegressionFit) -> tuple[Ints, Floats]:
    slopes, covariance = fit.parameters.columns >= 0, fit.parameters.covariance
    assert covariance is not None
    return fit.parameters.columns[slopes], covariance[np.ix_(slopes, slopes)]


def _scatter(design: Design) -> tuple[Ints, Floats]:
    scatter, means, total = scatter_of(Rows.of(design), lambda block: block.weights)
    kept = find_redundant(scatter, means, total).kept
    return kept, scatter[np.ix_(kept, kept)]
