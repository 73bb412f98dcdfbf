"""Scores a file a batch at a time, so that memory does not grow with its rows."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Table, Text, cell
from core.data.dataset import Dataset, Style
from core.data.reading import ReadOptions, read_batches
from core.evaluation.validation import score_table, unscored_notes
from core.figures import class_color
from core.notes import Note
from core.scoring.drift import drift_notes, drift_table, start_drifts
from core.scoring.predictions import Predictions, Reason, decide, joined, missing_reason, with_columns
from core.scoring.rule import decision_rule, needed_columns
from core.scoring.writing import write_tables
from core.storage.atomic import check_distinct

_LABELS_NAMED = 6
_TOO_EXTREME = "a value is too extreme to compute with"


class Scoring:
    """One file, scored by one model. It keeps a tally as the batches pass, and then sums them up."""

    def __init__(self, analysis: Analysis, path: Path, options: ReadOptions) -> None:
        self.path = path
        self.rows = 0
        self.counts = np.zeros(len(analysis.fit.classes), dtype=np.int64)
        self.drifts = start_drifts(analysis)
        self._analysis = analysis
        self._options = options.like(needed_columns(analysis))
        self._sums = np.zeros(len(self.counts))
        self._improper = 0  # Scores outside [0, 1].
        self._extreme = 0
        self._strangers: dict[str, dict[str, None]] = defaultdict(dict)
        self._reader_notes: tuple[Note, ...] = ()
        self._style = Style()
        self._step_notes: dict[str, tuple[Note, range]] = {}

    def check_columns(self) -> None:
        """Refuse a file that lacks a column, having read only its start."""
        for batch in islice(read_batches(self.path, self._options), 1):
            self._analysis.prepare_new(batch.data, self._analysis.model.predictors)

    def batches(self) -> Iterator[tuple[Any, Predictions]]:
        """Each batch's cells as the file has them, in an Arrow table, with its predictions."""
        for batch in read_batches(self.path, self._options):
            self._reader_notes, self._style = batch.data.notes, batch.data.style
            yield batch.text, self._score(replace(batch.data, notes=()))

    def write(self, target: Path, batches: Iterable[tuple[Any, Predictions]] | None = None) -> None:
        """Score the file into `target`. A caller that wants to see the `batches` too passes them through."""
        check_distinct(self.path, target)
        tables = (with_columns(text, found.columns()) for text, found in batches or self.batches())
        first = list(islice(tables, 1))  # Which settles the file's decimal mark.
        write_tables(chain(first, tables), target, self._style)

    def _score(self, data: Dataset) -> Predictions:
        analysis = self._analysis
        table, filled = analysis.prepare_noting_fills(data, analysis.model.predictors)
        with np.errstate(all="ignore"):  # An overflow leaves NaN, and its row is reported.
            probabilities, obstacles = score_table(analysis.fit, table)
            probabilities = analysis.corrected(probabilities)
        found = decide(analysis, probabilities, list(self._reasons(table)) if obstacles else [], _TOO_EXTREME)
        scored = found.codes >= 0
        self.counts += np.bincount(found.codes[scored], minlength=len(self.counts))
        self._sums += np.nansum(found.probabilities, axis=0)
        self._improper += int(np.count_nonzero(np.abs(found.probabilities[:, 0] - 0.5) > 0.5 + 1e-9))
        unexplained = ~scored
        for rows in obstacles.values():
            unexplained[rows] = False
        self._extreme += int(unexplained.sum())
        for drift in self.drifts:
            drift.add(table, filled.get(drift.name))
        for note in table.notes:
            # Later batches would say the same with other counts.
            gist = re.sub(r"“.*”|[\d,]+", "", note.text)[:40]
            self._step_notes.setdefault(gist, (note, range(self.rows, self.rows + data.rows)))
        self.rows += data.rows
        return replace(found, beyond=joined(self._beyond(table), scored))

    def _beyond(self, table: Dataset) -> Iterator[Reason]:
        for drift in self.drifts:
            if drift.outside and drift.baseline.variable.numeric:
                yield [drift.name], np.where(drift.baseline.beyond(table[drift.name].values), 0, -1)

    def _reasons(self, table: Dataset) -> Iterator[Reason]:
        for variable in self._analysis.fit.encoding.variables:
            column = table[variable.name]
            yield missing_reason(column)
            if variable.levels and (unseen := column.codes_in(variable.levels) == -2).any():
                codes = np.unique(column.values[unseen])
                labels = [f"“{column.levels[code]}”" for code in codes]
                if len(named := self._strangers[column.name]) <= _LABELS_NAMED:
                    named.update(dict.fromkeys(labels))
                wordings = [_never_seen(column.name, label) for label in labels]
                yield wordings, np.where(unseen, np.searchsorted(codes, column.values), -1)

    @property
    def scored(self) -> int:
        return int(self.counts.sum())

    def notes(self) -> list[Note]:
        unscored = Counter({_TOO_EXTREME: self._extreme})
        for drift in self.drifts:
            unscored[f"{drift.name} is missing"] = drift.missing
            if labels := list(self._strangers.get(drift.name, ())):
                named = [*labels[:_LABELS_NAMED], *(["another label"] if len(labels) > _LABELS_NAMED else [])]
                unscored[_never_seen(drift.name, wording.listing(named, len(named), "or"))] = drift.outside
        notes = [*unscored_notes(dict(unscored.most_common())), *drift_notes(self.drifts), *self._reader_notes]
        for note, rows in self._step_notes.values():
            where = "" if len(rows) == self.rows else f"First met in rows {rows.start + 1:,} to {rows.stop:,}: "
            notes.append(replace(note, text=where + note.text))
        if self._analysis.source_rows is not None:
            notes.append(Note("The project's filters chose the training rows. They were not applied to this file."))
        if self._improper:
            amount = wording.plural(self._improper, "row has", "rows have")
            notes.append(Note(f"{amount} a score below 0 or above 1, which cannot be read as a probability."))
        # A fix would change the project, which is not what these notes are about.
        return list(dict.fromkeys(replace(note, fixes=()) for note in notes))

    @property
    def _headline(self) -> str:
        amount = (
            f"{self.scored:,} of {self.rows:,} rows" if self.scored < self.rows else wording.plural(self.rows, "row")
        )
        return f"Scored {amount} of {self.path.name} with {self._analysis.model.name}."

    def in_words(self) -> str:
        """For a note in the report, which must stay true after the model and the file have changed."""
        counts = zip(self._analysis.fit.classes, self.counts, strict=True)
        predicted = wording.listing((f"{count:,} “{label}”" for label, count in counts), len(self.counts))
        drifted = [
            f"{d.name} (PSI {wording.fixed(d.index)})" for d in self.drifts if d.verdict in ("moderate", "large")
        ]
        notes = self.notes()
        paragraphs = (
            f"{self._headline} {decision_rule(self._analysis)}",
            f"Predicted: {predicted}.",
            *([f"Drift from the training rows is moderate or large in {wording.listing(drifted)}."] if drifted else []),
            *(f"Warning: {note.text}" for note in notes if note.level != "info"),
            *(note.text for note in notes if note.level == "info" and note not in self._reader_notes),
        )
        return "\n\n".join(paragraphs)

    def blocks(self) -> Iterator[Block]:
        analysis = self._analysis
        yield Text(self._headline, "lead")
        rows: list[list[str | Cell]] = [
            [
                Cell(label, color=class_color(code)),
                cell(self.counts[code], wording.count),
                *(cell(part[code] / (self.scored or math.nan), wording.percent) for part in (self.counts, self._sums)),
                cell(analysis.design.shares[code], wording.percent),
            ]
            for code, label in enumerate(analysis.fit.classes)
        ]
        headers = [analysis.design.response, "Predicted", "Share", "Mean probability", "Share in training"]
        yield Table("Predicted classes", headers, rows, caption=decision_rule(analysis))
        yield drift_table(self.drifts)


def _never_seen(name: str, labels: str) -> str:
    return f"{name} is {labels}, which the training rows never show"
