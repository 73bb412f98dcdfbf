"""pandas is told the European file's separator and marks, and we work them out. Both may use every core.
The script prints coefficients, the confusion matrix and the AUC; the command adds standard errors and other measures.
"""

import sys

import numpy as np

from tests.benchmarks.data import Sample, clean_csv, european_csv
from tests.benchmarks.findings import disagreement, faster, size, within
from tests.benchmarks.measuring import best_of, race, timed, whole_process, worker

CLI = (sys.executable, "-m", "classifier_gui.cli")
EUROPEAN = {"sep": ";", "decimal": ",", "thousands": "."}

_SCRIPT = """
import json, sys
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score

table = pd.read_csv(sys.argv[1])
y = (table.pop("y") == "b").to_numpy()
x = table.to_numpy()
fit = LogisticRegression(C=np.inf, solver="newton-cholesky").fit(x, y)
p = fit.predict_proba(x)[:, 1]
error = 1 - confusion_matrix(y, p > 0.5).trace() / len(y)
print(json.dumps([*fit.intercept_, *fit.coef_[0], error, roc_auc_score(y, p)]))
"""


def measure(run):
    sample = Sample(run.rows(1_000_000), 20)
    shape = size(sample.rows, sample.columns)
    with worker() as call:
        (clean, _), (european, _) = call(clean_csv, sample, run.folder), call(european_csv, sample, run.folder)
    for name, path, dialect, factor in (("clean", clean, {}, 1.5), ("European", european, EUROPEAN, 4)):
        us, them = race(read, read_with_pandas, path, dialect)
        fault = disagreement(us.answer, them.answer, 1e-12)
        work = f"Open a {name} CSV, {shape}"
        yield within(work, us.seconds, "pandas.read_csv", them.seconds, factor, peak=us.peak, fault=fault)

    flags = ("--response", "y", "--predictors", *sample.names, "--method", "logistic", "--json")
    us, them = best_of(
        lambda: whole_process(*CLI, "fit", clean, *flags), lambda: whole_process(sys.executable, "-c", _SCRIPT, clean)
    )
    estimates, training = [row["estimate"] for row in us.answer["coefficients"]], us.answer["training"]
    fault = disagreement([*estimates, training["error"], training["auc"]], them.answer, 2e-3)
    work = f"`classifier-cli fit`, whole process, {shape}"
    yield faster(work, us.seconds, "pandas and scikit-learn script", them.seconds, 1.5, peak=us.peak, fault=fault)


def read(path, _dialect=None):
    from core.data.reading import read_table

    return timed(lambda: read_table(path), lambda data: _digest(column.values for column in data.columns))


def read_with_pandas(path, dialect):
    import pandas as pd

    def digest(table):
        codes = pd.factorize(table.pop("y"), sort=True)[0]
        return _digest([*(table[name].to_numpy() for name in table), codes])

    return timed(lambda: pd.read_csv(path, **dialect), digest)


def _digest(columns):
    """Sums of runs of 1,000 rows: small enough to pass between processes, and any misread cell shows in one."""
    return [np.add.reduceat(np.abs(values) + values / 2, np.arange(0, len(values), 1000)) for values in columns]
