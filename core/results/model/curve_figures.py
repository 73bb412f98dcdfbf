"""Draws probabilities along one predictor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.cases import Predictor, setting_text
from core.diagnostics.curves import Curve
from core.figures import Axis, Band, Color, Dash, Figure, Layer, Line, Points, Span, separate_strokes
from core.forms import Form
from core.options import Choice
from core.plotting.plane import predictor_scale


@dataclass(frozen=True, eq=False)
class Series:
    """One class of one curve."""

    curve: Curve
    code: int
    color: Color
    label: str = ""
    dash: Dash = "solid"

    def ends(self) -> tuple[Floats, Floats] | None:
        band = self.curve.band
        return band and (band[0][:, self.code], band[1][:, self.code])


def ask_class(analysis: Analysis, form: Form) -> int:
    """The event, or the user's choice among more than two classes."""
    classes = analysis.design.classes
    if len(classes) == 2:
        return analysis.design.event
    return classes.index(form.ask(Choice("class", "Class", classes[-1], classes)))


def heights_of(series: Sequence[Series]) -> Span:
    """Room for the curves and their bands, from zero."""
    values = np.concatenate([part for s in series for part in (s.curve.probabilities[:, s.code], *(s.ends() or ()))])
    low, high = min(0.0, float(np.nanmin(values))), max(1e-3, float(np.nanmax(values)))
    return low - (high - low) * 0.03, high + (high - low) * 0.05


def curves_figure(along: Predictor, series: Sequence[Series], y_label: str, heights: Span | None = None) -> Figure:
    scale, levels = predictor_scale(along), along.variable.levels
    # Levels stand side by side, so that their intervals do not hide each other.
    shifts = (np.arange(len(series)) - (len(series) - 1) / 2) * min(0.14, 0.7 / len(series))
    layers = [
        layer
        for each, shift in zip(series, shifts, strict=True)
        for layer in (_level_layers(each, shift) if levels else _line_layers(each))
    ]

    def hover(x: float, _: float) -> str:
        places = series[0].curve.x
        at = int(np.abs(places - x).argmin())
        lines = [setting_text(along.name, levels[at] if levels else float(places[at]))]
        for each in series:
            ends = each.ends()
            within = f" ({wording.percent(ends[0][at])} to {wording.percent(ends[1][at])})" if ends else ""
            lines.append(f"{each.label or y_label}: {wording.percent(each.curve.probabilities[at, each.code])}{within}")
        return "\n".join(lines)

    y = Axis(y_label, heights or heights_of(series), percent=True)
    return Figure("", scale.axis, y, layers, height=190, hover=hover)


def _line_layers(series: Series) -> Iterator[Layer]:
    x, color = series.curve.x, series.color
    if ends := series.ends():
        known = np.flatnonzero(np.isfinite(ends[0] + ends[1]))
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
            if len(run) > 1:
                yield Band(x[run], ends[0][run], ends[1][run], color=color)
    width = 2.4 if series.dash == "solid" else 1.5
    yield Line(
        x, series.curve.probabilities[:, series.code], color=color, label=series.label, dash=series.dash, width=width
    )


def _level_layers(series: Series, shift: float) -> Iterator[Layer]:
    x, color = series.curve.x + shift, series.color
    if ends := series.ends():
        yield Line(x.repeat(3), separate_strokes(*ends), color=color)
    heights = series.curve.probabilities[:, series.code]
    size = 9 if len(x) <= 12 else 5
    yield Points(x, heights, color=color, label=series.label, size=size, hollow=series.dash != "solid")
