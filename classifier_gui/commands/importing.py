"""Commands that read a table. The readers are imported on use, which keeps Arrow out of the start-up."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtGui import QGuiApplication

from classifier_gui.commands import command
from classifier_gui.dialogs.base import choose_file, message_box
from core.data.dataset import Dataset
from core.data.readers.options import AUTOMATIC, Ambiguous, ReadOptions, Unreadable
from core.evaluation.splits import Judge
from core.notes import Refusal
from core.project import Project
from core.starting import start_project

if TYPE_CHECKING:
    from classifier_gui.window import Window

T = TypeVar("T")


class Import(Generic[T]):
    """Reads a file or pasted text on the worker, asking how if need be. `done` is called only with a result."""

    def __init__(
        self, window: "Window", origin: Path | str, work: Callable[[ReadOptions], T], done: Callable[[T], object]
    ) -> None:
        self._window, self._origin, self._work, self._done = window, origin, work, done

    def load(self, options: ReadOptions = AUTOMATIC) -> None:
        label = f"Opening {self._origin.name}" if isinstance(self._origin, Path) else "Pasting"
        self._window.jobs.submit(
            "open", partial(self._work, options), self._done, partial(self._refused, options), label=label
        )

    def ask(self, options: ReadOptions = AUTOMATIC, reason: Refusal | None = None) -> None:
        from classifier_gui.dialogs.importing import ImportDialog

        try:
            ImportDialog(self._window, self._window.workspace, self._origin, options, self.load, reason).open()
        except Unreadable as refusal:
            self._window.tell(refusal.note)

    def _refused(self, options: ReadOptions, refusal: Refusal) -> None:
        if isinstance(refusal, Ambiguous):
            self.ask(options, refusal)
        elif isinstance(refusal, Unreadable):
            self._window.tell(refusal.note)
        else:
            ask = partial(self.ask, options, refusal)
            message_box(self._window, refusal.note.text, {"Import with options…": ask, "Close": None})


def _read(origin: Path | str, options: ReadOptions) -> Dataset:
    from core.data.reading import read_pasted, read_table

    return read_pasted(origin, options) if isinstance(origin, str) else read_table(origin, options)


def _new_project(window: "Window", origin: Path | str) -> Import[Project]:
    pasted = isinstance(origin, str)
    done = partial(window.open_project, source=None if pasted else Path(origin), unsaved=pasted)
    return Import(window, origin, lambda options: start_project(_read(origin, options)), done)


def choose_table(window: "Window", title: str, chosen: Callable[[Path], object]) -> None:
    from core.data.reading import FILE_SUFFIXES

    choose_file(window, title, [f"Tables ({' '.join(f'*{s}' for s in FILE_SUFFIXES)})", "All files (*)"], chosen)


@command("import-table", needs_project=False)
def import_table(window: "Window", path: Path) -> None:
    _new_project(window, path).load()


@command("import-with-options", "&Import with options…", menu="File", rank=20, shortcut="Ctrl+I", needs_project=False)
def import_with_options(window: "Window", path: Path | None) -> None:
    if path is None:
        choose_table(window, "Import with options", partial(import_with_options.run, window))
    else:
        _new_project(window, path).ask()


@command("paste-table", "&Paste table", menu="File", rank=30, shortcut="Ctrl+Shift+V", needs_project=False)
def paste_table(window: "Window", _: None) -> None:
    content = QGuiApplication.clipboard().mimeData()
    if content is not None and (files := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]):
        _new_project(window, Path(files[0])).load()
    elif content is not None and content.text().strip():
        _new_project(window, content.text()).load()
    else:
        raise Refusal("There is no table on the clipboard. Copy some cells, with their header, and try again.")


@command("open-test-file")
def open_test_file(window: "Window", path: Path | None) -> None:
    if path is None:
        choose_table(window, "Test file", partial(open_test_file.run, window))
        return
    training = window.workspace.project.data

    def judge_on(test: Dataset) -> None:
        if window.workspace.is_open and window.workspace.project.data is training:
            window.workspace.edit(lambda p: p.with_split(judge=Judge.FILE, test=test), "Judge on a test file")

    Import(window, path, lambda options: _read(path, options.like(training)), judge_on).load()
