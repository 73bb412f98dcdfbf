"""What came of scoring a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog

from classifier_gui import theme
from classifier_gui.theme import GAP
from classifier_gui.views.blocks import BlockList
from classifier_gui.widgets.basic import ElidedLabel, label, tooltip
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.layouts import column, row, scrolling
from core.blocks import Block
from core.project import ReportItem
from core.report import join_note

if TYPE_CHECKING:
    from classifier_gui.window import Window


class ScoredDialog(QDialog):
    def __init__(self, window: "Window", target: Path, blocks: Sequence[Block], in_words: str) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Score a file")
        content = BlockList(window.workspace)
        content.show_blocks(blocks)
        where = ElidedLabel(f"In {target.parent}", "caption")
        where.setToolTip(tooltip(str(target)))
        close = button("Close", self.accept, "primary")
        close.setDefault(True)
        self._window, self._note = window, ReportItem(text=join_note("A scored file", in_words))
        self._add = button("Add to the report", self._add_to_report)
        footer = row(where, self._add, close)
        footer.setStretch(0, 1)
        heading = label(f"Wrote {target.name}", "heading", wrap=True)
        self.setLayout(column(heading, scrolling(column(content)), footer, spacing=12, margin=3 * GAP))
        close.setFocus()
        px = theme.current().px
        self.resize(QSize(px(800), px(620)).boundedTo(window.size()))

    def _add_to_report(self) -> None:
        self._window.run_command("add-to-report", self._note)
        self._add.setText("Added")
        self._add.setEnabled(False)
