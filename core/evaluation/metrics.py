"""The measures of a classifier, each declared once. A value that is undefined is NaN."""

import math
from typing import Any

import numpy as np

from core import wording
from core.arrays import Floats
from core.evaluation import delong
from core.evaluation.assessment import Assessment, divide
from core.evaluation.metric_kinds import Counted, Loss, Metric, Ranked
from core.evaluation.scores import Scores

# A formula takes confusion matrices `m`, and gives a numerator and a denominator: see `Counted`.


def _margins(m: Floats) -> tuple[Floats, Floats, Floats]:
    """For each class: the cases rightly given it, all those given it, and all those that have it."""
    return np.diagonal(m, axis1=-2, axis2=-1), m.sum(axis=-1), m.sum(axis=-2)


def _accuracy(m: Floats) -> tuple[Floats, Floats]:
    return np.trace(m, axis1=-2, axis2=-1), m.sum(axis=(-2, -1))


def _error(m: Floats) -> tuple[Floats, Floats]:
    return (m * (1 - np.eye(m.shape[-1]))).sum(axis=(-2, -1)), m.sum(axis=(-2, -1))


def _mean_defined(values: Floats) -> tuple[Floats, Floats]:
    return np.nansum(values, axis=-1), np.isfinite(values).sum(axis=-1)


def _balanced_accuracy(m: Floats) -> tuple[Floats, Floats]:
    hits, _, truth = _margins(m)
    return _mean_defined(divide(hits, truth))


def _f1(m: Floats) -> tuple[Floats, Floats]:
    hits, predicted, truth = _margins(m)
    by_class = divide(2 * hits, predicted + truth)
    return _mean_defined(by_class[..., 1:] if m.shape[-1] == 2 else by_class)


def _beyond_chance(first: Floats, second: Floats, agreeing: Floats) -> Floats:
    return agreeing.sum(axis=-1) * first.sum(axis=-1) - (first * second).sum(axis=-1)


def _kappa(m: Floats) -> tuple[Floats, Floats]:
    hits, predicted, truth = _margins(m)
    return _beyond_chance(predicted, truth, hits), _beyond_chance(predicted, truth, truth)


def _mcc(m: Floats) -> tuple[Floats, Floats]:
    hits, predicted, truth = _margins(m)
    spreads = _beyond_chance(predicted, predicted, predicted) * _beyond_chance(truth, truth, truth)
    return _beyond_chance(predicted, truth, hits), np.sqrt(spreads.clip(0))


def _widest_gap(assessment: Assessment) -> tuple[float, float]:
    """Kolmogorov and Smirnov's distance between the two classes' scores, and the binomial error where it lies."""

    def compute() -> tuple[float, float]:
        ranking = assessment.ranking()
        sizes = np.array([ranking.events[-1], ranking.others[-1]])
        if not sizes.all():
            return math.nan, math.nan
        at = np.abs(ranking.events / sizes[0] - ranking.others / sizes[1]).argmax()
        below = np.array([ranking.events[at], ranking.others[at]]) / sizes
        return float(abs(below[0] - below[1])), math.sqrt((below * (1 - below) / sizes).sum())

    return assessment.cached("ks", compute)


def _given_to_truth(scores: Scores) -> Floats:
    return scores.probabilities[np.arange(len(scores.truth)), scores.truth]


def _squared_misses(scores: Scores) -> Floats:
    if len(scores.classes) == 2:
        return (scores.probabilities[:, scores.event] - (scores.truth == scores.event)) ** 2
    return np.einsum("ij,ij->i", scores.probabilities, scores.probabilities) - 2 * _given_to_truth(scores) + 1


def _surprises(scores: Scores) -> Floats:
    with np.errstate(divide="ignore"):
        return -np.log(_given_to_truth(scores).clip(0, 1))


_SHARE: dict[str, Any] = {"form": wording.percent, "proportion": True}
_PENALTY: dict[str, Any] = {
    "form": lambda value: wording.fixed(value, 4),
    "higher_is_better": False,
    "bounds": (0, math.inf),
}

