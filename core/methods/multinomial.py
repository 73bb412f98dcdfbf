"""Multinomial logistic regression: log(P(class k) / P(first class)) = b0_k + x'b_k."""

from dataclasses import replace

from core.design import Design
from core.frozen import Settings
from core.methods.contract import Fit, Method
from core.methods.logistic import USE_FIRTH
from core.methods.regression.fit import RegressionFit
from core.methods.regression.likelihoods import LINKS, Binary, Multinomial
from core.methods.regression.maximum_likelihood import fit_likelihood
from core.methods.regression.penalties import PENALTY, STRENGTH, USE_RIDGE, fit_penalised


def fit(design: Design, settings: Settings, start: Fit | None) -> RegressionFit:
    classes, penalised = len(design.classes), settings["penalty"] != "none"
    likelihood = Binary(LINKS["logit"], design.event) if classes == 2 else Multinomial(classes, symmetric=penalised)
    if penalised:
        fitted = fit_penalised(design, likelihood, settings)
    else:
        fitted = fit_likelihood(design, likelihood, start, (USE_FIRTH, USE_RIDGE) if classes == 2 else (USE_RIDGE,))
    return replace(fitted, names_equations=True)


METHOD = Method(
    id="multinomial",
    label="Multinomial regression",
    short_label="Multinomial",
    summary="Logistic regression for any number of classes, with one equation for each against the first.",
    rank=20,
    produces=RegressionFit,
    fit=fit,
    options=(PENALTY, STRENGTH),
)
