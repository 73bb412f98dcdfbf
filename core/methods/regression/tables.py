"""The tables that sum up a regression."""

import math
from collections.abc import Callable

from core import wording
from core.blocks import Cell, Table, cell
from core.methods.regression.fit import RegressionFit
from core.methods.regression.parameters import Coefficient, State
from core.methods.regression.scales import CUMULATIVE, IDENTITY, SOFTMAX

_STATE_TIPS = {
    State.UNBOUNDED: "Separation leaves this term with no finite estimate.",
    State.SET_ASIDE: "This column is constant, or a combination of earlier ones.",
}


def _two_decimals(value: float) -> str:
    return wording.fixed(value, 2)


_STATISTICS: dict[str, tuple[str, Callable[[float], str], str]] = {
    "deviance": ("Deviance", _two_decimals, "Minus twice the log-likelihood. Lower is a closer fit."),
    "null_deviance": ("Null deviance", _two_decimals, "The deviance with no predictors."),
    "mcfadden_r_squared": ("McFadden R²", wording.fixed, "The share of the null deviance that the model removes."),
    "r_squared": ("R²", wording.number, "The share of the variance that the model explains."),
    "adjusted_r_squared": ("Adjusted R²", wording.number, "R², less what the predictors would explain by chance."),
    "residual_std_error": ("Residual std. error", wording.number, "The typical size of a residual."),
    "residual_df": ("Residual df", wording.count, "The cases, less the parameters."),
    "aic": ("AIC", _two_decimals, "Fit, with a price of 2 for each parameter. Lower is better."),
    "bic": ("BIC", _two_decimals, "Fit, with a price of log(cases) for each parameter. Lower is better."),
    "chi_squared": ("Likelihood ratio χ²", _two_decimals, "Tests the model against one with no predictors."),
    "f_statistic": ("F", _two_decimals, "Tests the model against one with no predictors."),
    "model_df": ("Model df", wording.count, "The number of slopes."),
    "p_value": ("p-value", wording.p_value, "The chance of so good a fit if no predictor mattered."),
    "share_outside": ("Outside 0 to 1", wording.percent, "The share of cases whose fitted value is no probability."),
    "strength": ("Penalty strength λ", wording.number, "On standardised columns, as in R's glmnet."),
}


def modelled(fit: RegressionFit) -> str:
    """What the equations give, to follow "the": `log-odds that default is Yes`."""
    if fit.scale is CUMULATIVE:
        return f"log-odds that {fit.response} is in a higher class"
    if fit.scale is SOFTMAX:
        each = f"of each class of {fit.response}"
        return f"log-odds score {each}" if fit.shrunk else f"log-odds {each} against {fit.classes[0]}"
    of_chance = "" if fit.scale.odds_ratios or fit.scale is IDENTITY else " of the probability"
    return f"{fit.scale.name}{of_chance} that {fit.response} is {fit.classes[fit.event]}"


def odds_ratio(log_odds: float) -> float:
    return math.inf if log_odds > 709 else math.exp(log_odds)


def coefficient_table(fit: RegressionFit) -> Table:
    """One row for each of `fit.coefficients`, in their order."""
    tested, odds = fit.parameters.covariance is not None, fit.odds_ratios
    headers = [
        *(["Class"] if fit.names_equations else []),
        "Term",
        "Estimate",
        *(["Std. error", "z" if math.isinf(fit.test_df) else "t", "p-value"] if tested else []),
        *(["Odds ratio"] if odds else []),
        *(["95% low", "95% high"] if tested else []),
    ]

    def row(c: Coefficient) -> list[str | Cell]:
        cells: list[str | Cell] = [Cell(c.equation, one_line=True), c.term] if fit.names_equations else [c.term]
        if c.state is not State.ESTIMATED:
            cells.append(Cell(c.state.value, math.nan, tip=_STATE_TIPS[c.state]))
            return cells + [cell(math.nan)] * (len(headers) - len(cells))
        cells.append(cell(c.estimate))
        if tested:
            exact = f"p = {c.p_value:.3g}" if c.p_value else ""
            cells += [cell(c.std_error), cell(c.statistic, _two_decimals), cell(c.p_value, wording.p_value, tip=exact)]
        ends = [c.low, c.high] if tested else []
        if odds:
            ends = [odds_ratio(value) if c.column else math.nan for value in (c.estimate, *ends)]
        return cells + [cell(value, wording.ratio if odds else wording.number) for value in ends]

    caption = f"Effects on the {modelled(fit)}, by {fit.estimator}."
    if tested and odds:
        caption += " The intervals are Wald's, for the odds ratio."
    factors = [each for each in fit.encoding.variables if each.levels and (each.name,) in fit.encoding.terms]
    if references := [f"{each.name} = {each.levels[0]}" for each in factors]:
        caption += f" Levels are compared with {wording.listing(references, 12)}."
    if fit.shrunk:
        caption += " The penalty biases the estimates on purpose, so they have no p-values."
    return Table("Coefficients", headers, [row(c) for c in fit.coefficients], caption=caption)


def statistics_table(fit: RegressionFit) -> Table:
    rows = []
    for key, value in fit.statistics().items():
        label, form, tip = _STATISTICS[key]
        rows.append([Cell(label, tip=tip), cell(value, form)])
    return Table("Fit", ["Statistic", "Value"], rows, caption=f"On {wording.plural(fit.cases, 'training case')}.")


def residual_table(fit: RegressionFit) -> Table:
    """For a fit that has `residual_quantiles`."""
    title = "Residuals" if fit.scale is IDENTITY else "Deviance residuals"
    cells = [cell(value, lambda value: wording.fixed(value, 4)) for value in fit.residual_quantiles]
    return Table(title, ["Min", "1Q", "Median", "3Q", "Max"], [cells])
