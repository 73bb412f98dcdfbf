"""The bottom line: what is under way, a way to cancel it, and brief confirmations."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from classifier_gui import theme
from classifier_gui.theme import GAP
from classifier_gui.widgets.basic import ElidedLabel, label, named, styled
from classifier_gui.widgets.buttons import button
from classifier_gui.widgets.layouts import holder, row
from classifier_gui.workspace import Workspace

POLL_MS = 100
QUIET_SECONDS = 0.2  # Work that ends sooner is never mentioned.
MESSAGE_MS = 8000


class StatusBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        styled(self, "bottom")
        self._workspace = workspace
        self.message, self._activity = ElidedLabel(role="muted"), label(role="muted")
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedWidth(140)
        self.cancel = button("Cancel", workspace.jobs.stop, "link")
        self.resume = button("Resume", workspace.changed.emit, "link")
        self._progress = holder(row(self._activity, self._bar, self.cancel))
        layout = row(self.message, self._progress, self.resume, margin=(2 * GAP, 0))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._progress.hide()
        self.resume.hide()
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        self._expiry = QTimer(self, singleShot=True, interval=MESSAGE_MS)
        self._expiry.timeout.connect(self.message.clear)
        workspace.jobs.changed.connect(self._watch)
        workspace.jobs.stopped.connect(self._show_stopped)
        workspace.changed.connect(self._resumed)
        theme.themes.changed.connect(self._fit)
        self._fit()

    def say(self, text: str) -> None:
        self.message.setText(text)
        self._expiry.start()

    def _fit(self) -> None:
        self.setFixedHeight(theme.current().px(28))

    def _watch(self) -> None:
        if self._workspace.jobs.idle:
            self._poll.stop()
            self._progress.hide()
        elif not self._poll.isActive():
            self._poll.start()

    def _resumed(self) -> None:
        """Any change sets all the cancelled work going again."""
        if not self.resume.isHidden():
            self.resume.hide()
            self.message.clear()

    def _show_progress(self) -> None:
        slow = [job.monitor for job in self._workspace.jobs.visible if job.age > QUIET_SECONDS]
        self._progress.setVisible(bool(slow))
        if slow:
            # A job that only waits for another's stage has nothing to report.
            monitor = max(slow, key=lambda each: (each.fraction is not None, each.label != "Working"))
            fraction = monitor.fraction
            self._activity.setText(monitor.label + ("…" if fraction is None else f" {fraction:.0%}"))
            self._bar.setRange(0, 0 if fraction is None else 100)
            self._bar.setValue(round(100 * (fraction or 0)))

    def _show_stopped(self) -> None:
        self._expiry.stop()
        self._progress.hide()
        self.message.setText("Cancelled. Anything dimmed is out of date.")
        self.resume.setVisible(self._workspace.is_open)
