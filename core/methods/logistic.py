"""Logistic regression: link(P(event)) = b0 + x'b."""

from core.design import Design
from core.fixes import set_option
from core.frozen import Settings
from core.methods.contract import Fit, Method
from core.methods.regression.firth import fit_firth
from core.methods.regression.fit import RegressionFit
from core.methods.regression.likelihoods import LINKS, Binary
from core.methods.regression.maximum_likelihood import fit_likelihood
from core.methods.regression.penalties import PENALTY, STRENGTH, USE_RIDGE, fit_penalised
from core.notes import Action
from core.options import Choice, Flag

USE_FIRTH = Action(
    "Use Firth's logistic regression",
    lambda project: project.with_method("logistic").with_option("link", "logit").with_option("firth", True),
    flag="--method logistic --link logit --firth",
)


def fit(design: Design, settings: Settings, start: Fit | None) -> RegressionFit:
    if settings["firth"]:
        return fit_firth(design, start)
    likelihood = Binary(LINKS[settings["link"]], design.event)
    if settings["penalty"] != "none":
        return fit_penalised(design, likelihood, settings)
    firth = set_option("Use Firth's penalty", "firth", True) if settings["link"] == "logit" else USE_FIRTH
    return fit_likelihood(design, likelihood, start, (firth, USE_RIDGE))


METHOD = Method(
    id="logistic",
    label="Logistic regression",
    short_label="Logistic",
    summary="Models the odds of the event, with an effect and a test for each predictor.",
    rank=10,
    produces=RegressionFit,
    fit=fit,
    options=(
        Choice(
            "link",
            "Link",
            "logit",
            tuple(LINKS),
            ("Logit", "Probit", "Complementary log-log"),
            help="The curve from the equation to the probability. Only the logit gives odds ratios.",
        ),
        Flag(
            "firth",
            "Firth's penalty",
            False,
            help="Lessens the bias of small samples, and keeps every estimate finite under separation.",
            when=lambda settings: settings["link"] == "logit",
        ),
        PENALTY,
        STRENGTH,
    ),
    most_classes=2,
)
