"""The page of the step dialog on which an instructor writes one question."""

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from classifier_gui import theme
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import named
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.layouts import STRETCH, row
from classifier_gui.widgets.number import format_number, parse_number
from classifier_gui.widgets.pickers import Picker
from core import wording
from core.lessons.questions import Kind, Question


def line_field(name: str, text: str, hint: str, changed: Callable[[], object]) -> QLineEdit:
    line = named(QLineEdit(text, placeholderText=hint), name)
    line.setCursorPosition(0)
    line.textChanged.connect(lambda _: changed())
    return line


def text_field(name: str, text: str, hint: str, changed: Callable[[], object]) -> QPlainTextEdit:
    area = named(QPlainTextEdit(text, placeholderText=hint, tabChangesFocus=True), name)
    area.textChanged.connect(changed)
    return area


class QuestionForm(QWidget):
    changed = Signal()
    removed = Signal()

    def __init__(self, question: Question) -> None:
        super().__init__()
        self.id, changed = question.id, self.changed.emit
        self._kind = Picker("Kind of answer")
        self._kind.offer(get_args(Kind), ("A choice", "A number", "Free text"), question.kind)
        self._kind.picked.connect(self._show_kind)
        self.prompt = text_field("Question", question.prompt, "", changed)
        self.prompt.setFixedHeight(theme.current().px(68))
        self._choices = text_field("Choices", "\n".join(question.choices), "One a line", self._list_choices)
        self._right = Picker("Right choice")
        self._right.offer(question.choices, current=question.answer)
        self._right.picked.connect(lambda _: changed())
        number = question.answer if question.kind == "number" else ""
        self._number = line_field("Right number", number, "Such as 0.25, 25% or [[sensitivity]]", changed)
        self._tolerance = line_field("Tolerance", format_number(question.tolerance), "", changed)
        self._tolerance.setToolTip("In the answer's own units: percentage points, if it is a percentage.")
        self._explanation = text_field("Explanation", question.explanation, "Shown after the student answers", changed)
        self._form = QFormLayout(self, horizontalSpacing=2 * GAP, verticalSpacing=GAP)
        self._form.setContentsMargins(0, 12, 0, 0)
        fields = (self._kind, self.prompt, self._choices, self._right, self._number, self._tolerance, self._explanation)
        for field in fields:
            self._form.addRow(field.accessibleName(), field)
        self._form.addRow(row(STRETCH, button("Remove this question", self.removed.emit, "link")))
        self._show_kind(question.kind)

    def _show_kind(self, kind: str) -> None:
        for wanted, fields in {
            "choice": (self._choices, self._right),
            "number": (self._number, self._tolerance),
        }.items():
            for field in fields:
                self._form.setRowVisible(field, kind == wanted)
        self.changed.emit()

    @property
    def _choice_texts(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self._choices.toPlainText().splitlines())))

    def _list_choices(self) -> None:
        choices, right = self._choice_texts, self._right.value()
        if right is not None and right not in choices and len(choices) == self._right.count():
            right = choices[self._right.currentIndex()]  # It was reworded.
        self._right.offer(choices, current=right)
        self.changed.emit()

    def question(self) -> Question:
        """Raises ValueError, which says what is lacking."""
        if not (prompt := " ".join(self.prompt.toPlainText().split())):
            raise ValueError("Write the question, or remove it.")
        plain = Question(self.id, "text", prompt, explanation=self._explanation.toPlainText().strip())
        if self._kind.value() == "choice":
            return replace(plain, kind="choice", choices=self._choice_texts, answer=self._right.value() or "")
        if self._kind.value() == "text":
            return plain
        answer, tolerance = self._number.text().strip(), parse_number(self._tolerance.text().replace("%", ""))
        if (number := parse_number(answer.replace("%", ""))) is not None:
            answer = wording.exact(number) + "%" * ("%" in answer)  # With a decimal point, whatever the locale.
        if (number is None and "[[" not in answer) or tolerance is None:
            raise ValueError("Give the right number, and a tolerance.")
        return replace(plain, kind="number", answer=answer, tolerance=tolerance)
