"""Finds the header among a file's first rows, and names the columns."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from itertools import count, pairwise
from statistics import median

from core import wording
from core.data.dataset import label_key
from core.data.readers.cells import Grid, Row
from core.data.readers.dates import looks_like_date
from core.data.readers.missing import USUAL_CODES
from core.data.readers.numbers import looks_like_number
from core.data.readers.sizes import require_width
from core.notes import Note, Refusal
from core.wording import clipped

_MOST_TITLE_ROWS = 40
_COLUMNS_JUDGED = 60
_MOST_DESCRIBING_ROWS = 2  # Survey exports have the question, and then its id.


@dataclass
class Layout:
    names: list[str]
    first_line: int
    header: list[str] = field(default_factory=list)  # As written; empty if the file has none.
    unnamed: set[int] = field(default_factory=set)
    notes: list[Note] = field(default_factory=list)


def find_layout(grid: Grid, header_row: int | None, keep_words: bool = False) -> Layout:
    """With `keep_words`, a row of words under the header stays: it may be a case that cannot be scored."""
    unit, drawn = grid.unit, _rulers(grid.head)
    rows = [row for row in grid.head if row not in drawn]
    if not rows:
        raise Refusal(f"{grid.name} is empty.")
    require_width(grid.name, max(len(row.cells) for row in rows))
    opening, typed = _opening(rows)
    if header_row:
        top = next((index for index, row in enumerate(rows) if row.line == header_row), None)
        if top is None:
            raise Refusal(f"{unit.capitalize()} {header_row} of {grid.name} is empty or too far down to be the header.")
        headed = True
    else:
        top, headed = _find_top(opening, typed)
        headed = headed and header_row is None
    notes = []
    if top:
        above = wording.listing((f"“{_excerpt(row)}”" for row in rows[:top]), 3)
        notes.append(Note(f"The table starts on {unit} {rows[top].line}. What is above it was left out: {above}."))
    start = top + headed
    described = rows[start : start + _count_describing(opening[start:], typed)] if headed and not keep_words else []
    notes += [Note(f"Left out {unit} {row.line}, which describes the columns: “{_excerpt(row)}”.") for row in described]
    body = rows[start + len(described) :]
    if rulers := [row for row in drawn if not body or row.line < body[0].line]:
        lines = wording.listing(str(row.line) for row in rulers)
        notes.append(Note(f"Left out what is only a drawn line: {unit} {lines}."))
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0] if body else 0
    if not headed:
        width = max(width, len(rows[top].cells))
        notes.append(
            Note(f"{unit.capitalize()} {rows[top].line} was read as data, not as a header. Columns are numbered.")
        )
        return Layout([f"Column {n + 1}" for n in range(width)], rows[top].line, [], set(range(width)), notes)
    header = _fitted_header(rows[top].cells, body, width, grid.separator)
    names, renamed = name_columns(header)
    unnamed = {index for index, cell in enumerate(header) if not cell}
    # Blank lines ahead of the data are read too: they are counted, and in a single column they are missing values.
    first_line = max(row.next_line for row in (rows[top], *described, *rulers))
    return Layout(names, first_line, header, unnamed, notes + renamed)


def _fitted_header(header: list[str], body: list[Row], width: int, separator: str | None) -> list[str]:
    """The header with a cell for each column of the rows below it, where the reason that they differ is known."""
    if separator == " " and header[0] == "#" and len(header) == width + 1:  # As numpy writes it.
        header = header[1:]
    if width > len(header) and _starts_with_row_names(body, width, header):
        header = ["", *header]
    while len(header) > max(width, 1) and not header[-1]:
        header = header[:-1]
    return header


def name_columns(header: list[str]) -> tuple[list[str], list[Note]]:
    """Names that are tidy, never empty, and all different."""
    wanted = [
        " ".join(unicodedata.normalize("NFC", cell).split()) or f"Column {n + 1}" for n, cell in enumerate(header)
    ]
    taken, names, renamed = set(wanted), dict[str, None](), []
    for position, name in enumerate(wanted, 1):
        if name in names:
            name = next(numbered for n in count(2) if (numbered := f"{name} ({n})") not in taken)
            taken.add(name)
            renamed.append(f"column {position} is “{name}”")
        names[name] = None
    return list(names), [Note(f"The header repeats a name, so {wording.listing(renamed)}.")] if renamed else []


def is_value(cell: str) -> bool:
    return looks_like_number(cell) or looks_like_date(cell)


def _is_word(cell: str) -> bool:
    return cell.lower() not in USUAL_CODES and not is_value(cell) and not re.fullmatch(r"(?i)[-+]?inf(inity)?", cell)


def _rulers(head: list[Row]) -> list[Row]:
    """The lines that databases and Markdown draw under a header."""
    return [row for above, row in pairwise([Row(0, []), *head]) if _is_drawn(row) or _underlines(row, above)]


def _is_drawn(row: Row) -> bool:
    return bool(re.search("---|:-|-:", "".join(row.cells[:2]))) and not "".join(row.cells).strip("-+: ")


def _underlines(row: Row, above: Row) -> bool:
    """sqlcmd draws a dash for each letter of a name. Under short names, only that tells them from missing values."""
    if len(row.cells) != len(above.cells) or len(row.cells) < 2:
        return False
    return all(cell == "-" * len(name) and _is_word(name) for name, cell in zip(above.cells, row.cells, strict=True))


def _excerpt(row: Row) -> str:
    return clipped(" ".join(" ".join(row.cells).split()), 50)


def _opening(rows: list[Row]) -> tuple[list[list[str]], list[int]]:
    """The first rows as a rectangle, and the positions of its columns of numbers or dates."""
    cut = [row.cells[:_COLUMNS_JUDGED] for row in rows[: 2 * _MOST_TITLE_ROWS]]
    width = max(map(len, cut))
    cells = [row + [""] * (width - len(row)) for row in cut]
    return cells, [c for c in range(width) if sum(is_value(row[c]) - _is_word(row[c]) for row in _lower(cells)) > 0]


def _lower(rows: list[list[str]]) -> list[list[str]]:
    """Rows that are far enough down to be data."""
    return rows[max(1, len(rows) // 2) :] or rows


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _find_top(rows: list[list[str]], typed: list[int]) -> tuple[int, bool]:
    """The first row of the table, and whether it is a header."""
    usual = median(map(_filled, _lower(rows)))
    wide = [index for index, row in enumerate(rows) if _filled(row) > usual / 2 and _filled(row) >= min(2, usual)]
    top = wide[0] if wide else 0
    # Column names are words, even above numbers, and there are more of them than a title has.
    best = None
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if index == top and _is_split_title(row, rows[index + 1 :], typed):
            top += 1
            continue
        if _filled(row) >= usual and sum(is_value(row[c]) for c in typed) > len(typed) / 2:
            break
        recurs = _recurs(row, rows[index + 1 :], typed)
        if usual > 1 and any(_is_word(row[c]) for c in typed) and not recurs:
            # Of two full rows of words, the upper names groups of columns, unless the lower only describes them.
            plainly_names = recurs is False and usual > 2 and len(rows) - index > 5
            plainly_names = plainly_names and not (best and _glosses(row, rows[best[1]]))
            score = (_filled(row) + (not row[0]), index if plainly_names else -index)
            best = max(best, (score, index)) if best else (score, index)
    if best and best[0][0] > usual / 2:
        return best[1], True
    return top, not _looks_like_data(rows[top], rows[top + 1 :], typed)


def _is_split_title(row: list[str], rest: list[list[str]], typed: list[int]) -> bool:
    """Such as `Loans, March, 2024`, which its commas cut into as many cells as the names under it."""
    if len(rest) < 5 or not any(map(is_value, row)) or not all(map(_is_word, rest[0])):
        return False
    return _recurs(row, rest, typed) is False and _recurs(rest[0], rest[1:], typed) is False


def _glosses(row: list[str], above: list[str]) -> bool:
    """Whether a row holds the types or the questions of the short, distinct names above it."""
    if not all(re.fullmatch(r"[\w.]+", name) for name in above) or len(set(above)) < len(above):
        return False
    return len(set(row)) < len(row) or sum(not re.fullmatch(r"[\w.]+", cell) for cell in row) > len(row) / 2


def _count_describing(rows: list[list[str]], typed: list[int]) -> int:
    """How many of the rows under a header describe the columns. Each needs two more below it to be judged by."""
    most = max(0, min(_MOST_DESCRIBING_ROWS, len(rows) - 2))
    return next((at for at in range(most) if not _describes_columns(rows[at], rows[at + 1 :], typed)), most)


def _describes_columns(row: list[str], rest: list[list[str]], typed: list[int]) -> bool:
    """Whether the row under a header has words such as kg above the numbers, and nothing that data would have."""
    words = [c for c in typed if _is_word(row[c])]
    if len(row) < 2 or not words or any(map(is_value, row)):
        return False
    labels = [c for c, cell in enumerate(row) if c not in typed and _is_word(cell)]
    if labels and all(_shape(row[c]) in {_shape(other[c]) for other in rest} for c in labels):
        return False
    return len({row[c] for c in words}) > 1 or not labels or (len(labels) > 1 and _recurs(row, rest, typed) is False)


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", label_key(cell))


def _recurs(first: list[str], rest: list[list[str]], typed: list[int]) -> bool | None:
    """Whether the row's labels turn up again below; None if no column has repeated labels to judge by."""
    if rest.count(first) < len(rest) / 5:  # Files that were joined repeat their header, but seldom.
        rest = [row for row in rest if row != first]
    verdicts = []
    for position, cell in enumerate(first):
        below = [label_key(row[position]) for row in rest if row[position]]
        if cell and position not in typed and len(set(below)) < len(below):
            verdicts.append(label_key(cell) in below)
    return sum(verdicts) > len(verdicts) / 2 if verdicts else None


