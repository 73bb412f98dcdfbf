"""The first screen: open or drop a file, or pick a sample, a lesson or a recent project."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton, QSizePolicy, QWidget

from assets import asset
from classifier_gui import preferences
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import ElidedLabel, label, named, styled, tooltip
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.layouts import STRETCH, clear, column, holder, row, scrolling
from classifier_gui.workspace import Workspace
from core.notes import Action

WIDTH = 1040
SECTIONS = {"Unsaved work": 2, "Recent": 5, "Samples": 5, "Lessons": 4}  # With the cards in a line of each.


@dataclass(frozen=True)
class Offer:
    title: str
    detail: str
    action: Action


class _Card(QPushButton):
    def __init__(self, workspace: Workspace, offer: Offer) -> None:
        super().__init__()
        styled(named(self, offer.title), "card")
        self.setAccessibleDescription(offer.detail)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip(offer.detail))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._lines = column(
            ElidedLabel(offer.title, "strong"), ElidedLabel(offer.detail, "caption"), spacing=2, margin=(12, GAP)
        )
        self.setLayout(self._lines)
        self.clicked.connect(lambda: workspace.perform(offer.action))

    def sizeHint(self) -> QSize:
        return self._lines.sizeHint()


class StartScreen(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        styled(self, "panel")
        self._workspace = workspace
        self._sections: dict[str, tuple[QWidget, QGridLayout]] = {}
        logo = QLabel()
        logo.setPixmap(QIcon(str(asset("icons", "app.svg"))).pixmap(56))
        tagline = label("Pick predictors, a method and a threshold. Every table and plot follows.", "muted")
        heading = row(logo, column(label(preferences.APP_NAME, "title"), tagline, spacing=0), STRETCH, spacing=2 * GAP)
        page = column(heading, self._drop_zone(), *map(self._section, SECTIONS), spacing=2 * GAP)
        content = holder(page)
        content.setMaximumWidth(WIDTH)
        centred = row(STRETCH, content, STRETCH)
        centred.setStretch(1, 100)
        self.setLayout(column(scrolling(column(STRETCH, centred, STRETCH, margin=3 * GAP))))

    def offer(self, section: str, offers: Sequence[Offer]) -> None:
        """Fill one of the sections, which is hidden while it is empty."""
        widget, grid = self._sections[section]
        clear(grid)
        for index, each in enumerate(offers):
            grid.addWidget(_Card(self._workspace, each), *divmod(index, SECTIONS[section]))
        widget.setVisible(bool(offers))

    def _drop_zone(self) -> QWidget:
        def run(text: str, command: str, role: str = "plain") -> QPushButton:
            return button(text, lambda: self._workspace.perform(Action("", command=command)), role)

        formats = label("CSV, Excel, ODS, Parquet, SPSS, Stata, SAS or R data, or a saved project", "caption")
        words = column(label("Drop a file here", "lead"), formats, spacing=2)
        others = run("Simulate data", "simulate"), run("Paste a table", "paste-table")
        zone = styled(QFrame(), "drop")
        zone.setLayout(row(words, STRETCH, *others, run("Open a file…", "open", "primary"), margin=(3 * GAP, 20)))
        return zone

    def _section(self, title: str) -> QWidget:
        grid = QGridLayout()
        grid.setSpacing(GAP)
        for index in range(SECTIONS[title]):
            grid.setColumnStretch(index, 1)
        widget = holder(column(label(title.upper(), "section"), grid, spacing=6))
        widget.hide()
        self._sections[title] = (widget, grid)
        return widget
