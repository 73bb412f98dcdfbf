"""A summary of every column."""

from collections.abc import Iterator, Sequence

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Table, Text, cell
from core.data.dataset import Kind
from core.data.summary import Summary, summarise
from core.parallel import map_items
from core.results.contract import Tab, result

_LEVELS_LISTED = 5
_LONGEST_LABEL = 48


@result("columns", "Columns", Tab.DATA, 10, standard=True)
def columns(analysis: Analysis) -> Iterator[Block]:
    data = analysis.data
    size = f"{data.name}: {wording.plural(data.rows, 'row')} and {wording.plural(len(data.columns), 'column')}."
    if removed := analysis.project.data.rows - data.rows:
        size += f" Filters leave out {wording.plural(removed, 'row')}."
    if analysis.project.response.weights:
        size += " Here each row counts once, whatever its weight."
    yield Text(size, "caption")
    yield from analysis.cached("data", "summaries", lambda: list(summary_tables(map_items(summarise, data.columns))))


def summary_tables(summaries: Sequence[Summary]) -> Iterator[Table]:
    """One table for each kind of column that there is."""
    titles = {
        Kind.NUMERIC: "Numeric columns",
        Kind.CATEGORICAL: "Categorical columns",
        Kind.DATE: "Dates",
        Kind.IDENTIFIER: "Identifiers",
    }
    for kind, title in titles.items():
        if rows := [{"Column": s.name, **_levels(s), **figures(s)} for s in summaries if s.kind is kind]:
            yield Table(title, list(rows[0]), [list(row.values()) for row in rows])


def figures(summary: Summary) -> dict[str, str | Cell]:
    """The figures that apply to the column's kind, by label."""
    found: dict[str, str | Cell]
    if summary.kind is Kind.NUMERIC:
        places = ("Min", "25%", "Median", "75%", "Max"), (summary.minimum, *summary.quartiles, summary.maximum)
        found = {"Mean": cell(summary.mean, summary.text), "SD": cell(summary.sd, wording.short)}
        found |= {label: cell(value, summary.text) for label, value in zip(*places, strict=True)}
    elif summary.kind is Kind.DATE:
        dates = {"First": summary.minimum, "Median": summary.quartiles[1], "Last": summary.maximum}
        found = {label: summary.text(value) for label, value in dates.items()}
    else:
        found = {"Levels" if summary.kind is Kind.CATEGORICAL else "Distinct": cell(summary.distinct, wording.count)}
    return found | {"Missing": cell(summary.missing, wording.count)}


def _levels(summary: Summary) -> dict[str, str | Cell]:
    if summary.kind is not Kind.CATEGORICAL:
        return {}
    listed = [
        f"{wording.clipped(level, _LONGEST_LABEL)} ({count:,})" for level, count in summary.commonest(_LEVELS_LISTED)
    ]
    return {"Commonest": ", ".join(listed + ["…"] * (summary.distinct > len(listed)))}
