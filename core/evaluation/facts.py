"""An assessment as plain values, for JSON."""

import math
from typing import Any

from core.analysis import Analysis, Rows
from core.evaluation.assessment import Assessment
from core.evaluation.metric_kinds import Metric, Ranked
from core.evaluation.metrics import ACCURACY, AUC, ERROR, METRICS, applicable
from core.parallel import map_items


def score_facts(analysis: Analysis, rows: Rows) -> dict[str, Any]:
    return assessment_facts(Assessment(analysis, rows))


def assessment_facts(assessment: Assessment) -> dict[str, Any]:
    """The confusion matrix and every measure."""
    classes = assessment.classes
    facts = {
        "judged_on": assessment.label,
        "rows": _plain_count(assessment.totals.sum()),
        "confusion": {
            predicted: {truth: _plain_count(count) for truth, count in zip(classes, counts, strict=True)}
            for predicted, counts in zip(classes, assessment.confusion, strict=True)
        },
        "baseline_error": _finite(ERROR.value(assessment.baseline)),
    }
    facts |= _measures(assessment)
    for metric in (ACCURACY, AUC) if assessment.binary else (ACCURACY,):
        low, high = metric.interval(assessment)
        facts[f"{metric.id}_interval"] = None if math.isnan(low) else [low, high]
    return facts


def _measures(assessment: Assessment) -> dict[str, float | None]:
    """Some measures wait for the scores to be sorted, so the others are worked out meanwhile."""

    def measure(group: list[Metric]) -> dict[str, float | None]:
        return {metric.id: _finite(metric.value(assessment)) for metric in group}

    metrics = applicable(METRICS, assessment)
    groups = [[metric for metric in metrics if isinstance(metric, Ranked) == wanted] for wanted in (True, False)]
    ranked, others = map_items(measure, groups)
    return {metric.id: (ranked | others)[metric.id] for metric in metrics}


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _plain_count(count: float) -> float:
    return round(count) if abs(count - round(count)) < 1e-6 else float(count)
