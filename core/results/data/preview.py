"""What a preparation step would do, shown while the user sets it up."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Table, Text, cell
from core.data.dataset import Column, Dataset, Kind
from core.data.preparation import Outcome, prepare
from core.data.steps import Cut, Filter
from core.notes import Refusal, warning

_MOST_LEVELS = 8
_EXAMPLES = 6


def table_before(analysis: Analysis, index: int) -> Dataset:
    """The rows and columns that the step at `index` starts from."""
    if index == len(analysis.project.steps):
        return analysis.data
    earlier = [outcome.step for outcome in analysis.prepared.outcomes[:index] if not outcome.failure]
    prepared = prepare(analysis.project.data, earlier)
    return prepared.table if prepared.keep.all() else prepared.table.take(prepared.keep)


def preview_blocks(before: Dataset, outcome: Outcome) -> Iterator[Block]:
    """Raises a Refusal if the step cannot run, or would leave no rows."""
    if outcome.failure:
        raise Refusal(outcome.failure)
    step = outcome.step
    if isinstance(step, Filter):
        yield from _filter_blocks(before, step, outcome.rows_removed or 0)
        return
    sources = before.select(step.inputs())
    made = step.apply(sources)[step.outputs()[0]]
    yield Text(step.describe())
    yield from outcome.notes
    if filled := np.count_nonzero(sources.columns[0].missing() & ~made.missing()):
        yield Text(f"This fills {wording.plural(int(filled), 'missing cell')}.", "caption")
    if made.kind is Kind.CATEGORICAL:
        yield _level_counts(made, step.ranges(6) if isinstance(step, Cut) and step.levels != step.ranges() else ())
    else:
        yield _examples(sources, made)


def _filter_blocks(before: Dataset, step: Filter, removed: int) -> Iterator[Block]:
    tested = before[step.condition.column]
    if removed == before.rows:
        raise Refusal("No row passes this test.")
    kept = before.rows - removed
    yield Text(
        f"{kept:,} of {wording.plural(before.rows, 'row')} stay ({wording.percent(kept / before.rows)}).", "lead"
    )
    yield Text(f"{removed:,} left out. The file itself is not changed.", "caption")
    if tested.missing_count and step.condition.operator not in ("missing", "present"):
        yield warning(f"That includes {wording.plural(tested.missing_count, 'row')} where {tested.name} is missing.")


def _level_counts(column: Column, ranges: tuple[str, ...]) -> Table:
    missing, *counts = np.bincount(column.values + 1, minlength=len(column.levels) + 1).tolist()
    codes = range(len(counts))
    # A long list keeps its end, where a lumped or missing level is.
    shown = list(codes) if len(codes) <= _MOST_LEVELS else [*codes[: _MOST_LEVELS - 2], codes[-1]]

    def row(label: str | Cell, count: int, covers: str = "") -> list[str | Cell]:
        share = cell(count / max(1, len(column)), wording.percent)
        return [label, *([covers] if ranges else []), cell(count, wording.count), share]

    rows = [row(column.levels[code], counts[code], ranges[code] if ranges else "") for code in shown]
    if hidden := len(codes) - len(shown):
        rows.insert(-1, row(f"({hidden:,} more)", sum(counts) - sum(counts[code] for code in shown)))
    if missing:
        rows.append(row("(missing)", missing))
    return Table("", ["Level", *(["Values"] if ranges else []), "Rows", "Share"], rows)


def _examples(sources: Dataset, made: Column) -> Table:
    """The first rows, and a few where a cell is lost or filled."""
    notable = np.flatnonzero(sources.columns[0].missing() != made.missing())[: _EXAMPLES // 2].tolist()
    rows = sorted(list(dict.fromkeys([*notable, *range(min(_EXAMPLES, len(made)))]))[:_EXAMPLES])

    def shown(column: Column, row: int) -> str | Cell:
        if column.kind is Kind.NUMERIC:
            return cell(column.values[row], lambda value: "missing" if np.isnan(value) else f"{value:.7g}")
        return column.text(row) or "missing"

    headers = ["Before", "After"] if sources.names == (made.name,) else [*sources.names, made.name]
    return Table("", headers, [[shown(column, row) for column in (*sources.columns, made)] for row in rows])
