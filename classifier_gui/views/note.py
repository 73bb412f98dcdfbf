"""Shows a note with its one-click fixes."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QPushButton

from classifier_gui import theme
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import label, styled
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.flow import Flow
from classifier_gui.widgets.layouts import clear, holder, row
from classifier_gui.workspace import Workspace
from core.notes import Note

LEAST_NOTE_WIDTH, NOTE_MARGINS, FIX_HEIGHT = 280, 52, 26
_NOTE_ICONS = {"info": ("info", "muted"), "warning": ("warning", "warning"), "error": ("warning-circle", "error")}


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
