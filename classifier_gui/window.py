"""The main window: the start screen or the workbench, and the services that commands use."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QByteArray, QSize, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from assets import asset
from classifier_gui import preferences
from classifier_gui.appearance import Appearance
from classifier_gui.commands import all_commands
from classifier_gui.commands.projects import SAVING
from classifier_gui.dialogs.base import message_box
from classifier_gui.menus import Menus
from classifier_gui.panels.status import StatusBar
from classifier_gui.recovery import Recovery
from classifier_gui.start import Offer, StartScreen
from classifier_gui.widgets.focus import order_by_layout
from classifier_gui.widgets.layouts import column, holder
from classifier_gui.workspace import Workspace
from core.analysis import Analysis
from core.lazy import cached_property
from core.lessons.catalogue import bundled_lessons
from core.notes import Action, Note, Refusal
from core.project import Project
from core.samples import SAMPLES

if TYPE_CHECKING:
    from classifier_gui.workbench import Workbench

T = TypeVar("T")


class Window(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.appearance = Appearance(self)
        self.workspace = Workspace(self)
        self.jobs = self.workspace.jobs
        self._may_close = False
        self.start, self.status = StartScreen(self.workspace), StatusBar(self.workspace)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.start)
        self.setCentralWidget(holder(column(self._screens, self.status, spacing=0)))
        self.setWindowIcon(QIcon(str(asset("icons", "app.svg"))))
        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 1000)))
        if isinstance(geometry := preferences.stored().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.start.offer(
            "Samples", [Offer(s.name, s.summary, Action("", command="open-sample", argument=s.name)) for s in SAMPLES]
        )
        lessons = enumerate(bundled_lessons(), 1)
        self.start.offer(
            "Lessons",
            [
                Offer(f"{n}. {each.title}", each.summary, Action("", command="open-lesson", argument=each.name))
                for n, each in lessons
            ],
        )
        self.workspace.requested.connect(self._run_action)
        self.workspace.opened.connect(self._show_screen)
        self.workspace.changed.connect(self._show_title)
        self.workspace.saved.connect(self._show_title)
        self.jobs.refused.connect(self._tell_refusal)
        self._show_screen()
        self.recovery = Recovery(self)

    @cached_property
    def menus(self) -> Menus:
        return Menus(self)

    @cached_property
    def workbench(self) -> "Workbench":
        """Built on first use, so that the start screen need not wait for the plotting library."""
        from classifier_gui.panels.toolbar import Toolbar
        from classifier_gui.workbench import Workbench

        actions = [self.menus.actions[name] for name in ("open", "save", "undo", "redo")]
        workbench = Workbench(self.workspace, Toolbar(self.workspace, actions, self.menus.exports))
        self._screens.addWidget(workbench)
        return workbench

    def run_command(self, command_id: str, argument: Any = None) -> None:
        command = all_commands()[command_id]
        if command.needs_project and not self.workspace.is_open:
            return
        try:
            command.run(self, argument)
        except Refusal as refusal:
            self.tell(refusal.note)

    def run(self, label: str, work: Callable[[], T], done: Callable[[T], object], channel: Hashable = None) -> None:
        """Do `work` on the worker, with progress and Cancel. A refusal is shown to the user."""
        self.jobs.submit(channel or object(), work, done, label=label)

    def analyse(self, compute: Callable[[Analysis], T], done: Callable[[T], object], label: str = "Working") -> None:
        """Compute something from the project as it is now. Nothing comes of it if another is opened meanwhile."""
        workspace = self.workspace
        analysis = Analysis(workspace.project, workspace.cache)
        self.run(label, lambda: compute(analysis), lambda value: workspace.cache is analysis.cache and done(value))

    def open_project(
        self, project: Project, path: Path | None = None, *, source: Path | None = None, unsaved: bool = False
    ) -> None:
        """Replace the current work, once it is safe to. `path` is the project's file and `source` its table's."""

        def proceed() -> None:
            if file := path or source:
                preferences.remember_file(file)
            self.workspace.open(project, path, unsaved=unsaved)

        self.run_command("confirm-discard", proceed)

    def say(self, text: str) -> None:
        """Confirm something briefly, without interrupting."""
        self.status.say(text)

    def tell(self, note: Note) -> None:
        fixes = {
            fix.label: partial(self.workspace.perform, fix)
            for fix in note.fixes
            if self.workspace.is_open or not fix.edit
        }
        message_box(self, note.text, {**fixes, "Close": None})

    def _tell_refusal(self, refusal: Refusal) -> None:
        self.tell(refusal.note)

    def _run_action(self, action: Action) -> None:
        self.run_command(action.command, action.argument)

    def _show_screen(self) -> None:
        self._screens.setCurrentWidget(self.workbench if self.workspace.is_open else self.start)
        recent = preferences.recent_files()[:5]
        self.start.offer(
            "Recent", [Offer(p.name, str(p.parent), Action("", command="open", argument=p)) for p in recent]
        )
        self._show_title()

    def _show_title(self) -> None:
        workspace = self.workspace
        name = workspace.path.name if workspace.path else workspace.project.data.name if workspace.is_open else ""
        self.setWindowTitle(
            f"{name.replace('[*]', '')}[*] – {preferences.APP_NAME}" if name else f"{preferences.APP_NAME}[*]"
        )
        self.setWindowModified(workspace.modified)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_by_layout(self._screens)
        return super().focusNextPrevChild(forwards)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.appearance.follow_size()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            self.run_command("open", paths[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        if (self.workspace.modified or self.jobs.running(SAVING)) and not self._may_close:
            event.ignore()
            self.run_command("confirm-discard", self.close_without_asking)
            return
        preferences.stored().setValue("geometry", self.saveGeometry())
        self.jobs.shut_down()
        self.closed.emit()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
