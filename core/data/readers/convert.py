"""Turns one column of text into a given kind, block by block, and keeps account of the cells that would not go."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import wording
from core.arrays import Array, Bools, Floats, Ints
from core.data.dataset import Column, Kind
from core.data.readers.arrow import Text, among, as_text, lengths, pick, trim
from core.data.readers.cells import Cells
from core.data.readers.conventions import Conventions
from core.data.readers.dates import have_short_years, have_zones, read_dates
from core.data.readers.labels import Labels
from core.data.readers.missing import is_missing, numeric_codes
from core.data.readers.numbers import CURRENCY_FORM, read_numbers
from core.data.readers.options import AUTOMATIC, ReadOptions
from core.notes import Note, warning
from core.progress import checkpoint
from core.wording import clipped

MOST_NAMED = 4
_BLOCK_ROWS = 65_536
_FORMS = {
    "percent": "percentages were read as fractions (12.5% is 0.125)",
    "currency": "currency signs were dropped",
    "brackets": "amounts in brackets were read as negative",
    "thousands": "thousands marks were dropped",
    "zones": "times were kept as written, without their time zones",
    "short years": "two-digit years were read as 1969 to 2068",
}


def quote(cell: str) -> str:
    return f"“{clipped(cell, 40)}”"


class Tally:
    """Counts cells, and remembers where the first few different ones were."""

    def __init__(self) -> None:
        self.count = 0
        self.first_lines: dict[str, int] = {}

    def add(self, cells: Text, lines: Ints) -> None:
        self.count += len(cells)
        for cell, line in zip(cells[:100].to_pylist(), lines[:100].tolist(), strict=True):
            if len(self.first_lines) <= MOST_NAMED:
                self.first_lines.setdefault(cell, line)

    def examples(self, unit: str) -> str:
        named = [f"{quote(cell)} ({unit} {line})" for cell, line in self.first_lines.items()]
        return wording.listing(named if len(named) <= MOST_NAMED else [*named[:MOST_NAMED], "others"])


class Converter:
    def __init__(self, name: str, kind: Kind, options: ReadOptions, conventions: Conventions) -> None:
        self.name, self.kind = name, kind
        self.codes, self.unread, self.infinite = Tally(), Tally(), Tally()
        self._options, self._conventions = options, conventions
        self._read = 0
        self._zeros = 0  # Among percentages, where a zero needs no sign.
        self._forms: Counter[str] = Counter()
        self._missing = Tally()
        self._known = set(options.labels_of(name))
        self._label_notes: list[Note] = []

    def values(self, text: Text, lines: Ints) -> Array:
        """One block of a numeric or date column."""
        return self._numbers(text, lines) if self.kind is Kind.NUMERIC else self._dates(text, lines)

    def column(self, blocks: Sequence[tuple[Text, Ints]]) -> Column:
        if self.kind in (Kind.NUMERIC, Kind.DATE):
            return Column(self.name, self.kind, np.concatenate([self.values(*block) for block in blocks]))
        return self.from_labels(self.labels([text for text, _ in blocks]))

    def labels(self, chunks: Sequence[Text]) -> Labels:
        return Labels.of(chunks, self._options.missing, self._known)

    def from_labels(self, labels: Labels) -> Column:
        self._known |= labels.kept
        spelt = pick(labels.distinct, np.flatnonzero(labels.missing & (lengths(labels.distinct) > 0)))
        self._missing.add(spelt, np.zeros(len(spelt), np.int64))
        if self.kind is Kind.IDENTIFIER:
            return labels.as_identifiers(self.name)
        column, notes = labels.as_levels(self.name)
        self._label_notes = self._label_notes or notes
        return column

    @property
    def missing_spellings(self) -> list[str]:
        return list(self._missing.first_lines)

    def notes(self) -> list[Note]:
        notes = list(self._label_notes)
        if forms := [words for form, words in _FORMS.items() if self._forms[form]]:
            notes.append(Note(f"In “{self.name}”, {wording.listing(forms)}."))
        if 0 < self._forms["percent"] < self._read - self._zeros:
            notes.append(
                warning(f"In “{self.name}”, only some cells have a percent sign. The rest were not divided by 100.")
            )
        signs = [form.removeprefix(CURRENCY_FORM) for form in self._forms if form.startswith(CURRENCY_FORM)]
        if len(signs) > 1:
            listed = wording.listing(signs)
            notes.append(warning(f"“{self.name}” mixes currencies, which were not converted: {listed}."))
        wanted = "number" if self.kind is Kind.NUMERIC else "date"
        for tally, one, many in (
            (self.unread, f"is not a {wanted}", f"are not {wanted}s"),
            (self.infinite, "is infinite", "are infinite"),
        ):
            if tally.count:
                cells = f"1 cell {one} and was" if tally.count == 1 else f"{tally.count:,} cells {many} and were"
                examples = tally.examples(self._conventions.unit)
                notes.append(warning(f"In “{self.name}”, {cells} read as missing: {examples}."))
        return notes

    def _numbers(self, text: Text, lines: Ints) -> Floats:
        checkpoint()
        numbers = read_numbers(text, self._conventions.decimal(text))
        values = numbers.values
        self._forms += numbers.forms
        if self._forms["percent"]:
            self._zeros += int(np.count_nonzero(values == 0))
        if len(numbers.codes):
            self.codes.add(trim(pick(text, numbers.codes)), lines[numbers.codes])
        if self._options.missing:
            values[is_missing(trim(text), self._options.missing)] = np.nan
        if self._options.kind_of(self.name) and np.isnan(values).any():
            words = pc.utf8_lower(trim(text))  # Programs differ in how they write the same flag.
            values[among(words, ["true"])], values[among(words, ["false"])] = 1, 0
        self._read += (finite := int(np.count_nonzero(np.isfinite(values))))
        if finite < len(values):
            self._account_for(np.isnan(values), text, lines)
            rows = np.flatnonzero(np.isinf(values))
            self.infinite.add(trim(pick(text, rows)), lines[rows])
            values[rows] = np.nan
        if self._options.missing:
            coded = np.flatnonzero(np.isin(values, numeric_codes(self._options.missing)))
            self._missing.add(trim(pick(text, coded)), lines[coded])
            values[coded] = np.nan
            self._read -= len(coded)
        return values

    def _dates(self, text: Text, lines: Ints) -> Array:
        checkpoint()
        text = trim(text)
        values = read_dates(text, self._conventions.date_order(self.name, text))
        values[is_missing(text, self._options.missing)] = np.datetime64("NaT")
        first_dates = pick(text, np.flatnonzero(~np.isnat(values))[:1000])
        self._forms.update({"short years": have_short_years(first_dates), "zones": have_zones(first_dates)})
        self._account_for(np.isnat(values), text, lines)
        return values

    def _account_for(self, absent: Bools, text: Text, lines: Ints) -> None:
        rows = np.flatnonzero(absent & (lengths(text) > 0))
        if len(rows):
            cells = trim(pick(text, rows))
            missing = is_missing(cells, self._options.missing)
            for tally, which in ((self._missing, missing & (lengths(cells) > 0)), (self.unread, ~missing)):
                tally.add(pick(cells, np.flatnonzero(which)), lines[rows[which]])


def convert_text(
    name: str, cells: Any, kind: Kind, options: ReadOptions = AUTOMATIC
) -> tuple[Column, tuple[Note, ...]]:
    """An Arrow string array as a column of that kind, with notes that name the cells which became missing."""
    text = as_text(cells)
    blocks = [
        Cells([pa.concat_arrays([part := text[start : start + _BLOCK_ROWS]])], start + 1 + np.arange(len(part)))
        for start in range(0, max(1, len(text)), _BLOCK_ROWS)
    ]
    conventions = Conventions([name], lambda: iter(blocks), options, "row")
    converter = Converter(name, kind, options, conventions)
    column = converter.column([(block.columns[0], block.lines) for block in blocks])
    return column, (*converter.notes(), *conventions.notes)
