"""The threshold as a line to drag, and the curves that it traces: ROC, precision and recall, gains and lift."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core import wording
from core.arrays import Floats
from core.evaluation.assessment import Assessment
from core.evaluation.curves import Sweep
from core.evaluation.metrics import FLAGGED, PRECISION, SENSITIVITY, SPECIFICITY
from core.figures import Axis, Color, Figure, Handle, Layer, Line, Points, Rule, class_color, class_marker
from core.notes import Edit

UNIT = (-0.02, 1.02)
DIAGONAL = Line((0, 1), (0, 1), color="muted", width=1, dash="dotted")


def set_threshold(threshold: float) -> Edit:
    return lambda project: project.with_threshold(threshold)


def threshold_rule(axis: Literal["x", "y"], threshold: float) -> Rule:
    text = f"Threshold {wording.short(threshold, 3)}"
    return Rule(axis, threshold, color="accent", text=text, drag=lambda value: set_threshold(round(value, 3)))


@dataclass(frozen=True)
class Curve:
    """A curve that the threshold traces. Each coordinate is a function of two-class confusion matrices."""

    id: str
    title: str
    x_label: str
    x: Callable[[Floats], Floats]
    y_label: str
    y: Callable[[Floats], Floats]
    chance: Callable[[Sweep], Line]  # What guessing would give.
    shares: bool = True  # The y axis runs from 0 to 100%.

    def line(self, assessment: Assessment, code: int, color: Color, label: str = "", width: float = 2) -> Line:
        def compute() -> Line:
            sweep = Sweep.of(assessment, code)
            matrices = sweep.matrices(sweep.thinned_cuts())
            return Line(self.x(matrices), self.y(matrices), color=color, label=label, width=width)

        return assessment.cached((self.id, code, color, label, width), compute)

    def mark(self, assessment: Assessment, code: int, color: Color, draggable: bool = True) -> list[Layer]:
        """Where the current decision lies. With two classes, dragging it along the curve moves the threshold."""
        matrix = assessment.against_rest(code)
        x, y = float(self.x(matrix)), float(self.y(matrix))
        if not (assessment.binary and draggable):
            return [] if np.isnan(y) else [Points([x], [y], color=color, marker=class_marker(code), size=10)]
        sweep, line = Sweep.of(assessment, code), self.line(assessment, code, color)
        cuts = assessment.cached(("cuts", code), sweep.thinned_cuts)
        xs, ys = np.asarray(line.x), np.asarray(line.y)
        height = 1 if self.shares else np.nanmax(ys)

        def drag(to_x: float, to_y: float) -> Edit:
            return set_threshold(sweep.threshold_for(cuts[np.nanargmin(np.hypot(xs - to_x, (ys - to_y) / height))]))

        # With nothing flagged there is no precision, so the handle waits at the end of the curve.
        return [Handle(x, float(ys[-2]) if np.isnan(y) else y, drag, color="accent")]

    def chance_line(self, assessment: Assessment, code: int) -> Line:
        return assessment.cached((self.id, "chance", code), lambda: self.chance(Sweep.of(assessment, code)))

    def figure(self, layers: list[Layer], caption: str = "", height: int = 300) -> Figure:
        y = Axis(self.y_label, UNIT, percent=True) if self.shares else Axis(self.y_label)
        return Figure(self.title, Axis(self.x_label, UNIT, percent=True), y, layers, caption=caption, height=height)

    def by_class(self, assessment: Assessment, codes: list[int], summary: Callable[[int], str] | None) -> list[Layer]:
        """The curve of each class, marked at the current decision. `summary` gives a figure for its legend entry."""
        chance = [self.chance_line(assessment, codes[0])] if len(codes) == 1 or self is ROC else []
        labels = [assessment.classes[code] + (f", {summary(code)}" if summary else "") for code in codes]
        return [
            *chance,
            *(
                self.line(assessment, code, class_color(code), label if len(codes) > 1 else "")
                for code, label in zip(codes, labels, strict=True)
            ),
            *(layer for code in codes for layer in self.mark(assessment, code, class_color(code))),
        ]


def _level(height: float) -> Line:
    return Line((0, 1), (height, height), color="muted", width=1, dash="dotted")


def _lift(matrices: Floats) -> Floats:
    return PRECISION.of(matrices) * matrices.sum(axis=(-2, -1)) / matrices[..., 1].sum(axis=-1)


ROC = Curve(
    "roc",
    "ROC curve",
    "False positive rate (1 − specificity)",
    lambda matrices: 1 - SPECIFICITY.of(matrices),
    "Sensitivity",
    SENSITIVITY.of,
    lambda _: DIAGONAL,
)
PRECISION_RECALL = Curve(
    "precision-recall",
    "Precision and recall",
    "Recall (sensitivity)",
    SENSITIVITY.of,
    "Precision",
    PRECISION.of,
    lambda sweep: _level(sweep.event_rate),
)
GAINS = Curve("gains", "Gains", "Share flagged", FLAGGED.of, "Events caught", SENSITIVITY.of, lambda _: DIAGONAL)
LIFT = Curve(
    "lift", "Lift", "Share flagged", FLAGGED.of, "Times the base rate", _lift, lambda _: _level(1), shares=False
)
