"""Chooses the threshold that meets a goal, and measures that choice on cases that had no part in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.evaluation.assessment import Assessment
from core.evaluation.curves import Sweep
from core.evaluation.metric_kinds import Counted
from core.evaluation.metrics import FLAGGED, PRECISION, SENSITIVITY, SPECIFICITY, expected_cost
from core.evaluation.scores import rank
from core.evaluation.splits import Fold, stratified_folds
from core.parallel import map_items

_PARTS = 10
_TIE = 1e-12


@dataclass(frozen=True)
class Goal:
    id: str
    label: str
    # How good each of a stack of confusion matrices is, given the target. NaN rules one out.
    merit: Callable[[Assessment, Floats, float], Floats]
    metric: Counted | None = None  # What the target is a value of, if the goal has one.
    target: float = 0.0  # The one that is offered first.


def _youden(matrices: Floats) -> Floats:
    return SENSITIVITY.of(matrices) + SPECIFICITY.of(matrices) - 1


def _at_least(metric: Counted, target: float, then_most: Counted) -> Goal:
    def merit(_: Assessment, matrices: Floats, least: float) -> Floats:
        return np.where(metric.of(matrices) >= least - _TIE, then_most.of(matrices), np.nan)

    return Goal(metric.id, f"A target {metric.label.lower()}", merit, metric, target)


def _most_flagged(_: Assessment, matrices: Floats, most: float) -> Floats:
    flagged = FLAGGED.of(matrices)
    return np.where(flagged <= most + _TIE, flagged, np.nan)


LEAST_COST = Goal("cost", "The least cost", lambda assessment, matrices, _: -expected_cost(assessment).of(matrices))
GOALS = {
    goal.id: goal
    for goal in (
        LEAST_COST,
        _at_least(SENSITIVITY, 0.8, SPECIFICITY),
        _at_least(SPECIFICITY, 0.9, SENSITIVITY),
        _at_least(PRECISION, 0.5, SENSITIVITY),
        Goal("flagged", "The share flagged", _most_flagged, FLAGGED, 0.1),
        Goal("youden", "Youden's index", lambda _, matrices, __: _youden(matrices)),
    )
}


def _best(assessment: Assessment, sweep: Sweep, goal: Goal, target: float) -> float | None:
    cuts = np.arange(int(sweep.cuts_at(0)), int(sweep.cuts_at(1)) + 1)
    matrices = sweep.matrices(cuts)
    merit = goal.merit(assessment, matrices, target)
    if np.isnan(merit).all():
        return None
    best = np.nanmax(merit)
    tied = np.flatnonzero(merit >= best - _TIE * abs(best))
    return sweep.threshold_for(cuts[tied[np.nan_to_num(_youden(matrices[tied])).argmax()]])


def _key(assessment: Assessment, goal: Goal, target: float) -> tuple[object, ...]:
    return goal.id, target, goal is LEAST_COST and assessment.decision.costs


def choose_threshold(assessment: Assessment, goal: Goal, target: float = 0.0) -> float | None:
    """The best threshold from 0 to 1 on these scores, or None if none reaches the target."""
    return assessment.cached(
        ("threshold", _key(assessment, goal, target)),
        lambda: _best(assessment, Sweep.of(assessment, assessment.event), goal, target),
    )


def tried_on_others(assessment: Assessment, goal: Goal, target: float = 0.0) -> Floats:
    """The confusion matrix, event last, when each part of the cases gets the threshold that the other parts choose.

    Where those cannot reach the target, the threshold is 1.
    """

    def judge(part: Fold) -> Floats:
        scores, factors = assessment.scores, assessment.event_last(assessment.factors)
        values, is_event = scores.probabilities[:, scores.event], scores.truth == scores.event
        left = scores.weights.copy()
        left[part.positions] -= part.weights
        rest = left > 0
        threshold = None
        if rest.any():
            choosing = Sweep(rank(values[rest], is_event[rest], left[rest]), factors)
            threshold = _best(assessment, choosing, goal, target)
        flagged = values[part.positions] > (1 if threshold is None else threshold)
        return np.bincount(2 * flagged + is_event[part.positions], part.weights, 4).reshape(2, 2) * factors

    return assessment.cached(
        ("tried", _key(assessment, goal, target), assessment.analysis.project.split.seed),
        lambda: np.sum(map_items(judge, _parts(assessment)), axis=0),
    )


def _parts(assessment: Assessment) -> list[Fold]:
    """The folds, pooled if there are many; or, where there are none, a stratified deal of the cases."""
    scores, analysis = assessment.scores, assessment.analysis
    if scores.folds is None:
        judged = replace(analysis.design, y=scores.truth, weights=scores.weights)
        return stratified_folds(judged, _PARTS, analysis.project.split.seed)[0]
    pooled = scores.folds % _PARTS
    groups = [np.flatnonzero(pooled == index) for index in range(_PARTS)]
    return [Fold("", positions, scores.weights[positions]) for positions in groups if positions.size]


def break_even(costs: Floats) -> float | None:
    """The probability above which flagging is the cheaper choice, by costs whose event is last.

    None unless each mistake costs more than being right.
    """
    false_alarm, miss = costs[1, 0] - costs[0, 0], costs[0, 1] - costs[1, 1]
    return float(false_alarm / (false_alarm + miss)) if false_alarm > 0 and miss > 0 else None
