"""A model's rows over its plane, and rings around those that it gets wrong."""

from dataclasses import dataclass

import numpy as np

from core import wording
from core.analysis import Analysis, Rows
from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.design import Design
from core.figures import Points
from core.plotting.boundaries import Classifier
from core.plotting.clouds import Cloud, Marks, draw_cloud
from core.plotting.plane import Plane

MOST_RINGS = 400
_LANE = 0.09  # The height of a class's lane of rows beside a curve.


def lanes(class_count: int, event: int) -> tuple[Floats, float]:
    """Where each class's rows lie beside a curve, and the height of a lane: above 1 for an event, else below 0."""
    if class_count == 2:
        return np.where(np.arange(2) == event, 1.08, -0.08), _LANE
    height = min(_LANE, 0.5 / class_count)
    return -0.035 - height * (np.arange(class_count) + 0.5), height * 0.8


def row_places(design: Design, plane: Plane, rows: Dataset, codes: Ints) -> tuple[Floats, Floats]:
    up = lanes(len(design.classes), design.event)[0][codes] if plane.is_curve else plane.y.read(rows)
    return plane.x.read(rows), up


def rows_cloud(analysis: Analysis, plane: Plane, rows: Rows = "training", size: float = 1) -> Cloud:
    """The training rows, or the judged ones. The marks' positions are those of the scores of these rows."""

    def compute() -> Cloud:
        design = analysis.design
        if rows == "training":
            data, positions, codes, weights = analysis.data, design.rows, design.y, design.weights
        else:
            scores = analysis.scores(rows)
            data, positions, codes, weights = analysis.judged_data, scores.rows, scores.truth, scores.weights
        spread = lanes(len(design.classes), design.event)[1] / 2 if plane.is_curve else 0
        places = row_places(design, plane, data.select(plane.names).take(positions), codes)
        return draw_cloud(plane.x, plane.y, places, codes, weights, spread=spread, size=size)

    return analysis.cached("design" if rows == "training" else rows, ("cloud", plane.x, plane.y, size), compute)


@dataclass(frozen=True, eq=False)
class _Scored:
    marks: Marks
    probabilities: Floats
    truth: Ints


def ring_mistakes(analysis: Analysis, plane: Plane, rows: Rows) -> tuple[Points, str]:
    """Rings, and a sentence that says what they stand for. The cost does not grow with the rows."""
    scores, cloud = analysis.scores(rows), rows_cloud(analysis, plane, rows)

    def gather() -> _Scored:
        marks = cloud.marks
        return _Scored(marks, scores.probabilities[marks.positions], scores.truth[marks.positions])

    sample = analysis.cached(rows, ("scored marks", plane.x, plane.y), gather)
    wrong = np.flatnonzero(Classifier.of(analysis).classify(sample.probabilities) != sample.truth)
    ringed, marks = wrong[:MOST_RINGS], sample.marks
    confusion = analysis.confusion(rows)
    total, shown = float(confusion.sum() - confusion.trace()), float(marks.weights[ringed].sum())
    mistakes = f"{wording.plural(total, 'mistake')} ({scores.label})"
    if np.isclose(shown, total, rtol=1e-9):
        sentence = f"Rings mark the {mistakes}." if total else f"There are no mistakes ({scores.label})."
    else:
        which = "picked at random" if cloud.dense or len(ringed) < len(wrong) else "those in view"
        sentence = f"Rings mark {wording.count(round(shown))} of the {mistakes}, {which}."
    size = max((layer.size for layer in cloud.layers if isinstance(layer, Points)), default=2) + 4.5
    opacity = float(np.interp(len(ringed), [40, MOST_RINGS], [0.7, 0.3]))
    x, y = marks.x[ringed], marks.y[ringed]
    return Points(x, y, color="ink", hollow=True, size=size, opacity=opacity, label="Mistake"), sentence
