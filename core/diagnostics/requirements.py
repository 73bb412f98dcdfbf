"""What a fit must be for a diagnostic to mean anything, and what to say when it is not."""

from core.analysis import Analysis
from core.fixes import set_option
from core.methods.regression.fit import RegressionFit
from core.notes import Refusal


def is_regression(analysis: Analysis) -> bool:
    return issubclass(analysis.method.produces, RegressionFit)


def regression_of(analysis: Analysis) -> RegressionFit:
    fit = analysis.fit
    if not isinstance(fit, RegressionFit):
        raise Refusal(f"This needs a regression, and {analysis.model.name} is not one.")
    return fit


def unshrunk(analysis: Analysis, what: str) -> RegressionFit:
    """The fit, if it has no ridge or lasso penalty. `what` names the diagnostic, to follow "rules out"."""
    fit = regression_of(analysis)
    if fit.shrunk:
        raise Refusal(
            f"The {fit.penalty} penalty biases the estimates on purpose, which rules out {what}.",
            set_option("Use no penalty", "penalty", "none"),
        )
    return fit


def at_maximum(analysis: Analysis, what: str) -> RegressionFit:
    """The fit, if it is at a finite peak of its likelihood, as large-sample theory assumes."""
    fit = unshrunk(analysis, what)
    if fit.penalty:
        raise Refusal(
            f"Firth's estimates are not at the peak of the plain likelihood, which rules out {what}.",
            set_option("Turn off Firth's penalty", "firth", False),
        )
    if fit.direction is not None:
        raise Refusal(f"The classes are separated, so some estimates are unbounded, which rules out {what}.")
    if fit.parameters.covariance is None:
        cause = "leaves no error to measure" if fit.converged else "did not converge"
        raise Refusal(f"The fit {cause}, which rules out {what}.")
    return fit
