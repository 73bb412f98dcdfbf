"""Steps that work a new column out from others. A result that is undefined is missing, and is reported."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from core import wording
from core.arrays import Array, Bools, Floats
from core.data.dataset import Column, Dataset, Kind
from core.data.steps.base import NamingStep, column_of_kind
from core.notes import warning

Function = Literal["log", "log10", "log1p", "sqrt", "power"]
Operation = Literal["ratio", "difference"]
Part = Literal["year", "quarter", "month", "day", "weekday", "hour", "days"]

_FUNCTIONS: dict[Function, tuple[Callable[[Floats], Floats], str, str]] = {
    "log": (np.log, "log({})", "is zero or negative"),
    "log10": (np.log10, "log10({})", "is zero or negative"),
    "log1p": (np.log1p, "log(1 + {})", "is -1 or less"),
    "sqrt": (np.sqrt, "sqrt({})", "is negative"),
}

PART_WORDS: dict[Part, str] = {
    "year": "year",
    "quarter": "quarter",
    "month": "month",
    "day": "day of the month",
    "weekday": "day of the week",
    "hour": "hour",
    "days": "days since 1970",
}
PART_LEVELS: dict[Part, tuple[str, ...]] = {
    "quarter": ("Q1", "Q2", "Q3", "Q4"),
    "month": ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"),
    "weekday": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
}


@dataclass(frozen=True)
class Transform(NamingStep):
    id = "transform"

    function: Function = "log"
    power: float = 2.0

    def formula(self) -> str:
        if self.function == "power":
            return f"{self.column}^{wording.exact(self.power)}"
        return _FUNCTIONS[self.function][1].format(self.column)

    def describe(self) -> str:
        return f"{self.name} = {self.formula()}"

    def apply(self, data: Dataset) -> Dataset:
        column = column_of_kind(data, self.column, Kind.NUMERIC)
        with np.errstate(all="ignore"):
            if self.function == "power":
                values, cause = column.values**self.power, f"{self.formula()} is undefined or too large"
            else:
                function, _, fault = _FUNCTIONS[self.function]
                values, cause = function(column.values), f"{self.column} {fault}"
        return _with_result(data, self.name, values, column.missing(), cause)


@dataclass(frozen=True)
class Combine(NamingStep):
    """`column` divided by, or less, `other`. The difference of two dates is in days."""

    id = "combine"

    operation: Operation
    other: str

    def describe(self) -> str:
        return f"{self.name} = {self.column} {'/' if self.operation == 'ratio' else '-'} {self.other}"

    def inputs(self) -> tuple[str, ...]:
        return (self.column, self.other)

    def following(self, renamed: Mapping[str, str]) -> Self:
        name = renamed.get(self.name, self.name) if self.name in self.inputs() else self.name
        return replace(super().following(renamed), name=name, other=renamed.get(self.other, self.other))

    def apply(self, data: Dataset) -> Dataset:
        dates = self.operation == "difference" and data[self.column].kind is Kind.DATE
        left, right = (column_of_kind(data, name, Kind.DATE if dates else Kind.NUMERIC) for name in self.inputs())
        with np.errstate(all="ignore"):
            if self.operation == "ratio":
                values, cause = left.values / right.values, f"{self.other} is zero"
            else:
                unit = np.timedelta64(1, "D") if dates else 1
                values, cause = (left.values - right.values) / np.asarray(unit), "the difference is too large"
        return _with_result(data, self.name, values, left.missing() | right.missing(), cause)


def _with_result(data: Dataset, name: str, values: Floats, missing: Bools, cause: str) -> Dataset:
    defined = np.isfinite(values) & ~missing
    data = data.with_column(Column.numeric(name, np.where(defined, values, np.nan)))
    if lost := int(np.count_nonzero(~defined & ~missing)):
        return data.with_notes(warning(f"{name} is made missing in {wording.plural(lost, 'row')} where {cause}."))
    return data


@dataclass(frozen=True)
class DatePart(NamingStep):
    id = "date-part"

    part: Part = "year"

    def describe(self) -> str:
        return self.titled(f"Take the {PART_WORDS[self.part]} of {self.column}")

    def apply(self, data: Dataset) -> Dataset:
        column = column_of_kind(data, self.column, Kind.DATE)
        missing = column.missing()
        numbers = _part_of(np.where(missing, np.datetime64(0, "s"), column.values), self.part)
        if levels := PART_LEVELS.get(self.part):
            return data.with_column(Column.categorical(self.name, np.where(missing, -1, numbers), levels, ordered=True))
        return data.with_column(Column.numeric(self.name, np.where(missing, np.nan, numbers)))


def _part_of(dates: Array, part: Part) -> Array:
    def since_1970(unit: str) -> Array:
        return dates.astype(f"datetime64[{unit}]").view(np.int64)

    match part:
        case "year":
            return since_1970("Y") + 1970
        case "quarter":
            return since_1970("M") % 12 // 3
        case "month":
            return since_1970("M") % 12
        case "day":
            return (dates - dates.astype("datetime64[M]")) // np.timedelta64(1, "D") + 1
        case "weekday":
            return (since_1970("D") + 3) % 7  # 1 January 1970 was a Thursday.
        case "hour":
            return since_1970("h") % 24
        case "days":
            return since_1970("D")
