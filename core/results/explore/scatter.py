"""Any two columns, coloured by class, with markers by a third."""

from collections.abc import Iterator

from core.analysis import Analysis
from core.blocks import Block
from core.data.dataset import Kind
from core.figures import Figure, Layer, Points, class_marker
from core.forms import Form
from core.options import Choice
from core.plotting.clouds import class_legend, draw_cloud
from core.plotting.scales import Scale, Zoom, column_scale, zoomed
from core.results.contract import Tab, result
from core.results.explore.columns import column_choice, left_out, plottable

_MOST_MARKERS = 7


@result("scatter", "Scatter", Tab.EXPLORE, 10, applies=lambda analysis: len(plottable(analysis)) > 1, standard=True)
def scatter(analysis: Analysis) -> Iterator[Block]:
    form, names = Form(analysis, "scatter"), plottable(analysis)
    across = form.ask(column_choice(analysis, "x", "Across", names))
    up = form.ask(column_choice(analysis, "y", "Up", names, besides=across))
    marker = ""
    if groupings := plottable(analysis, Kind.CATEGORICAL, _MOST_MARKERS):
        marker = form.ask(Choice("marker", "Marker", "", ("", *groupings), (analysis.classes.name, *groupings)))
    x, y, zoom = zoomed(form, _scale(analysis, across), _scale(analysis, up))
    yield form.controls()
    yield analysis.cached("response", ("scatter", x, y, marker), lambda: _figure(analysis, x, y, marker, zoom))


def _scale(analysis: Analysis, name: str) -> Scale:
    return analysis.cached("data", ("scale", name), lambda: column_scale(analysis.data[name]))


def _figure(analysis: Analysis, x: Scale, y: Scale, marker: str, zoom: Zoom) -> Figure:
    data, classes = analysis.data, analysis.classes
    shapes = data[marker].values if marker else None
    cloud = draw_cloud(x, y, (x.read(data), y.read(data)), classes.values, analysis.weights, shapes)
    legend: list[Layer] = class_legend(classes.levels, "circle" if marker or cloud.dense else None)
    if marker and not cloud.dense:
        legend += [
            Points((), (), color="muted", marker=class_marker(code), label=f"{marker} = {level}")
            for code, level in enumerate(data[marker].levels)
        ]
    sentences = [
        cloud.caption,
        f"Zoom in to see the markers for {marker}." if marker and cloud.dense else "",
        left_out(analysis, classes, *(data[name] for name in (x.name, y.name, marker) if name)),
    ]
    return Figure(
        f"{classes.name} by {x.name} and {y.name}",
        x.axis,
        y.axis,
        [*cloud.layers, *legend],
        caption=" ".join(filter(None, sentences)),
        height=360,
        hover=lambda across, up: f"{x.text_at(across)}\n{y.text_at(up)}",
        zoom=zoom,
    )
