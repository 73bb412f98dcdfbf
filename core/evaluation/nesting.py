"""Tests whether the terms that one regression adds to another earn their place."""

import math
from dataclasses import dataclass
from itertools import permutations

from scipy.special import chdtrc, fdtrc

from core.analysis import Analysis
from core.encoding import Term
from core.evaluation.comparison import compared
from core.methods.regression.fit import RegressionFit
from core.notes import Refusal
from core.project import Model


@dataclass(frozen=True, eq=False)
class Regression:
    model: Model
    fit: RegressionFit

    @property
    def terms(self) -> set[frozenset[str]]:
        return {frozenset(term) for term in self.model.terms}

    def is_inside(self, other: "Regression") -> bool:
        # An interaction's columns depend on the reference levels; a main effect spans the same space under any.
        same_coding = self.model.references == other.model.references or all(len(term) == 1 for term in self.terms)
        return self.fit.scale is other.fit.scale and self.terms < other.terms and same_coding


@dataclass(frozen=True, eq=False)
class NestedTest:
    smaller: Model
    larger: Model
    added: list[Term]
    name: str  # Of the statistic: χ² for a likelihood ratio, or F for least squares.
    statistic: float
    df: int
    p_value: float


def regressions(analysis: Analysis) -> list[Regression]:
    """The project's regressions that can be fitted, on the rows that they share."""
    found = []
    for each in compared(analysis):
        try:
            if issubclass(each.method.produces, RegressionFit) and isinstance(each.fit, RegressionFit):
                found.append(Regression(each.model, each.fit))
        except Refusal:
            continue
    return found


def nested_tests(fitted: list[Regression]) -> list[NestedTest]:
    """Each model against the next larger ones. A penalised or unconverged fit has no maximised likelihood to test."""
    plain = [each for each in fitted if each.fit.converged and not each.fit.penalty]
    return [
        _test(smaller, larger)
        for smaller, larger in permutations(plain, 2)
        if smaller.is_inside(larger) and not any(smaller.is_inside(each) and each.is_inside(larger) for each in plain)
    ]


def _test(smaller: Regression, larger: Regression) -> NestedTest:
    fit = larger.fit
    df, gain = fit.parameter_count - smaller.fit.parameter_count, max(smaller.fit.deviance - fit.deviance, 0.0)
    added = [term for term in larger.model.terms if frozenset(term) not in smaller.terms]
    if math.isinf(fit.test_df):
        name, statistic = "χ²", gain if df > 0 else math.nan
        p_value = chdtrc(df, statistic)
    else:
        name, statistic = "F", gain / df / (fit.deviance / fit.test_df) if df > 0 and fit.deviance > 0 else math.nan
        p_value = fdtrc(df, fit.test_df, statistic)
    return NestedTest(smaller.model, larger.model, added, name, statistic, df, float(p_value))
