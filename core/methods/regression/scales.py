"""The scales that a regression's equations can be on, and how each turns into probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats


@dataclass(frozen=True)
class Scale:
    id: Literal["identity", "logit", "probit", "cloglog", "softmax", "cumulative"]
    name: str  # What an equation's value is, as in "the log-odds of Yes".
    odds_ratios: bool  # Whether exp(slope) is an odds ratio.
    # From the equations' values to the event's probability; for softmax, each class's; for cumulative, P(Y <= j).
    inverse: Callable[[Floats], Floats]


def logistic(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-values))


def _normal(values: Floats) -> Floats:
    from scipy.special import ndtr

    return ndtr(values)


def _gumbel(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return -np.expm1(-np.exp(values))


def _softmax(values: Floats) -> Floats:
    odds = np.exp(values - values.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


IDENTITY = Scale("identity", "probability", False, lambda values: values)
LOGIT = Scale("logit", "log-odds", True, logistic)
PROBIT = Scale("probit", "probit", False, _normal)
CLOGLOG = Scale("cloglog", "complementary log-log", False, _gumbel)
SOFTMAX = Scale("softmax", "log-odds", True, _softmax)
CUMULATIVE = Scale("cumulative", "cumulative log-odds", True, logistic)
