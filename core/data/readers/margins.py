"""The rows of a table proper: without empty rows, repeated headers, totals and footnotes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from core import wording
from core.arrays import Floats, Ints
from core.data.readers.arrow import Text, among, layout, lengths, matches, pick, trim
from core.data.readers.cells import Cells, Grid
from core.data.readers.layout import LABELLED_NOTE, find_layout, is_value
from core.data.readers.missing import USUAL_CODES
from core.data.readers.numbers import read_numbers
from core.limits import MAX_ROWS
from core.notes import Note, Refusal, warning

_TOTAL = (
    r"(?i)^((grand|sub|overall)[- ]?)?(totals?|totaal|totale|totalt|totaux|sum|summe|suma|somme|gesamt\w*|insgesamt)\b"
)
_SUMMARY = (
    r"(?i)^(average|avg|mean|median|count|n|min(imum)?|max(imum)?|all|overall|mittelwert|moyenne"
    r"|s\.?d\.?|(st|std|standard)\.? ?dev(iation)?\.?|std|variance):?$"
)
_SUBTOTAL = r"(?i)^\s*(sub-? ?total|zwischensumme|sous-total)\b"
_FOOTNOTE = (
    r"(?i)^([#*©]|`{3}|\+?-{3}|\(?\d+ (rows?|records?)\b|(notes?|sources?|generated|exported|printed|end of|page)\b)|: "
)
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
            if _is_footnote(block, end - 1):
                what = "a note under the table"
            elif _is_summary(block, end - 1, whole):
                what = "a row of totals"
            else:
                break
            text = " ".join(filter(None, row.cells))[:60]
            left_out.footer.insert(0, Note(f"Left out {self.grid.unit} {row.line}, {what}: “{text}”."))
            end -= 1
        return block.take(np.arange(end))


def require_length(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(f"{name} has more than {MAX_ROWS:,} rows, which is the limit.")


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


def _occurs_above(block: Cells, index: int, position: int, cell: str) -> bool:
    return bool(among(pc.utf8_lower(trim(block.columns[position][:index])), [cell.lower()]).any())


def _is_footnote(block: Cells, index: int) -> bool:
    row = block.row(index)
    filled = [position for position, cell in enumerate(row.cells) if cell]
    if LABELLED_NOTE.match(row.cells[0]) and not LABELLED_NOTE.match(block.row(0).cells[0]):
        return True
    # A note with a separator in it is split, but is still short of a row.
    if not filled or (len(filled) > 1 and (len(filled) > len(row.cells) / 2 or not re.search(_FOOTNOTE, row.cells[0]))):
        return False
    text = row.cells[filled[0]]
    if filled[0] > 1 or is_value(text) or text.lower() in USUAL_CODES or _occurs_above(block, index, filled[0], text):
        return False
    set_apart = index > 0 and row.line > block.lines[index - 1] + 1 and " " in text
    under_values = " " in text and is_value(block.row(0).cells[filled[0]])
    return bool(set_apart or under_values or re.search(_FOOTNOTE, text))


def _is_summary(block: Cells, index: int, whole: bool) -> bool:
    """A row is not taken for totals on the strength of its label alone: Total is also a company."""
    row, top = block.row(index), block.row(0)
    words = [(p, cell) for p, cell in enumerate(row.cells) if cell.lower() not in USUAL_CODES and not is_value(cell)]
    if not all(re.match(_TOTAL, cell) or re.match(_SUMMARY, cell) for _, cell in words):
        return False
    if any(_occurs_above(block, index, position, cell) for position, cell in words):
        return False
    gaps = any(not cell and above and not is_value(above) for cell, above in zip(row.cells, top.cells, strict=True))
    if not words:
        return gaps and whole and index > 3 and all(_cells_that(_is_sum, block, index))
    if any(re.match(_TOTAL, cell) for _, cell in words):
        under_values = any(is_value(top.cells[position]) for position, _ in words)
        bare = all(re.fullmatch(rf"{_TOTAL}\W*", cell) for _, cell in words)  # Unlike Total Energies.
        return (gaps and bare) or under_values or any(_cells_that(_is_sum if whole else _dwarfs, block, index))
    if index <= 3 or not gaps:
        return False
    under_another = all(re.match(_SUMMARY, block.row(index - 1).cells[position]) for position, _ in words)
    return under_another or not whole or any(_cells_that(_is_statistic, block, index, between=4))


def _cells_that(test: Callable[[float, Floats], bool], block: Cells, index: int, between: int = 1) -> list[bool]:
    """For each number in the row, whether it passes the test against those above it, under either decimal mark."""
    verdicts = []
    for text, cell in zip(block.columns, block.row(index).cells, strict=True):
        if is_value(cell):
            readings = [read_numbers(text, ".").values, read_numbers(text, ",").values]
            pairs = [(values[index], values[:index][np.isfinite(values[:index])]) for values in readings]
            # Other summary rows may stand between this one and the data.
            runs = [(value, above[:end]) for value, above in pairs for end in (None, *range(-1, -1 - between, -1))]
            verdicts.append(any(test(value, run) for value, run in runs if np.count_nonzero(run) > 1))
    return verdicts or [False]


def _is_sum(value: float, above: Floats) -> bool:
    return bool(np.isclose(value, above.sum(), rtol=1e-4, atol=0))


def _is_statistic(value: float, above: Floats) -> bool:
    statistics = [above.mean(), np.median(above), above.min(), above.max(), len(above), above.std(ddof=1)]
    return _is_sum(value, above) or bool(np.isclose(value, statistics, rtol=0.01, atol=0).any())


def _dwarfs(value: float, above: Floats) -> bool:
    """The test of a total where only the last rows are at hand."""
    return bool(abs(value) > 2 * np.abs(above).max())
