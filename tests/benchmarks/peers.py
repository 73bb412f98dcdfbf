"""The other side of each fit. Each has every core, skips its check for missing values, and gives no standard errors."""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from core.parallel import CORES
from tests.benchmarks.measuring import Trial, timed

CHECKED_ROWS = 1000  # The probabilities of this many rows are compared.

_CLM = """
arguments <- commandArgs(TRUE)
cells <- readBin(arguments[1], "double", file.size(arguments[1]) / 8)
rows <- as.data.frame(matrix(cells, nrow = as.integer(arguments[2])))
rows$V1 <- ordered(rows$V1)
invisible(loadNamespace("ordinal"))
seconds <- system.time(fit <- ordinal::clm(V1 ~ ., data = rows))[["elapsed"]]
cat(format(c(seconds, predict(fit, head(rows, as.integer(arguments[3]))[-1])$fit), digits = 17))
"""


@cache
def _arrays(sample, order="C"):
    import sklearn

    sklearn.set_config(assume_finite=True)
    return np.asarray(sample.x, order=order), sample.y


def _estimator(method):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import GaussianNB

    newton = LogisticRegression(C=np.inf, solver="newton-cholesky")
    return {
        "logistic": newton,
        "multinomial": newton,
        "lda": LinearDiscriminantAnalysis(solver="lsqr"),
        "qda": QuadraticDiscriminantAnalysis(solver="eigen"),
        "naive-bayes": GaussianNB(var_smoothing=0),
    }[method]


def _neighbours(**options):
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    return Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier(**options))])


def fit(sample, method):
    """Column-major data suits a single fit, and row-major data the taking of rows for folds and neighbours."""
    (x, y), estimator = _arrays(sample, "F"), _estimator(method)
    return timed(lambda: estimator.fit(x, y), lambda fitted: fitted.predict_proba(x[:CHECKED_ROWS]))


def validate(sample, method):
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    (x, y), estimator, folds = _arrays(sample), _estimator(method), PredefinedSplit(sample.folds)
    return timed(
        lambda: cross_val_predict(estimator, x, y, cv=folds, method="predict_proba", n_jobs=CORES),
        lambda probabilities: probabilities[:CHECKED_ROWS],
    )


def vote(sample, queries, k):
    (x, y), (new, _), knn = _arrays(sample), _arrays(queries), _neighbours(n_neighbors=k, n_jobs=CORES)
    return timed(lambda: knn.fit(x, y).predict_proba(new), lambda shares: shares)


def sweep(sample, ks):
    from sklearn.model_selection import GridSearchCV, PredefinedSplit

    x, y = _arrays(sample)
    folds = PredefinedSplit(sample.folds)
    search = GridSearchCV(_neighbours(), {"knn__n_neighbors": ks}, cv=folds, n_jobs=CORES, refit=False)
    sizes = np.bincount(sample.folds)

    def errors(done):
        accuracies = [done.cv_results_[f"split{fold}_test_score"] for fold in range(len(sizes))]
        return 1 - np.average(accuracies, axis=0, weights=sizes)

    return timed(lambda: search.fit(x, y), errors)


def has_clm():
    try:
        return not subprocess.run(["Rscript", "-e", "library(ordinal)"], capture_output=True).returncode
    except FileNotFoundError:
        return False


def clm(sample, _method):
    """R times the fit alone, without its start or the reading of the data."""
    with TemporaryDirectory() as folder:
        script, cells = Path(folder, "clm.R"), Path(folder, "cells")
        script.write_text(_CLM)
        np.vstack([sample.y, sample.x.T]).tofile(cells)
        printed = subprocess.check_output(["Rscript", script, cells, str(sample.rows), str(CHECKED_ROWS)], text=True)
    elapsed, *probabilities = map(float, printed.split())
    return Trial(elapsed, np.reshape(probabilities, (sample.classes, -1)).T)
