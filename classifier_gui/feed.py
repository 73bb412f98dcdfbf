"""Keeps a widget supplied with something computed from the current project."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from classifier_gui.workspace import Workspace
from core.analysis import Analysis
from core.notes import Refusal
from core.project import Project

T = TypeVar("T")

LATE_MS = 150
DEEPEST_NESTING = 8
DRAG_PATIENCE_SECONDS = 0.3


def model_inputs(project: Project) -> Hashable:
    """All that a fit and its validation depend on."""
    return project.data, project.steps, project.response, project.model, project.split, project.decision.population


def _settle_layouts() -> None:
    """A change of size climbs one layout in each turn of the event loop, and every turn would be painted."""
    for _ in range(DEEPEST_NESTING):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


class Feed(QObject, Generic[T]):
    """While `owner` is visible, runs `compute` on the worker after each change and passes its value to `show`.

    A change of `key` cancels the work under way. Other changes, such as the threshold's, wait for it to finish,
    or are ignored if `only_key` is set. `compute` must touch no widget.
    """

    late_changed = Signal(bool)  # What is on show has been out of date for long enough to say so.
    abandoned = Signal()  # The model changed while the owner was hidden, so it should let go of what it shows.

    def __init__(
        self,
        owner: QWidget,
        workspace: Workspace,
        compute: Callable[[Analysis], T],
        show: Callable[[T], object],
        key: Callable[[Project], Hashable] = model_inputs,
        *,
        refused: Callable[[Refusal], object] | None = None,
        only_key: bool = False,
    ) -> None:
        super().__init__(owner)
        self.compute = compute
        self._owner, self._workspace, self._show, self._refused = owner, workspace, show, refused
        self._key, self._only_key = key, only_key
        self._channel = object()
        self._asked: Project | None = None
        self._under_way: Hashable = None
        self._shown: Analysis | None = None  # Holding it keeps the stages on show in the cache.
        self._awaiting = False
        self._superseded = False  # What is on show is out of date, whatever its project.
        self.late = False
        self._late_timer = QTimer(self, singleShot=True, interval=LATE_MS)
        self._late_timer.timeout.connect(self._become_late)
        workspace.opened.connect(self._abandon)
        workspace.changed.connect(self._follow)
        workspace.jobs.stopped.connect(self._forget_request)
        jobs, channel = workspace.jobs, self._channel
        self.destroyed.connect(lambda: jobs.cancel(channel))
        owner.installEventFilter(self)

    @property
    def current(self) -> bool:
        if self._shown is None or self._superseded or not self._workspace.is_open:
            return False
        return self._answers(self._shown.project)

    def refresh(self) -> None:
        """Compute again although the project is the same, as after a change of `compute`."""
        self._superseded = True
        self._abandon_work()
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._follow()
        return False

    def _answers(self, project: Project) -> bool:
        now = self._workspace.project
        return self._key(project) == self._key(now) if self._only_key else project == now

    def _follow(self) -> None:
        workspace = self._workspace
        if not workspace.is_open:
            return
        project = workspace.project
        if not self._owner.isVisible():
            self._abandon_work()
            if self._shown and model_inputs(self._shown.project) != model_inputs(project):
                self._abandon()
            return
        job, key = workspace.jobs.running(self._channel), self._key(project)
        # During a drag, quick jobs are left to finish, or nothing would be drawn until the mouse stopped.
        patient = job is not None and workspace.dragging and job.age < DRAG_PATIENCE_SECONDS
        interrupt = key != self._under_way and not patient
        if self._asked is not None and self._answers(self._asked) and not (job and interrupt):
            return
        self._asked, self._awaiting = project, True
        if self._shown and self._shown.project.model.terms != project.model.terms:
            self._shown.release_designs()
        if interrupt or job is None:
            self._under_way = key
        if not self.late and not self._late_timer.isActive():
            self._late_timer.start()
        analysis, compute = Analysis(project, workspace.cache), self.compute
        workspace.jobs.submit(
            self._channel,
            lambda: compute(analysis),
            lambda value: self._arrive(analysis, lambda: self._show(value)),
            lambda refusal: self._arrive(analysis, lambda: (self._refused or workspace.jobs.refused.emit)(refusal)),
            interrupt=interrupt,
        )

    def _arrive(self, analysis: Analysis, show: Callable[[], object]) -> None:
        self._shown, self._superseded = analysis, False
        self._awaiting = analysis.project is not self._asked
        if self._asked is not None:
            self._under_way = self._key(self._asked)
        show()
        _settle_layouts()
        if self.current:
            self._late_timer.stop()
            self._set_late(False)
        elif not self.late and (self._workspace.dragging or not self._late_timer.isActive()):
            self._late_timer.start()

    def _become_late(self) -> None:
        self._set_late(not self.current)

    def _set_late(self, late: bool) -> None:
        if late != self.late:
            self.late = late
            self.late_changed.emit(late)

    def _forget_request(self) -> None:
        # Even if an undo has brought back the project on show, an input may still hold the user's undone choice.
        self._superseded |= self._awaiting
        self._asked = None

    def _abandon_work(self) -> None:
        self._workspace.jobs.cancel(self._channel)
        self._asked = None

    def _abandon(self) -> None:
        self._abandon_work()
        self._shown = None
        self.abandoned.emit()
