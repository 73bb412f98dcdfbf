"""Whether two models differ by more than noise, and how much a figure varies from fold to fold."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from core.arrays import Floats, Ints
from core.evaluation import delong
from core.evaluation.assessment import Assessment
from core.evaluation.metric_kinds import Counted, Loss, Metric
from core.evaluation.metrics import AUC, BRIER, ERROR, LOG_LOSS, expected_cost
from core.evaluation.scores import Ranking, rank
from core.evaluation.uncertainty import mean_with_error, two_sided

TESTABLE: tuple[Metric, ...] = (AUC, ERROR, BRIER, LOG_LOSS)
_MOST_FOLDS_FOR_SPREAD = 25  # Beyond this, each fold is too small for its own figure to say much.


@dataclass(frozen=True)
class Difference:
    test: str
    p_value: float


def testable(assessment: Assessment) -> tuple[Metric, ...]:
    """The measures that models can be ranked by. The usual one is first: the cost, if there are costs."""
    return (expected_cost(assessment), *TESTABLE) if assessment.decision.costs else TESTABLE


def best_of(metric: Metric, assessments: list[Assessment]) -> Assessment | None:
    """The first with the best value, if any has a finite one."""
    finite = [each for each in assessments if math.isfinite(metric.value(each))]
    return (max if metric.higher_is_better else min)(finite, key=metric.value, default=None)


def difference(metric: Metric, first: Assessment, second: Assessment) -> Difference:
    """A paired test of one of the `testable` measures. Both must have scored the same entries."""
    # One order for the pair, so that nothing is computed again when a drag changes which is the better.
    first, second = sorted((first, second), key=lambda each: each.analysis.model.name)
    pair = (metric.id, second.analysis.inputs(second.rows), second.name)
    if isinstance(metric, Loss):
        return first.cached(pair, lambda: _paired_losses(metric, first, second))
    if metric is AUC:
        return first.cached(pair, lambda: _delong(first, second))
    if first.binary:
        lower = first.cached(pair, lambda: _lower_scores(first, second))
        mistakes = _lone_mistakes(first, second, lower)
        return _mistakes_test(first, mistakes) if metric is ERROR else _priced_test(first, mistakes, _regrets(first))
    if metric is not ERROR:
        return first.cached((pair, first.decision.costs), lambda: _paired_costs(first, second))
    return first.cached((pair, first.decision.costs), lambda: _mistakes_test(first, _count_mistakes(first, second)))


def _delong(first: Assessment, second: Assessment) -> Difference:
    variance = first.scores.weights @ (delong.row_influences(first) - delong.row_influences(second)) ** 2
    gap = AUC.value(first) - AUC.value(second)
    return Difference("DeLong's test", two_sided(gap, math.sqrt(variance)))


def _paired_t(assessment: Assessment, gaps: Floats, weights: Floats, truth: Ints) -> Difference:
    mean, error = mean_with_error(assessment, gaps, weights, truth)
    return Difference("a paired t test", two_sided(mean, error, weights.sum() - 1))


def _paired_losses(metric: Loss, first: Assessment, second: Assessment) -> Difference:
    with np.errstate(invalid="ignore"):  # Both losses can be infinite.
        gaps = metric.losses(first.scores) - metric.losses(second.scores)
    return _paired_t(first, gaps, first.scores.weights, first.scores.truth)


def _lower_scores(first: Assessment, second: Assessment) -> Ranking:
    """Both models flag a row exactly when the lower of its two scores is above the threshold."""
    scores, event = first.scores, first.event
    lower = np.minimum(scores.probabilities[:, event], second.scores.probabilities[:, event])
    return rank(lower, scores.truth == event, scores.weights)


def _lone_mistakes(first: Assessment, second: Assessment, lower: Ranking) -> Floats:
    """The cases that only one model gets wrong, indexed [which model, true class]."""
    threshold = first.decision.threshold
    by_both = np.array(lower.counts(threshold)[2:])
    (others_1, events_1), (others_2, events_2) = (
        (each.ranking().counts(threshold)[2:] - by_both).round(9) for each in (first, second)
    )
    mistakes = np.array([[others_1, events_2], [others_2, events_1]])
    return mistakes if first.event else mistakes[:, ::-1]


def _count_mistakes(first: Assessment, second: Assessment) -> Floats:
    scores = first.scores
    wrong = [each.predictions() != scores.truth for each in (first, second)]
    alone = (wrong[0] & ~wrong[1], wrong[1] & ~wrong[0])
    return np.array([np.bincount(scores.truth, scores.weights * rows, len(scores.classes)) for rows in alone])


def _paired_costs(first: Assessment, second: Assessment) -> Difference:
    costs, scores = first.decision.cost_matrix(first.classes), first.scores
    gaps = costs[first.predictions(), scores.truth] - costs[second.predictions(), scores.truth]
    return _paired_t(first, gaps, scores.weights, scores.truth)


def _regrets(assessment: Assessment) -> Floats:
    """For each of two true classes, how much more a mistake costs than being right."""
    costs = assessment.costs
    return costs[::-1].diagonal() - costs.diagonal()


def _priced_test(assessment: Assessment, mistakes: Floats, prices: Floats) -> Difference:
    weights = np.append(mistakes, assessment.totals - mistakes.sum(axis=0))
    gaps, truth, some = np.outer([1, -1, 0], prices).ravel(), np.tile([0, 1], 3), weights > 0
    return _paired_t(assessment, gaps[some], weights[some], truth[some])


def _mistakes_test(assessment: Assessment, mistakes: Floats) -> Difference:
    if assessment.population is not None:
        # McNemar's test counts every mistake alike, and at the population's mix they are not.
        return _priced_test(assessment, mistakes, np.ones(2))
    by_first, by_second = mistakes.sum(axis=1)
    excess = max(abs(by_first - by_second) - 1, 0)
    return Difference("McNemar's test", float(chdtrc(1, excess**2 / (by_first + by_second))) if excess else 1.0)


def fold_count(assessment: Assessment) -> int:
    """How many folds the spread is taken over; 0 if it is a standard error."""
    return len(_fold_ids(assessment))


def _fold_ids(assessment: Assessment) -> list[int]:
    def compute() -> list[int]:
        folds = assessment.scores.folds
        ids = [] if folds is None else np.flatnonzero(np.bincount(folds)).tolist()
        one_by_one = folds is not None and len(ids) == len(folds)
        return ids if 1 < len(ids) <= _MOST_FOLDS_FOR_SPREAD and not one_by_one else []

    return assessment.cached("fold ids", compute)


def _folds(assessment: Assessment) -> list[Assessment]:
    def fold(index: int) -> Assessment:
        return assessment.part(("fold", index), lambda scores: np.asarray(scores.folds) == index)

    return [fold(index) for index in _fold_ids(assessment)]


def _fold_confusions(assessment: Assessment) -> Floats:
    """A matrix for each fold, with the event last."""
    if assessment.binary:
        rankings = assessment.cached("fold rankings", lambda: [fold.ranking() for fold in _folds(assessment)])
        return np.reshape([ranking.counts(assessment.decision.threshold) for ranking in rankings], (-1, 2, 2))
    key = ("fold confusions", assessment.decision.costs)
    return assessment.cached(key, lambda: np.array([fold.confusion for fold in _folds(assessment)]))


def spread(metric: Metric, assessment: Assessment) -> float:
    """The standard deviation of the measure over the folds; without suitable folds, its standard error."""
    if not fold_count(assessment):
        return metric.error(assessment)
    if isinstance(metric, Counted):
        return _deviation(metric.of(_fold_confusions(assessment) * metric.factors(assessment)))
    return assessment.cached(
        ("spread", metric.id), lambda: _deviation(np.array([metric.value(fold) for fold in _folds(assessment)]))
    )


def _deviation(values: Floats) -> float:
    defined = values[~np.isnan(values)]
    return float(defined.std(ddof=1)) if len(defined) > 1 and np.isfinite(defined).all() else math.nan
