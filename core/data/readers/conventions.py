"""The decimal mark and the order of dates, each decided from the file's own cells when it is first needed."""

from collections.abc import Callable, Iterator, Sequence
from threading import Lock

import numpy as np

from core.data.dataset import DateOrder, Decimal, Style
from core.data.readers.arrow import Text, layout, pick, strings, trim
from core.data.readers.cells import Cells
from core.data.readers.dates import needs_order, read_dates
from core.data.readers.missing import is_missing
from core.data.readers.numbers import read_numbers
from core.data.readers.options import Ambiguous, ReadOptions
from core.notes import Note, warning
from core.progress import checkpoint

_FIRST_ROWS = 500
_CLEAR_LEAD = 5_000


class Conventions:
    def __init__(
        self,
        names: Sequence[str],
        blocks: Callable[[], Iterator[Cells]],
        options: ReadOptions,
        unit: str,
        separator: str | None = None,
    ) -> None:
        self.unit = unit
        self.notes: list[Note] = []
        self._names, self._blocks, self._options, self._separator = names, blocks, options, separator
        self._decimal = options.decimal
        self._mark_matters = True  # Until it turns out that no number in the file has one.
        self._orders: dict[str, DateOrder | None] = {}
        self._deciding = Lock()

    def decimal(self, text: Text) -> Decimal:
        """The file's decimal mark. While the cells have neither mark, any will do."""
        if self._decimal is None and _holds(text, b".,"):
            with self._deciding:
                self._decimal = self._decimal or self._decide_decimal()
        return self._decimal or "."

    def date_order(self, name: str, trimmed: Text) -> DateOrder | None:
        if self._options.date_order:
            return self._options.date_order
        if name not in self._orders and needs_order(trimmed).any():
            with self._deciding:
                self._orders[name] = order = self._decide_order(name)
            if order:
                self.notes.append(Note(f"Dates in “{name}” were read with the {order.replace('-', ' ')}."))
        return self._orders.get(name)

    def style(self) -> Style:
        """What was chosen or decided so far."""
        options, orders = self._options, set(filter(None, self._orders.values()))
        decided = self._decimal if self._mark_matters else None
        decimal = decided or self._usual_decimal or ("." if self._separator == "," else None)
        order = options.date_order or (orders.pop() if len(orders) == 1 else options.usual.date_order)
        return Style(options.missing, self._separator, decimal, order)

    @property
    def _usual_decimal(self) -> Decimal | None:
        """Another separator points to another program, whose decimal mark may differ too."""
        usual = self._options.usual
        return usual.decimal if self._separator in (None, usual.separator) else None

    def _decide_decimal(self) -> Decimal:
        """The mark under which more cells are numbers, in the first stretch of the file where that differs."""
        doubt: tuple[str, int, str] | None = None
        whole_beside_doubt = False
        # Programs that write decimal commas do not separate with commas, and many write three decimals throughout.
        point_is_usual = self._separator == "," and self._usual_decimal != ","
        for block in self._stretches():
            if point_is_usual and not any(_holds(text, b",") for text in block.columns):
                return "."
            lead = 0
            for name, text in zip(self._names, block.columns, strict=True):
                checkpoint()
                if abs(lead) >= _CLEAR_LEAD or not _holds(text, b".,"):
                    continue
                point, comma = read_numbers(text, ".").values, read_numbers(text, ",").values
                by_point, by_comma = np.isfinite(point), np.isfinite(comma)
                if (by_point | by_comma).sum() < (~is_missing(trim(text))).sum() / 2:
                    continue  # The odd number in a column of text proves nothing.
                lead += int(by_point.sum()) - int(by_comma.sum())
                if len(rows := np.flatnonzero(by_point & by_comma & (point != comma))):
                    doubt = doubt or (name, int(block.lines[rows[0]]), text[rows[0]].as_py().strip())
                    whole_beside_doubt |= bool(((point == comma) & (point != 0)).any())
            if lead < 0:
                self.notes.append(Note("The comma was read as the decimal mark."))
            if lead or (doubt and point_is_usual and len(block) > _FIRST_ROWS):
                return "." if lead >= 0 else ","
        self._mark_matters = doubt is not None
        if doubt is None or point_is_usual:
            return self._usual_decimal or "."
        name, line, cell = doubt
        usual = self._usual_decimal
        # The earlier mark is followed, unless that makes the number a thousand times less like the earlier ones.
        marks: tuple[Decimal, Decimal] = (",", ".") if usual == "." else (".", ",")
        otherwise, as_usual = (float(read_numbers(strings([cell]), mark).values[0]) for mark in marks)
        if usual and not self._options.favours(name, otherwise, as_usual):
            mark = "point" if usual == "." else "comma"
            self.notes.append(warning(f"“{cell}” in “{name}” was read with a decimal {mark}, as the earlier data was."))
            return usual
        if not usual and "." in cell and self._separator != ";" and not whole_beside_doubt:
            self.notes.append(Note(f"The point was read as the decimal mark, as in “{cell}” in “{name}”."))
            return "."
        raise Ambiguous(
            f"In “{name}”, “{cell}” on {self.unit} {line} could have a decimal mark or a thousands mark, "
            "and no other cell shows which. Choose the decimal mark.",
            "decimal",
            ("Decimal point", "point"),
            ("Decimal comma", "comma"),
        )

    def _stretches(self) -> Iterator[Cells]:
        """The first few rows, which nearly always settle the matter, and then every block."""
        for count, block in enumerate(self._blocks()):
            if count == 0 and len(block) > _FIRST_ROWS:
                yield block.take(np.arange(_FIRST_ROWS))
            yield block

    def _decide_order(self, name: str) -> DateOrder | None:
        """The order under which more cells are dates: in this column, or else in the others."""
        doubt: tuple[int, str] | None = None
        lead_elsewhere = 0
        for block in self._blocks():
            for other, cells in zip(self._names, block.columns, strict=True):
                checkpoint()
                if other != name and not needs_order(trim(cells[:50])).any():
                    continue
                text = trim(cells)
                rows = np.flatnonzero(needs_order(text))
                by_day, by_month = (
                    read_dates(pick(text, rows), "day-first"),
                    read_dates(pick(text, rows), "month-first"),
                )
                lead = int(np.isnat(by_month).sum()) - int(np.isnat(by_day).sum())
                if other != name:
                    lead_elsewhere += lead
                elif lead:
                    return "day-first" if lead > 0 else "month-first"
                elif len(differing := rows[(by_day != by_month) & ~(np.isnat(by_day) & np.isnat(by_month))]):
                    doubt = doubt or (int(block.lines[differing[0]]), text[differing[0]].as_py())
        if lead_elsewhere:
            return "day-first" if lead_elsewhere > 0 else "month-first"
        if doubt is None or self._options.usual.date_order:
            return self._options.usual.date_order
        raise Ambiguous(
            f"In “{name}”, the date “{doubt[1]}” on {self.unit} {doubt[0]} could have the day or the month first, "
            "and no other cell shows which. Choose the order of dates.",
            "date_order",
            ("Day first", "day-first"),
            ("Month first", "month-first"),
        )


def _holds(text: Text, characters: bytes) -> bool:
    offsets, data = layout(text)
    return any((data[offsets[0] : offsets[-1]] == character).any() for character in characters)
