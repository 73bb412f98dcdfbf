"""The arithmetic behind one case's probabilities, with the numbers put in."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block, Cell, Row, Table, Text, cell
from core.cases import Case
from core.forms import Form
from core.methods.generative.fit import GenerativeFit
from core.methods.lda import LinearDiscriminant
from core.methods.regression.fit import RegressionFit
from core.methods.regression.parameters import INTERCEPT, State
from core.methods.regression.scales import CUMULATIVE, LOGIT, SOFTMAX, Scale
from core.notes import Note
from core.options import Choice
from core.results.predict.contributions import contribution_blocks, term_pulls
from core.wording import number

MOST_TERMS_WRITTEN = 6
MOST_TERMS_LISTED = 20

# From an equation's value to the probability, on the scales that have no odds.
_INVERSES = {"probit": "Φ({})", "cloglog": "1 − exp(−exp({}))"}


@dataclass(frozen=True, eq=False)
class Equation:
    """`intercept + slopes @ x`, on some scale, for one outcome."""

    outcome: str
    scale: Scale
    intercept: float
    slopes: Floats
    sides: tuple[int, int]  # The classes that a lower and a higher value favour.


def working(analysis: Analysis, case: Case, raw: Floats) -> Iterator[Block]:
    """`raw` holds the fit's own probabilities, before any correction to the population."""
    fit, x = analysis.fit, case.matrix()[0]
    yield Text("How the model gets there", "heading")
    code = fit.event
    if len(fit.classes) > 2:
        form = Form(analysis, "calculator")
        linear = isinstance(fit, RegressionFit | LinearDiscriminant)
        cumulative = isinstance(fit, RegressionFit) and fit.scale is CUMULATIVE
        offered = fit.classes[:-1] if cumulative else fit.classes[1:] if linear else fit.classes
        likeliest = max(offered, key=lambda label: raw[fit.classes.index(label)])
        code = fit.classes.index(form.ask(Choice("class", "Class", likeliest, offered)))
        yield form.controls()
    if (equation := _equation(analysis, x, code)) is not None:
        yield Text("\n".join([*_substituted(equation, x), *_correction(analysis, raw)]), "formula")
        pulls = term_pulls(analysis, x, equation.slopes, equation.scale.name, equation.sides)
        yield Row([_terms_table(equation, x, fit.encoding.names), pulls], (5, 4))
        return
    if isinstance(fit, RegressionFit):
        yield Note("Separation leaves a term of this case with no finite estimate, so there is no sum to show.")
    else:
        yield Text("\n".join([*_odds(analysis, raw, code), *_correction(analysis, raw)]), "formula")
    yield from contribution_blocks(analysis, case, code)


def _equation(analysis: Analysis, x: Floats, code: int) -> Equation | None:
    """The linear equation for a class, if the fit has one that means something for this case."""
    fit = analysis.fit
    label, many = fit.classes[code], len(fit.classes) > 2
    sides = (0 if many else 1 - code, code)
    if isinstance(fit, LinearDiscriminant):
        slopes, intercepts = fit.coefficients.T, fit.intercepts - fit.coefficients @ fit.centre
    elif isinstance(fit, RegressionFit) and _is_bounded(fit, x):
        slopes, intercepts = fit.slopes, fit.intercepts
        if fit.scale is CUMULATIVE:
            return Equation(f"{label} or lower", LOGIT, intercepts[code], slopes[:, code], (code + 1, code))
        if fit.scale is not SOFTMAX:
            return Equation(label, fit.scale, intercepts[0], slopes[:, 0], sides)
    else:
        return None
    base = sides[0]
    outcome, scale = (f"{label} against {fit.classes[base]}", SOFTMAX) if many else (label, LOGIT)
    return Equation(outcome, scale, intercepts[code] - intercepts[base], slopes[:, code] - slopes[:, base], sides)


def _is_bounded(fit: RegressionFit, x: Floats) -> bool:
    if fit.direction is None:
        return True
    values = dict(zip(fit.encoding.columns, x, strict=True))
    return not any(c.state is State.UNBOUNDED and (c.column is None or values[c.column]) for c in fit.coefficients)


