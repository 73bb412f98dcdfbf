"""The step that leaves rows out."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.arrays import Bools
from core.data.condition import Condition
from core.data.dataset import Dataset
from core.data.preparation import Step


@dataclass(frozen=True)
class Filter(Step):
    id = "filter"

    condition: Condition

    def describe(self) -> str:
        return f"Keep rows where {self.condition}"

    def inputs(self) -> tuple[str, ...]:
        return (self.condition.column,)

    def following(self, renamed: Mapping[str, str]) -> "Filter":
        old = self.condition
        return Filter(Condition(renamed.get(old.column, old.column), old.operator, old.values))

    def keeps(self, data: Dataset) -> Bools:
        return self.condition.holds(data)
