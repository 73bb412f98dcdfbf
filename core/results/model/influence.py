"""The rows that pull hardest on a regression."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats, Ints
from core.blocks import Block, Cell, Controls, Row, Table, Text, cell
from core.diagnostics.influence import influence
from core.diagnostics.requirements import at_maximum, is_regression
from core.figures import Caption, Figure, Layer, Points, Stroke, class_color, class_marker
from core.methods.regression.fit import RegressionFit
from core.notes import Action, Note
from core.plotting.clouds import class_legend, draw_cloud
from core.plotting.scales import numeric_scale
from core.results.contract import Tab, result, two_classes
from core.results.rows import RowSelection, show_rows

_LISTED = 10
_EXTREMES = 300  # Drawn singly on each axis, even where the rest are an image.
_REACH = 8  # Pixels within which the mouse is on a point.
_USUAL_PIXELS = 400  # Across a plot.
_NOTABLE = 0.5


def _applies(analysis: Analysis) -> bool:
    return is_regression(analysis) and two_classes(analysis)


@result("influence", "Influential rows", Tab.MODEL, 58, applies=_applies, advanced=True)
def influential_rows(analysis: Analysis) -> Iterator[Block]:
    fit = at_maximum(analysis, "leverage and Cook's distance")
    yield from analysis.cached("fit", "influence", lambda: list(_blocks(analysis, fit)))


def _show(label: str, sources: Ints) -> Action:
    """Rows are known by their places in the source, which outlast a change of filter."""

    def find(analysis: Analysis) -> Ints:
        kept = analysis.source_rows
        return sources if kept is None else np.flatnonzero(np.isin(kept, sources))

    return show_rows(RowSelection(label, find))


def _show_one(source: int) -> Action:
    return _show(f"numbered {source + 1:,}", np.array([source]))


@dataclass(frozen=True, eq=False)
class _Cases:
    sources: Ints
    codes: Ints
    leverage: Floats
    cook: Floats

    def take(self, positions: Ints) -> "_Cases":
        return _Cases(self.sources[positions], self.codes[positions], self.leverage[positions], self.cook[positions])


def _largest(values: Floats, count: int) -> Ints:
    """Positions of the largest values, from the top, without those that are NaN."""
    top = np.argpartition(-values, min(count, len(values)) - 1)[:count]
    top = top[np.lexsort((top, -values[top]))]
    return top[~np.isnan(values[top])]


def _blocks(analysis: Analysis, fit: RegressionFit) -> Iterator[Block]:
    design = analysis.design
    found = influence(design, fit)
    sources = analysis.in_source(design.rows)
    cases, listed = _Cases(sources, design.y, found.leverage, found.cook), _largest(found.cook, _LISTED)
    top = cases.take(listed)
    row, distance = f"{top.sources[0] + 1:,}", wording.number(top.cook[0], 2)
    if top.cook[0] >= _NOTABLE:
        yield Text(f"Row {row} sways the fit by itself, with a Cook's distance of {distance}: check it.", "lead")
    else:
        yield Text(f"No row sways the fit much: the largest Cook's distance is {distance}, in row {row}.", "lead")
    if (alone := sources[np.isnan(found.cook)]).size:
        text = f"A coefficient rests on one case alone in {wording.plural(len(alone), 'row')}, with a leverage of 1."
        yield Note(f"{text} There, Cook's distance has no value.", fixes=(_show("with a leverage of 1", alone),))
    table = _table(fit, top, fit.predict(design.x[listed])[:, fit.event], design.weighted)
    show = Controls([_show("with the largest Cook's distances", np.sort(top.sources))])
    yield Row([_figure(fit, cases, design.weights), [table, show]], (1, 1))


def _table(fit: RegressionFit, top: _Cases, fitted: Floats, weighted: bool) -> Table:
    def row(at: int) -> list[Cell]:
        source, code = int(top.sources[at]), int(top.codes[at])
        action = _show_one(source)
        return [
            cell(source + 1, wording.count, action=action),
            Cell(fit.classes[code], color=class_color(code), action=action),
            cell(fitted[at], wording.fixed, action=action),
            cell(top.leverage[at], lambda value: wording.number(value, 2), action=action),
            cell(top.cook[at], lambda value: wording.number(value, 3), strong=True, action=action),
        ]

    headers = [
        Cell("Row"),
        Cell("Truth"),
        Cell("Fitted", tip=f"The fitted probability of {fit.classes[fit.event]}."),
        Cell("Leverage", tip="How unusual the row's predictors are, from 0 to 1."),
        Cell("Cook", tip="Cook's distance: how far the coefficients would move without the row."),
    ]
    caption = f"A Cook's distance from {_NOTABLE} up is large."
    if weighted:
        caption += " The figures are for one case of a weighted row."
    return Table("Most influential", headers, [row(at) for at in range(len(fitted))], caption=caption)


def _figure(fit: RegressionFit, cases: _Cases, weights: Floats) -> Figure:
    x = numeric_scale("Leverage", 0, cases.leverage.max())
    y = numeric_scale("Cook's distance", 0, np.nanmax(cases.cook) * 1.06)
    cloud = draw_cloud(x, y, (cases.leverage, cases.cook), cases.codes, weights)
    drawable_leverage = np.where(np.isnan(cases.cook), np.nan, cases.leverage)
    far = np.union1d(_largest(cases.cook, _EXTREMES), _largest(drawable_leverage, _EXTREMES))
    layers: list[Layer] = [*cloud.layers, *class_legend(fit.classes)]
    if cloud.dense:
        for code in range(len(fit.classes)):
            own = cases.take(far[cases.codes[far] == code])
            layers.append(Points(own.leverage, own.cook, color=class_color(code), marker=class_marker(code), size=5))
    top = np.nanargmax(cases.cook)
    anchor = (1.1 if cases.leverage[top] > x.span[1] / 2 else -0.1, 0.5)
    layers.append(Caption(cases.leverage[top], cases.cook[top], f"Row {cases.sources[top] + 1:,}", anchor=anchor))
    drawn = cases.take(far if cloud.dense else np.unique(cloud.marks.positions))

    def nearest(across: float, up: float, pixel: tuple[float, float]) -> int | None:
        gaps = np.hypot((drawn.leverage - across) / pixel[0], (drawn.cook - up) / pixel[1])
        return int(drawn.sources[gaps.argmin()]) if gaps.min() <= _REACH else None

    def click(stroke: Stroke) -> Action | None:
        source = nearest(stroke.x, stroke.y, stroke.pixel)
        return None if source is None else _show_one(source)

    def hover(across: float, up: float) -> str:
        source = nearest(across, up, (x.span[1] / _USUAL_PIXELS, y.span[1] / _USUAL_PIXELS))
        return "" if source is None else f"Row {source + 1:,}. Click to see it."

    caption = f"To the right: unusual predictors. High up: moves the coefficients. {cloud.caption}"
    return Figure("Each training row", x.axis, y.axis, layers, caption=caption.strip(), hover=hover, click=click)
