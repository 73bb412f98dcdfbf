"""Proportional odds: logit P(Y <= j) = cut_j - x'b."""

from core.design import Design
from core.frozen import Settings
from core.methods.contract import Fit, Method
from core.methods.regression.fit import RegressionFit
from core.methods.regression.likelihoods import Cumulative
from core.methods.regression.maximum_likelihood import fit_likelihood


def fit(design: Design, settings: Settings, start: Fit | None) -> RegressionFit:
    return fit_likelihood(design, Cumulative(len(design.classes)), start)


METHOD = Method(
    id="ordinal",
    label="Proportional odds",
    short_label="Ordinal",
    summary="For ordered classes. Each predictor has one effect, on the odds of being in a higher class.",
    rank=30,
    produces=RegressionFit,
    fit=fit,
    fewest_classes=3,
    needs_order=True,
)
