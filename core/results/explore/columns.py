"""The columns that Explore can plot against the classes. It needs no model, and looks at every row."""

import numpy as np

from core import limits, wording
from core.analysis import Analysis
from core.data.dataset import Column, Kind
from core.notes import Incomplete
from core.options import Choice
from core.plotting.informative import by_interest


def plottable(analysis: Analysis, kind: Kind | None = None, most_levels: int = limits.MAX_LEVELS) -> tuple[str, ...]:
    """The numeric and categorical columns that have values, other than the response and the weights."""

    def compute() -> tuple[str, ...]:
        response = analysis.project.response
        return tuple(
            column.name
            for column in analysis.data.columns
            if column.kind in ((kind,) if kind else (Kind.NUMERIC, Kind.CATEGORICAL))
            and column.name not in (response.column, response.weights)
            and len(column.levels) <= most_levels
            and column.missing_count < len(column)
        )

    return analysis.cached("response", ("plottable", kind, most_levels), compute)


def has_numbers(analysis: Analysis) -> bool:
    return bool(plottable(analysis, Kind.NUMERIC))


def column_choice(analysis: Analysis, option_id: str, label: str, names: tuple[str, ...], besides: str = "") -> Choice:
    """A choice among the columns, which starts at the one that says most about the classes."""
    ranked = [name for name in by_interest(analysis, names) if name != besides]
    if not ranked:
        raise Incomplete(f"There is no numeric or categorical column to plot against {analysis.classes.name}.")
    return Choice(option_id, label, ranked[0], tuple(name for name in names if name != besides))


def left_out(analysis: Analysis, *columns: Column) -> str:
    """A sentence on the rows that a plot of these columns cannot show, if there are any."""

    def compute() -> str:
        gappy = {column.name: column for column in columns if column.missing_count}
        if not gappy:
            return ""
        count = np.count_nonzero(np.logical_or.reduce([column.missing() for column in gappy.values()]))
        return f"{wording.plural(int(count), 'row')} not shown, for missing {wording.listing(gappy, joiner='or')}."

    return analysis.cached("response", ("left out", *(column.name for column in columns)), compute)