ERROR = Counted("error", "Error", "The share of cases given the wrong class.", _error, higher_is_better=False, **_SHARE)
ACCURACY = Counted("accuracy", "Accuracy", "The share of cases given the right class.", _accuracy, **_SHARE)
SENSITIVITY = Counted(
    "sensitivity",
    "Sensitivity",
    "Of the true events, the share that the model catches. Also called recall.",
    lambda m: (m[..., 1, 1], m[..., 1].sum(axis=-1)),
    two_classes_only=True,
    within_class=True,
    **_SHARE,
)
SPECIFICITY = Counted(
    "specificity",
    "Specificity",
    "Of the cases that are not events, the share that the model leaves alone.",
    lambda m: (m[..., 0, 0], m[..., 0].sum(axis=-1)),
    two_classes_only=True,
    within_class=True,
    **_SHARE,
)
PRECISION = Counted(
    "precision",
    "Precision",
    "Of the cases flagged as events, the share that truly are. Also called positive predictive value.",
    lambda m: (m[..., 1, 1], m[..., 1, :].sum(axis=-1)),
    two_classes_only=True,
    **_SHARE,
)
NPV = Counted(
    "npv",
    "NPV",
    "Negative predictive value: of the cases not flagged, the share that truly are not events.",
    lambda m: (m[..., 0, 0], m[..., 0, :].sum(axis=-1)),
    two_classes_only=True,
    **_SHARE,
)
FLAGGED = Counted(
    "flagged",
    "Share flagged",
    "The share of all cases that the model calls events.",
    lambda m: (m[..., 1, :].sum(axis=-1), m.sum(axis=(-2, -1))),
    two_classes_only=True,
    **_SHARE,
)
BALANCED_ACCURACY = Counted(
    "balanced_accuracy",
    "Balanced accuracy",
    "The share of each class that is got right, averaged so that rare classes count as much as common ones.",
    _balanced_accuracy,
    form=wording.percent,
    within_class=True,
)
F1 = Counted("f1", "F1", "The harmonic mean of precision and sensitivity; with more classes, averaged over them.", _f1)
MCC = Counted("mcc", "MCC", "Matthews' correlation of prediction with truth: 0 is chance.", _mcc, bounds=(-1, 1))
KAPPA = Counted("kappa", "Kappa", "Cohen's agreement beyond chance: 0 is none, 1 is perfect.", _kappa, bounds=(-1, 1))
AUC = Ranked(
    "auc",
    "AUC",
    "The chance that a random event outscores a random non-event; with more classes, averaged over them.",
    delong.auc,
    delong.auc_error,
)
GINI = Ranked(
    "gini",
    "Gini",
    "Twice the AUC less one, so that 0 is chance and 1 is perfect.",
    lambda assessment: 2 * delong.auc(assessment) - 1,
    lambda assessment: 2 * delong.auc_error(assessment),
    two_classes_only=True,
    bounds=(-1, 1),
)
KS = Ranked(
    "ks",
    "KS",
    "Kolmogorov-Smirnov: the widest gap between the shares of the two classes that score above any threshold.",
    lambda assessment: _widest_gap(assessment)[0],
    lambda assessment: _widest_gap(assessment)[1],
    two_classes_only=True,
)
BRIER = Loss(
    "brier", "Brier", "The mean squared gap between probability and outcome: 0 is perfect.", _squared_misses, **_PENALTY
)
LOG_LOSS = Loss(
    "log_loss",
    "Log loss",
    "The mean of minus the log of the probability given to the true class. It is infinite if that is ever 0.",
    _surprises,
    **_PENALTY,
)

AT_THRESHOLD = (ERROR, ACCURACY, BALANCED_ACCURACY, SENSITIVITY, SPECIFICITY, PRECISION, NPV, F1, MCC, KAPPA)
OVER_THRESHOLDS = (AUC, GINI, KS, BRIER, LOG_LOSS)
METRICS: tuple[Metric, ...] = (*AT_THRESHOLD, *OVER_THRESHOLDS)


def expected_cost(assessment: Assessment) -> Counted:
    """The measure that the project's cost matrix defines."""
    costs = assessment.event_last(assessment.costs)
    return Counted(
        "cost",
        "Cost per case",
        "The mean cost of the decisions, by your cost matrix.",
        lambda m: ((m * costs).sum(axis=(-2, -1)), m.sum(axis=(-2, -1))),
        form=lambda value: wording.number(value, 3),
        higher_is_better=False,
        bounds=(costs.min(), costs.max()),
    )


def applicable(metrics: tuple[Metric, ...], assessment: Assessment) -> list[Metric]:
    """Those that suit the number of classes. Once costs are given, the cost per case follows the error."""
    suitable = [metric for metric in metrics if assessment.binary or not metric.two_classes_only]
    if assessment.decision.costs and ERROR in suitable:
        suitable.insert(suitable.index(ERROR) + 1, expected_cost(assessment))
    return suitable
