"""Tells the notes and the rows of totals under a table from its last rows of data."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from core.arrays import Floats
from core.data.readers.arrow import among, trim
from core.data.readers.cells import Cells
from core.data.readers.layout import is_value
from core.data.readers.missing import USUAL_CODES
from core.data.readers.numbers import read_numbers

_TOTAL = (
    r"(?i)^((grand|sub|overall)[- ]?)?(totals?|totaal|totale|totalt|totaux|sum|summe|suma|somme|gesamt\w*|insgesamt)\b"
)
_DEVIATION = r"(s\.?d|std|(std?|standard)\.? ?dev(iation)?)\.?"
_SUMMARY = (
    r"(?i)^(average|avg|mean|median|count|n|min(imum)?|max(imum)?|all|overall|mittelwert|moyenne"
    rf"|{_DEVIATION}|variance):?$"
)
_NOTE = "notes?|sources?"
# A row that starts so is a note however many cells its separators cut it into.
LABELLED_NOTE = re.compile(rf"(?i)\s*({_NOTE})\b[^:]{{0,10}}:")
# These weaker signs count only in a row that is mostly blank.
_FOOTNOTE = rf"(?i)^([#*©]|```|\+?---|\(?\d+ (rows?|records?)\b|({_NOTE}|generated|exported|printed|end of|page)\b)|: "


def is_footnote(block: Cells, index: int) -> bool:
    row = block.row(index)
    filled = [position for position, cell in enumerate(row.cells) if cell]
    if LABELLED_NOTE.match(row.cells[0]) and not LABELLED_NOTE.match(block.row(0).cells[0]):
        return True
    # A note with a separator in it is split, but is still short of a row.
    split_note = 1 < len(filled) <= len(row.cells) / 2 and re.search(_FOOTNOTE, row.cells[0])
    if len(filled) != 1 and not split_note:
        return False
    text = row.cells[filled[0]]
    if filled[0] > 1 or is_value(text) or text.lower() in USUAL_CODES or _occurs_above(block, index, filled[0], text):
        return False
    set_apart = index > 0 and row.line > block.lines[index - 1] + 1 and " " in text
    under_values = " " in text and is_value(block.row(0).cells[filled[0]])
    return bool(set_apart or under_values or re.search(_FOOTNOTE, text))


def is_summary(block: Cells, index: int, whole: bool) -> bool:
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


def _occurs_above(block: Cells, index: int, position: int, cell: str) -> bool:
    return bool(among(pc.utf8_lower(trim(block.columns[position][:index])), [cell.lower()]).any())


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
