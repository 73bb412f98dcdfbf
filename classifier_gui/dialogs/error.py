"""Owns up to an unexpected error, with details to copy into a bug report."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QLayout, QPlainTextEdit

from classifier_gui import preferences, theme
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import label, named
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.layouts import STRETCH, column, row

if TYPE_CHECKING:
    from classifier_gui.window import Window

_APOLOGY = "The last action may not have finished. Your work is still here."


class ErrorDialog(QDialog):
    def __init__(self, window: "Window", details: str, log: Path | None) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(preferences.APP_NAME)
        self._window = window
        px = theme.current().px
        self._details = named(QPlainTextEdit(details, readOnly=True), "Details")
        self._details.hide()
        self._details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._details.setMinimumSize(px(680), px(260))
        self._reveal = button("Show details", self._toggle_details, "link")
        self._copy = button("Copy details", self._copy_details)
        saving = [button("Save the project", self._save)] if window.workspace.modified else []
        close = button("Close", self.accept)
        close.setDefault(True)
        apology = label(_APOLOGY, wrap=True)
        apology.setMinimumWidth(px(520))
        where = [label(f"The details, which may quote your data, are also in {log}", "caption", True)] if log else []
        words = column(label("Something went wrong", "heading"), apology, *where)
        buttons = row(self._reveal, STRETCH, self._copy, *saving, close)
        layout = column(words, self._details, buttons, spacing=2 * GAP, margin=3 * GAP)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        close.setFocus()

    def _toggle_details(self) -> None:
        self._details.setVisible(self._details.isHidden())
        self._reveal.setText("Show details" if self._details.isHidden() else "Hide details")

    def _copy_details(self) -> None:
        QGuiApplication.clipboard().setText(self._details.toPlainText())
        self._copy.setText("Copied")

    def _save(self) -> None:
        self.accept()
        self._window.run_command("save")
