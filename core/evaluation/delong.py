"""The area under the ROC curve, with ties counted as halves, and DeLong's variance for it.

With more than two classes it is the mean of each class's area against the rest.
"""

import math

import numpy as np

from core.arrays import Floats
from core.evaluation.assessment import Assessment, divide
from core.evaluation.scores import Ranking
from core.progress import checkpoint


def _placements(ranking: Ranking) -> tuple[Floats, Floats]:
    """At each distinct score: the share of others that an event there beats, and of events that beat an other."""
    events, others = ranking.events, ranking.others
    return divide(others[:-1] + others[1:], 2 * others[-1]), 1 - divide(events[:-1] + events[1:], 2 * events[-1])


def area(ranking: Ranking) -> float:
    return float(divide(np.diff(ranking.events) @ _placements(ranking)[0], ranking.events[-1]))


def _influences(ranking: Ranking) -> tuple[Floats, Floats]:
    """What one event, and one other, at each distinct score adds to the area. Their squares sum to its variance."""
    of_events, of_others = _placements(ranking)
    centre, events, others = area(ranking), ranking.events[-1], ranking.others[-1]
    return (
        (of_events - centre) * np.sqrt(divide(1, events * (events - 1))),
        (of_others - centre) * np.sqrt(divide(1, others * (others - 1))),
    )


def area_error(ranking: Ranking) -> float:
    of_events, of_others = _influences(ranking)
    return math.sqrt(np.diff(ranking.events) @ of_events**2 + np.diff(ranking.others) @ of_others**2)


def _judged_classes(assessment: Assessment) -> list[int]:
    return [assessment.event] if assessment.binary else np.flatnonzero(assessment.totals).tolist()


def class_auc(assessment: Assessment, code: int) -> float:
    return assessment.cached(("auc", code), lambda: area(assessment.ranking(code)))


def auc(assessment: Assessment) -> float:
    return float(np.mean([class_auc(assessment, code) for code in _judged_classes(assessment)]))


def auc_error(assessment: Assessment) -> float:
    def compute() -> float:
        if assessment.binary:
            return area_error(assessment.ranking())
        return math.sqrt(assessment.scores.weights @ row_influences(assessment) ** 2)

    return assessment.cached("auc error", compute)


def row_influences(assessment: Assessment) -> Floats:
    """What one case of each scored row adds to the AUC. Two models' are subtracted to test their difference."""
    scores, codes = assessment.scores, _judged_classes(assessment)
    total = np.zeros(len(scores.truth))
    for code in codes:
        checkpoint()
        of_events, of_others = _influences(assessment.ranking(code))
        at = np.unique(scores.probabilities[:, code], return_inverse=True)[1]
        total += np.where(scores.truth == code, of_events[at], of_others[at])
    return total / len(codes)
