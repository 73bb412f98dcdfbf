"""Shows the current model as R, Python or SQL, to copy or save."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication, QSyntaxHighlighter
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QToolButton

from classifier_gui import theme
from classifier_gui.dialogs.base import choose_destination
from classifier_gui.feed import Feed
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import label
from classifier_gui.widgets.buttons import button, segment
from classifier_gui.widgets.layouts import STRETCH, column, row
from core import wording
from core.analysis import Analysis
from core.export.code import LANGUAGES, Code, Language, code_for, save_code, usual_name
from core.notes import Refusal

if TYPE_CHECKING:
    from classifier_gui.window import Window

MOST_CHARACTERS_SHOWN = 100_000


class CodeDialog(QDialog):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("The model as code")
        self.resize(theme.current().px(860), 620)
        self._window = window
        self._language = next(iter(LANGUAGES.values()))
        self._code = ""
        self.view = QPlainTextEdit(readOnly=True)
        self.view.setAccessibleName("Code")
        self.view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.view.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._comments = _Comments(self.view.document())
        self._hint = label("", "caption", wrap=True)
        self._copy = button("Copy", self._copy_code)
        self._save = button("Save…", self._ask_where)
        self._save.setDefault(True)
        top = row(label("The model as code", "heading"), STRETCH, *map(self._segment, LANGUAGES.values()), spacing=4)
        bottom = row(self._hint, self._copy, self._save, button("Close", self.reject))
        bottom.setStretch(0, 1)
        self.setLayout(column(top, self.view, bottom, spacing=2 * GAP, margin=3 * GAP))
        self._feed = Feed(self, window.workspace, self._writer(), self._show, refused=self._show_refusal)
        self._offer("", "")

    def _segment(self, language: Language) -> QToolButton:
        made = segment(language.label, partial(self._choose, language), exclusive=True)
        made.setMinimumWidth(64)
        made.setChecked(language is self._language)
        return made

    def _writer(self) -> "partial[Code]":
        return partial(code_for, language=self._language)

    def _choose(self, language: Language) -> None:
        self._language = language
        self._offer("", "")
        self._feed.compute = self._writer()
        self._feed.refresh()

    def _show(self, code: Code) -> None:
        fits = "The script fits the model again from a clean copy of the data, which Save writes beside it."
        self._offer(code.text, fits if code.data_name else "The query scores the rows of a table with this model.")

    def _show_refusal(self, refusal: Refusal) -> None:
        self._offer("", "")
        self.view.setPlaceholderText(refusal.note.text)

    def _offer(self, code: str, hint: str) -> None:
        self._code = code
        rest = "\n\n… Copy or save it for the rest." if len(code) > MOST_CHARACTERS_SHOWN else ""
        self.view.setPlaceholderText("Writing…")
        self.view.setPlainText(code[:MOST_CHARACTERS_SHOWN] + rest)
        self._hint.setText(hint)
        self._copy.setEnabled(bool(code))
        self._save.setEnabled(bool(code))

    def _copy_code(self) -> None:
        QGuiApplication.clipboard().setText(self._code)
        self._window.say(f"Copied the {self._language.label} code.")

    def _ask_where(self) -> None:
        window, language = self._window, self._language

        def saved(files: list[Path]) -> None:
            window.say(f"Saved {wording.listing(file.name for file in files)}.")

        def save(path: Path) -> None:
            window.analyse(partial(save_code, language=language, path=path), saved, "Saving")
            self.accept()

        stem = Path(usual_name(Analysis(window.workspace.project), language)).stem
        choose_destination(self, "Save the code", stem, {language.suffix: f"{language.label} code"}, save)


class _Comments(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if text.lstrip().startswith(("#", "--")):
            # Qt counts in UTF-16 units, of which a character takes two at most.
            self.setFormat(0, 2 * len(text), theme.current().color("muted"))
