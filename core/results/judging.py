"""What the results that judge a model share: captions, the class on show, and a figure of intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.evaluation.assessment import Assessment
from core.evaluation.metric_kinds import Metric
from core.evaluation.splits import Judge, judge_on
from core.figures import Axis, Color, Figure, Layer, Line, Points, Rule, level_axis
from core.forms import Form
from core.notes import Note, Refusal
from core.options import Choice
from core.plotting.thresholds import threshold_rule

THRESHOLDS = np.linspace(0, 1, 1001)
CROSS_VALIDATE = judge_on("Cross-validate", Judge.FOLDS)


def threshold_rules(assessment: Assessment) -> list[Rule]:
    """The draggable threshold on an axis of scores. More than two classes have none."""
    return [threshold_rule("x", assessment.decision.threshold)] if assessment.binary else []


def score_axis(assessment: Assessment, code: int, span: tuple[float, float]) -> Axis:
    return Axis(f"Predicted probability of {assessment.classes[code]}", (span[0] - 0.02, span[1] + 0.02))


def judged_on(assessment: Assessment) -> str:
    return f"Judged on {assessment.label}."


def class_on_show(assessment: Assessment, form: Form) -> int:
    """The event; or with more classes, the one that the user picks to set against the rest."""
    if assessment.binary:
        return assessment.event
    classes = tuple(assessment.classes[code] for code in drawn_classes(assessment))
    return assessment.classes.index(form.ask(Choice("class", "Class, against the rest", classes[0], classes)))


def require_two_classes(assessment: Assessment) -> None:
    present = np.flatnonzero(assessment.totals)
    if len(present) < 2:
        raise Refusal(
            f"Every row that is judged is “{assessment.classes[present[0]]}”, and this needs two classes.",
            CROSS_VALIDATE,
        )


def drawn_classes(assessment: Assessment) -> list[int]:
    """The event, or with more classes each one that occurs."""
    require_two_classes(assessment)
    return [assessment.event] if assessment.binary else np.flatnonzero(assessment.totals).tolist()


def marker_hint(assessment: Assessment) -> str:
    if assessment.binary:
        return "Drag the dot to move the threshold."
    return "Each class is set against the rest, and its marker is the current decision."


def interval_figure(
    metric: Metric, of_what: str, entries: Sequence[tuple[str, Color, Assessment]], reference: float, its_name: str
) -> Figure:
    """One measure with its interval for each of several models or segments, from the top down."""
    layers: list[Layer] = [Rule("x", reference, text=its_name)] if np.isfinite(reference) else []
    for height, (_, color, assessment) in enumerate(reversed(entries)):
        value, ends = metric.value(assessment), metric.interval(assessment)
        if np.isfinite(ends).all():
            layers.append(Line(ends, (height, height), color=color))
        if np.isfinite(value):
            layers.append(Points([value], [height], color=color, size=9))
    x = Axis(f"{metric.label}, with its 95% interval", percent=metric.form is wording.percent)
    y = level_axis(of_what, [name for name, _, _ in reversed(entries)])
    if its_name:  # Room for it above the first interval.
        y = replace(y, span=(-0.5, len(entries) + 0.4))
    return Figure("", x, y, layers, height=max(160, 80 + 26 * len(entries)), grows=False)


def training_caution(analysis: Analysis) -> Iterator[Note]:
    if not analysis.validates:
        yield Note(
            "These are the rows that the model learned from, so the figures flatter it.", fixes=(CROSS_VALIDATE,)
        )
