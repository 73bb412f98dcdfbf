"""Each piece of work at two sizes, from a table in memory to the scores of every row.
Peak memory is that of the whole process, the table included. "Computing" is processor time outside the kernel.
"""

import gc

from core.analysis import Analysis
from core.evaluation.splits import Judge
from core.results.decision.summary import decision_blocks
from tests.benchmarks import files
from tests.benchmarks.data import Sample, clean_csv
from tests.benchmarks.findings import MB, allowed_memory, at_most, megabytes, size, within
from tests.benchmarks.measuring import attempt, best_of, timed, worker

COLUMNS = 20
TIMES_THE_ROWS = 10
MOST_GROWTH = 12
REFITS = 500
MOST_CLIMB = 20 * MB  # The allocator's own drift.
_TICK = 0.01  # Of the clock that counts processor time.

MODELS = (
    ("Logistic", "logistic", 2, Judge.TRAINING),
    ("Linear", "linear", 2, Judge.TRAINING),
    ("Multinomial", "multinomial", 3, Judge.TRAINING),
    ("Proportional odds", "ordinal", 3, Judge.TRAINING),
    ("LDA", "lda", 3, Judge.TRAINING),
    ("QDA", "qda", 3, Judge.TRAINING),
    ("Naive Bayes", "naive-bayes", 3, Judge.TRAINING),
    ("10-fold logistic", "logistic", 2, Judge.FOLDS),
    ("10-fold LDA", "lda", 3, Judge.FOLDS),
)


def measure(run):
    few = run.rows(1_000_000)
    many = few * TIMES_THE_ROWS
    with worker() as small, worker() as large:
        for name, method, classes, judge in MODELS:
            before = _best(small, judged, Sample(few, COLUMNS, classes), method, judge)
            after = _best(large, judged, Sample(many, COLUMNS, classes), method, judge)
            yield from _findings(name, few, before, after)
        short, _ = small(clean_csv, Sample(few, COLUMNS), run.folder)
    long = _repeated(short)
    with worker() as small, worker() as large:
        yield from _findings("Open a CSV", few, _best(small, files.read, short), _best(large, files.read, long))
    long.unlink()

    from tests.benchmarks.window import refit  # Here, to keep Qt out of the memory of the workers above.

    refits = max(20, round(REFITS * min(1, run.scale)))
    with worker() as call:
        (halfway, end), peak = call(refit, run.folder, refits)
    work = f"Climb in memory over the last {refits // 2} of {refits} refits in the window"
    yield at_most(work, max(0, end - halfway), MOST_CLIMB, megabytes, peak=peak)


def _best(call, function, *args):
    """Never one round alone: in a virtual machine, the first use of fresh memory can cost more than the work."""
    return best_of(lambda: attempt(call, function, *args), fewest_rounds=3)[0]


def _findings(name, few, before, after):
    many = few * TIMES_THE_ROWS
    work, base = f"{name}, {size(many, COLUMNS)}", size(few, COLUMNS)
    yield within(f"{work}: time", after.seconds, base, before.seconds, MOST_GROWTH, peak=after.peak)
    yield within(f"{work}: computing", after.computing, base, max(before.computing, _TICK), MOST_GROWTH)
    yield within(f"{work}: memory", after.peak, base, before.peak, MOST_GROWTH, megabytes)
    for rows, trial in ((few, before), (many, after)):
        yield at_most(f"{name}, {size(rows, COLUMNS)}: peak", trial.peak, allowed_memory(rows, COLUMNS), megabytes)


def judged(sample, method, judge):
    """All that the decision panel waits for."""
    gc.collect()  # What the last trial left must not count towards this one's peak.
    analysis = Analysis(sample.project(method).with_split(judge=judge))
    return timed(lambda: (list(decision_blocks(analysis, "judged")), analysis.notes()))


def _repeated(path):
    header, body = path.read_bytes().split(b"\n", 1)
    longer = path.with_stem("repeated")
    with longer.open("wb") as file:
        file.writelines([header + b"\n", *[body] * TIMES_THE_ROWS])
    return longer
