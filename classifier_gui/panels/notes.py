"""The notes on the current model, each with its fixes, under every tab."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from classifier_gui import theme
from classifier_gui.theme import GAP, SCROLL_BAR_WIDTH
from classifier_gui.views.note import NoteView
from classifier_gui.widgets.buttons import button, icon_button
from classifier_gui.widgets.layouts import STRETCH, column, discard, row, scrolling
from classifier_gui.workspace import Workspace
from core import wording
from core.notes import Note

MOST_HEIGHT = 220
_GRAVEST_FIRST = {"error": 0, "warning": 1, "info": 2}


class NotesBar(QWidget):
    """Shows the gravest note, and the rest on request. Notes that were dismissed stay in the report."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.notes: list[Note] = []
        self._views: list[NoteView] = []
        self._expanded = False
        self._dismissed: set[str] = set()
        self._list = column(spacing=4)
        self._area = scrolling(self._list)
        self._toggle = button("", self._expand, "link")
        self._dismiss = icon_button("x", "Dismiss", self._dismiss_shown)
        layout = row(self._area, column(row(self._toggle, self._dismiss), STRETCH, margin=(0, 6)))
        layout.setContentsMargins(2 * GAP, 4, 2 * GAP, GAP)
        self.setLayout(layout)
        self.hide()
        workspace.opened.connect(self._dismissed.clear)

    def show_notes(self, notes: Sequence[Note]) -> None:
        notes = [note for note in notes if note.text not in self._dismissed]
        self.notes = sorted(notes, key=lambda note: _GRAVEST_FIRST[note.level])
        shown = self.notes if self._expanded else self.notes[:1]
        while len(self._views) > len(shown):
            discard(self._views.pop())
        while len(self._views) < len(shown):
            self._views.append(NoteView(self._workspace))
            self._list.addWidget(self._views[-1])
            self._views[-1].show()
        for view, note in zip(self._views, shown, strict=True):
            view.show_block(note)
        self._toggle.setText("Fewer" if self._expanded else wording.plural(len(notes) - 1, "more note"))
        self._toggle.setVisible(len(notes) > 1)
        self._dismiss.setVisible(any(note.level != "error" for note in shown))
        self.setVisible(bool(notes))
        self._fit()

    def _dismiss_shown(self) -> None:
        self._dismissed.update(view.note.text for view in self._views if view.note.level != "error")
        self.show_notes(self.notes)

    def _expand(self) -> None:
        self._expanded = not self._expanded
        self.show_notes(self.notes)

    def _fit(self) -> None:
        buttons = sum(each.sizeHint().width() + GAP for each in (self._toggle, self._dismiss) if not each.isHidden())
        width = self.width() - 4 * GAP - buttons - SCROLL_BAR_WIDTH
        self._area.setFixedHeight(max(0, min(theme.current().px(MOST_HEIGHT), self._list.totalHeightForWidth(width))))

    def resizeEvent(self, event: object) -> None:
        self._fit()
