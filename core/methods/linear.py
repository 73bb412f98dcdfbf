"""The linear probability model: least squares on 1 for the event and 0 for the other class."""

import math
from dataclasses import dataclass, fields, replace

import numpy as np

from core import wording
from core.arrays import Floats
from core.design import Design
from core.fixes import use_method
from core.frozen import Settings
from core.methods.contract import Fit, Method
from core.methods.regression.assembly import assemble, covariance_at, independent_objective, unconverged_note
from core.methods.regression.fit import RegressionFit
from core.methods.regression.likelihoods import Derivatives, Likelihood
from core.methods.regression.newton import Solution, invert
from core.methods.regression.rows import Block, cross_product, products
from core.methods.regression.scales import IDENTITY
from core.notes import Note, warning


class _Squares(Likelihood):
    """Half the sum of squares."""

    scale = IDENTITY
    equations = 1

    def __init__(self, event: int) -> None:
        self.event = event

    def residuals(self, block: Block, matrix: Floats) -> Floats:
        return (block.y == self.event) - self.values(matrix, block.z)[0]

    def derivatives(self, block: Block, matrix: Floats, hessian: bool) -> Derivatives:
        residuals = self.residuals(block, matrix)
        pull = residuals * block.weights
        curvature = cross_product(block.z, block.weights) if hessian else None
        return np.dot(pull, residuals) / 2, -products(pull[None], block.z)[0], curvature


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearFit(RegressionFit):
    """Its scores are not clipped, so they can fall outside [0, 1]."""

    outside: float  # The share of training cases for which they do.

    @property
    def test_df(self) -> float:
        return self.residual_df

    def _criterion(self, price: float) -> float:
        """R's, for normal errors, with their variance as one more parameter."""
        if self.parameters.covariance is None:
            return math.nan
        minus_twice_log_likelihood = self.cases * (math.log(2 * math.pi * self.deviance / self.cases) + 1)
        return minus_twice_log_likelihood + price * (self.parameter_count + 1)

    def statistics(self) -> dict[str, float]:
        from scipy.special import fdtrc

        df, slopes = self.residual_df, self.parameter_count - 1
        variance = math.nan if self.parameters.covariance is None else self.deviance / df
        explained = max(self.null_deviance - self.deviance, 0.0)
        f = explained / slopes / variance if slopes else math.nan
        return {
            "r_squared": explained / self.null_deviance,
            "adjusted_r_squared": 1 - variance * (self.cases - 1) / self.null_deviance,
            "residual_std_error": math.sqrt(variance),
            "residual_df": df,
            "f_statistic": f,
            "model_df": slopes,
            "p_value": float(fdtrc(slopes, df, f)),
            "aic": self.aic,
            "bic": self.bic,
            "share_outside": self.outside,
        }


def fit(design: Design, settings: Settings, start: Fit | None) -> LinearFit:
    squares = _Squares(design.event)
    objective, notes = independent_objective(design, squares)
    point = np.zeros(objective.size)
    # The Hessian is the same everywhere. The second step only mends the rounding of the first.
    here = objective.evaluate(point, True)
    assert here.hessian is not None
    inverse, sound = invert(here.hessian)
    for _ in range(2):
        point = point - inverse @ here.gradient
        here = objective.evaluate(point, False)

    solution = Solution(point, here.loss, inverse, sound, 1)
    df = design.total - objective.size
    covariance = None
    if not sound:
        notes += (unconverged_note(design, objective, solution),)
    elif df <= 0 or here.loss < 1e-20 * design.total:
        cause = "has as many coefficients as there are cases" if df <= 0 else f"gives {design.response} exactly"
        notes += (warning(f"The equation {cause}, so nothing is left to estimate its standard errors from."),)
    else:
        covariance = covariance_at(objective, point, inverse) * (2 * here.loss / df)

    matrix = objective.matrix(point)

    def outside(block: Block) -> float:
        return float(block.weights @ (np.abs(squares.values(matrix, block.z)[0] - 0.5) > 0.5 + 1e-9))

    share = sum(objective.rows.map(outside, objective.light_width)) / design.total
    if share:
        amount = wording.percent(share) if share >= 0.001 else "under 0.1%"
        text = (
            f"The fitted line is outside 0 to 1 for {amount} of the training cases, where it cannot be a probability."
        )
        notes += (Note(text, fixes=(use_method("Use logistic regression", "logistic"),)),)
    general = assemble(design, objective, solution, covariance, notes)
    general = replace(general, null_deviance=float(design.counts.prod()) / design.total, estimator="least squares")
    return LinearFit(**{field.name: getattr(general, field.name) for field in fields(general)}, outside=share)


METHOD = Method(
    id="linear",
    label="Linear probability",
    short_label="Linear",
    summary="A straight line through 0 and 1 by least squares. Easy to read, but it can go below 0 or above 1.",
    rank=40,
    produces=LinearFit,
    fit=fit,
    most_classes=2,
)