def _split(amounts: Floats, most: int) -> tuple[list[int], float]:
    """The columns to show one by one, and what the rest add up to."""
    if len(amounts) <= most:
        return list(range(len(amounts))), math.nan
    shown = sorted(at for at in np.argsort(-np.abs(amounts))[: most - 1].tolist() if amounts[at])
    return shown, float(np.delete(amounts, shown).sum())


def _substituted(equation: Equation, x: Floats) -> Iterator[str]:
    shown, rest = _split(equation.slopes * x, MOST_TERMS_WRITTEN)
    parts = [f"{_signed(equation.slopes[at])} × {_factor(x[at])}" for at in shown]
    parts += [f"{_signed(rest)} (the other terms)"] if rest and not math.isnan(rest) else []
    total, scale = float(equation.intercept + equation.slopes @ x), equation.scale
    yield f"{scale.name} of {equation.outcome} = {number(equation.intercept)} {' '.join(parts)} = {number(total)}"
    if scale.odds_ratios:
        odds = float(np.exp(total))
        yield f"odds = exp({number(total)}) = {number(odds)}"
        if scale is LOGIT and math.isfinite(odds):
            yield f"probability = {number(odds)} / (1 + {number(odds)}) = {number(odds / (1 + odds))}"
    elif scale.id in _INVERSES:
        probability = scale.inverse(np.array([total]))[0]
        yield f"probability = {_INVERSES[scale.id].format(number(total))} = {number(probability)}"


def _signed(value: float) -> str:
    return f"{'−' if value < 0 else '+'} {number(abs(value))}"


def _factor(value: float) -> str:
    return f"({wording.short(value, 6)})" if value < 0 else wording.short(value, 6)


def _terms_table(equation: Equation, x: Floats, names: Sequence[str]) -> Table:
    amounts = equation.slopes * x
    shown, rest = _split(amounts, MOST_TERMS_LISTED)
    rows: list[list[str | Cell]] = [[INTERCEPT, "", "", cell(equation.intercept)]]
    for at in shown:
        value = cell(x[at], lambda v: wording.short(v, 6))
        rows.append([names[at], cell(equation.slopes[at]), value, cell(amounts[at])])
    if not math.isnan(rest):
        rows.append([f"The other {len(x) - len(shown):,}", "", "", cell(rest)])
    rows.append([Cell("Sum", strong=True), "", "", cell(equation.intercept + amounts.sum(), strong=True)])
    return Table("Contributions", ["Term", "Coefficient", "Value", "Contribution"], rows)


def _odds(analysis: Analysis, raw: Floats, code: int) -> Iterator[str]:
    """For a fit with no linear equation: from the probability to the odds, and to Bayes' rule where it applies."""
    fit = analysis.fit
    label, chance, rest = fit.classes[code], raw[code], np.delete(raw, code).sum()
    if not chance or not rest:
        yield f"probability of {label} = {number(chance)}, so the odds are {'infinite' if chance else 'zero'}"
        return
    odds = chance / rest
    if isinstance(fit, GenerativeFit):
        prior = fit.priors[code] / (1 - fit.priors[code])
        product = f"{number(prior)} × {number(odds / prior)}"
        yield f"odds of {label} = prior odds × likelihood ratio = {product} = {number(odds)}"
    else:
        yield f"odds of {label} = {number(chance)} / {number(rest)} = {number(odds)}"
    yield f"log-odds = log({number(odds)}) = {number(np.log(odds))}"


def _correction(analysis: Analysis, raw: Floats) -> Iterator[str]:
    fit = analysis.fit
    if (shares := analysis.project.decision.population_shares(fit.classes)) is not None:
        corrected = analysis.corrected(raw[None])[0, fit.event]
        population = f"{wording.percent(shares[fit.event])} {fit.classes[fit.event]}"
        yield f"probability in a population that is {population} = {number(corrected)}"
