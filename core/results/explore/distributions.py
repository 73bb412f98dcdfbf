"""How numeric columns are distributed in each class: one in detail, or several at a glance."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Row, Table, Text, cell
from core.data.dataset import Column, Kind
from core.figures import Axis, Figure, series_color
from core.forms import Form
from core.notes import Incomplete
from core.options import Choice, Flag
from core.plotting.distributions import Distribution, box_figure, density_figure, distributions
from core.plotting.informative import by_interest
from core.results.contract import Tab, result
from core.results.explore.columns import column_choice, has_numbers, left_out, plottable

_MOST_GROUPS = 12
_ON_A_PAGE = 6
_HOW_TO_READ = "A box spans the middle half of its rows, and the thick line is the median."


@result("box-plots", "Box plots", Tab.EXPLORE, 20, applies=has_numbers, standard=True)
def box_plots(analysis: Analysis) -> Iterator[Block]:
    classes, form = analysis.classes, Form(analysis, "box-plots")
    names, first = by_interest(analysis, plottable(analysis, Kind.NUMERIC)), 0
    if len(names) > _ON_A_PAGE:
        starts = tuple(range(0, len(names), _ON_A_PAGE))
        labels = tuple(f"{start + 1} to {min(start + _ON_A_PAGE, len(names))} of {len(names)}" for start in starts)
        first = form.ask(Choice("first", "Columns", 0, starts, labels))
        yield form.controls()

    def draw(name: str) -> Figure:
        figure = box_figure(_groups(analysis, name, classes), name, classes.name, title=name)
        return replace(figure, y=Axis(), height=220)

    shown = names[first : first + _ON_A_PAGE]
    figures = [analysis.cached("response", ("box plot", name), partial(draw, name)) for name in shown]
    across = 2 if len(figures) == 4 or len(classes.levels) > 4 else 3
    for start in range(0, len(figures), across):
        row: list[Block | Sequence[Block]] = [*figures[start : start + across]]
        yield Row(row + [()] * (across - len(row) if start else 0))
    order = " The columns that best tell the classes apart come first." if len(names) > 1 else ""
    yield Text(_HOW_TO_READ + order, "caption")


@result("densities", "Densities", Tab.EXPLORE, 30, applies=has_numbers)
def densities(analysis: Analysis) -> Iterator[Block]:
    form, by = Form(analysis, "densities"), analysis.classes
    name = form.ask(column_choice(analysis, "column", "Column", plottable(analysis, Kind.NUMERIC)))
    if groupings := plottable(analysis, Kind.CATEGORICAL, _MOST_GROUPS):
        chosen = form.ask(Choice("by", "By", "", ("", *groupings), (by.name, *groupings)))
        by = analysis.data[chosen] if chosen else by
    by_share = form.ask(Flag("by_share", "Scale by size", False, help="Make each area its group's share of the rows."))
    yield form.controls()

    def compute() -> list[Block]:
        groups = _groups(analysis, name, by)
        if not groups:
            raise Incomplete(f"No row has both {name} and {by.name}. Choose another column.")
        figures = [density_figure(groups, name, by_share=by_share), box_figure(groups, name, by.name)]
        return [Row(figures, (3, 2)), _table(groups, by.name, left_out(analysis, analysis.data[name], by))]

    yield from analysis.cached("response", ("densities", name, by.name, by_share), compute)


def _groups(analysis: Analysis, name: str, by: Column) -> list[Distribution]:
    def compute() -> list[Distribution]:
        colors = () if by.name == analysis.classes.name else [series_color(code) for code in range(len(by.levels))]
        return distributions(analysis.data[name].values, by.values, analysis.weights, by.levels, colors)

    return analysis.cached("response", ("distributions", name, by.name), compute)


def _table(groups: Sequence[Distribution], by: str, caption: str) -> Table:
    rows = [
        [Cell(g.label, color=g.color), cell(g.count, wording.count), *map(cell, (g.mean, g.sd, *g.quartiles))]
        for g in groups
    ]
    return Table("", [by, "Rows", "Mean", "SD", "Lower quartile", "Median", "Upper quartile"], rows, caption=caption)
