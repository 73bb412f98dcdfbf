"""The columns that scoring adds to a table: probabilities, the class, and why a row has neither."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import wording
from core.analysis import Analysis
from core.arrays import Bools, Floats, Ints
from core.blocks import Cell, Table, cell
from core.data.dataset import Column
from core.data.readers.arrow import strings, with_nulls
from core.figures import class_color
from core.naming import free_column_name

Reason = tuple[Sequence[str], Ints]  # Some wordings, and each row's position among them, or -1 if it has none.


@dataclass(frozen=True, eq=False)
class Predictions:
    response: str
    classes: tuple[str, ...]
    probabilities: Floats  # NaN in a row that was not scored.
    codes: Ints  # Positions in `classes`, or -1.
    reasons: Any  # Arrow strings, null in a row that was scored.
    beyond: Any = None  # For new rows, Arrow strings that name the predictors outside the training range.

    def columns(self) -> dict[str, Any]:
        unscored = self.codes < 0
        return {
            **{
                f"probability_{label}": with_nulls(self.probabilities[:, code], unscored)
                for code, label in enumerate(self.classes)
            },
            f"predicted_{self.response}": labelled(self.classes, self.codes),
            "not_scored": self.reasons,
            **({} if self.beyond is None else {"outside_training_range": self.beyond}),
        }

    def table(self, title: str, leading: Mapping[str, Sequence[str | Cell]], rows: int) -> Table:
        """The first rows, to look at, after some `leading` columns."""
        reasons = self.reasons.slice(0, rows).to_pylist()
        lines = []
        for row, (code, reason) in enumerate(zip(self.codes[:rows], reasons, strict=True)):
            line = [cells[row] for cells in leading.values()]
            line.append(
                Cell(self.classes[code], color=class_color(code), one_line=True) if code >= 0 else wording.NO_VALUE
            )
            line += [cell(probability, lambda p: wording.fixed(p, 4)) for probability in self.probabilities[row]]
            lines.append([*line, reason or ""] if any(reasons) else line)
        headers = [*leading, "Predicted", *(f"P({label})" for label in self.classes)]
        return Table(title, [*headers, "Not scored"] if any(reasons) else headers, lines)


def decide(analysis: Analysis, probabilities: Floats, reasons: Sequence[Reason], otherwise: str) -> Predictions:
    """Apply the project's decision. A row with no probabilities and none of the `reasons` is explained `otherwise`."""
    scored = np.isfinite(probabilities.sum(axis=1))
    codes = np.full(len(scored), -1)
    codes[scored] = analysis.classify(probabilities[scored])
    text = pc.coalesce(joined(reasons, ~scored), labelled([otherwise], np.where(scored, -1, 0)))
    probabilities = np.where(scored[:, None], probabilities, np.nan)
    return Predictions(analysis.design.response, analysis.fit.classes, probabilities, codes, text)


def joined(reasons: Iterable[Reason], wanted: Bools) -> Any:
    """All the reasons of each wanted row, as Arrow strings. Any other row has a null."""
    text = pa.nulls(len(wanted), pa.string())
    for wordings, which in reasons:
        if ((which >= 0) & wanted).any():
            more = labelled(wordings, np.where(wanted, which, -1))
            text = pc.coalesce(pc.binary_join_element_wise(text, more, strings(["; "])[0]), text, more)
    return text


def missing_reason(column: Column) -> Reason:
    return [f"{column.name} is missing"], np.where(column.missing(), 0, -1)


def labelled(labels: Sequence[str], codes: Ints) -> Any:
    """Arrow strings, with a null for each code below zero."""
    return strings(labels).take(with_nulls(codes, codes < 0))


def with_columns(table: Any, added: Mapping[str, Any]) -> Any:
    """The Arrow table with more columns. One whose name is taken gets a number, so nothing is overwritten."""
    for name, cells in added.items():
        table = table.append_column(free_column_name(name, table.column_names), cells)
    return table
