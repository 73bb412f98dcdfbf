"""Runs work off the window's thread. The only module that talks across threads."""

import sys
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from classifier_gui.memory import share_one_heap
from core.notes import Refusal
from core.progress import Cancelled, Monitor, monitored

T = TypeVar("T")

MOST_THREADS = 12
SWITCH_SECONDS = 0.001  # Each call from Qt into Python may wait this long for a busy worker; the default is 5 ms.
OUT_OF_MEMORY = "There is not enough free memory for this. Close other programs, or use fewer rows or predictors."


@dataclass(eq=False)
class Job:
    channel: Hashable
    work: Callable[[], Any]
    done: Callable[[Any], object]
    refused: Callable[[Refusal], object]
    monitor: Monitor
    listed: bool  # In the progress bar, and within reach of the user's Cancel.
    started: float = field(default=0.0, init=False)

    @property
    def age(self) -> float:
        return time.monotonic() - self.started


class Jobs(QObject):
    """Each channel runs one job at a time, and keeps only the latest of those waiting."""

    changed = Signal()  # A job started or ended.
    stopped = Signal()  # The user cancelled everything.
    refused = Signal(object)  # The Refusal of a job that has no handler of its own.
    _finished = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        sys.setswitchinterval(SWITCH_SECONDS)
        share_one_heap()
        self._pool = ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="job")
        self._running: dict[Hashable, Job] = {}
        self._waiting: dict[Hashable, Job] = {}
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        channel: Hashable,
        work: Callable[[], T],
        done: Callable[[T], object],
        refused: Callable[[Refusal], object] | None = None,
        *,
        label: str = "Working",
        interrupt: bool = True,
    ) -> None:
        """Run `work`, which must touch no Qt object, then call `done` or `refused` on the window's thread.

        The channel's running job is cancelled, and never heard from again, unless `interrupt` is off.
        A job with no label is left out of the progress bar and of the user's Cancel.
        """
        if self._closed:
            return
        if interrupt:
            self.cancel(channel)
        self._waiting[channel] = Job(channel, work, done, refused or self.refused.emit, Monitor(label), bool(label))
        self._start_next(channel)

    def running(self, channel: Hashable) -> Job | None:
        job = self._running.get(channel)
        return job if job and not job.monitor.cancelled else None

    @property
    def visible(self) -> list[Job]:
        return [job for job in self._running.values() if job.listed and not job.monitor.cancelled]

    @property
    def idle(self) -> bool:
        return not self._running

    def cancel(self, channel: Hashable) -> None:
        self._waiting.pop(channel, None)
        if job := self._running.get(channel):
            job.monitor.cancelled = True

    def stop(self) -> None:
        for job in [*self._running.values(), *self._waiting.values()]:
            if job.listed:
                self.cancel(job.channel)
        self.stopped.emit()

    def shut_down(self) -> None:
        self._closed = True
        for channel in self._running:
            self.cancel(channel)
        self._pool.shutdown()
        self._running.clear()

    def _start_next(self, channel: Hashable) -> None:
        if channel in self._waiting and channel not in self._running:
            job = self._running[channel] = self._waiting.pop(channel)
            job.started = time.monotonic()
            # The worker is not given the job, whose handlers hold widgets that must be freed on this thread.
            self._pool.submit(self._run, job.work, job.monitor)
        self.changed.emit()

    def _run(self, work: Callable[[], Any], monitor: Monitor) -> None:
        value: Any = None
        error: BaseException | None = None
        try:
            with monitored(monitor):
                value = work()
        except Cancelled:
            monitor.cancelled = True
        except MemoryError:
            error = Refusal(OUT_OF_MEMORY)
        except BaseException as raised:  # A panic in a Rust library is no Exception, and the job must still end.
            error = raised
        self._finished.emit((monitor, value, error))

    def _deliver(self, outcome: tuple[Monitor, Any, BaseException | None]) -> None:
        monitor, value, error = outcome
        job = next((job for job in self._running.values() if job.monitor is monitor), None)
        if job is None:
            return
        del self._running[job.channel]
        self._start_next(job.channel)
        if monitor.cancelled:
            return
        if error is None:
            job.done(value)
        elif isinstance(error, Refusal):
            job.refused(error)
        else:
            raise error
