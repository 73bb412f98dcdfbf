"""The dialog in which an instructor writes a step, beside a preview of it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from uuid import uuid4

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QFormLayout, QMenu, QTabWidget, QWidget

from classifier_gui import theme
from classifier_gui.dialogs.base import FormDialog
from classifier_gui.lessons.passages import page_widgets, paragraph
from classifier_gui.lessons.question_form import QuestionForm, line_field, text_field
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import label, named
from classifier_gui.widgets.buttons import button, menu_button
from classifier_gui.widgets.layouts import STRETCH, clear, column, holder, reveal, row, scrolling
from classifier_gui.workspace import Workspace
from core.lessons.editing import with_lesson
from core.lessons.pages import Page, write_page
from core.lessons.questions import Question
from core.project import LessonStep, Project

_INSERTS = {
    "Error": "[[error]]",
    "Sensitivity": "[[sensitivity]]",
    "Sensitivity at another threshold": "[[sensitivity; threshold 0.2]]",
    "AUC": "[[auc]]",
    "Number of rows": "[[count]]",
    "A coefficient": "[[coefficient TERM]]",
    "A probability": "[[probability CLASS; at PREDICTOR VALUE]]",
    "A number from a table on show": '[[shown "ROW" "COLUMN"]]',
    "A formula": "\n\n" + r"$$p = \frac{e^{\beta_0 + \beta_1 x}}{1 + e^{\beta_0 + \beta_1 x}}$$" + "\n\n",
}


class StepDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        step: LessonStep,
        place: Callable[[Project, LessonStep], Project],
        title: str,
    ) -> None:
        super().__init__(parent, title)
        self._workspace, self._step, self._place = workspace, step, place
        self._questions: list[QuestionForm] = []
        self._channel = object()
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._compute_preview)
        lesson = workspace.project.lesson
        lesson_title = lesson.title if lesson else f"A lab on {workspace.project.data.name}"
        self._lesson_title = line_field("Lesson", lesson_title, "", self._check)
        self._title = line_field("Step title", step.title, "", self._check)
        self._text = text_field("Text", step.text, "A blank line starts a paragraph.", self._check)
        self._task = line_field("Try it", step.task, "Something to do on screen (optional)", self._check)
        self._matrix = QCheckBox("Print the confusion matrix in the handout")
        self._matrix.setChecked(step.matrix)
        self._problem = label("", "muted", wrap=True)
        self.pages = named(QTabWidget(documentMode=True), "Parts of the step")
        self.pages.tabBar().setDrawBase(False)
        self.pages.tabBar().setExpanding(False)
        named(self.pages.tabBar(), "Parts of the step")
        self.pages.addTab(self._words_page(), "Words")
        self.preview = column(spacing=10)
        self._answers: dict[str, QWidget] = {}  # In the preview, by question.
        self.pages.currentChanged.connect(self._reveal_part)
        self._previewed = scrolling(column(label("PREVIEW", "section"), self.preview, STRETCH, margin=12))
        side = holder(column(self._previewed), "surface")
        side.setFixedWidth(theme.current().px(320))
        adder = button("Add a question", lambda: self._add_question(Question(uuid4().hex, "text", "")))
        footer = row(adder, self._problem)
        footer.setStretch(1, 1)
        self.form.addRow(row(column(self.pages, footer), side, spacing=2 * GAP))
        self.pages.setMinimumWidth(theme.current().px(520))
        for question in step.questions:
            self._add_question(question)
        self.pages.setCurrentIndex(0)
        self.finished.connect(self._stop)
        self._title.setFocus()
        self._check()
        self._compute_preview()

    def _words_page(self) -> QWidget:
        menu = QMenu(self)
        for name, text in _INSERTS.items():
            menu.addAction(name, partial(self._text.insertPlainText, text))
        form = QFormLayout(horizontalSpacing=2 * GAP, verticalSpacing=GAP)
        form.setContentsMargins(0, 12, 0, 0)
        for field in (self._lesson_title, self._title, self._text):
            form.addRow(field.accessibleName(), field)
        form.addRow("", row(menu_button("Insert a figure or formula", menu), STRETCH))
        form.addRow("Try it", self._task)
        form.addRow("", self._matrix)
        return holder(form)

    def _add_question(self, question: Question) -> None:
        form = QuestionForm(question)
        form.changed.connect(self._check)
        form.removed.connect(partial(self._remove_question, form))
        self._questions.append(form)
        self.pages.setCurrentIndex(self.pages.addTab(form, ""))
        form.prompt.setFocus()
        self._check()

    def _remove_question(self, form: QuestionForm) -> None:
        self._questions.remove(form)
        self.pages.removeTab(self.pages.indexOf(form))
        form.deleteLater()
        self._check()

    def _read_questions(self) -> tuple[tuple[Question, ...], list[str]]:
        """Those that are complete, and what the others lack."""
        questions, problems = [], []
        for number, form in enumerate(self._questions, 1):
            try:
                questions.append(form.question())
            except ValueError as error:
                problems.append(f"Question {number}: {error}")
        return tuple(questions), problems

    def _written(self) -> LessonStep:
        return replace(
            self._step,
            title=self._title.text().strip(),
            text=self._text.toPlainText().strip(),
            task=self._task.text().strip(),
            questions=self._read_questions()[0],
            matrix=self._matrix.isChecked(),
        )

    def _check(self) -> None:
        for number in range(1, self.pages.count()):
            self.pages.setTabText(number, f"Question {number}")
        problems = self._read_questions()[1]
        if not (self._title.text().strip() and self._lesson_title.text().strip()):
            problems.insert(0, "The lesson and the step each need a title.")
        self._problem.setText(problems[0] if problems else "")
        self.ok.setEnabled(not problems)
        self._pause.start()

    def _compute_preview(self) -> None:
        work = partial(write_page, self._written(), self._workspace.cache)
        self._workspace.jobs.submit(self._channel, work, self._show_preview)

    def _show_preview(self, page: Page) -> None:
        clear(self.preview)
        self._answers = {}
        widgets = [paragraph(page.step.title, "heading"), *page_widgets(page)]
        for asked in page.questions:
            key = f"Answer: {asked.key}. " if asked.key else ""
            choices = [paragraph(f"○  {choice}") for choice in asked.question.choices]
            answer = self._answers[asked.question.id] = paragraph(key + asked.explanation, "muted")
            widgets += [paragraph(asked.prompt, "strong"), *choices, answer]
        for widget in widgets:
            self.preview.addWidget(widget)
        self._reveal_part()

    def _reveal_part(self) -> None:
        """Scroll the preview to the part that is being written."""
        form = self.pages.currentWidget()
        if isinstance(form, QuestionForm) and (answer := self._answers.get(form.id)):
            reveal(self._previewed, answer)

    @property
    def has_writing(self) -> bool:
        return self._written() != self._step or bool(self._read_questions()[1])

    def _stop(self) -> None:
        self._pause.stop()
        self._workspace.jobs.cancel(self._channel)

    def apply(self) -> None:
        step, title = self._written(), self._lesson_title.text().strip()
        self._workspace.edit(lambda project: with_lesson(self._place(project, step), title=title), self.windowTitle())
