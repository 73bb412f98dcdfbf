"""The current project and its history. Widgets change it only through here, and hear of changes only from here."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from classifier_gui.jobs import Jobs
from core.cache import Cache
from core.lessons.editing import same_work
from core.notes import Action, Edit
from core.project import Project

MOST_UNDO_STEPS = 200


class Workspace(QObject):
    changed = Signal()
    opened = Signal()
    left = Signal()  # A project was closed, or gave way to another.
    saved = Signal()
    requested = Signal(object)  # An Action that names a command of the window.

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.cache = Cache()
        self.history = QUndoStack(self, undoLimit=MOST_UNDO_STEPS)
        self.path: Path | None = None
        self._project: Project | None = None
        self._saved: Project | None = None
        self._drag: object | None = None

    @property
    def is_open(self) -> bool:
        return self._project is not None

    @property
    def project(self) -> Project:
        assert self._project is not None
        return self._project

    @property
    def modified(self) -> bool:
        """Whether there is work to lose. Merely looking around does not count."""
        if self._project is None or self._saved is None:
            return self.is_open
        return not same_work(self._project, self._saved)

    def open(self, project: Project | None, path: Path | None = None, *, unsaved: bool = False) -> None:
        if self.is_open:
            self.left.emit()
        self.history.clear()
        self.cache = Cache()
        self.path, self._project, self._saved = path, project, None if unsaved else project
        self.opened.emit()
        self.changed.emit()

    def mark_saved(self, project: Project, path: Path) -> None:
        """Record that `project`, which may have been edited since, is now in the file."""
        self._saved, self.path = project, path
        self.saved.emit()

    def edit(self, edit: Edit, label: str) -> None:
        """Make a change that can be undone."""
        if not self.is_open:  # Closing takes the focus from a box, which then commits its typing.
            return
        after = edit(self.project)
        if after == self.project:
            return
        # Not Qt's merging of commands: PySide keeps each one that is merged away, and with it the data.
        last = self.history.command(self.history.index() - 1) if self.dragging and not self.history.canRedo() else None
        if isinstance(last, _Change) and last.drag is self._drag:
            last.extend(after)
        else:
            self.history.push(_Change(self, self.project, after, label, self._drag))

    def look(self, edit: Edit) -> None:
        """Change what is on show, such as the tab or the zoom, leaving the history alone."""
        self._set(edit(self.project))

    def perform(self, action: Action) -> None:
        if action.edit:
            self.edit(action.edit, action.label)
        if action.command:
            self.request(action.command, action.argument)

    def request(self, command: str, argument: object = None) -> None:
        """Ask the window to run one of its commands."""
        self.requested.emit(Action("", command=command, argument=argument))

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def set_dragging(self, dragging: bool) -> None:
        """All the edits of one drag are one step of the history."""
        self._drag = object() if dragging else None
        if not dragging:
            self.changed.emit()

    def _set(self, project: Project) -> None:
        if project != self._project:
            self._project = project
            self.changed.emit()


class _Change(QUndoCommand):
    def __init__(self, workspace: Workspace, before: Project, after: Project, label: str, drag: object | None) -> None:
        super().__init__(label.rstrip("…").replace("&", "&&"))
        self._workspace, self._before, self._after, self.drag = workspace, before, after, drag

    def extend(self, after: Project) -> None:
        self._after = after
        self._move(self._workspace.project, after)

    def redo(self) -> None:
        self._move(self._before, self._after)

    def undo(self) -> None:
        self._move(self._after, self._before)

    def _move(self, start: Project, end: Project) -> None:
        """Go to `end`, but stay on the tab that the user is looking at unless this change was a change of tab."""
        if (start.view.tab, start.view.results) == (end.view.tab, end.view.results):
            now = self._workspace.project.view
            end = replace(end, view=replace(end.view, tab=now.tab, results=now.results))
        self._workspace._set(replace(end, work=self._workspace.project.work))
