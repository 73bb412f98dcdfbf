"""The rows of the data, each with the prediction of a fit that did not see it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from core.analysis import Analysis
from core.arrays import Floats, Ints
from core.data.dataset import Column, Kind
from core.data.kinds import cell_texts
from core.data.readers.arrow import from_numpy, with_nulls
from core.evaluation.splits import Judge
from core.progress import counted
from core.scoring.predictions import Predictions, decide, labelled, missing_reason, with_columns
from core.scoring.writing import write_tables

_CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class Lines:
    """Consecutive lines of the export. A weighted row whose cases fell in several folds has a line for each."""

    rows: Ints  # Positions in the prepared data.
    numbers: Ints  # The same rows as they are numbered in the source.
    folds: Ints  # -1 in a row that was not scored.
    cases: Floats
    predictions: Predictions


def cross_validated(analysis: Analysis) -> Analysis:
    """The same model, with the project's folds if it has any, and otherwise with random folds of all the rows."""
    project = analysis.project
    if project.split.cross_validates:
        return analysis
    return Analysis(replace(project, split=replace(project.split, judge=Judge.FOLDS)), analysis.cache, analysis.model)


def _order(analysis: Analysis) -> tuple[Ints, Ints]:
    """The row of each line, and its entry in the scores or -1."""

    def compute() -> tuple[Ints, Ints]:
        scored = analysis.scores().rows
        others = np.flatnonzero(np.bincount(scored, minlength=analysis.data.rows) == 0)
        rows = np.concatenate([scored, others])
        order = np.argsort(rows, kind="stable")
        return rows[order], np.where(order < len(scored), order, -1)

    return analysis.cached("judged", "out-of-fold order", compute)


def line_count(analysis: Analysis) -> int:
    return len(_order(analysis)[0])


def lines_of(analysis: Analysis, part: slice) -> Lines:
    """`analysis` must cross-validate."""
    scores, project = analysis.scores(), analysis.project
    assert scores.folds is not None
    rows, entries = (array[part] for array in _order(analysis))
    scored = entries >= 0
    fold_column = project.split.column if project.split.judge is Judge.FOLD_COLUMN else ""
    needed = filter(None, (project.response.column, *analysis.model.predictors, project.response.weights, fold_column))
    reasons = [missing_reason(column) for column in analysis.data.select(needed).take(rows).columns]
    if project.response.weights:
        weightless = analysis.data[project.response.weights].values[rows] == 0
        reasons.append((["its weight is zero"], np.where(weightless, 0, -1)))
    probabilities = np.where(scored[:, None], scores.probabilities[entries], np.nan)
    return Lines(
        rows=rows,
        numbers=1 + analysis.in_source(rows),
        folds=np.where(scored, scores.folds[entries], -1),
        cases=np.where(scored, scores.weights[entries], analysis.weights[rows]),
        predictions=decide(analysis, probabilities, reasons, "a fit without its fold cannot score it"),
    )


def fold_names(analysis: Analysis) -> list[str]:
    return [fold.name.removeprefix("fold ") for fold in analysis.folds[0]]


def export_out_of_fold(analysis: Analysis, path: Path) -> None:
    write_tables(_tables(cross_validated(analysis)), path)


def _tables(analysis: Analysis) -> Iterator[Any]:
    data, names = analysis.data, fold_names(analysis)
    height = max(1, _CELLS_AT_ONCE // len(data.columns))
    for start in counted(range(0, line_count(analysis), height), "Exporting"):
        lines = lines_of(analysis, slice(start, start + height))
        table = pa.Table.from_arrays([_cells(column) for column in data.take(lines.rows).columns], names=data.names)
        added = {"source_row": from_numpy(lines.numbers), "fold": labelled(names, lines.folds)}
        if analysis.project.response.weights:
            added["cases"] = from_numpy(lines.cases)
        yield with_columns(table, added | lines.predictions.columns())


def _cells(column: Column) -> Any:
    return with_nulls(column.values, column.missing()) if column.kind is Kind.NUMERIC else cell_texts(column)
