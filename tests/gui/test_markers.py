"""Markers are drawn where their points are, and the pixels kept between frames never go stale."""

import numpy as np
import pytest

from classifier_gui.plot.canvas import Canvas
from classifier_gui.theme import LIGHT
from classifier_gui.widgets.layouts import discard
from core.figures import Axis, Figure, Points

RED = "#ff0000"
X, Y = np.repeat([2.0, 8.0, np.nan, 1e308], 20), np.repeat([3.0, 6.0, 5.0, 5.0], 20)


@pytest.mark.parametrize("spans", [((0, 10), (0, 10)), ((1, 11), (-2, 8)), ((0, 4), (2, 4)), ((5, 15), (0, 10))])
def test_kept_markers_follow_a_pan_or_a_zoom(app, spans):
    figure = Figure("", Axis(span=(0, 10)), Axis(span=(0, 10)), [Points(X, Y, color=RED, marker="square", size=8)])
    canvas = Canvas()
    canvas.resize(400, 300)
    canvas.show()
    for _ in range(3):  # The second showing starts to keep the layer's pixels.
        canvas.show_figure(figure, LIGHT)
        canvas.grab()
    canvas.set_spans(spans)
    image = canvas.grab().toImage()
    area = canvas.box.mapRectToScene(canvas.box.rect())
    discard(canvas)

    (left, right), (bottom, top) = spans
    red = np.array([(i, j) for i in range(400) for j in range(30, 300) if image.pixelColor(i, j).name() == RED])
    expected = [
        (
            area.left() + area.width() * (x - left) / (right - left),
            area.bottom() - area.height() * (y - bottom) / (top - bottom),
        )
        for x, y in ((2, 3), (8, 6))
        if left < x < right
    ]
    near = np.abs(red[:, None] - np.array(expected)).max(axis=2) <= 6
    assert near.any(axis=1).all()
    assert (near.sum(axis=0) >= 36).all()
