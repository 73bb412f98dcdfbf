"""The columns that can be predictors, and the model's interactions, as a list to tick."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QObject, Qt

from classifier_gui import theme
from classifier_gui.models.table import ROOT, Index, Role
from classifier_gui.widgets.basic import tooltip
from classifier_gui.workspace import Workspace
from core import wording
from core.data.dataset import Column, Dataset, Kind
from core.encoding import Term, term_name

KIND_ICONS = {Kind.NUMERIC: "hash", Kind.CATEGORICAL: "tag", Kind.IDENTIFIER: "key", Kind.DATE: "calendar-blank"}


@dataclass(frozen=True)
class Entry:
    term: Term
    icon: str
    tip: str
    usable: bool = True


def _column_entry(column: Column) -> Entry:
    tip = {
        Kind.NUMERIC: "Numeric",
        Kind.CATEGORICAL: f"{wording.plural(len(column.levels), 'level')}: {wording.listing(column.levels[:7], 6)}",
        Kind.IDENTIFIER: "An identifier. To use it as a predictor, change its kind in the Data tab.",
        Kind.DATE: "A date. To use it as a predictor, take a part of it in the Data tab.",
    }[column.kind]
    usable = column.kind in (Kind.NUMERIC, Kind.CATEGORICAL)
    return Entry((column.name,), KIND_ICONS[column.kind], f"{column.name}\n{tip}", usable)


class PredictorModel(QAbstractListModel):
    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._columns: list[Entry] = []
        self._search = ""
        self._ticked: frozenset[Term] = frozenset()
        self._inputs: object = None
        self.entries: Sequence[Entry] = ()

    def set_data(self, data: Dataset) -> None:
        self._columns, self._inputs = [_column_entry(column) for column in data.columns], None
        self.follow()

    def search(self, text: str) -> None:
        self._search = text.strip().casefold()
        self.follow()

    def follow(self) -> None:
        if not self._workspace.is_open:
            return
        terms, response = self._workspace.project.model.terms, self._workspace.project.response.column
        if (terms, response, self._search) == self._inputs:
            return
        self._inputs, self._ticked = (terms, response, self._search), frozenset(terms)
        interactions = [Entry(term, "intersect", "An interaction") for term in terms if len(term) > 1]
        everything = [*interactions, *(entry for entry in self._columns if entry.term != (response,))]
        entries = [entry for entry in everything if self._search in term_name(entry.term).casefold()]
        if entries != self.entries:
            self.beginResetModel()
            self.entries = entries
            self.endResetModel()
        elif entries:
            self.dataChanged.emit(self.index(0), self.index(len(entries) - 1), [Role.CheckStateRole])

    def toggle(self, position: int) -> None:
        entry = self.entries[position]
        term, name = entry.term, term_name(entry.term)
        if term not in self._ticked:
            if entry.usable:
                self._workspace.edit(lambda project: project.with_term(term), f"Tick {name}")
        elif len(term) == 1:
            self._workspace.edit(lambda project: project.without_predictor(name), f"Untick {name}")
        else:
            self._workspace.edit(
                lambda p: p.with_model(terms=tuple(t for t in p.model.terms if t != term)), f"Untick {name}"
            )

    def tick_shown(self, ticked: bool) -> None:
        """Tick or untick every entry that the search shows."""
        shown = [entry.term for entry in self.entries if entry.usable or not ticked]
        current = self._workspace.project.model.terms
        dropped = {term[0] for term in shown if len(term) == 1}
        kept = tuple(term for term in current if term not in shown and dropped.isdisjoint(term))
        terms = tuple(dict.fromkeys([*current, *shown])) if ticked else kept
        self._workspace.edit(lambda project: project.with_model(terms=terms), "Tick all" if ticked else "Untick all")

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.entries)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Role.DisplayRole:
            return " × ".join(entry.term)
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if entry.term in self._ticked else Qt.CheckState.Unchecked
        if role == Role.DecorationRole:
            return theme.icon(entry.icon)
        if role == Role.ForegroundRole and not entry.usable:
            return theme.current().color("disabled")
        return tooltip(entry.tip) if role == Role.ToolTipRole else None
