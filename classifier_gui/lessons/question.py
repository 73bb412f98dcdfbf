"""A question in the lesson panel. Whatever is typed or picked goes into the project at once."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from classifier_gui import theme
from classifier_gui.lessons.passages import box, paragraph
from classifier_gui.widgets.basic import ENTER_KEYS, label, named, styled
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.layouts import STRETCH, column, row
from classifier_gui.widgets.number import format_number, parse_number, reads_two_ways
from classifier_gui.workspace import Workspace
from core import wording
from core.lessons.pages import Asked
from core.lessons.questions import FEWEST_DIGITS, Answer, Question, significant_digits


def to_check(question: Question, typed: str) -> str:
    """An answer as it is marked, or nothing if it cannot be."""
    if question.kind != "number":
        return typed if typed.strip() else ""
    if (number := parse_number(typed.replace("%", "").replace("−", "-"))) is None:
        return ""
    if reads_two_ways(typed):  # They may have typed it their way, or copied it from the screen.
        return re.sub(r"[^-\d,%]", "", typed.replace("−", "-").replace(".", ","))
    # With a decimal point, so that it is marked the same on the instructor's machine, and with its last zeros.
    text = wording.exact(number)
    if "e" not in f"{typed}{text}".lower() and (zeros := significant_digits(typed) - significant_digits(text)) > 0:
        text += "." * ("." not in text) + "0" * zeros
    return text + "%" * ("%" in typed)


class _Choice(QWidget):
    """A radio button whose words wrap."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.radio = named(QRadioButton(), text)
        layout = row(column(self.radio, STRETCH, margin=(0, 1)), label(text, wrap=True), spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.radio.click()


class QuestionView(QWidget):
    replied = Signal(QWidget)  # The feedback, which should be brought into view.

    def __init__(self, workspace: Workspace, asked: Asked) -> None:
        super().__init__()
        self._workspace, self.asked = workspace, asked
        self._check = button("Done" if asked.question.kind == "text" else "Check", self._check_answer)
        self.feedback = paragraph("")
        self._feedback_box = box("success", self.feedback)
        self._body = column(label("QUESTION", "section"), paragraph(asked.prompt, "strong"), spacing=6, margin=(0, 4))
        self.setLayout(self._body)
        {"choice": self._add_choices, "number": self._add_number, "text": self._add_text}[asked.question.kind]()
        self._body.addWidget(self._feedback_box)
        self.show_answer()

    @property
    def _answer(self) -> Answer:
        return self._workspace.project.work.answer_to(self.asked.question.id)

    def _add_choices(self) -> None:
        group = QButtonGroup(self)
        for text in self.asked.question.choices:
            choice = _Choice(text)
            group.addButton(choice.radio)
            choice.radio.setChecked(text == self._answer.text)
            choice.radio.toggled.connect(partial(self._pick, text))
            self._body.addWidget(choice)
        self._body.addLayout(row(self._check, STRETCH))

    def _add_number(self) -> None:
        line = named(QLineEdit(self._answer.text, placeholderText="A number"), "Answer")
        line.textEdited.connect(self._write)
        self._body.addLayout(row(line, self._check))

    def _add_text(self) -> None:
        area = named(QPlainTextEdit(self._answer.text, tabChangesFocus=True), "Answer")
        area.setFixedHeight(theme.current().px(84))
        area.textChanged.connect(lambda: self._write(area.toPlainText()))
        self._body.addWidget(area)
        self._body.addLayout(row(self._check, STRETCH))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._check.click()
        else:
            super().keyPressEvent(event)

    def _pick(self, text: str, picked: bool) -> None:
        if picked:
            self._write(text)

    def _write(self, text: str, check: bool = False) -> None:
        if self._workspace.is_open:
            self._workspace.look(lambda p: replace(p, work=p.work.answering(self.asked.question.id, text, check)))
            self.show_answer()

    def _check_answer(self) -> None:
        question = self.asked.question
        if not (text := to_check(question, self._answer.text)):
            self._say("warning", f"Type a number, such as {format_number(0.25)} or 25%.")
        elif question.is_too_rough(text, self.asked.key):
            self._say("task", f"Give it to at least {FEWEST_DIGITS} digits.")
        else:
            self._write(text, check=True)
        self.replied.emit(self._feedback_box)

    def show_answer(self) -> None:
        answer = self._answer
        self._check.setEnabled(bool(answer.text.strip()))
        if answer.checked:
            right, words = self.asked.feedback(answer)
            self._say({True: "success", False: "warning", None: "task"}[right], words)
        else:
            self._feedback_box.hide()

    def _say(self, role: str, words: str) -> None:
        self.feedback.setText(words)
        styled(self._feedback_box, role).show()
