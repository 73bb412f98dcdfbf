"""Commands that shape the model and how it is judged."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from classifier_gui.commands import command
from classifier_gui.dialogs.model import InteractionDialog, OrderDialog, ReferenceDialog, SharesDialog
from classifier_gui.dialogs.split import SplitDialog
from core import wording
from core.analysis import Analysis
from core.evaluation.splits import Judge
from core.options import Option
from core.project import Project
from core.response import read_classes
from core.starting import choose_response, response_class_count

if TYPE_CHECKING:
    from classifier_gui.window import Window


@command("choose-response")
def choose(window: "Window", name: str) -> None:
    def switch(class_count: int | None) -> None:
        before = window.workspace.project
        window.workspace.edit(lambda project: choose_response(project, name, class_count), "Change the response")
        after = window.workspace.project
        changes = {
            "the threshold and costs were reset": before.decision != after.decision,
            "some methods were changed": [m.method for m in before.models] != [m.method for m in after.models],
        }
        if made := [change for change, happened in changes.items() if happened]:
            window.say(f"To suit the new response, {wording.listing(made)}. Undo brings everything back.")

    # With no label it cannot be cancelled, which would leave the box showing a response that the project lacks.
    window.analyse(lambda analysis: response_class_count(analysis.data[name]), switch, label="")


@command("flip-event", "&Flip the event", menu="Model", rank=10, icon="arrows-left-right")
def flip_event(window: "Window", _: None) -> None:
    def flip(found: tuple[tuple[str, ...], int]) -> None:
        classes, event = found
        if len(classes) == 2:
            window.workspace.edit(lambda project: project.flipped_to(classes[1 - event]), "Flip the event")
        else:
            window.say("Only a response with two classes has an event.")

    window.analyse(lambda analysis: (analysis.classes.levels, analysis.event), flip)


@command("order-classes", "&Order of the classes…", menu="Model", rank=20)
def order_classes(window: "Window", _: None) -> None:
    def classes(analysis: Analysis) -> list[str]:
        response = analysis.project.response
        present = read_classes(analysis.data, replace(response, order=())).levels
        return list(dict.fromkeys([*(label for label in response.order if label in present), *present]))

    window.analyse(classes, lambda found: OrderDialog(window, window.workspace, found).open())


@command("add-interaction", "Add an &interaction…", menu="Model", rank=110)
def add_interaction(window: "Window", _: None) -> None:
    window.analyse(
        lambda analysis: analysis.data, lambda data: InteractionDialog(window, window.workspace, data).open()
    )


@command("reference-levels", "&Reference levels…", menu="Model", rank=120)
def reference_levels(window: "Window", _: None) -> None:
    window.analyse(lambda analysis: analysis.data, lambda data: ReferenceDialog(window, window.workspace, data).open())


@command("edit-shares")
def edit_shares(window: "Window", option: Option) -> None:
    def shares(analysis: Analysis) -> dict[str, float]:
        classes, counts = analysis.classes, analysis.class_counts
        given = dict(analysis.model.options.get(option.id) or ())
        return {name: given.get(name, float(n / counts.sum())) for name, n in zip(classes.levels, counts, strict=True)}

    window.analyse(shares, lambda found: SharesDialog(window, window.workspace, option, found).open())


@command("duplicate-model", "&Duplicate the model", menu="Model", rank=210, shortcut="Ctrl+D", icon="plus")
def duplicate_model(window: "Window", method: str | None) -> None:
    def duplicate(project: Project) -> Project:
        copied = project.adding_model(replace(project.model, name=project.model.name.rstrip("0123456789 ") or "Model"))
        return copied.with_method(method) if method else copied

    window.workspace.edit(duplicate, "Add a model")


@command("rename-model", "Re&name the model…", menu="Model", rank=220)
def rename_model(window: "Window", _: None) -> None:
    def rename(text: str) -> None:
        name = " ".join(text.split())
        if name and name != window.workspace.project.model.name:
            window.workspace.edit(
                lambda project: project.with_model(name=project.unused_name(name)), "Rename the model"
            )

    dialog = QInputDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Rename the model")
    dialog.setLabelText("Name")
    dialog.setTextValue(window.workspace.project.model.name)
    dialog.textValueSelected.connect(rename)
    dialog.open()


@command("remove-model", "Re&move the model", menu="Model", rank=230)
def remove_model(window: "Window", _: None) -> None:
    if len(window.workspace.project.models) == 1:
        window.say("A project keeps at least one model.")
    window.workspace.edit(lambda project: project.without_model(project.model.name), "Remove the model")


@command("edit-split", "Details of what is &judged…", menu="Model", rank=310)
def edit_split(window: "Window", wanted: Judge | None) -> None:
    judge = wanted or window.workspace.project.split.judge
    if judge is Judge.FILE:
        window.run_command("open-test-file")
        return
    judge = Judge.FOLDS if judge in (Judge.TRAINING, Judge.LEAVE_ONE_OUT) else judge
    window.analyse(
        lambda analysis: analysis.data, lambda data: SplitDialog(window, window.workspace, data, judge).open()
    )
