"""Works out what separates the fields of a text, from its first lines."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

from core.data.readers.cells import Row
from core.data.readers.layout import is_value
from core.data.readers.numbers import looks_like_number
from core.data.readers.options import SEPARATORS

csv.field_size_limit(1 << 30)

_ROWS_JUDGED = 100


def split_rows(text: str, separator: str, first_line: int = 1) -> Iterator[Row]:
    """Each record, with the line that it starts on. Spaces after a separator are padding."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = first_line
    for cells in reader:
        if separator == " " and cells and not cells[-1]:
            cells.pop()
        next_line = first_line + reader.line_num
        yield Row(line, cells, next_line - line - 1)
        line = next_line


def find_separator(text: str) -> str | None:
    """The separator that gives the most even rows and the cleanest cells; None if there is one column."""
    scores: dict[str, float] = {}
    for separator in SEPARATORS.values():
        if separator in text and not (separator == " " and scores) and (score := _score(text, separator)):
            scores[separator] = score
    return max(scores, key=scores.__getitem__, default=None)


def _score(text: str, separator: str) -> float:
    filled = (row.cells for row in split_rows(text, separator) if any(map(str.strip, row.cells)))
    rows = list(islice(filled, _ROWS_JUDGED))
    split = [row for row in rows if len(row) > 1]
    if not split:
        return 0
    width, even = Counter(map(len, split)).most_common(1)[0]
    # Titles and notes may outnumber the rows of a short table, but its rows are even and follow one another.
    run = max(len(list(group)) for size, group in groupby(map(len, rows)) if size == width)
    if len(split) < len(rows) / 2 and (run < 3 or run < len(split) - 2):
        return 0
    row_names = len(rows[0]) == width - 1 > 1  # R writes no name above them.
    if separator == " " and (even + row_names < 0.8 * len(rows) or not any(map(looks_like_number, split[-1]))):
        return 0
    if separator in ", " and len(rows[0]) == 1 and all(is_value(separator.join(row)) for row in split):
        return 0  # One column, of numbers such as 1,5.
    cells = [cell.strip() for row in split for cell in row[:50]]
    clean = sum(not re.search(r'[\t;|,"]', cell) or looks_like_number(cell) for cell in cells)
    return even / len(rows) + clean / len(cells)
