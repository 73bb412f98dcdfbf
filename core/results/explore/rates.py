"""The share of each class at each level of a column, or in each bin of a numeric one."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block, Cell, Table, cell
from core.data.dataset import Kind
from core.evaluation.uncertainty import exact_interval
from core.figures import Axis, Boxes, Figure, Layer, Line, Points, Rule, class_color, class_marker, separate_strokes
from core.forms import Form
from core.notes import Incomplete
from core.options import Flag, Number
from core.plotting.binning import Bins, bin_rows
from core.results.contract import Tab, result
from core.results.explore.columns import column_choice, left_out, plottable

_MOST_CLASSES = 8


@result("class-rates", "Class rates", Tab.EXPLORE, 40)
def class_rates(analysis: Analysis) -> Iterator[Block]:
    form, classes = Form(analysis, "class-rates"), analysis.classes
    option = column_choice(analysis, "column", "Column", plottable(analysis))
    column = analysis.data[form.ask(option)]
    numeric, count, equal_widths = column.kind is Kind.NUMERIC, 0, False
    if numeric:
        count = form.ask(Number("bins", "Bins", 10, low=2, high=50, whole=True, help="Roughly how many."))
        equal_widths = form.ask(Flag("equal_widths", "Equal widths", True, help="If off, bins hold equally many rows."))
    yield form.controls()

    def compute() -> list[Block]:
        bins = bin_rows(column, classes.values, analysis.weights, count, equal_widths)
        if not bins.labels or (numeric and np.isnan(bins.centres).all()):
            raise Incomplete(f"No row has both {column.name} and {classes.name}. Choose another column.")
        overall = bins.counts.sum(axis=0) / bins.counts.sum()
        commonest = np.argsort(-overall, kind="stable")[:_MOST_CLASSES]
        codes = [analysis.event] if len(classes.levels) == 2 else sorted(map(int, commonest))
        shown = {code: classes.levels[code] for code in codes}
        caption = ["Lines are exact 95% intervals.", left_out(analysis, classes)]
        if len(classes.levels) > _MOST_CLASSES:
            caption.append(f"Only the {_MOST_CLASSES} commonest classes are shown.")
        figure = _figure(bins, column.name, shown, overall, " ".join(filter(None, caption)), numeric)
        return [figure, _table(bins, column.name, shown)]

    yield from analysis.cached("response", ("class rates", column.name, count, equal_widths), compute)


def _intervals(bins: Bins, code: int) -> Floats:
    return np.column_stack(exact_interval(bins.counts[:, code], bins.totals))


def _figure(bins: Bins, name: str, shown: dict[int, str], overall: Floats, caption: str, numeric: bool) -> Figure:
    """Bins run across, where a trend shows. Levels run down, where long labels have room."""
    layers: list[Layer] = []
    top, lane = 0.0, 0.7 / len(shown)
    for index, (code, label) in enumerate(shown.items()):
        rates, intervals, color = bins.rates[:, code], _intervals(bins, code), class_color(code)
        ends = separate_strokes(*intervals.T)
        top, label = max(top, float(intervals.max())), label if len(shown) > 1 else ""
        if numeric:
            at, rates = bins.centres[~np.isnan(bins.centres)], rates[~np.isnan(bins.centres)]
            layers += [
                Line(at.repeat(3), ends[: 3 * len(at)], color=color, width=1.4, opacity=0.7),
                Line(at, rates, color=color),
                Points(at, rates, color=color, marker=class_marker(code), size=9, label=label),
            ]
        else:
            at = -np.arange(len(rates)) + 0.35 - lane * (index + 0.5)
            half = min(lane * 0.46, 0.04 * len(rates) + 0.1)
            layers += [
                Boxes(np.zeros(len(at)), rates, at - half, at + half, color=color, opacity=0.8, label=label),
                Line(ends, at.repeat(3), color="ink", width=1.4),
            ]
    title = f"Share of {next(iter(shown.values())) if len(shown) == 1 else 'each class'}"
    if len(shown) == 1:
        share = float(overall[next(iter(shown))])
        layers.append(Rule("y" if numeric else "x", share, text=f"All rows {wording.percent(share)}"))
    shares = Axis(title, (-0.03 * top if numeric else 0, top * 1.04), percent=True)
    groups = Axis(name, (0.5 - len(bins.labels), 0.5), tuple((-i, label) for i, label in enumerate(bins.labels)))

    def hover(x: float, y: float) -> str:
        group = int(np.nanargmin(np.abs(bins.centres - x)) if numeric else np.clip(round(-y), 0, len(bins.labels) - 1))
        rates = (f"{label}: {wording.percent(bins.rates[group, code])}" for code, label in shown.items())
        return "\n".join([f"{name} {bins.labels[group]}: {wording.plural(bins.totals[group], 'row')}", *rates])

    x, y = (Axis(name), shares) if numeric else (shares, groups)
    height = 280 if numeric else max(220, 90 + len(bins.labels) * max(20, 9 * len(shown)))
    return Figure(f"{title} by {name}", x, y, layers, caption=caption, height=height, hover=hover)


def _table(bins: Bins, name: str, shown: dict[int, str]) -> Table:
    headers: list[str | Cell] = [name, "Rows"]
    rows: list[list[str | Cell]] = [[g, cell(n, wording.count)] for g, n in zip(bins.labels, bins.totals, strict=True)]
    for code, label in shown.items():
        heading = Cell(label, color=class_color(code))
        headers += [heading, "Share", "95% from", "to"] if len(shown) == 1 else [heading]
        for row, count, rate, ends in zip(
            rows, bins.counts[:, code], bins.rates[:, code], _intervals(bins, code), strict=True
        ):
            if len(shown) == 1:
                row += [cell(count, wording.count), *(cell(share, wording.percent) for share in (rate, *ends))]
            else:
                tip = f"{wording.plural(count, 'row')}; 95% interval {' to '.join(map(wording.percent, ends))}"
                row.append(cell(rate, wording.percent, tip=tip))
    return Table("", headers, rows)
