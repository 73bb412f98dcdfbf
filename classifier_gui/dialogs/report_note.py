"""Asks for the user's own words in the report: a note, or a comment on a result."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from classifier_gui.dialogs.base import FormDialog
from core.project import ReportItem
from core.report import item_title, join_note, split_note


class NoteDialog(FormDialog):
    def __init__(self, parent: QWidget, item: ReportItem, done: Callable[[ReportItem], None]) -> None:
        if item.result:
            super().__init__(parent, "Comment", f"It goes under the heading “{item_title(item)}”.")
        else:
            super().__init__(parent, "Note", "Without a heading, it runs on from the section before.")
        self._item, self._done = item, done
        heading, body = ("", item.text) if item.result else split_note(item.text)
        self._heading = QLineEdit(heading, self, placeholderText="Heading")
        self._heading.setAccessibleName("Heading")
        self._heading.setVisible(not item.result)
        self._body = QPlainTextEdit(body, placeholderText="Text", tabChangesFocus=True)
        self._body.setAccessibleName("Text")
        self.form.addRow(self._heading)
        self.form.addRow(self._body)
        self._heading.textChanged.connect(self._check)
        self._body.textChanged.connect(self._check)
        self._as_opened = self._text
        self._check()
        (self._body if item.result or item.text else self._heading).setFocus()

    @property
    def _text(self) -> str:
        body = self._body.toPlainText()
        return body.strip() if self._item.result else join_note(self._heading.text(), body)

    @property
    def has_writing(self) -> bool:
        return self._text != self._as_opened

    def _check(self) -> None:
        self.ok.setEnabled(bool(self._item.result or self._text))

    def apply(self) -> None:
        self._done(replace(self._item, text=self._text))
