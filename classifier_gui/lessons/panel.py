"""The side panel that leads through a lesson."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from classifier_gui import theme
from classifier_gui.dialogs.base import message_box
from classifier_gui.feed import Feed
from classifier_gui.lessons.passages import page_widgets, paragraph
from classifier_gui.lessons.question import QuestionView, to_check
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import named, styled
from classifier_gui.widgets.buttons import button, icon_button
from classifier_gui.widgets.layouts import STRETCH, clear, column, holder, reveal, row, scrolling
from classifier_gui.widgets.pickers import Picker
from classifier_gui.workspace import Workspace
from core import wording
from core.analysis import Analysis
from core.lessons.editing import at_step, lesson_of, state_of
from core.lessons.hand_in import has_questions
from core.lessons.pages import Page, draft_page, write_page
from core.project import LessonStep, Project

_TOOLS = (
    ("plus", "Add this state as a step", "add-lesson-step"),
    ("pencil-simple", "Edit this step", "edit-lesson-step"),
    ("camera", "Set this step to the state on show", "update-lesson-step"),
    ("arrow-up", "Move this step earlier", "move-lesson-step-earlier"),
    ("arrow-down", "Move this step later", "move-lesson-step-later"),
    ("trash", "Remove this step", "remove-lesson-step"),
)


def _current_step(project: Project) -> LessonStep | None:
    return project.lesson.step if project.lesson else None


def _compute(analysis: Analysis) -> Page | None:
    step = _current_step(analysis.project)
    return write_page(step, analysis.cache) if step else None


def _all_checked(project: Project) -> Project:
    """Handing in counts as a try at whatever the student answered and did not check."""
    work = project.work
    for step in lesson_of(project).steps:
        for question in step.questions:
            answer = work.answer_to(question.id)
            if not answer.checked and (text := to_check(question, answer.text)):
                work = work.answering(question.id, text, check=True)
    return replace(project, work=work)


class LessonPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        styled(self, "panel")
        self._workspace = workspace
        self.page: Page | None = None
        self._title = paragraph("", "caption")
        self._steps = Picker("Step")
        self._steps.picked.connect(self._go)
        tools = (icon_button(icon, name, partial(workspace.request, command)) for icon, name, command in _TOOLS)
        self._tools = holder(row(*tools, STRETCH))
        self._content = column(spacing=10)
        self._area = scrolling(column(self._content, STRETCH, margin=(12, 4)))
        named(styled(self._area, "reading"), "The step").setFocusPolicy(Qt.FocusPolicy.TabFocus)  # To scroll by key.
        # What a presenter's clicker sends.
        self._clicker = [QShortcut(key, self, partial(self._turn, by)) for key, by in (("PgUp", -1), ("PgDown", 1))]
        self._student = named(QLineEdit(placeholderText="Your name"), "Your name")
        self._student.textEdited.connect(self._sign)
        self._back = button("Back", partial(self._turn, -1))
        self._restore = button("Restore this step", partial(self._turn, 0), "link")
        self._next = button("Next", partial(self._turn, 1), "primary")
        self._hand_in = button("Hand in…", self._hand_over, "primary")
        top = column(self._title, self._steps, self._tools, spacing=4, margin=(12, GAP))
        turning = row(self._back, STRETCH, self._restore, STRETCH, self._next, self._hand_in, spacing=2)
        bottom = holder(column(self._student, turning, margin=(12, GAP)), "bottom")
        self.setLayout(column(top, self._area, bottom, spacing=0))
        self.feed = Feed(self, workspace, _compute, self._show, _current_step, only_key=True)
        self.feed.late_changed.connect(self._show_draft)
        workspace.opened.connect(self._start)
        workspace.changed.connect(self._follow)
        theme.themes.changed.connect(self._follow)
        self._follow()

    def _start(self) -> None:
        self._show(None)
        if self._workspace.is_open and self._workspace.project.lesson:
            QTimer.singleShot(0, self._steps, self._steps.setFocus)  # Once the panel is on show.

    def _follow(self) -> None:
        if not self._workspace.is_open or (lesson := self._workspace.project.lesson) is None:
            return
        project, count = self._workspace.project, len(lesson.steps)
        self._title.setText(lesson.title)
        titles = [f"{number} of {count} · {step.title}" for number, step in enumerate(lesson.steps, 1)]
        self._steps.offer(range(count), titles, lesson.position)
        presenting = theme.current().enlarged
        for shortcut in self._clicker:
            shortcut.setEnabled(presenting)
        self._tools.setVisible(lesson.edition == "draft" and not presenting)
        asks, last = has_questions(lesson) and not presenting, lesson.position == count - 1
        # The name is asked for at the start and at the end, which leaves the steps between more room.
        self._student.setVisible(asks and (last or lesson.position == 0))
        if self._student.text() != project.work.student:
            self._student.setText(project.work.student)
        self._back.setEnabled(lesson.position > 0)
        self._restore.setVisible(state_of(project) != lesson.step.state)
        self._next.setVisible(not last)
        self._hand_in.setVisible(last and asks)
        self._show_draft(self.feed.late)

    def _show_draft(self, late: bool) -> None:
        step = _current_step(self._workspace.project) if self._workspace.is_open else None
        if late and step and (self.page is None or self.page.step != step):
            self._show(draft_page(step))

    def _show(self, page: Page | None) -> None:
        if page == self.page or (page and page.step != _current_step(self._workspace.project)):
            return
        if not (page and self.page and page.step == self.page.step):
            self._area.verticalScrollBar().setValue(0)
        self.page = page
        clear(self._content)
        if page is None:
            return
        for widget in (paragraph(page.step.title, "heading"), *page_widgets(page)):
            self._content.addWidget(widget)
        for asked in page.questions:
            view = QuestionView(self._workspace, asked)
            view.replied.connect(partial(reveal, self._area))
            self._content.addWidget(view)

    def _hand_over(self) -> None:
        project = self._workspace.project
        unanswered = [
            place
            for place, step in enumerate(lesson_of(project).steps)
            for question in step.questions
            if not to_check(question, project.work.answer_to(question.id).text)
        ]
        lacks, fixes = [], dict[str, Callable[[], object]]()
        if not project.work.student.strip():
            lacks.append("Your hand-in has no name on it.")
            fixes["Add my name"] = self._student.setFocus
        if unanswered:
            lacks.append(f"{wording.plural(len(unanswered), 'question has', 'questions have')} no answer yet.")
            fixes[f"Go to step {unanswered[0] + 1}"] = partial(self._go, unanswered[0])
        if lacks:
            message_box(self.window(), " ".join(lacks), {**fixes, "Hand in as it is": self._export, "Cancel": None})
        else:
            self._export()

    def _export(self) -> None:
        self._workspace.look(_all_checked)
        for view in self.findChildren(QuestionView):
            view.show_answer()
        self._workspace.request("export-report-pdf")

    def _sign(self, name: str) -> None:
        self._workspace.look(lambda project: replace(project, work=replace(project.work, student=name)))

    def _turn(self, by: int) -> None:
        lesson = lesson_of(self._workspace.project)
        position = lesson.position + by
        if not 0 <= position < len(lesson.steps):
            return
        # The keyboard goes to the step if it has questions to answer, or if the button will be gone.
        if by and (lesson.steps[position].questions or position in (0, len(lesson.steps) - 1)):
            by_key = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            (self._area if by_key else self).setFocus()
        self._go(position)

    def _go(self, position: int) -> None:
        self._workspace.edit(lambda project: at_step(project, position), f"Go to step {position + 1}")