def _looks_like_data(first: list[str], rest: list[list[str]], typed: list[int]) -> bool:
    recurs = _recurs(first, rest, typed)
    if not typed or not rest:
        return bool(recurs) or all(map(is_value, first))
    if any(_is_word(first[c]) for c in typed):
        return False
    if not any(is_value(first[c]) for c in typed):
        return recurs is not False  # The numbers' names may be blank.
    if recurs is False and len(typed) > 1 and all(_stands_apart(first[c], [row[c] for row in rest]) for c in typed):
        return False  # Dates or wavelengths, over measurements.
    # Years, or the positions that pandas writes, can be names too.
    whole = [int(first[c]) for c in typed if re.fullmatch("[0-9]{1,4}", first[c])]
    if len(whole) == len(typed) and not recurs:
        counting = len(whole) > (1 if recurs is False else 2) and all(b - a == 1 for a, b in pairwise(whole))
        years = all(1900 <= n <= 2100 for n in whole) and all(a < b for a, b in pairwise(whole))
        return not (counting or (years and (len(whole) > 1 or recurs is False) and not _holds_years(rest, typed[0])))
    return True


def _stands_apart(cell: str, below: list[str]) -> bool:
    """Whether the cell is a date above numbers, or a number far outside their range."""
    plain = [float(each) for each in (cell, *below) if re.fullmatch(r"-?\d+(\.\d+)?", each)]
    if len(plain) == len(below) + 1 > 5:
        low, high = min(plain[1:]), max(plain[1:])
        return not low - 10 * (high - low) <= plain[0] <= high + 10 * (high - low)
    return looks_like_date(cell) and not any(map(looks_like_date, below))


def _holds_years(rows: list[list[str]], position: int) -> bool:
    return all(re.fullmatch("(19|20)[0-9]{2}|", row[position]) for row in rows)


def _starts_with_row_names(body: list[Row], width: int, header: list[str]) -> bool:
    """R's write.table gives every row one more field than the header."""
    body = [row for row in body if len(row.cells) > 1]  # Without any note under the table.
    firsts = [row.cells[0] for row in body]
    last = len(header) - (not header[-1])  # Every line may end in a separator.
    full = all(len(row.cells) == width and not any(row.cells[last + 1 :]) for row in body)
    full = full and any(row.cells[last] for row in body)
    if not full or len(set(firsts)) < len(firsts):
        return False
    # Row names are words or whole numbers; anything else is a row that was split once too often.
    return all(cell.isdigit() or _is_word(cell) for cell in firsts)
