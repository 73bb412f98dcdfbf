"""The real window at 1366 × 768, from the input event to the finished paint. Models are judged on 10 folds.
A drag's time is the median of its frames. A stall is the longest that the event loop kept a timer waiting.
"""

import os
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

import psutil
from PySide6.QtCore import QLoggingCategory, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from classifier_gui.launch import WarmUp
from classifier_gui.memory import Collector
from classifier_gui.views.grid import DataGrid
from core.evaluation.splits import Judge
from tests.benchmarks.data import Sample, clean_csv
from tests.benchmarks.findings import Finding, allowed_memory, at_most, megabytes, seconds, size, within
from tests.benchmarks.measuring import best_of, timed, whole_process, worker
from tests.benchmarks.starting import keep_preferences_in
from tests.gui.driver import LEFT, Driver, cells

TABS = ("model", "regions", "evaluate")
FRAMES = 60
LONGEST_STALL, LONGEST_CANCEL = 0.1, 0.2

if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def measure(run):
    large = Sample(run.rows(1_000_000), 20)
    with worker() as call:
        path, _ = call(clean_csv, large, run.folder)
    for part, *args in ((drags, large), (ticks, large), (stalls, path), (cancels, large, path)):
        with worker() as call:
            findings, peak = call(part, run.folder, *args)
        yield from (replace(finding, peak=peak) for finding in findings)
        if part is ticks:
            work = f"Peak memory while ticking predictors, {size(large.rows, large.columns)}"
            yield at_most(work, peak, allowed_memory(large.rows, large.columns), megabytes)
    yield from starts(run.folder)


@contextmanager
def _window(folder):
    keep_preferences_in(Path(mkdtemp(dir=folder)))
    QLoggingCategory.setFilterRules("default.warning=false")  # With no screen, Qt remarks on every resize.
    Collector(QApplication([]))
    app = Driver()
    warm_up = WarmUp(app.window, None)  # As in the app, while the start screen is up.
    app.wait_until(lambda: not warm_up.steps)
    yield app
    app.close()


def _validated(sample):
    return sample.project().with_split(judge=Judge.FOLDS)


def _confusion(app):
    return cells(app.tables(app.bench.decision)[0])


def drags(folder, large):
    small, medians = Sample(10_000, large.columns), {}
    with _window(folder) as app:
        for sample in (small, large):
            app.open(_validated(sample))
            for tab in TABS:
                app.show(tab)
                medians[sample, tab] = median(_drag(app))
        platform = QApplication.platformName()
    findings = []
    for tab in TABS:
        work, frame = f"Threshold drag, {tab.title()} tab, {size(large.rows, large.columns)}", medians[large, tab]
        findings.append(within(work, frame, size(small.rows, small.columns), medians[small, tab], 1.5))
        findings.append(at_most(f"{work}: 60 frames a second on {platform}", frame, 1 / 60))
    return findings


def _drag(app):
    slider = app.bench.decision.slider
    points = [QPoint(round(slider.width() * (0.15 + 0.7 * frame / FRAMES)), 8) for frame in range(FRAMES + 1)]
    QTest.mousePress(slider, LEFT, pos=points[0])
    app.settle()
    for point in points[1:]:
        before = _confusion(app)
        yield timed(lambda point=point: (QTest.mouseMove(slider, point), app.settle())).seconds
        assert _confusion(app) != before, "The drag did not move the threshold."
    QTest.mouseRelease(slider, LEFT, pos=points[-1])
    app.settle()


def ticks(folder, large):
    with _window(folder) as app:
        app.open_sample("Default")
        findings = list(_ticks(app, "Default", app.project.model.predictors[-1], 0.1))
        app.open(_validated(large))
        return [*findings, *_ticks(app, size(large.rows, large.columns), large.names[-1], 1)]


def _ticks(app, label, name, limit):
    without = app.project.without_predictor(name)
    for tab in ("model", "regions"):
        shown, validated = map(median, zip(*(_tick(app, without.showing(tab), name) for _ in range(3)), strict=True))
        work = f"Tick a predictor, {tab.title()} tab, {label}"
        yield at_most(work, shown, limit)
        yield Finding(f"{work}: until validated too", seconds(validated))


