"""All else that a user can wait for, on data of awkward shapes, worst first. Quick work is only counted.
Each is timed once, with the fit and the earlier results in the cache. Commands are timed as whole processes.
"""

import subprocess
import threading
from dataclasses import replace
from functools import partial

import numpy as np

from core.analysis import Analysis
from core.data.dataset import Column
from core.evaluation.splits import Judge
from core.methods import all_methods
from core.notes import Refusal
from core.progress import Cancelled, Monitor, monitored
from core.results import all_results
from tests.benchmarks.data import Sample, write_csv
from tests.benchmarks.files import CLI
from tests.benchmarks.findings import Finding, seconds, size
from tests.benchmarks.measuring import timed, whole_process, worker

PATIENCE_SECONDS = 10
QUICK_SECONDS = 0.25


def plain(sample):
    return sample.project()


def many_levels(sample):
    """The commonest of the 200 levels is 200 times as common as the rarest."""
    project, random = sample.project(), np.random.default_rng(1)
    for count in (200, 50, 10):
        shares = 1 / np.arange(1, count + 1)
        codes = random.choice(count, sample.rows, p=shares / shares.sum())
        column = Column.categorical(f"group{count}", codes, (f"level {n}" for n in range(count)))
        project = replace(project, data=project.data.with_column(column)).with_term((column.name,))
    return project


def rare_events(sample):
    """One row in 1,000."""
    return _with_events(sample, (sample.y == 1) & (np.random.default_rng(1).random(sample.rows) < 0.0025))


def sorted_by_class(sample):
    project = sample.project()
    return replace(project, data=project.data.take(np.argsort(sample.y, kind="stable")))


def separated(sample):
    return _with_events(sample, sample.x[:, 0] + sample.x[:, 1] / 10 > 1)


def _with_events(sample, events):
    project = sample.project()
    return replace(project, data=project.data.with_column(Column.categorical("y", events, "ab")))


# The shape, its rows, columns and classes, and whether every method's results are timed or only the first one's.
TABLES = (
    (plain, 1000, 5, 2, True),
    (plain, 1000, 5, 4, True),
    (plain, 1_000_000, 12, 2, True),
    (plain, 1_000_000, 12, 4, True),
    (plain, 50_000, 300, 2, False),
    (many_levels, 200_000, 5, 2, False),
    (rare_events, 1_000_000, 12, 2, False),
    (sorted_by_class, 1_000_000, 12, 2, False),
    (separated, 200_000, 12, 2, False),
)


def measure(run):
    timings = []
    for shape, rows, columns, classes, every_method in TABLES:
        sample = Sample(run.rows(rows), columns, classes, seed=7)
        label = f"{shape.__name__.replace('_', ' ')}, {size(sample.rows, columns)}, {classes} classes"
        with worker() as call:
            found, _ = call(_models, shape, sample, every_method)
            flags, _ = call(_write, shape, sample, run.folder / "table.csv")
        found += _commands(run.folder, flags)
        timings += [(elapsed, replace(finding, work=f"{finding.work} ({label})")) for elapsed, finding in found]
    timings.sort(key=lambda timing: (bool(timing[1].fault), timing[0]), reverse=True)
    listed = [finding for elapsed, finding in timings if elapsed >= QUICK_SECONDS or finding.fault]
    yield from listed
    yield Finding(f"{len(timings) - len(listed):,} others", f"under {seconds(QUICK_SECONDS)} each")


def _models(shape, sample, every_method):
    project, timings = shape(sample).with_split(judge=Judge.FOLDS), []
    methods = [method for method in all_methods() if method.takes(sample.classes)]
    for method in sorted(methods, key=lambda each: each.id != project.model.method):
        analysis = Analysis(project.with_method(method.id))
        steps = {"fit": lambda a=analysis: a.fit, "10 folds": analysis.scores}
        if every_method or method.id == project.model.method:
            applying = (result for result in all_results() if result.applies_to(analysis))
            steps |= {f"`{result.id}`": partial(result.blocks, analysis) for result in applying}
        for name, step in steps.items():
            elapsed, finding, finished = _patiently(f"{method.short_label}: {name}", step)
            timings.append((elapsed, finding))
            if not finished and name in ("fit", "10 folds"):
                break  # The results would wait for the same thing.
    return timings


def _patiently(name, work):
    """The time taken, a finding, and whether the work came to its end. Slow work is cancelled as a user would."""
    monitor, remark, fault = Monitor(), "", ""

    def attempt():
        nonlocal remark, fault
        try:
            with monitored(monitor):
                work()
        except Cancelled:
            remark = ", cancelled"
        except Refusal:
            remark = ", refused"
        except Exception as error:
            fault = repr(error)

    alarm = threading.Timer(PATIENCE_SECONDS, setattr, (monitor, "cancelled", True))
    alarm.start()
    elapsed = timed(attempt).seconds
    alarm.cancel()
    return elapsed, Finding(name, seconds(elapsed) + remark, fault=fault), not (remark or fault)


def _write(shape, sample, path):
    """Gives the flags that fit the model to the file."""
    project = shape(sample)
    write_csv(project.data, path)
    method = "logistic" if sample.classes == 2 else "multinomial"
    return "--response", "y", "--predictors", *project.model.predictors, "--method", method


def _commands(folder, flags):
    table, saved = folder / "table.csv", folder / "table.clab"
    commands = {
        "describe": ("describe", table),
        "fit --save": ("fit", table, *flags, "--save", saved),
        "predict --out": ("predict", saved, table, "--out", folder / "scored.csv"),
        "report, HTML": ("report", saved, "--out", folder / "report.html"),
        "report, PDF": ("report", saved, "--out", folder / "report.pdf"),
    }
    for name, words in commands.items():
        try:
            trial = whole_process(*CLI, *words, answer=str)
        except subprocess.CalledProcessError as error:
            yield 0, Finding(f"classifier-cli {name}", "", fault=f"exit status {error.returncode}")
            return
        yield trial.seconds, Finding(f"classifier-cli {name}", seconds(trial.seconds), peak=trial.peak)
    with worker() as call:
        for name, trial in call(_open_and_save, saved)[0].items():
            yield trial.seconds, Finding(name, seconds(trial.seconds))


def _open_and_save(path):
    from core.storage.project_file import load_project, save_project

    opening = timed(lambda: load_project(path), lambda project: project)
    return {"Open": replace(opening, answer=None), "Save": timed(lambda: save_project(opening.answer, path))}
