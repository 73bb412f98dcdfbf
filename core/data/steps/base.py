"""What the steps that work on one column share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from core.arrays import Floats
from core.data.dataset import Column, Dataset, Kind
from core.data.preparation import Step
from core.notes import Refusal
from core.quantiles import quantiles

KIND_WORDS = {
    Kind.NUMERIC: "numeric",
    Kind.CATEGORICAL: "categorical",
    Kind.IDENTIFIER: "an identifier",
    Kind.DATE: "a date",
}


@dataclass(frozen=True)
class ColumnStep(Step):
    """Changes one column in place."""

    column: str

    def inputs(self) -> tuple[str, ...]:
        return (self.column,)

    def outputs(self) -> tuple[str, ...]:
        return (self.column,)

    def following(self, renamed: Mapping[str, str]) -> Self:
        return replace(self, column=renamed.get(self.column, self.column))


@dataclass(frozen=True)
class NamingStep(ColumnStep):
    """Makes the column `name` from `column`. If the two are the same, the new one takes the place of the old."""

    name: str

    def outputs(self) -> tuple[str, ...]:
        return (self.name,)

    def following(self, renamed: Mapping[str, str]) -> Self:
        step = super().following(renamed)
        return replace(step, name=step.column) if self.name == self.column else step

    def titled(self, action: str) -> str:
        return action if self.name == self.column else f"{action}, as {self.name}"


def column_of_kind(data: Dataset, name: str, kind: Kind) -> Column:
    column = data[name]
    if column.kind is not kind:
        raise Refusal(f"{name} is {KIND_WORDS[column.kind]}, and this step needs it to be {KIND_WORDS[kind]}.")
    return column


def learn_quantiles(data: Dataset, name: str, weights: Floats, shares: Sequence[float]) -> tuple[float, ...]:
    column = column_of_kind(data, name, Kind.NUMERIC)
    counted = (weights > 0) & ~column.missing()
    if not counted.any():
        raise Refusal(f"{name} is missing in every training row.")
    return tuple(quantiles(column.values[counted], weights[counted], shares).tolist())
