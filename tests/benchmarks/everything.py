"""All else that a user can wait for, on data of awkward shapes, worst first. Quick work is only counted.
Each is timed once, with the fit and the earlier results in the cache. Commands are timed as whole processes.
"Cancel" is the longest that a Cancel could have waited, given where that is more than 200 ms.
"""

import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np

from core.analysis import Analysis
from core.cache import Cache
from core.data.dataset import Column
from core.evaluation.comparison import duplicated_as, methods_that_apply
from core.evaluation.splits import Judge
from core.notes import Refusal
from core.progress import Cancelled, checkpoint, monitored
from core.results import all_results
from core.results.contract import Tab
from tests.benchmarks.data import Sample, write_csv
from tests.benchmarks.files import CLI
from tests.benchmarks.findings import Finding, seconds, size
from tests.benchmarks.measuring import timed, whole_process, worker

PATIENCE_SECONDS = 10
PROMPT_SECONDS = 0.2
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


# The shape; its rows, columns and classes; and the methods whose results are timed. Every method is fitted.
TABLES = (
    (plain, 1000, 5, 2, ("logistic", "linear", "lda", "qda", "naive-bayes", "knn")),
    (plain, 1000, 5, 4, ("multinomial", "ordinal", "lda", "knn")),
    (plain, 1_000_000, 4, 2, ("knn",)),
    (plain, 1_000_000, 12, 2, ("logistic", "lda")),
    (plain, 200_000, 12, 4, ("multinomial", "ordinal", "qda")),
    (plain, 20_000, 300, 2, ("logistic",)),
    (many_levels, 20_000, 5, 2, ("logistic",)),
    (rare_events, 200_000, 4, 2, ("logistic",)),
    (sorted_by_class, 200_000, 4, 2, ("logistic",)),
    (separated, 100_000, 12, 2, ("logistic",)),
)


def measure(run):
    timings = []
    for shape, rows, columns, classes, studied in TABLES:
        sample = Sample(run.rows(rows), columns, classes, seed=7)
        label = f"{shape.__name__.replace('_', ' ')}, {size(sample.rows, columns)}, {classes} classes"
        print(f"Timing {label}", file=sys.stderr, flush=True)
        with worker() as call:
            found, _ = call(_models, shape, sample, studied)
            flags, _ = call(_write, shape, sample, run.folder / "table.csv")
        found += _commands(run.folder, flags)
        timings += [(elapsed, replace(finding, work=f"{finding.work} ({label})")) for elapsed, finding in found]
    timings.sort(key=lambda timing: (bool(timing[1].fault), timing[0]), reverse=True)
    listed = [finding for elapsed, finding in timings if elapsed >= QUICK_SECONDS or finding.fault]
    yield from listed
    yield Finding(f"{len(timings) - len(listed):,} others", f"under {seconds(QUICK_SECONDS)} each")


def _models(shape, sample, studied):
    project, timings, cache, validated = shape(sample).with_split(judge=Judge.FOLDS), [], Cache(), []
    for method in methods_that_apply(Analysis(project, cache)):
        analysis = Analysis(project.with_method(method.id), cache)
        stages = {"fit": lambda a=analysis: a.fit, "10 folds": analysis.scores}
        if all(_patiently(f"{method.short_label}: {name}", stage, timings) for name, stage in stages.items()):
            validated.append(analysis)  # While it lives, its scores stay in the cache.
            if method.id in studied:
                _results(method.short_label, analysis, all_results(), timings)
    if validated:
        first, *others = validated
        together = duplicated_as(first.project, [analysis.method for analysis in others])
        comparing = [result for result in all_results() if result.tab is Tab.COMPARE]
        _results(f"{len(validated)} models", Analysis(together, cache), comparing, timings)
    return timings


def _results(name, analysis, results, timings):
    for result in results:
        if result.applies_to(analysis):
            _patiently(f"{name}: `{result.id}`", partial(result.blocks, analysis), timings)


class _Impatient:
    """A monitor that cancels slow work as a user would, and notes the longest that the work went without asking."""

    label, fraction, counting = "", None, False

    def __init__(self):
        self.started, self.lag = time.perf_counter(), 0
        self._latest = self.started

    @property
    def cancelled(self):
        now = time.perf_counter()
        self.lag, self._latest = max(self.lag, now - self._latest), now
        return now - self.started > PATIENCE_SECONDS


def _patiently(name, work, timings):
    """Adds the time taken and a finding to `timings`. Says whether the work came to its end."""
    monitor, remark, fault = _Impatient(), "", ""
    try:
        with monitored(monitor):
            work()
            checkpoint()  # Closes the last stretch.
    except Cancelled:
        remark = ", cancelled" + (f" at {monitor.fraction:.0%}" if monitor.fraction else "")
    except Refusal:
        remark = ", refused"
    except Exception as error:
        fault = repr(error)
    elapsed = time.perf_counter() - monitor.started
    lag = f"Cancel: {seconds(monitor.lag)}" if monitor.lag > PROMPT_SECONDS else ""
    timings.append((elapsed, Finding(name, seconds(elapsed) + remark, lag, fault=fault)))
    return not (remark or fault)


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
