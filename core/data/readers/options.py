"""What the user can tell the reader, and how the reader asks when a file can be read in two ways."""

from dataclasses import dataclass, replace

import numpy as np

from core.data.dataset import NO_STYLE, Dataset, DateOrder, Decimal, Kind, Style, label_key
from core.lazy import cached_property
from core.notes import Action, Refusal

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
LONGEST_MISSING_CODE = 14
_SIZES_SAMPLED = 50_000


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as None, the reader works out from the file."""

    sheet: str | None = None  # Or the data frame, in an R file.
    header_row: int | None = None  # Counted from 1, as in an editor; 0 if there is none.
    separator: str | None = None
    decimal: Decimal | None = None
    encoding: str | None = None
    date_order: DateOrder | None = None
    missing: tuple[str, ...] = ()  # Codes for missing, besides the usual ones.
    kinds: tuple[tuple[str, Kind], ...] = ()  # By column name, whatever its case or spacing.
    labels: tuple[tuple[str, str], ...] = ()  # Pairs of column and label that is real although it looks missing.
    usual: Style = NO_STYLE  # Settles what the file itself leaves in doubt.
    earlier: Dataset | None = None  # The table that this one is to be like.

    def like(self, data: Dataset) -> "ReadOptions":
        """These options, set to type a new file as `data` was typed."""
        short = [(c.name, level) for c in data.columns for level in c.levels if len(level) <= LONGEST_MISSING_CODE]
        kinds = tuple((c.name, c.kind) for c in data.columns)
        missing = tuple(dict.fromkeys((*self.missing, *data.style.missing)))
        return replace(self, kinds=kinds, labels=tuple(short), missing=missing, usual=data.style, earlier=data)

    def kind_of(self, name: str) -> Kind | None:
        return self._kinds.get(name) or self._kinds.get(label_key(name))

    def favours(self, name: str, reading: float, other: float) -> bool:
        """Whether a number is more of the size that the earlier table has in this column than another is."""
        columns = self.earlier.columns if self.earlier else ()
        alike = (c.values for c in columns if c.kind is Kind.NUMERIC and label_key(c.name) == label_key(name))
        values = next(alike, np.empty(0))
        sizes = np.abs(values[:: 1 + len(values) // _SIZES_SAMPLED])
        if not len(sizes := sizes[sizes > 0]):
            return False
        typical = np.median(sizes)
        return bool(abs(np.log(abs(reading) / typical)) < abs(np.log(abs(other) / typical)))

    def labels_of(self, name: str) -> set[str]:
        return self._labels.get(label_key(name), set())

    @cached_property
    def _kinds(self) -> dict[str, Kind]:
        return {label_key(name): kind for name, kind in self.kinds} | dict(self.kinds)

    @cached_property
    def _labels(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for name, label in self.labels:
            found.setdefault(label_key(name), set()).add(label)
        return found


AUTOMATIC = ReadOptions()


class Unreadable(Refusal):
    """The file is absent, damaged or no table at all, so no option would help."""


class Ambiguous(Refusal):
    """The file can be read in more than one way. `option` names the field of ReadOptions that settles it."""

    def __init__(self, text: str, option: str, *choices: tuple[str, str]) -> None:
        """Each choice is a label, and the value that its command-line flag takes."""
        flag = "--" + option.replace("_", "-")
        super().__init__(text, *(Action(label, flag=f"{flag} {value}") for label, value in choices))
        self.option = option
