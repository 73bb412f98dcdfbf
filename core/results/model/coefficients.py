"""A regression's summary: the coefficients, what the selected one means, the equation, and the effects as a plot."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Row, Text
from core.design import Design
from core.figures import Axis, Figure, Line, Points, Rule, Stroke, log_axis, separate_strokes
from core.forms import Form
from core.methods.regression import tables
from core.methods.regression.fit import RegressionFit
from core.methods.regression.parameters import Coefficient, State
from core.notes import Action, Edit
from core.parallel import map_items
from core.results.model.meaning import equations, sentence

MOST_PLOTTED = 24
_LONG_LABEL = 44  # Characters.
WIDEST_LOG_RATIO = 30  # Intervals are cut off here, so that one wild term leaves the axis drawable.


def regression_summary(analysis: Analysis, fit: RegressionFit) -> Iterator[Block]:
    form, coefficients = Form(analysis, "summary"), fit.coefficients
    steps = analysis.cached("design", "round steps", lambda: _round_steps(analysis.design))
    selected = _find(coefficients, form.get("term"))

    def select(index: int) -> Edit:
        return form.setter("term")(_key(coefficients[index]))

    table = analysis.cached("fit", "coefficient table", lambda: tables.coefficient_table(fit))
    yield replace(table, selected=selected, select=select)
    yield Text(sentence(fit, coefficients[selected], steps.get(coefficients[selected].term, 1)), "lead")
    if written := analysis.cached("fit", "equations", lambda: equations(fit)):
        yield Text(written, "formula")
    plotted = analysis.cached("fit", "plotted terms", lambda: _worth_plotting(coefficients, steps))
    residuals = [tables.residual_table(fit)] if fit.residual_quantiles else []
    if not plotted:
        yield from [tables.statistics_table(fit), *residuals]
        return

    def click(at: Stroke) -> Action:
        return Action("Select", select(plotted[min(len(plotted) - 1, max(0, round(-at.y)))]))

    figure = analysis.cached("fit", ("effects", selected), lambda: _effects_figure(fit, plotted, steps, selected))
    yield Row([[replace(figure, click=click), *residuals], tables.statistics_table(fit)], (2, 1))


def _key(coefficient: Coefficient) -> tuple[str, str]:
    return coefficient.equation, coefficient.term


def _find(coefficients: Sequence[Coefficient], wanted: object) -> int:
    """The coefficient with this key or term; or else the first slope."""
    chosen = (index for index, c in enumerate(coefficients) if wanted in (_key(c), c.term))
    return next(chosen, next((index for index, c in enumerate(coefficients) if c.column), 0))


def _round_steps(design: Design) -> dict[str, float]:
    """For each column, a power of ten that is a fair part of its range: a rise that a reader can picture."""

    def step(index: int) -> float:
        if design.encoding.columns[index].is_indicator:
            return 1.0
        spread = float(np.ptp(design.x[:, index]))
        return 1.0 if spread == 0 or 1 <= spread < 4 else 10.0 ** math.floor(math.log10(spread / 4))

    return dict(zip(design.names, map_items(step, range(len(design.names))), strict=True))


def _worth_plotting(coefficients: Sequence[Coefficient], steps: dict[str, float]) -> list[int]:
    """The positions of the estimated slopes; of many, the clearest."""

    def strength(index: int) -> float:
        c = coefficients[index]
        return abs(c.statistic if math.isfinite(c.statistic) else c.estimate * steps[c.term])

    slopes = [index for index, c in enumerate(coefficients) if c.column and c.state is State.ESTIMATED]
    return sorted(sorted(slopes, key=strength)[-MOST_PLOTTED:])


def _effects_figure(fit: RegressionFit, plotted: list[int], steps: dict[str, float], selected: int) -> Figure:
    shown = [fit.coefficients[index] for index in plotted]
    sizes = np.array([[value * steps[c.term] for value in (c.estimate, c.low, c.high)] for c in shown])
    x = Axis(f"Change in the {fit.scale.name}")
    if fit.odds_ratios:
        sizes = np.clip(sizes / math.log(10), -WIDEST_LOG_RATIO, WIDEST_LOG_RATIO)
        x = log_axis("Odds ratio", 10 ** min(0, np.nanmin(sizes)), 10 ** max(0, np.nanmax(sizes)))
    heights = -np.arange(len(shown), dtype=float)
    marked = np.array(plotted) == selected
    layers = [
        Rule("x", 0),
        Line(separate_strokes(sizes[:, 1], sizes[:, 2]), np.repeat(heights, 3), color="muted"),
        Points(sizes[~marked, 0], heights[~marked], color="ink", size=8),
        Points(sizes[marked, 0], heights[marked], size=12),
    ]
    labels = [_label(c, steps[c.term]) for c in shown]
    y = Axis(span=(0.5 - len(shown), 0.5), ticks=tuple(zip(heights.tolist(), labels, strict=True)))
    slopes = sum(c.column is not None and c.state is State.ESTIMATED for c in fit.coefficients)
    sentences = [
        f"The {len(shown)} clearest of {slopes:,} effects." if slopes > len(shown) else "",
        "Lines are 95% intervals." if np.isfinite(sizes[:, 1]).any() else "",
        "The dashed rule is no effect.",
    ]
    title = "Odds ratios" if fit.odds_ratios else "Effects"
    pitch = 36 if max(map(len, labels)) > _LONG_LABEL else 22  # Long names go on two lines.
    caption = " ".join(filter(None, sentences))
    return Figure(title, x, y, layers, caption=caption, height=max(130, 72 + pitch * len(shown)))


def _label(c: Coefficient, step: float) -> str:
    numeric = c.column is not None and not c.column.is_indicator
    owner, term = c.equation, c.term
    if len(owner + term) > _LONG_LABEL:  # What every line repeats gives way to the level.
        owner = wording.abridged(owner, 16)
        if c.column is not None and not numeric and len(c.column.term) == 1:
            term = wording.abridged(c.column.term[0], 20) + term.removeprefix(c.column.term[0]).replace("[", " [", 1)
    name = f"{owner}: {term}" if owner else term
    return f"{name} +{wording.short(step)}" if numeric else name
