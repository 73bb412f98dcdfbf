"""The rows of a table proper: without empty rows, repeated headers, totals and footnotes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from core import wording
from core.arrays import Ints
from core.data.readers.arrow import Text, among, layout, lengths, matches, pick, trim
from core.data.readers.cells import Cells, Grid
from core.data.readers.footers import is_footnote, is_summary
from core.data.readers.layout import find_layout
from core.data.readers.sizes import require_length
from core.notes import Note, Refusal, warning

_SUBTOTAL = r"(?i)^\s*(sub-? ?total|zwischensumme|sous-total)\b"
_MOST_FOOTER_ROWS = 20


@dataclass
class _LeftOut:
    empty: int = 0
    short: int = 0
    first_short: int = 0
    headers: list[int] = field(default_factory=list)
    subtotals: list[int] = field(default_factory=list)
    footer: list[Note] = field(default_factory=list)


class TextTable:
    def __init__(self, grid: Grid, header_row: int | None, keep_words: bool = False) -> None:
        self.grid = grid
        self._layout = find_layout(grid, header_row, keep_words)
        self.names, self.unnamed = self._layout.names, self._layout.unnamed
        self.has_header = bool(self._layout.header)
        self._left_out: _LeftOut | None = None

    def blocks(self) -> Iterator[Cells]:
        """At least one block, and none that is empty. Notes come from the first reading, which runs to the end."""
        left_out = _LeftOut()
        self._left_out = self._left_out or left_out
        held: Cells | None = None
        rows = 0
        for raw in self.grid.blocks(self._layout.first_line, len(self.names)):
            block = self._without_fillers(raw, left_out)
            rows += len(block)
            require_length(self.grid.name, rows)
            if held is not None and len(block) <= 2 * _MOST_FOOTER_ROWS:
                block = Cells.joined([held, block])  # A footer is judged against the rows above it.
            elif held is not None and len(held):
                yield _noting_short(held, left_out)
            held = block
        if held is not None:
            held = self._without_footer(held, left_out, whole=rows == len(held))
        if held is None or not len(held):
            raise Refusal(f"{self.grid.name} has a header but no rows of data.")
        yield _noting_short(held, left_out)

    def notes(self) -> list[Note]:
        unit, left_out = self.grid.unit, self._left_out or _LeftOut()
        notes = [*self.grid.notes, *self._layout.notes]
        if left_out.empty:
            notes.append(Note(f"Left out {wording.plural(left_out.empty, 'empty row')}."))
        for lines, what in ((left_out.headers, "a repeat of the header"), (left_out.subtotals, "a subtotal")):
            if lines:
                notes.append(
                    Note(f"Left out {what}: {unit}{'s' * (len(lines) > 1)} {wording.listing(map(str, lines))}.")
                )
        if left_out.short:
            others = f", as do {left_out.short - 1:,} more" if left_out.short > 1 else ""
            text = f"Line {left_out.first_short} has fewer fields than the header{others}."
            notes.append(warning(f"{text} The cells absent at the end were read as missing."))
        return notes + left_out.footer

    def _without_fillers(self, block: Cells, left_out: _LeftOut) -> Cells:
        if len(self.names) == 1:
            return block
        # Few rows pass the test of their first cell, so the other columns cost next to nothing.
        first = block.columns[0]
        initials = _initials(first)
        empty = _rows_like(block, [""] * len(self.names), _among(initials, b" \t\0\x1a\xc2"))
        left_out.empty += len(empty)
        headers = subtotals = empty[:0]
        if header := self._layout.header:
            headers = _rows_like(block, header, _among(initials, b" \xef" + header[0].encode()[:1]))
            left_out.headers += block.lines[headers].tolist()
        if len(rows := _among(initials, b"sSzZ")):
            rows = rows[matches(pick(first, rows), _SUBTOTAL)]
            # A subtotal leaves some column blank; a row that is merely labelled so does not.
            subtotals = rows[np.any([lengths(pick(text, rows)) == 0 for text in block.columns], axis=0)]
            left_out.subtotals += block.lines[subtotals].tolist()
        dropped = np.concatenate([empty, headers, subtotals])
        return block.take(np.delete(np.arange(len(block)), dropped)) if len(dropped) else block

    def _without_footer(self, block: Cells, left_out: _LeftOut, whole: bool) -> Cells:
        end = len(block)
        while len(self.names) == 1 and end and not block.row(end - 1).cells[0]:
            end -= 1
        while len(self.names) > 1 and end > max(1, len(block) - _MOST_FOOTER_ROWS):
            row = block.row(end - 1)
            if is_footnote(block, end - 1):
                what = "a note under the table"
            elif is_summary(block, end - 1, whole):
                what = "a row of totals"
            else:
                break
            text = " ".join(filter(None, row.cells))[:60]
            left_out.footer.insert(0, Note(f"Left out {self.grid.unit} {row.line}, {what}: “{text}”."))
            end -= 1
        return block.take(np.arange(end))


def _noting_short(block: Cells, left_out: _LeftOut) -> Cells:
    if block.short_lines and len(short := np.intersect1d(block.short_lines, block.lines)):
        left_out.short += len(short)
        left_out.first_short = left_out.first_short or int(short[0])
    return block


def _initials(text: Text) -> bytes:
    """The first byte of each cell, or a space if it is empty."""
    offsets, data = layout(text)
    initials = data.take(offsets[:-1], mode="clip") if len(data) else np.empty(len(text), np.uint8)
    initials[offsets[1:] == offsets[:-1]] = ord(" ")
    return initials.tobytes()


def _among(initials: bytes, wanted: bytes) -> Ints:
    if not any(byte in initials for byte in wanted):
        return np.empty(0, np.intp)
    return np.flatnonzero(np.isin(np.frombuffer(initials, np.uint8), list(wanted)))


def _rows_like(block: Cells, cells: list[str], rows: Ints) -> Ints:
    for text, cell in zip(block.columns, cells, strict=True):
        if not len(rows):
            break
        rows = rows[among(trim(pick(text, rows)), [cell])]
    return rows