def _tick(app, project, name):
    """Seconds until the tab has painted the new fit, and until all work is done. The fit is not in the cache."""
    app.open(project)
    shown = []

    def paint():
        app.window.repaint()
        shown.append(time.perf_counter())

    app.page.shown.connect(paint)
    started = time.perf_counter()
    app.tick(name)
    finished = time.perf_counter()
    app.page.shown.disconnect(paint)
    assert name in app.project.model.predictors, "The predictor was not ticked."
    return shown[-1] - started, finished - started


def stalls(folder, path):
    findings = []

    def watch(name, act):
        beats = [time.perf_counter()]
        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: beats.append(time.perf_counter()))
        timer.start()
        act()
        timer.stop()
        beats.append(time.perf_counter())
        longest = max(after - before for before, after in pairwise(beats))
        findings.append(at_most(f"Stall: {name}, which takes {seconds(beats[-1] - beats[0])}", longest, LONGEST_STALL))

    def write(name, command, target):
        app.run(command)
        watch(name, lambda: (app.answer_file_dialog(target), app.wait_until(target.exists, 300), app.settle()))

    with _window(folder) as app:
        watch("load a CSV and validate its first model", lambda: app.run("open", path))
        app.edit(lambda project: project.with_split(judge=Judge.TRAINING))
        for tab in TABS:
            watch(f"show the {tab.title()} tab", partial(app.show, tab))
        watch("fit", lambda: app.tick("x1"))
        watch("validation", lambda: app.edit(lambda project: project.with_split(judge=Judge.FOLDS)))
        app.show("data", "rows")
        grid = app.visible(DataGrid, app.page)[0]
        before = grid.cells.index(0, 0).data()
        watch("sort", lambda: (grid.sort_requested.emit("x1"), app.settle()))
        assert grid.cells.index(0, 0).data() != before, "The rows were not sorted."
        write("save", "save-as", folder / "saved.clab")
        write("export the rows with their predictions", "export-out-of-fold", folder / "predictions.csv")
        for suffix in ("html", "pdf", "xlsx"):
            write(f"export the report as {suffix.upper()}", f"export-report-{suffix}", folder / f"report.{suffix}")
    return findings


def cancels(folder, large, path):
    with _window(folder) as app:
        jobs, project = app.window.jobs, _validated(large).showing("model")
        app.open(Sample(1000, 2).project())
        beginnings = {
            "a load": partial(app.window.run_command, "open", path),
            "a logistic validation": partial(app.workspace.open, project),
            "a lasso": partial(app.workspace.open, project.with_option("penalty", "lasso")),
            "KNN": partial(app.workspace.open, project.with_method("knn")),
        }
        findings = []
        for name, begin in beginnings.items():
            waits = []
            for delay in (0.25, 0.6, 1.5):
                begin()
                due = time.monotonic() + delay
                app.wait_until(lambda due=due: jobs.idle or time.monotonic() > due)
                if jobs.idle:
                    break
                waits.append(timed(lambda: (app.window.status.cancel.click(), app.settle())).seconds)
            work = f"Cancel {name}, until the work has stopped"
            findings.append(at_most(work, max(waits), LONGEST_CANCEL) if waits else Finding(work, "over too soon"))
        return findings


def starts(folder):
    def since_launch(*words):
        launched = time.time()
        trial = whole_process(sys.executable, *words)
        moments = [moment - launched for moment in trial.answer]
        return replace(trial, seconds=moments[-1], answer=moments)

    us, them = best_of(
        lambda: since_launch("-m", "tests.benchmarks.starting", mkdtemp(dir=folder)),
        lambda: since_launch("-c", "import pandas, pyqtgraph, time; print([time.time()])"),
    )
    label = "`import pandas, pyqtgraph`"
    yield within("From launch to the start screen", us.answer[0], label, them.seconds, 1)
    yield within("From launch to Default fitted", us.seconds, label, them.seconds, 2, peak=us.peak)


def refit(folder, count):
    """Resident memory halfway through and at the end. Each fit is to new predictors, so the cache fills and spills."""
    sample, resident = Sample(10_000, 10), []
    with _window(folder) as app:
        app.open(sample.project().showing("model"))
        for step in range(1, count + 1):
            app.tick(sample.names[(step & -step).bit_length() - 1])  # A Gray code: no set comes twice.
            resident.append(psutil.Process().memory_info().rss)
    settled = max(1, count // 10)
    return max(resident[count // 2 - settled : count // 2]), max(resident[-settled:])
