"""A fitted regression: linear equations on some scale, their coefficients, and how well they fit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from core.blocks import Block
from core.lazy import cached_property
from core.methods.contract import Fit
from core.methods.regression.parameters import INTERCEPT, Coefficient, Equations, Parameters, State
from core.methods.regression.scales import CUMULATIVE, SOFTMAX, Scale
from core.parallel import map_blocks

TIE = 1e-4  # A separating direction is 1 or more from zero in the rows that it separates, and within this in the rest.


@dataclass(frozen=True, eq=False, kw_only=True)
class RegressionFit(Fit):
    """The scale says what the equations are.

    - One equation, for the event: identity, logit, probit or cloglog.
    - Softmax: one for each class. Without a penalty the first is zero, and has no coefficients.
    - Cumulative: equation j is logit P(Y <= j) = cut_j - x'b, so its `slopes` are minus the coefficients.

    Under separation the fit is the limit of `equations + t * direction` as t grows: see `linear_predictor`.
    """

    response: str
    scale: Scale
    equations: Equations
    direction: Equations | None = None
    parameters: Parameters
    kept: Ints  # The design columns that are not set aside.
    cases: float
    deviance: float  # For least squares, the residual sum of squares.
    null_deviance: float
    residual_quantiles: tuple[float, ...] = ()  # From least to greatest, by quarters. Two classes only; not for folds.
    estimator: str = "maximum likelihood"
    penalty: str = ""  # Empty, or firth, ridge or lasso.
    strength: float = 0.0  # Of a ridge or lasso penalty.
    names_equations: bool = False
    converged: bool = True
    iterations: int = 0

    @property
    def intercepts(self) -> Floats:
        """One for each equation. They are the cut points of a cumulative fit."""
        return self.equations.intercepts

    @property
    def slopes(self) -> Floats:
        return self.equations.slopes

    @property
    def shrunk(self) -> bool:
        """Whether a ridge or lasso penalty applies, which leaves no tests, intervals or information criteria."""
        return self.penalty in ("ridge", "lasso")

    @property
    def odds_ratios(self) -> bool:
        """Whether exp(slope) is an odds ratio. With an equation for every class, only their differences give one."""
        return self.scale.odds_ratios and not (self.shrunk and self.scale is SOFTMAX)

    @property
    def parameter_count(self) -> int:
        return len(self.parameters.values)

    @property
    def residual_df(self) -> float:
        """NaN if weights that are not counts add up to less than the parameters."""
        return self.cases - self.parameter_count if self.cases >= self.parameter_count else math.nan

    @property
    def test_df(self) -> float:
        """The degrees of freedom of the coefficients' t tests; infinite for z tests."""
        return math.inf

    @property
    def aic(self) -> float:
        return self._criterion(2)

    @property
    def bic(self) -> float:
        return self._criterion(math.log(self.cases))

    def _criterion(self, price: float) -> float:
        return math.nan if self.shrunk else self.deviance + price * self.parameter_count

    # Predictions.

    def linear_predictor(self, x: Floats) -> Floats:
        """The equations' values, indexed [row, equation].

        Under separation a value is infinite, with the direction's sign, where the direction is more than TIE from
        zero. For softmax, it is minus infinity where the direction is more than TIE below the row's greatest.
        """
        values = self.equations(x)
        if self.direction is None:
            return values
        pull = self.direction(x)
        if self.scale is SOFTMAX:
            pull -= pull.max(axis=1, keepdims=True)
        return np.where(np.abs(pull) > TIE, np.copysign(np.inf, pull), values)

    def probabilities(self, values: Floats) -> Floats:
        """The class probabilities for the values that `linear_predictor` gives."""
        shares = self.scale.inverse(values)
        if self.scale is SOFTMAX:
            return shares
        if self.scale is CUMULATIVE:
            return np.maximum(np.diff(shares, axis=1, prepend=0, append=1), 0)
        return np.hstack([1 - shares, shares] if self.event else [shares, 1 - shares])

    def predict(self, x: Floats) -> Floats:
        result = np.empty((len(x), len(self.classes)))

        def fill(rows: slice) -> None:
            result[rows] = self.probabilities(self.linear_predictor(x[rows]))

        map_blocks(fill, len(x), max(x.shape[1] // 4, len(self.classes)))
        return result

    def interval(self, x: Floats) -> tuple[Floats, Floats] | None:
        """The ends of 95% confidence intervals, each shaped like `predict(x)`; NaN where separation decides.

        With more than two classes they come from the delta method on each class's log-odds against the rest.
        """
        from core.methods.regression.intervals import probability_interval

        return None if self.parameters.covariance is None else probability_interval(self, x)

    # Coefficients.

    @cached_property
    def critical_value(self) -> float:
        """How many standard errors make half of a 95% interval."""
        from scipy.special import stdtrit

        return float(stdtrit(self.test_df, 0.975))

    @cached_property
    def coefficients(self) -> tuple[Coefficient, ...]:
        from scipy.special import stdtr

        parameters = self.parameters
        values, covariance = parameters.moved(-self.equations.centre)
        estimates = np.where(parameters.unbounded, np.nan, values)
        variances = np.nan if covariance is None else covariance.diagonal()
        errors = np.sqrt(np.where(parameters.unbounded, np.nan, variances))
        statistics = estimates / errors
        reach = self.critical_value * errors
        p_values = 2 * stdtr(self.test_df, -np.abs(statistics))
        numbers = np.column_stack([estimates, errors, statistics, p_values, estimates - reach, estimates + reach])
        places = list(zip(parameters.equations.tolist(), parameters.columns.tolist(), strict=True))
        position = {place: index for index, place in enumerate(places)}

        def coefficient(equation: int, column: int) -> Coefficient:
            source = self.encoding.columns[column] if column >= 0 else None
            term = source.name if source else self._constant_name(equation)
            owner = self.classes[equation if self.scale is SOFTMAX else self.event] if self.names_equations else ""
            if (index := position.get((equation, column))) is None:
                return Coefficient(term, owner, source, State.SET_ASIDE)
            state = State.UNBOUNDED if parameters.unbounded[index] else State.ESTIMATED
            return Coefficient(term, owner, source, state, *numbers[index].tolist())

        columns = range(len(self.encoding.columns))
        equations = [equation for equation, column in places if column < 0]
        if self.scale is CUMULATIVE:
            return (*(coefficient(cut, -1) for cut in equations), *(coefficient(-1, column) for column in columns))
        return tuple(coefficient(equation, column) for equation in equations for column in (-1, *columns))

    def _constant_name(self, equation: int) -> str:
        return "|".join(self.classes[equation : equation + 2]) if self.scale is CUMULATIVE else INTERCEPT

    # Summaries.

    def statistics(self) -> dict[str, float]:
        """The figures of the whole fit, by their JSON keys."""
        from scipy.special import chdtrc

        figures = {"deviance": self.deviance, "null_deviance": self.null_deviance}
        figures["mcfadden_r_squared"] = 1 - self.deviance / self.null_deviance
        if self.shrunk:
            return figures | {"strength": self.strength}
        figures |= {"residual_df": self.residual_df, "aic": self.aic, "bic": self.bic}
        slopes = self.parameter_count - len(self.classes) + 1
        if slopes and self.converged and not self.penalty:
            gain = max(self.null_deviance - self.deviance, 0.0)
            figures |= {"chi_squared": gain, "model_df": slopes, "p_value": float(chdtrc(slopes, gain))}
        return figures

    def describe(self) -> Iterator[Block]:
        from core.methods.regression import tables

        yield tables.coefficient_table(self)
        yield tables.statistics_table(self)
        if self.residual_quantiles:
            yield tables.residual_table(self)

    def facts(self) -> dict[str, Any]:
        def row(c: Coefficient) -> dict[str, Any]:
            numbers = {"estimate": c.estimate, "std_error": c.std_error, "statistic": c.statistic}
            numbers |= {"p_value": c.p_value, "low": c.low, "high": c.high}
            owner = {"class": c.equation} if c.equation else {}
            return {"term": c.term, **owner, "state": c.state.value, **_finite(numbers)}

        return {
            "coefficients": [row(coefficient) for coefficient in self.coefficients],
            "statistics": _finite(self.statistics()),
            "residual_quantiles": list(self.residual_quantiles),
            "converged": self.converged,
        }


def _finite(numbers: dict[str, float]) -> dict[str, float | None]:
    return {key: value if math.isfinite(value) else None for key, value in numbers.items()}
