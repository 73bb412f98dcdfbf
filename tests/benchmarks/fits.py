"""Both sides start from a matrix in memory, and their probabilities are compared.
Our time includes the standard errors and the checks for hard data, and under validation the fit to all rows too.
"""

from dataclasses import replace

import numpy as np

from core.analysis import Analysis
from core.data.dataset import Column
from core.diagnostics.k_sweep import cross_validate_ks
from core.evaluation.splits import Judge
from tests.benchmarks import peers
from tests.benchmarks.data import Sample
from tests.benchmarks.findings import Finding, disagreement, faster, size
from tests.benchmarks.measuring import race, timed
from tests.benchmarks.peers import CHECKED_ROWS

NEWTON = "scikit-learn newton-cholesky"
EARLY_STOP = 2e-3  # By default scikit-learn stops short of the maximum. It is timed so.
SAME_VOTES = 1e-12


def measure(run):
    def compare(name, peer, factor, tolerance, ours, theirs, sample, *args):
        us, them = race(ours, theirs, sample, *args)
        work = f"{name}, {size(sample.rows, sample.columns)}, {sample.classes} classes"
        fault = disagreement(us.answer, them.answer, tolerance)
        return faster(work, us.seconds, peer, them.seconds, factor, peak=us.peak, fault=fault)

    two, three = Sample(run.rows(1_000_000), 20), Sample(run.rows(1_000_000), 20, 3)
    five, graded = Sample(run.rows(200_000), 20, 5), Sample(run.rows(200_000), 10, 5)
    divisor = 50 / three.rows  # scikit-learn divides sums of squares by n; we, like R, by the degrees of freedom.

    yield compare("Logistic", NEWTON, 4, EARLY_STOP, fit, peers.fit, two, "logistic")
    yield compare("Multinomial", NEWTON, 3, EARLY_STOP, fit, peers.fit, five, "multinomial")
    if peers.has_clm():
        yield compare("Proportional odds", "R ordinal::clm", 8, 1e-6, fit, peers.clm, graded, "ordinal")
    else:
        yield Finding("Proportional odds", "not run: it needs R and its package ordinal")
    yield compare("LDA", "scikit-learn lsqr", 5, divisor, fit, peers.fit, three, "lda")
    yield compare("QDA", "scikit-learn eigen", 3, divisor, fit, peers.fit, three, "qda")
    yield compare("Naive Bayes", "scikit-learn", 3, divisor, fit, peers.fit, three, "naive-bayes")
    yield compare("10-fold logistic", NEWTON, 5, EARLY_STOP, validate, peers.validate, two, "logistic")
    yield compare("10-fold LDA", "scikit-learn lsqr", 8, divisor, validate, peers.validate, three, "lda")
    for known in (Sample(run.rows(100_000), 4), Sample(run.rows(50_000), 30)):
        queries = Sample(run.rows(20_000), known.columns, seed=1)
        name = f"KNN, K = 15, {queries.rows:,} queries"
        yield compare(name, "scikit-learn", 2, SAME_VOTES, vote, peers.vote, known, queries, 15)
    few, ks = Sample(run.rows(10_000), 4), np.arange(1, 51)
    yield compare("K = 1 to 50, 10-fold", "GridSearchCV", 50, SAME_VOTES, sweep, peers.sweep, few, ks)


def _with_matrix(project):
    """An analysis that has built its design and nothing else."""
    analysis = Analysis(project)
    analysis.design  # noqa: B018
    return analysis


def _in_folds(sample, method):
    project = sample.project(method)
    data = project.data.with_column(Column.numeric("fold", sample.folds))
    return replace(project, data=data).with_split(judge=Judge.FOLD_COLUMN, column="fold")


def fit(sample, method):
    analysis = _with_matrix(sample.project(method))
    return timed(lambda: analysis.fit.facts(), lambda _: analysis.predict(sample.x[:CHECKED_ROWS]))


def validate(sample, method):
    analysis = _with_matrix(_in_folds(sample, method))
    return timed(analysis.scores, lambda scores: scores.probabilities[np.argsort(scores.rows)[:CHECKED_ROWS]])


def vote(sample, queries, k):
    analysis, new = _with_matrix(sample.project("knn", k=k)), queries.x
    return timed(lambda: analysis.predict(new), lambda shares: shares)


def sweep(sample, ks):
    analysis = _with_matrix(_in_folds(sample, "knn"))
    return timed(lambda: cross_validate_ks(analysis, analysis.folds[0], ks, 1.0)[0].losses(analysis), lambda e: e)
