"""Plots as data. One renderer draws them, for the screen and for files.

A layer is redrawn only if it is a new object, so a result that takes its large layers from the cache stays cheap.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from core import wording
from core.arrays import Array
from core.notes import Action, Edit

# A colour is "#rrggbb" or a role that the theme fills in: ink, muted, faint, surface, accent, warning or error.
Color = str
Marker = Literal["circle", "triangle", "square", "diamond", "plus", "wedge", "star", "cross"]
Dash = Literal["solid", "dashed", "dotted"]
Numbers = Array | Sequence[float]
Span = tuple[float, float]

# Okabe and Ito's palette, with grey standing in for black so that it shows on a dark theme.
_CLASS_COLORS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9bc1f", "#8c8c8c")
_SERIES_COLORS = ("#7b5cd6", "#1a9aa3", "#d6457c", "#7f9a1f", "#b5722b", "#4f7fe0", "#c04fc9", "#708090")
_MARKERS: tuple[Marker, ...] = ("circle", "triangle", "square", "diamond", "plus", "wedge", "star")


def class_color(index: int) -> Color:
    return _CLASS_COLORS[index % len(_CLASS_COLORS)]


def class_marker(index: int) -> Marker:
    return _MARKERS[index % len(_MARKERS)]


def series_color(index: int) -> Color:
    """For models and groups, which must not be mistaken for classes."""
    return _SERIES_COLORS[index % len(_SERIES_COLORS)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer:
    color: Color = "accent"
    opacity: float = 1.0
    label: str = ""  # A layer with a label is in the legend. An empty layer can serve as a legend entry.


@dataclass(frozen=True, eq=False)
class Points(Layer):
    x: Numbers
    y: Numbers
    _: KW_ONLY
    marker: Marker = "circle"
    size: float = 7
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Line(Layer):
    """Joined points. NaN lifts the pen, so one layer can hold many pieces."""

    x: Numbers
    y: Numbers
    _: KW_ONLY
    width: float = 2
    dash: Dash = "solid"


@dataclass(frozen=True, eq=False)
class Band(Layer):
    x: Numbers
    low: Numbers
    high: Numbers
    _: KW_ONLY
    opacity: float = 0.2


@dataclass(frozen=True, eq=False)
class Boxes(Layer):
    """Rectangles: bars, histograms, the boxes of a box plot."""

    left: Numbers
    right: Numbers
    bottom: Numbers
    top: Numbers


@dataclass(frozen=True, eq=False)
class Image(Layer):
    """`pixels` is uint8 RGBA, indexed [y, x] from the bottom left, stretched over the two spans."""

    pixels: Array
    x: Span
    y: Span
    _: KW_ONLY
    smooth: bool = True


@dataclass(frozen=True, eq=False)
class Rule(Layer):
    """A line across the plot, at a value of one axis."""

    axis: Literal["x", "y"]
    value: float
    _: KW_ONLY
    color: Color = "muted"
    dash: Dash = "dashed"
    text: str = ""
    drag: Callable[[float], Edit] | None = None


@dataclass(frozen=True, eq=False)
class Handle(Layer):
    """A point that the user can drag."""

    x: float
    y: float
    drag: Callable[[float, float], Edit]
    _: KW_ONLY
    marker: Marker = "circle"
    size: float = 13


@dataclass(frozen=True, eq=False)
class Caption(Layer):
    """Text at a point. `anchor` is the spot of the text that sits there: (0, 0) is its top left."""

    x: float
    y: float
    text: str
    _: KW_ONLY
    color: Color = "ink"
    anchor: tuple[float, float] = (0.5, 1.0)


@dataclass(frozen=True)
class Axis:
    label: str = ""
    span: Span | None = None  # Fits the layers, if none is given.
    ticks: tuple[tuple[float, str], ...] | None = None
    percent: bool = False


def separate_strokes(starts: Numbers | float, ends: Numbers) -> Array:
    """One coordinate of a Line that joins each start to its end, and lifts the pen in between."""
    return np.column_stack(np.broadcast_arrays(starts, ends, np.nan)).ravel()


def level_axis(label: str, levels: Sequence[str]) -> Axis:
    """An axis with the levels at 0, 1, 2 and so on."""
    return Axis(label, (-0.5, len(levels) - 0.5), tuple(enumerate(levels)))


def log_axis(label: str, low: float, high: float) -> Axis:
    """An axis from `low` to `high` for layers whose coordinates are base-10 logarithms."""
    start, stop = math.log10(low), math.log10(high)
    width = max(stop - start, 0.02)
    if width < 0.7:
        step = 10 ** math.floor(math.log10(max(high - low, high / 50) / 2))
        values = [step * n for n in range(max(1, math.floor(low / step)), math.ceil(high / step) + 1)]
    else:
        powers = range(math.floor(start), math.ceil(stop) + 1, math.ceil(width / 8))
        values = [lead * 10.0**power for power in powers for lead in ((1, 2, 5) if width < 3.5 else (1,))]
    ticks = tuple((math.log10(value), wording.short(value)) for value in values)
    return Axis(label, (start - width / 25, stop + width / 25), ticks)


@dataclass(frozen=True)
class Stroke:
    """One movement of the mouse with its button down, in the units of the axes."""

    x: float
    y: float
    previous: tuple[float, float] | None  # None when the button has just gone down.
    pixel: tuple[float, float]  # The width and height of a pixel.


@dataclass(frozen=True, eq=False)
class Figure:
    """The callbacks run on the window's thread, so they must be quick."""

    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    _: KW_ONLY
    caption: str = ""
    height: int = 260  # The least height in pixels.
    grows: bool = True  # Whether it takes a share of any room that is left.
    equal_scales: bool = False
    legend: bool = True
    hover: Callable[[float, float], str] | None = None
    click: Callable[[Stroke], Action | None] | None = None
    brush: Callable[[Stroke], Edit] | None = None  # If given, dragging paints and does not pan.
    zoom: Callable[[tuple[Span, Span] | None], Edit] | None = None  # None asks for the whole plot again.

    @property
    def room_for_names(self) -> int:
        """About the pixels that long names take from `height`, in the legend and under the axis."""
        in_legend = sum(map(len, {layer.label for layer in self.layers})) if self.legend else 0
        return 18 * min(7, max(0, in_legend - 50) // 40) + 60 * (sum(len(name) for _, name in self.x.ticks or ()) > 50)
