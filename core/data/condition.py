"""A test of one column, chosen from menus. It filters rows and marks the test rows of a split."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core import wording
from core.arrays import Bools
from core.data.dataset import Column, Dataset, Kind
from core.notes import Refusal

Operator = Literal["=", "!=", "<", "<=", ">", ">=", "missing", "present"]

OPERATOR_WORDS: dict[Operator, str] = {
    "=": "is",
    "!=": "is not",
    "<": "<",
    "<=": "≤",
    ">": ">",
    ">=": "≥",
    "missing": "is missing",
    "present": "is not missing",
}
_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


@dataclass(frozen=True)
class Condition:
    """`values` are text: labels, numbers with a decimal point, or ISO dates. `=` and `!=` take several."""

    column: str
    operator: Operator
    values: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.column} {OPERATOR_WORDS[self.operator]} {wording.listing(self.values, joiner='or')}".strip()

    @property
    def complete(self) -> bool:
        return bool(self.values) or self.operator in ("missing", "present")

    def holds(self, data: Dataset) -> Bools:
        """True for the rows that pass. A missing cell passes only the test `missing`."""
        column = data[self.column]
        if self.operator in ("missing", "present"):
            return column.missing() == (self.operator == "missing")
        if not self.complete:
            raise Refusal(f"The condition on {self.column} needs a value.")
        if self.operator in ("=", "!="):
            return (self._matches(column) == (self.operator == "=")) & ~column.missing()
        return _COMPARISONS[self.operator](column.values, self._comparable(column, self.values[0])) & ~column.missing()

    def _matches(self, column: Column) -> Bools:
        if column.kind is Kind.CATEGORICAL:
            return column.codes_in(self.values) >= 0
        if column.kind is Kind.IDENTIFIER:
            import pyarrow as pa
            import pyarrow.compute as pc

            wanted = pc.is_in(column.texts, pa.array(self.values, column.texts.type)).to_numpy(zero_copy_only=False)
            return np.append(wanted, False)[column.values]
        return np.isin(column.values, np.array([self._comparable(column, value) for value in self.values]))

    def _comparable(self, column: Column, value: str) -> float | np.datetime64:
        if column.kind is Kind.IDENTIFIER or (column.kind is Kind.CATEGORICAL and not column.ordered):
            raise Refusal(f"The labels of {column.name} have no order, so they cannot be compared with < or >.")
        try:
            if column.kind is Kind.CATEGORICAL:
                return column.levels.index(value)
            return np.datetime64(value, "s") if column.kind is Kind.DATE else float(value)
        except ValueError:
            wanted = {Kind.NUMERIC: "a number", Kind.DATE: "a date such as 2024-03-31"}.get(column.kind, "a level")
            raise Refusal(f"To be compared with {column.name}, “{value}” must be {wanted}.") from None
