"""Shows a list of blocks, reusing its widgets from one result to the next."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QSizePolicy, QWidget

from classifier_gui import theme
from classifier_gui.theme import GAP
from classifier_gui.views.controls import ControlsView
from classifier_gui.views.exhibits import FigureBlock, TableBlock
from classifier_gui.views.note import NoteView
from classifier_gui.widgets.basic import styled
from classifier_gui.widgets.layouts import column, discard, empty, row
from classifier_gui.workspace import Workspace
from core.blocks import Block, Controls, Row, Table, Text, flatten
from core.figures import Figure
from core.notes import Note

LEAST_ROW_WIDTH = 520


class TextView(QLabel):
    def __init__(self, style: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        styled(self, style)
        self.setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def show_block(self, block: Text) -> None:
        self.setText(block.text)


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
