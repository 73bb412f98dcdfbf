"""A typed, immutable table. Cells live in numpy and Arrow arrays, never in Python objects."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Literal

import numpy as np

from core import wording
from core.arrays import Array, Bools, Ints
from core.lazy import cached_property
from core.notes import Note, Refusal

Decimal = Literal[".", ","]
DateOrder = Literal["day-first", "month-first"]


class Kind(StrEnum):
    NUMERIC = "numeric"
    CATEGORICAL = "categorical"
    IDENTIFIER = "identifier"
    DATE = "date"


def label_key(label: str) -> str:
    """Labels, and names of columns, are the same if they differ only in case or spacing."""
    return " ".join(unicodedata.normalize("NFC", label).split()).casefold()


def natural_key(label: str) -> tuple[Any, ...]:
    """Sorts 2 before 10 and -2 before -1, ignoring case and accents."""
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", label):
        return ("", float(label), ""), label
    plain = "".join(c for c in unicodedata.normalize("NFD", label.casefold()) if not unicodedata.combining(c))
    return tuple(float(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", plain))), label


@dataclass(frozen=True, eq=False)
class Column:
    """One column. What `values` holds depends on the kind.

    numeric: finite float64, with NaN for missing.
    categorical: int32 positions in `levels`, with -1 for missing.
    identifier: int32 positions in `texts`, an Arrow string array, with -1 for missing.
    date: datetime64[s], with NaT for missing.
    """

    name: str
    kind: Kind
    values: Array
    levels: tuple[str, ...] = ()
    ordered: bool = False  # The file or the user declared the order of the levels, or they are numbers.
    texts: Any = None

    @staticmethod
    def numeric(name: str, values: Array | Sequence[float]) -> "Column":
        return Column(name, Kind.NUMERIC, np.asarray(values, dtype=np.float64))

    @staticmethod
    def categorical(name: str, codes: Array | Sequence[int], levels: Iterable[str], ordered: bool = False) -> "Column":
        return Column(name, Kind.CATEGORICAL, np.asarray(codes, dtype=np.int32), tuple(levels), ordered)

    def __len__(self) -> int:
        return len(self.values)

    def missing(self) -> Bools:
        return np.isnan(self.values) if self.kind in (Kind.NUMERIC, Kind.DATE) else self.values < 0

    @cached_property
    def missing_count(self) -> int:
        return int(np.count_nonzero(self.missing()))

    def take(self, rows: Ints | Bools | slice) -> "Column":
        return replace(self, values=self.values[rows])

    def text(self, row: int) -> str:
        """One cell in full, or nothing if it is missing."""
        value = self.values[row]
        if self.kind is Kind.NUMERIC:
            return "" if np.isnan(value) else wording.exact(value)
        if self.kind is Kind.DATE:
            return "" if np.isnat(value) else str(value).replace("T", " ").removesuffix(" 00:00:00")
        if value < 0:
            return ""
        return self.levels[value] if self.kind is Kind.CATEGORICAL else self.texts[int(value)].as_py()

    def codes_in(self, levels: Sequence[str]) -> Ints:
        """This categorical column's cells as positions in other `levels`: -1 if missing, -2 if not among them."""
        if tuple(levels) == self.levels:
            return self.values
        position = {label_key(level): index for index, level in enumerate(levels)}
        position |= {level: index for index, level in enumerate(levels)}
        lookup = [position.get(level, position.get(label_key(level), -2)) for level in self.levels]
        return np.array([*lookup, -1], dtype=np.int32)[self.values]

    def numbers_as_levels(self) -> "Column":
        """This numeric column with each distinct value as a level."""
        distinct = np.unique(self.values[~self.missing()])
        codes = np.where(self.missing(), -1, np.searchsorted(distinct, self.values))
        return Column.categorical(self.name, codes, map(wording.exact, distinct), ordered=True)


@dataclass(frozen=True)
class Style:
    """How a table's file wrote its cells. Another file for the same analysis is read with this in mind."""

    missing: tuple[str, ...] = ()  # The user's codes for missing.
    separator: str | None = None
    decimal: Decimal | None = None
    date_order: DateOrder | None = None


NO_STYLE = Style()


@dataclass(frozen=True, eq=False)
class Dataset:
    """Columns of equal length. Two datasets are equal only if they are the same object, which keeps keys cheap."""

    name: str
    columns: tuple[Column, ...]
    notes: tuple[Note, ...] = ()  # What the reader decided or left out.
    style: Style = NO_STYLE

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            raise Refusal(f"{self.name} has no column “{name}”. {wording.suggestion(name, self.names)}")
        return self._by_name[name]

    def take(self, rows: Ints | Bools | slice) -> "Dataset":
        return replace(self, columns=tuple(column.take(rows) for column in self.columns))

    def select(self, names: Iterable[str]) -> "Dataset":
        return replace(self, columns=tuple(self[name] for name in dict.fromkeys(names)))

    def with_column(self, column: Column) -> "Dataset":
        """Replace the column of that name, or add it at the end."""
        return replace(self, columns=tuple((self._by_name | {column.name: column}).values()))

    def with_notes(self, *notes: Note) -> "Dataset":
        """Add the notes that it does not have already."""
        return replace(self, notes=tuple(dict.fromkeys((*self.notes, *notes))))

    @cached_property
    def fingerprint(self) -> str:
        """A SHA-256 digest of the names and cells, whatever file they came from."""
        digest = hashlib.sha256()
        for column in self.columns:
            digest.update(repr((column.name, column.kind.value, column.levels)).encode())
            missing = column.missing()
            digest.update(np.packbits(missing).data)
            present = column.values[~missing]
            if column.kind is Kind.IDENTIFIER:
                for start in range(0, len(present), 20_000):
                    digest.update("\0".join(column.texts.take(present[start : start + 20_000]).to_pylist()).encode())
            else:
                digest.update(present.view(np.uint8).data)
        return digest.hexdigest()
