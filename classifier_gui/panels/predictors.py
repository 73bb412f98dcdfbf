"""The searchable list of predictors."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListView, QMenu, QWidget

from classifier_gui import theme
from classifier_gui.models.predictors import PredictorModel
from classifier_gui.widgets.basic import label, named, styled
from classifier_gui.widgets.buttons import icon_button
from classifier_gui.widgets.layouts import STRETCH, column, row
from classifier_gui.workspace import Workspace


class _TickList(QListView):
    """A click anywhere on a line ticks it, as does the space bar."""

    def __init__(self, model: PredictorModel) -> None:
        super().__init__(uniformItemSizes=True)
        styled(named(self, "Predictors"), "plain")
        self._model = model
        self.setModel(model)
        self.setIconSize(QSize(14, 14))
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.clicked.connect(lambda index: model.toggle(index.row()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._model.toggle(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def sizeHint(self) -> QSize:
        return QSize(160, 96)


class PredictorList(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.model = PredictorModel(self, workspace)
        self.view = _TickList(self.model)
        self.view.setMinimumHeight(84)
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search predictors")
        self.search.addAction(theme.icon("magnifying-glass"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(self.model.search)
        self._count = label(role="caption")
        more = icon_button("dots-three", "Tick all, interactions and reference levels")
        menu = QMenu(more)
        menu.addAction("Tick all shown", lambda: self.model.tick_shown(True))
        menu.addAction("Untick all shown", lambda: self.model.tick_shown(False))
        menu.addSeparator()
        menu.addAction("Add an interaction…", lambda: workspace.request("add-interaction"))
        menu.addAction("Reference levels…", lambda: workspace.request("reference-levels"))
        more.setMenu(menu)
        heading = row(label("PREDICTORS", "section"), self._count, STRETCH, more)
        self.setLayout(column(heading, self.search, self.view, spacing=4))
        workspace.opened.connect(self.search.clear)
        workspace.changed.connect(self._follow)

    def _follow(self) -> None:
        if self._workspace.is_open:
            self.model.follow()
            self._count.setText(f"{len(self._workspace.project.model.terms)} ticked")
