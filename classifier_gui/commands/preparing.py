"""Commands that prepare the data, and that point at some of its rows."""

from typing import TYPE_CHECKING

from classifier_gui.commands import Command, command
from classifier_gui.dialogs.steps import FORM_GROUPS, FORMS, columns, derived, levels
from classifier_gui.dialogs.steps.form import StepForm
from core import wording
from core.analysis import Analysis
from core.data.dataset import Dataset
from core.data.steps.base import KIND_WORDS
from core.notes import Action, Note
from core.results.contract import Tab
from core.results.data.preview import table_before
from core.results.rows import RowSelection

if TYPE_CHECKING:
    from classifier_gui.views.data import DataTab
    from classifier_gui.window import Window


def _data_tab(window: "Window") -> "DataTab":
    from classifier_gui.views.data import DataTab

    tab = window.workbench.page(Tab.DATA)
    assert isinstance(tab, DataTab)
    return tab


def _open_dialog(window: "Window", form: type[StepForm], index: int, column: str) -> None:
    """Edit the step at `index`, or add one there, starting from the named column if the step suits it."""
    from classifier_gui.dialogs.steps.dialog import StepDialog

    workspace = window.workspace
    steps = workspace.project.steps

    def find(analysis: Analysis) -> tuple[Dataset, str | None]:
        table = table_before(analysis, index)
        return table, form.first_column(table, column)

    def show(found: tuple[Dataset, str | None]) -> None:
        table, first = found
        if workspace.project.steps != steps:
            return
        if first is None:
            kinds = wording.listing((KIND_WORDS[kind] for kind in form.kinds), joiner="or")
            change = Action("Change a column's kind…", command=columns.KindForm.command)
            window.tell(Note(f"This step needs a column that is {kinds}, and {table.name} has none.", fixes=(change,)))
            return
        inputs = form(workspace.project, table, first, steps[index] if index < len(steps) else None)
        StepDialog(window, workspace, inputs, index).open()

    window.analyse(find, show, "Preparing")


def _adding(form: type[StepForm]) -> Command:
    def run(window: "Window", column: str | None) -> None:
        project = window.workspace.project
        in_view = _data_tab(window).rows.column if project.view.tab == Tab.DATA else ""
        _open_dialog(window, form, len(project.steps), column or in_view)

    group = next(place for place, forms in enumerate(FORM_GROUPS) if form in forms)
    return command(form.command, f"{form.title}…", menu="Data", rank=100 * (2 + group) + FORMS.index(form))(run)


filter_rows = _adding(columns.FilterForm)
fill_missing = _adding(columns.MissingForm)
rename = _adding(columns.RenameForm)
change_kind = _adding(columns.KindForm)
cut = _adding(derived.CutForm)
transform = _adding(derived.TransformForm)
combine = _adding(derived.CombineForm)
date_part = _adding(derived.DatePartForm)
order_levels = _adding(levels.OrderForm)
merge_levels = _adding(levels.MergeForm)
lump_levels = _adding(levels.LumpForm)


@command("edit-step")
def edit_step(window: "Window", index: int) -> None:
    # The list that was clicked may be a moment behind the project.
    for step in window.workspace.project.steps[index : index + 1]:
        form = next(form for form in FORMS if isinstance(step, form.makes))
        _open_dialog(window, form, index, step.inputs()[0])


@command("show-steps", "Show the steps", menu="Data", rank=600)
def show_steps(window: "Window", _: None) -> None:
    window.workspace.look(lambda project: project.showing(Tab.DATA, "steps"))


@command("show-rows")
def show_rows(window: "Window", selection: RowSelection) -> None:
    _data_tab(window).show_selection(selection)
