"""Leverage and Cook's distance for a two-class regression, as R's `hatvalues` and `cooks.distance` give them."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.design import Design
from core.methods.regression.fit import RegressionFit
from core.methods.regression.likelihoods import LINKS
from core.methods.regression.scales import IDENTITY
from core.parallel import map_blocks

_ALONE = 1 - 1e-8  # A leverage from here up means that one case settles a coefficient by itself.


@dataclass(frozen=True, eq=False)
class Influence:
    """An entry for each row of the design. A weighted row gives the figures for one of its cases."""

    leverage: Floats
    cook: Floats  # NaN where the leverage is 1.


def influence(design: Design, fit: RegressionFit) -> Influence:
    covariance, x, centre = fit.parameters.covariance, design.x, fit.equations.centre[fit.kept]
    assert covariance is not None
    leverage, cook = np.empty((2, len(x)))
    share = np.minimum(design.weights, 1)  # A row that weighs less than a case can lose only what it has.

    def fill(rows: slice) -> None:
        z = np.column_stack([np.ones(len(x[rows])), x[rows][:, fit.kept] - centre])
        precision, squares = _working_values(fit, fit.equations(x[rows])[:, 0], design.y[rows] == fit.event)
        hats = np.minimum(np.einsum("rc,rc->r", z @ covariance, z) * precision * share[rows], 1)
        rest = np.where(hats < _ALONE, 1 - hats, np.nan)
        leverage[rows], cook[rows] = hats, squares * share[rows] * hats / (fit.parameter_count * rest**2)

    map_blocks(fill, len(x), x.shape[1])
    return Influence(leverage, cook)


def _working_values(fit: RegressionFit, values: Floats, is_event: Bools) -> tuple[Floats | float, Floats]:
    """The information that a case holds about its equation's value, and its squared Pearson residual."""
    if fit.scale is IDENTITY:
        precision = fit.residual_df / fit.deviance
        return precision, (is_event - values) ** 2 * precision
    # The slope of the probability over p, and over 1 - p, each kept exact in the tails.
    up, down = (np.maximum(LINKS[fit.scale.id].terms(values, np.array([sign]))[1], 1e-150) for sign in (1.0, -1.0))
    return up * down, np.where(is_event, up / down, down / up)
