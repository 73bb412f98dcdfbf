"""Commands that open a bundled lesson, and that build a lesson of one's own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from classifier_gui import preferences
from classifier_gui.commands import command
from classifier_gui.commands.exporting import export_document
from classifier_gui.dialogs.base import choose_destination, message_box
from core.lessons import editing
from core.lessons.catalogue import bundled_lessons
from core.notes import Refusal
from core.project import LessonStep
from core.storage import SUFFIX

if TYPE_CHECKING:
    from classifier_gui.window import Window

_MOST_FAULTS_SHOWN = 5


@command("open-lesson", "Open a &lesson…", menu="Teach", rank=10, icon="graduation-cap", needs_project=False)
def open_lesson(window: "Window", name: str | None) -> None:
    from core.lessons import loading

    if name:
        window.run("Opening", partial(loading.open_lesson, name), window.open_project, "open")
        return
    menu, bar = QMenu(window), window.menuBar()
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for number, lesson in enumerate(bundled_lessons(), 1):
        menu.addAction(f"{number}. {lesson.title}", partial(window.run_command, "open-lesson", lesson.name))
    menu.popup(bar.mapToGlobal(bar.rect().bottomLeft()))


@command("add-lesson-step", "&Add this state as a step…", menu="Teach", rank=110, shortcut="Ctrl+Shift+A", icon="plus")
def add_step(window: "Window", _: None) -> None:
    from classifier_gui.lessons.editor import StepDialog

    workspace = window.workspace
    editing.demand_editable(workspace.project)
    step = LessonStep("", editing.state_of(workspace.project))
    StepDialog(window, workspace, step, editing.adding_step, "Add a step").open()


@command("edit-lesson-step", "&Edit this step…", menu="Teach", rank=120, icon="pencil-simple")
def edit_step(window: "Window", _: None) -> None:
    from classifier_gui.lessons.editor import StepDialog

    workspace = window.workspace
    editing.demand_editable(workspace.project)
    step = editing.lesson_of(workspace.project).step
    StepDialog(window, workspace, step, editing.replacing_step, "Edit the step").open()


@command("update-lesson-step", "Set this step to the state on &show", menu="Teach", rank=130, icon="camera")
def update_step(window: "Window", _: None) -> None:
    project = window.workspace.project
    step = replace(editing.lesson_of(project).step, state=editing.state_of(project))
    window.workspace.edit(partial(editing.replacing_step, step=step), "Set the step's state")
    window.say("The step now opens like this.")


@command("move-lesson-step-earlier", "Move this step ea&rlier", menu="Teach", rank=140)
def move_earlier(window: "Window", _: None) -> None:
    window.workspace.edit(partial(editing.moving_step, by=-1), "Move the step")


@command("move-lesson-step-later", "Move this step la&ter", menu="Teach", rank=150)
def move_later(window: "Window", _: None) -> None:
    window.workspace.edit(partial(editing.moving_step, by=1), "Move the step")


@command("remove-lesson-step", "Re&move this step", menu="Teach", rank=160, icon="trash")
def remove_step(window: "Window", _: None) -> None:
    window.workspace.edit(editing.removing_step, "Remove the step")


@command("save-student-copy", "Save a &copy for students…", menu="Teach", rank=210)
def save_student_copy(window: "Window", _: None) -> None:
    from core.storage.project_file import save_project

    copy = editing.student_copy(window.workspace.project)

    def save(path: Path) -> None:
        own = window.workspace.path

        def write() -> None:
            if own and own.resolve() == path.resolve():
                raise Refusal(f"{path.name} is your own file, and a student's copy cannot be edited. Use another name.")
            save_project(copy, path)

        window.run("Saving", write, lambda _: window.say(f"Saved {path.name}."))

    stem, kinds = f"{editing.lesson_of(copy).title} for students", {SUFFIX: f"{preferences.APP_NAME} project"}
    _once_checked(window, partial(choose_destination, window, "Save a copy for students", stem, kinds, save))


@command("export-handout", "Export the &handout…", menu="Teach", rank=220)
def export_handout(window: "Window", _: None) -> None:
    from core.lessons.handout import build_handout

    def export(path: Path) -> None:
        window.analyse(build_handout, partial(export_document, window, path=path), "Writing the handout")

    title = editing.lesson_of(window.workspace.project).title
    kinds = {".pdf": "PDF", ".html": "Web page"}
    _once_checked(window, partial(choose_destination, window, "Export the handout", title, kinds, export))


def _once_checked(window: "Window", proceed: Callable[[], object]) -> None:
    """A figure or formula that has no value must not reach a class unnoticed."""
    from core.lessons.pages import lesson_faults

    def ask(faults: list[str]) -> None:
        if faults:
            text = "\n\n".join(["Students would see these faults.", *faults[:_MOST_FAULTS_SHOWN]])
            message_box(window, text, {"Go on anyway": proceed, "Cancel": None})
        else:
            proceed()

    window.analyse(lesson_faults, ask, "Checking the lesson")
