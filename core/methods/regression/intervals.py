"""Confidence intervals for a regression's probabilities."""

import numpy as np

from core.arrays import Floats
from core.methods.regression.fit import RegressionFit
from core.methods.regression.scales import CUMULATIVE, SOFTMAX, logistic
from core.parallel import map_blocks


def probability_interval(fit: RegressionFit, x: Floats) -> tuple[Floats, Floats]:
    low, high = np.empty((2, len(x), len(fit.classes)))
    ends = _many_classes if fit.scale in (SOFTMAX, CUMULATIVE) else _two_classes

    def fill(rows: slice) -> None:
        with np.errstate(divide="ignore", invalid="ignore"):
            low[rows], high[rows] = ends(fit, x[rows])

    map_blocks(fill, len(x), fit.parameter_count)
    return low, high


def _two_classes(fit: RegressionFit, x: Floats) -> tuple[Floats, Floats]:
    values = fit.linear_predictor(x)
    reach = np.where(np.isfinite(values), _reach(fit, x, np.ones_like(values))[:, None], np.nan)
    one, other = fit.probabilities(values - reach), fit.probabilities(values + reach)
    return np.minimum(one, other), np.maximum(one, other)


def _many_classes(fit: RegressionFit, x: Floats) -> tuple[Floats, Floats]:
    values = fit.linear_predictor(x)
    shares, inverse = fit.probabilities(values), fit.scale.inverse(values)
    equations = np.arange(values.shape[1])
    reach = np.empty_like(shares)
    for k in range(len(fit.classes)):
        if fit.scale is SOFTMAX:
            derivatives = shares[:, [k]] * ((equations == k) - shares)
        else:
            derivatives = inverse * (1 - inverse) * ((equations == k) * 1.0 - (equations == k - 1))
        reach[:, k] = _reach(fit, x, derivatives)
    reach /= shares * (1 - shares)
    log_odds = np.log(shares / (1 - shares))
    return logistic(log_odds - reach), logistic(log_odds + reach)


def _reach(fit: RegressionFit, x: Floats, derivatives: Floats) -> Floats:
    """Half the interval of a quantity with these derivatives by the equations. NaN where the data leave it open."""
    parameters = fit.parameters
    assert parameters.covariance is not None
    # Position -1 stands for the intercept among the columns, and for a shared slope among the equations.
    factors = np.column_stack([x - fit.equations.centre, np.ones(len(x))])[:, parameters.columns]
    gradients = factors * np.column_stack([derivatives, -derivatives.sum(axis=1)])[:, parameters.equations]
    reach = fit.critical_value * np.sqrt(((gradients @ parameters.covariance) * gradients).sum(axis=1))
    if parameters.undetermined is not None:
        drift = np.abs(gradients @ parameters.undetermined).max(axis=1)
        reach[drift > 1e-6 * np.abs(derivatives).max(axis=1)] = np.nan
    return reach
