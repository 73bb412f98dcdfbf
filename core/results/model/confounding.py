"""A predictor's effect alone and adjusted, and the other predictor that makes the difference."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Row, Table, Text, cell
from core.cases import Case, setting_text, training_ranges, training_values
from core.diagnostics.confounding import MOST_PARTNERS, distance, effects_in, find_confounding, fit_of
from core.diagnostics.curves import Curve, Groups, group_rows, trace_curve
from core.diagnostics.requirements import is_regression, regression_of
from core.encoding import term_name
from core.evaluation.uncertainty import SIGNIFICANT
from core.figures import Axis, Boxes, Figure, level_axis, series_color
from core.forms import Form
from core.frozen import NO_SETTINGS
from core.methods.regression.fit import RegressionFit
from core.methods.regression.parameters import Coefficient, State
from core.methods.regression.scales import SOFTMAX
from core.methods.regression.tables import modelled, odds_ratio
from core.notes import Incomplete, Note
from core.options import Choice
from core.plotting.distributions import box_figure, distributions
from core.results.contract import Tab, result
from core.results.model.curve_figures import Series, ask_class, curves_figure

_NOTABLE = 0.1  # The usual rule of thumb: a change of a tenth in an estimate is worth a look.


@result("confounding", "Confounding", Tab.MODEL, 40, applies=is_regression)
def confounding(analysis: Analysis) -> Iterator[Block]:
    fit, form = regression_of(analysis), Form(analysis, "confounding")
    variables = fit.encoding.variables
    if len(variables) < 2:
        raise Incomplete(f"Tick a second predictor to see whether it changes the effect of {variables[0].name}.")
    names = tuple(variable.name for variable in variables)
    first = next((variable for variable in variables if len(variable.levels) == 2), variables[0])
    name = form.ask(Choice("predictor", "Effect of", first.name, names))
    found = find_confounding(analysis, name)
    labels = tuple(_label(c, fit) for c in found.alone)
    effect = labels.index(form.ask(Choice("effect", "Coefficient", labels[0], labels))) if len(labels) > 1 else 0
    alone, adjusted = found.alone[effect], found.adjusted[effect]

    def beside(other: str) -> Coefficient:
        return effects_in(fit_of(analysis, other, name), name)[effect]

    partners = sorted(found.partners(effect)[:MOST_PARTNERS], key=lambda other: -distance(alone, beside(other)))
    others = tuple(found.beside)
    partner = form.ask(Choice("with", "Plot with", partners[0], others)) if len(others) > 1 else others[0]
    code = fit.classes.index(alone.equation) if fit.scale is SOFTMAX else ask_class(analysis, form)
    yield form.controls()

    yield Text(_verdict(labels[effect], alone, adjusted, others, partners[0], beside(partners[0])), "lead")
    rows = {"Alone": alone} | {f"With {other}": beside(other) for other in (*partners, partner)}
    if len(others) > 1:
        rows[f"With {_all_of(others)}"] = adjusted
    screened = f" A sample of {found.sampled:,} picked the predictors that move it most." if found.sampled else ""
    yield _table(fit, labels[effect], rows, screened)
    yield analysis.cached(
        "training", ("confounding plots", name, partner, code), lambda: _plots(analysis, name, partner, code)
    )
    if interactions := [term_name(term) for term in fit.encoding.terms if name in term and len(term) > 1]:
        yield Note(f"These fits leave out {wording.listing(interactions)}, with which {name} has no single effect.")


def _label(coefficient: Coefficient, fit: RegressionFit) -> str:
    return f"{coefficient.term} for {coefficient.equation}" if fit.scale is SOFTMAX else coefficient.term


def _all_of(others: tuple[str, ...]) -> str:
    return wording.listing(others) if len(others) <= 3 else f"the other {len(others):,} predictors"


def _signed(value: float) -> str:
    return ("+" if value > 0 else "") + wording.number(value, 3)


def _verdict(
    label: str, alone: Coefficient, adjusted: Coefficient, others: tuple[str, ...], mover: str, moved: Coefficient
) -> str:
    for coefficient, where in ((alone, "alone"), (adjusted, f"beside {_all_of(others)}")):
        if coefficient.state is not State.ESTIMATED:
            separated = coefficient.state is State.UNBOUNDED
            cause = "the classes are separated" if separated else "it is constant or others duplicate it"
            return f"The effect of {label} has no estimate {where}, because {cause}."
    before, after = alone.estimate, adjusted.estimate
    facts = f"The effect of {label} is {_signed(before)} alone and {_signed(after)} beside {_all_of(others)}"
    if abs(after - before) <= _NOTABLE * abs(before):
        return f"{facts}: adjusting hardly changes it."
    if moved.state is not State.ESTIMATED:
        return f"{facts}."
    if not (alone.p_value < SIGNIFICANT or adjusted.p_value < SIGNIFICANT):
        return f"{facts}: {mover} moves it most, but neither figure is clearly different from zero."
    if before * after < 0:
        how = "flips its sign" if before * moved.estimate < 0 else "moves it most, and together they flip its sign"
        return f"{facts}: {mover} {how}."
    return (
        f"{facts}: adjusting {'weakens' if abs(after) < abs(before) else 'strengthens'} it, and {mover} moves it most."
    )


def _table(fit: RegressionFit, label: str, rows: dict[str, Coefficient], remark: str) -> Table:
    def row(title: str, c: Coefficient) -> list[str | Cell]:
        estimate = (
            cell(c.estimate, _signed, strong=True) if c.state is State.ESTIMATED else Cell(c.state.value, math.nan)
        )
        ends = [cell(end, _signed) for end in (c.low, c.high)]
        odds = [cell(odds_ratio(c.estimate), wording.ratio)] if fit.odds_ratios else []
        return [title, estimate, *ends, *odds, cell(c.p_value, wording.p_value)]

    headers = [label, "Effect", "95% low", "95% high", *(["Odds ratio"] if fit.odds_ratios else []), "p-value"]
    caption = f"Effects on the {modelled(fit)}, all from the same {wording.plural(fit.cases, 'training case')}.{remark}"
    return Table("", headers, [row(title, c) for title, c in rows.items()], caption=caption)


def _plots(analysis: Analysis, name: str, partner: str, code: int) -> Row:
    """A categorical predictor makes the groups, and is drawn along its partner. For a numeric one, they swap."""
    predictors, design = training_ranges(analysis), analysis.design
    grouped = bool(predictors[name].variable.levels)
    by, along = (name, predictors[partner]) if grouped else (partner, predictors[name])
    groups, nobody = group_rows(analysis, by), Case(design.encoding, NO_SETTINGS)
    colors = [series_color(index) for index in range(len(groups.labels))]

    def curve(value: float | str, *names: str) -> Curve:
        return replace(trace_curve(analysis, fit_of(analysis, *names), along, nobody.holding(by, value)), band=None)

    series = [
        Series(curve(value, partner, name), code, color, setting_text(by, value))
        for value, color in zip(groups.values, colors, strict=True)
    ]
    if grouped:
        series += [Series(curve(v, name), code, c, dash="dashed") for v, c in zip(groups.values, colors, strict=True)]
    else:
        series.append(Series(curve(groups.values[0], name), code, "muted", dash="dashed"))
    figure = curves_figure(along, series, f"Probability of {design.classes[code]}")
    marks = "Rings" if along.variable.levels else "Dashed"
    figure = replace(figure, title=f"At equal {partner}", caption=f"{marks}: {name} alone, ignoring {partner}.")

    values = training_values(analysis, along.name)
    if along.variable.levels:
        spread = _shares_figure(analysis, along.name, by, groups)
    else:
        spread = box_figure(distributions(values, groups.codes, design.weights, groups.labels, colors), along.name, by)
    caption = "Confounding needs the groups to differ here."
    return Row([figure, replace(spread, caption=caption, height=figure.height)], (4, 3))


def _shares_figure(analysis: Analysis, name: str, by: str, groups: Groups) -> Figure:
    """What stands in for a box plot between two categorical predictors."""
    levels = analysis.design.encoding.variable(name).levels
    codes, width = training_values(analysis, name).astype(np.intp), 0.8 / len(groups.labels)
    layers = []
    for index, label in enumerate(groups.labels):
        counts = np.bincount(codes, analysis.design.weights * (groups.codes == index), len(levels))
        left = np.arange(len(levels)) - 0.4 + index * width
        shares, color = counts / counts.sum(), series_color(index)
        layers.append(Boxes(left, left + width * 0.92, 0 * shares, shares, color=color, label=setting_text(by, label)))
    return Figure(f"{name} by {by}", level_axis(name, levels), Axis("Share of the group", percent=True), layers)
