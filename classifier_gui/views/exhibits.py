"""Tables and figures as the window shows them: with a title, a caption, and Copy and Save."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from classifier_gui import theme
from classifier_gui.plot.interactive import InteractivePlot
from classifier_gui.views.table import TableView
from classifier_gui.widgets.basic import ElidedLabel, label
from classifier_gui.widgets.buttons import icon_button
from classifier_gui.widgets.layouts import STRETCH, column, holder, row
from classifier_gui.workspace import Workspace
from core.blocks import Table
from core.figures import Figure


class _Exhibit(QWidget):
    """A table or figure, with its title, its caption, and the ways to take it out."""

    def __init__(self, workspace: Workspace, body: QWidget) -> None:
        super().__init__()
        self._workspace = workspace
        self.block: Table | Figure | None = None
        self._title, self._caption = ElidedLabel(role="strong"), label(role="caption", wrap=True)
        copy = icon_button("copy", "Copy", lambda: self._run("copy-block"))
        save = icon_button("download-simple", "Save…", lambda: self._run("save-block"))
        self._heading = holder(row(self._title, STRETCH, copy, save, spacing=2))
        layout = column(self._heading, body, self._caption, spacing=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._open_menu)

    def describe(self, block: Table | Figure) -> None:
        self.block = block
        self._title.setText(block.title)
        self._heading.setVisible(bool(block.title))
        self._caption.setText(block.caption)
        self._caption.setVisible(bool(block.caption))

    def _run(self, command: str) -> None:
        self._workspace.request(command, self.block)

    def _open_menu(self, position: QPoint) -> None:
        entries = {"Copy": "copy-block", "Save…": "save-block"}
        if isinstance(self.block, Table):
            entries |= {"Copy as Markdown": "copy-markdown", "Copy as LaTeX": "copy-latex"}
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text in entries:
            menu.addAction(text)
        menu.triggered.connect(lambda action: self._run(entries[action.text()]))
        menu.popup(self.mapToGlobal(position))


class TableBlock(_Exhibit):
    def __init__(self, workspace: Workspace) -> None:
        self.view = TableView(workspace)
        super().__init__(workspace, self.view)
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_block(self, table: Table) -> None:
        self.describe(table)
        self.view.show_table(table)


class FigureBlock(_Exhibit):
    def __init__(self, workspace: Workspace) -> None:
        self.plot = InteractivePlot(workspace)
        super().__init__(workspace, self.plot)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_block(self, figure: Figure) -> None:
        self.describe(figure)
        height = figure.height + figure.room_for_names
        self.plot.setMinimumHeight(height if figure.grows else theme.current().px(height))
        self.plot.present(figure)
