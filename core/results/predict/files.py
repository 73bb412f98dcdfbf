"""Predictions for many rows: those of another file, and the training rows' own."""

from collections.abc import Iterator

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Controls, Table, Text, cell
from core.data.dataset import Column, Kind
from core.notes import Action
from core.results.contract import Tab, result
from core.scoring.rule import decision_rule, needed_columns

PREVIEW_ROWS = 12


@result("score-file", "Score a file", Tab.PREDICT, 20)
def score_file(analysis: Analysis) -> Iterator[Block]:
    yield Text(
        f"Predict {analysis.design.response} for every row of another file with {analysis.model.name}. You get a copy "
        "of the file with the probabilities and the class added, and a check of how far its rows have drifted.",
        "lead",
    )
    yield Controls([Action("Score a file…", command="score-file")])
    yield Table(
        "Columns that the file needs",
        ["Column", "Holds"],
        [[column.name, _holds(column)] for column in needed_columns(analysis).columns],
        caption=f"In any order, and in capitals or not. Other columns are kept as they are. {decision_rule(analysis)}",
    )


def _holds(column: Column) -> str:
    if column.kind is Kind.CATEGORICAL:
        return wording.listing(column.levels, joiner="or")
    return {Kind.NUMERIC: "numbers", Kind.DATE: "dates"}.get(column.kind, "text")


@result("out-of-fold", "Training rows", Tab.PREDICT, 30)
def out_of_fold(analysis: Analysis) -> Iterator[Block]:
    from core.scoring.out_of_fold import cross_validated, fold_names, line_count, lines_of

    folded = cross_validated(analysis)
    scores = folded.scores()
    yield Text(f"Each row is predicted by a fit that did not see it, using {scores.label}.", "lead")
    if analysis.project.split.holds_out:
        yield Text("The folds cover every row, the held-out ones too.", "caption")
    yield Controls([Action("Export all rows…", command="export-out-of-fold")])
    lines, names = lines_of(folded, slice(PREVIEW_ROWS)), fold_names(folded)
    leading: dict[str, list[str | Cell]] = {
        "Row": [wording.count(number) for number in lines.numbers],
        "Fold": [names[fold] if fold >= 0 else wording.NO_VALUE for fold in lines.folds],
        "Truth": [Cell(folded.classes.text(row), one_line=True) for row in lines.rows],
    }
    if analysis.project.response.weights:
        leading["Cases"] = [cell(cases, wording.count) for cases in lines.cases]
    title = f"Out-of-fold predictions: the first {len(lines.rows)} of {line_count(folded):,}"
    yield lines.predictions.table(title, leading, PREVIEW_ROWS)
    yield from scores.notes
