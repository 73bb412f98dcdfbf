"""Commands that any desktop app has: open, close, look and help."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from classifier_gui import preferences
from classifier_gui.commands import command
from classifier_gui.dialogs.base import choose_file, message_box
from core import __version__
from core.samples import find_sample
from core.storage import SUFFIX

if TYPE_CHECKING:
    from classifier_gui.window import Window

Key = QKeySequence.StandardKey


@command("open", "&Open…", menu="File", rank=10, shortcut=Key.Open, icon="folder-open", needs_project=False)
def open_file(window: "Window", path: Path | None) -> None:
    if path is None:
        from core.data.reading import FILE_SUFFIXES

        patterns = " ".join(f"*{suffix}" for suffix in (SUFFIX, *FILE_SUFFIXES))
        filters = [f"Tables and projects ({patterns})", "All files (*)"]
        choose_file(window, "Open", filters, lambda chosen: window.run_command("open", chosen))
    else:
        window.run_command("open-project" if path.suffix.lower() == SUFFIX else "import-table", path)


@command("open-sample", needs_project=False)
def open_sample(window: "Window", name: str) -> None:
    window.run("Opening", find_sample(name).open, window.open_project, channel="open")


@command("close-project", "&Close", menu="File", rank=910, shortcut="Ctrl+W")
def close_project(window: "Window", _: None) -> None:
    window.run_command("confirm-discard", lambda: window.workspace.open(None))


@command("quit", "&Quit", menu="File", rank=920, shortcut="Ctrl+Q", needs_project=False)
def quit_app(window: "Window", _: None) -> None:
    window.close()


@command("stop", "&Cancel the work under way", menu="Edit", rank=910, shortcut="Esc", needs_project=False)
def stop(window: "Window", _: None) -> None:
    if window.jobs.visible:
        window.jobs.stop()


@command("about", f"&About {preferences.APP_NAME}", menu="Help", rank=910, needs_project=False)
def about(window: "Window", _: None) -> None:
    text = (
        f"{preferences.APP_NAME} {__version__}\n\nStatistical classification, offline.\n\n"
        "The samples come from An Introduction to Statistical Learning (James, Witten, Hastie, Tibshirani and Taylor) "
        "and from Palmer Station LTER (Gorman, Williams and Fraser; packaged by Horst, Hill and Gorman). "
        "The typeface is Inter, and the icons are Phosphor's."
    )
    message_box(window, text, {"Close": None})
