"""Commands that open, save and recover projects, and that swap a project's data."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from classifier_gui import preferences
from classifier_gui.commands import command
from classifier_gui.commands.importing import Import, choose_table
from classifier_gui.dialogs.base import choose_destination, message_box
from core import wording
from core.data.dataset import Dataset
from core.project import Project
from core.storage import SUFFIX

if TYPE_CHECKING:
    from classifier_gui.window import Window

SAVING = "save"  # The channel of the jobs that save.


@command("open-project", needs_project=False)
def open_project(window: "Window", path: Path) -> None:
    from core.storage.project_file import load_project

    window.run("Opening", lambda: load_project(path), lambda project: window.open_project(project, path), "open")


@command("save", "&Save", menu="File", rank=110, shortcut=QKeySequence.StandardKey.Save, icon="floppy-disk")
def save(window: "Window", then: Callable[[], None] | None) -> None:
    """`then` is called once the file is safely written."""
    if window.workspace.path:
        _write(window, window.workspace.path, then)
    else:
        window.run_command("save-as", then)


@command("save-as", "Save &as…", menu="File", rank=120, shortcut="Ctrl+Shift+S")
def save_as(window: "Window", then: Callable[[], None] | None) -> None:
    workspace = window.workspace
    stem = (workspace.path or Path(workspace.project.data.name)).stem
    kinds = {SUFFIX: f"{preferences.APP_NAME} project"}
    choose_destination(window, "Save the project", stem, kinds, lambda path: _write(window, path, then))


def _write(window: "Window", path: Path, then: Callable[[], None] | None) -> None:
    from core.storage.project_file import save_project

    workspace = window.workspace
    project, cache = workspace.project, workspace.cache

    def done(_: None) -> None:
        preferences.remember_file(path)
        window.say(f"Saved {path.name}.")
        if workspace.cache is cache:  # Otherwise another project was opened meanwhile.
            workspace.mark_saved(project, path)
            if then:
                then()

    def refused(refusal: Exception) -> None:
        elsewhere = partial(window.run_command, "save-as", then)
        message_box(window, str(refusal), {"Save somewhere else…": elsewhere, "Close": None})

    window.jobs.submit(SAVING, lambda: save_project(project, path), done, refused, label="Saving", interrupt=False)


@command("confirm-discard", needs_project=False)
def confirm_discard(window: "Window", proceed: Callable[[], None]) -> None:
    """Call `proceed` once the current work is saved or given up."""
    workspace = window.workspace

    def ask_again(_: None = None) -> None:
        window.run_command("confirm-discard", proceed)

    if window.jobs.running(SAVING):
        # Not on the saves' own channel, where it would displace a waiting save, and be taken for one.
        window.run("Saving", partial(time.sleep, 0.02), ask_again, channel="after saving")
    elif workspace.modified:
        name = workspace.path.name if workspace.path else f"the analysis of {workspace.project.data.name}"
        save_first = partial(window.run_command, "save", ask_again)
        message_box(window, f"Save the changes to {name}?", {"Save": save_first, "Don't save": proceed, "Cancel": None})
    else:
        proceed()


@command("recover", needs_project=False)
def recover(window: "Window", folder: Path) -> None:
    window.recovery.ask_about(folder)


@command("replace-data", "Re&place data…", menu="File", rank=210)
def replace_data(window: "Window", _: None) -> None:
    from core.data.reading import ReadOptions, read_table
    from core.storage.new_data import swap_data, with_data

    workspace = window.workspace

    def read(path: Path) -> None:
        project = workspace.project

        def work(options: ReadOptions) -> Project:
            return with_data(project, read_table(path, options.like(project.data)))

        Import(window, path, work, lambda changed: swap(project.data, changed.data)).load()

    def swap(old: Dataset, new: Dataset) -> None:
        if workspace.is_open and workspace.project.data is old:
            workspace.edit(lambda project: swap_data(project, new), "Replace data")
            window.say(f"Now analysing {wording.plural(new.rows, 'row')} of {new.name}.")

    choose_table(window, "Replace the data with", read)
