"""Shows a list of blocks, reusing its widgets from one result to the next."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QMenu, QPushButton, QSizePolicy, QWidget

from classifier_gui import theme
from classifier_gui.plot.interactive import InteractivePlot
from classifier_gui.theme import GAP
from classifier_gui.views.controls import ControlsView
from classifier_gui.views.table import TableView
from classifier_gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    button,
    clear,
    column,
    discard,
    empty,
    holder,
    icon_button,
    label,
    row,
    styled,
)
from classifier_gui.widgets.flow import Flow
from classifier_gui.workspace import Workspace
from core.blocks import Block, Controls, Row, Table, Text, flatten
from core.figures import Figure
from core.notes import Note

LEAST_NOTE_WIDTH, NOTE_MARGINS, FIX_HEIGHT = 280, 52, 26
LEAST_ROW_WIDTH = 520
_NOTE_ICONS = {"info": ("info", "muted"), "warning": ("warning", "warning"), "error": ("warning-circle", "error")}


class TextView(QLabel):
    def __init__(self, style: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        styled(self, style)
        self.setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def show_block(self, block: Text) -> None:
        self.setText(block.text)


class NoteView(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.note = Note("")
        self._icon, self._text, self._fixes = QLabel(), label(wrap=True), Flow(GAP, 4)
        self._fix_holder = holder(self._fixes)
        self._body = row(self._text, self._fix_holder, spacing=4)
        self._body.setStretch(0, 1)
        layout = row(self._icon, self._body, margin=(12, GAP))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        theme.themes.changed.connect(self._show_icon)

    def show_block(self, note: Note) -> None:
        old, self.note = self.note, note
        self._text.setText(note.text)
        if old.level != note.level or not old.text:
            styled(self, note.level)
            self._show_icon()
        if [fix.label for fix in old.fixes] != [fix.label for fix in note.fixes]:
            clear(self._fixes)
            for index, fix in enumerate(note.fixes):
                self._fixes.addWidget(button(self._shortened(fix.label), self._fixer(index), "fix"))
        self._fix_holder.setVisible(bool(note.fixes))
        self._place_fixes()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_fixes()

    def _show_icon(self) -> None:
        self._icon.setPixmap(theme.icon(*_NOTE_ICONS[self.note.level]).pixmap(theme.current().px(16)))

    def _shortened(self, text: str) -> str:
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, theme.current().px(320))

    def _place_fixes(self) -> None:
        """Beside the text if that makes the note no taller, and otherwise below."""
        buttons = self._fix_holder.findChildren(QPushButton)[-len(self.note.fixes) :]
        wanted = sum(each.sizeHint().width() + GAP for each in buttons)
        px = theme.current().px
        room = self.width() - px(NOTE_MARGINS)
        beside = room - wanted > px(LEAST_NOTE_WIDTH) and (
            self._text.heightForWidth(room - wanted) <= self._text.heightForWidth(room) + px(FIX_HEIGHT)
        )
        self._body.setDirection(QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom)
        self._fix_holder.setMinimumWidth(wanted if beside else 0)

    def _fixer(self, index: int) -> Callable[[], None]:
        return lambda: self._workspace.perform(self.note.fixes[index])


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
        self.plot.setMinimumHeight(figure.height if figure.grows else theme.current().px(figure.height))
        self.plot.present(figure)


class RowView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._places: list[BlockList] = []
        self._layout = row(spacing=3 * GAP)
        self.setLayout(self._layout)

    def show_block(self, block: Row) -> None:
        stacks = block.stacks
        while len(self._places) > len(stacks):
            discard(self._places.pop())
        while len(self._places) < len(stacks):
            self._places.append(BlockList(self._workspace))
            self._layout.addWidget(self._places[-1])
            self._places[-1].show()
        for index, (place, stack) in enumerate(zip(self._places, stacks, strict=True)):
            if self._layout.stretch(index) != (width := block.widths[index] if block.widths else 1):
                self._layout.setStretch(index, width)
            place.show_blocks(stack)
        self._turn()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._turn()

    def _turn(self) -> None:
        """Side by side, unless that would cut a table short. Figures can shrink."""
        has_table = any(isinstance(block, Table) for place in self._places for block in place.blocks)
        beside = not has_table or self.width() >= theme.current().px(LEAST_ROW_WIDTH)
        direction = QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom
        if direction != self._layout.direction():
            self._layout.setDirection(direction)


_VIEWS: dict[object, Callable[[Workspace], QWidget]] = {
    Note: NoteView,
    Table: TableBlock,
    Figure: FigureBlock,
    Row: RowView,
    (Controls, False): lambda workspace: ControlsView(workspace, as_column=False),
    (Controls, True): lambda workspace: ControlsView(workspace, as_column=True),
}


def _kind(block: Block) -> object:
    """Blocks of one kind can share a widget. Texts go by style, since a label keeps the padding of its first."""
    if isinstance(block, Text):
        return block.style
    return (Controls, block.column) if isinstance(block, Controls) else type(block)


def _make(kind: object, workspace: Workspace) -> QWidget:
    return TextView(kind) if isinstance(kind, str) else _VIEWS[kind](workspace)


def _stretch(block: Block) -> int:
    return max((each.height for each in flatten([block]) if isinstance(each, Figure) and each.grows), default=0)


class BlockList(QWidget):
    """Blocks from top to bottom. Figures share the height that is left over."""

    def __init__(self, workspace: Workspace, spacing: int = 12) -> None:
        super().__init__()
        self._workspace = workspace
        self.blocks: Sequence[Block] = ()
        self._widgets: list[tuple[object, Any]] = []
        self._arrangement: object = None
        self._layout = column(spacing=spacing)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks = [block for block in blocks if not isinstance(block, Controls) or block.items]
        kinds = list(map(_kind, blocks))
        stretches = list(map(_stretch, blocks))
        if (kinds, stretches) != self._arrangement:
            self._arrangement = (kinds, stretches)
            self._rearrange(kinds, stretches)
        for (_, widget), block in zip(self._widgets, blocks, strict=True):
            widget.show_block(block)

    def clear(self) -> None:
        self.show_blocks(())

    def _rearrange(self, kinds: Sequence[object], stretches: Sequence[int]) -> None:
        spare, self._widgets = self._widgets, []
        empty(self._layout)
        for kind, stretch in zip(kinds, stretches, strict=True):
            reusable = next((index for index, (old, _) in enumerate(spare) if old == kind), None)
            widget = _make(kind, self._workspace) if reusable is None else spare.pop(reusable)[1]
            self._widgets.append((kind, widget))
            self._layout.addWidget(widget, stretch)
            widget.show()
        if not any(stretches):
            self._layout.addStretch(1)
        for _, widget in spare:
            discard(widget)
