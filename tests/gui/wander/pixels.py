"""A plot brings its items up to date in place. This holds the outcome to a plot that is drawn from nothing."""

import numpy as np
from PySide6.QtCore import Qt
from scipy.ndimage import maximum_filter, minimum_filter

from classifier_gui import theme
from classifier_gui.plot.canvas import Canvas
from tests.gui.wander.screen import Disagreement

# Items that are painted from a cache have slightly different edges, and may be a pixel away.
CLEAR_DIFFERENCE = 110
MOST_PIXELS_DIFFERENT = 60


def check_pixels(app):
    if app.workspace.is_open and not app.window.status.resume.isVisible():
        for plot in app.plots()[:2]:
            _check_plot(plot)


def _check_plot(plot):
    twin = Canvas()
    twin.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    twin.resize(plot.size())
    twin.show()
    twin.show_figure(plot.figure, theme.current())
    # Where a clipped line's dashes fall depends on whether it is painted into a cache.
    for (_, kept), (_, fresh) in zip(plot._drawn, twin._drawn, strict=True):
        fresh.setCacheMode(kept.cacheMode())
    shown, expected = _pixels(plot), _pixels(twin)
    twin.hide()
    twin.deleteLater()
    gaps = np.maximum(_beyond_neighbours(shown, expected), _beyond_neighbours(expected, shown))
    if (count := (gaps.max(axis=2) > CLEAR_DIFFERENCE).sum()) > MOST_PIXELS_DIFFERENT:
        raise Disagreement(f"“{plot.accessibleName()}” differs from a new drawing of it in {count} pixels.")


def _beyond_neighbours(pixels, others):
    return np.maximum(pixels - maximum_filter(others, (3, 3, 1)), minimum_filter(others, (3, 3, 1)) - pixels)


def _pixels(canvas):
    image = canvas.viewport().grab().toImage()
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(np.int16)
