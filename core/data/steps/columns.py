"""Steps that change what a column is called, or what kind it is."""

from dataclasses import dataclass, replace

from core.data.dataset import Dataset, Kind
from core.data.kinds import as_kind
from core.data.steps.base import KIND_WORDS, ColumnStep, NamingStep


@dataclass(frozen=True)
class ChangeKind(ColumnStep):
    id = "change-kind"

    kind: Kind

    def describe(self) -> str:
        return f"Treat {self.column} as {KIND_WORDS[self.kind]}"

    def apply(self, data: Dataset) -> Dataset:
        column, notes = as_kind(data[self.column], self.kind, data.style)
        return data.with_column(column).with_notes(*notes)


@dataclass(frozen=True)
class Rename(NamingStep):
    id = "rename"

    def describe(self) -> str:
        return f"Rename {self.column} to {self.name}"

    def apply(self, data: Dataset) -> Dataset:
        old = data[self.column]
        return replace(data, columns=tuple(replace(c, name=self.name) if c is old else c for c in data.columns))
