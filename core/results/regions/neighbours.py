"""The K neighbours of a clicked point, and their vote."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats, Ints
from core.blocks import Block, Cell, Field, Row, Table, Text, cell
from core.cases import Case, current_case
from core.figures import Layer, Line, Points, Span, class_color, class_marker, separate_strokes
from core.fixes import option_setter
from core.forms import Form
from core.methods.knn import K, NearestNeighbours
from core.notes import Action
from core.plotting.plane import Plane, choose_plane
from core.plotting.regions import PREFIX, Looks, held_controls, regions_figure
from core.plotting.rows import row_places, rows_cloud
from core.results.contract import Tab, fitted_as, result

_MOST_DRAWN = 300
_MOST_LISTED = 10


@dataclass(frozen=True, eq=False)
class _Vote:
    positions: Ints  # In the design, nearest first, up to a limit.
    distances: Floats
    reach: float  # The distance of the furthest voter.
    weights: Floats  # Of each class, over every voter.
    probabilities: Floats


@result("neighbours", "Neighbours", Tab.REGIONS, 20, applies=fitted_as(NearestNeighbours))
def neighbours(analysis: Analysis) -> Iterator[Block]:
    form, case = Form(analysis, PREFIX), current_case(analysis)
    fit = analysis.fit
    assert isinstance(fit, NearestNeighbours)
    form.add(Field(replace(K, automatic=""), fit.k, option_setter(K.id)))
    plane = choose_plane(analysis, form, showing=case)
    vote = analysis.cached("training", ("vote", case), lambda: _vote(analysis, fit, case))
    figure = regions_figure(analysis, plane, Looks(case=True))
    layers = analysis.cached("fit", ("voters", case, plane), lambda: list(_layers(analysis, fit, case, plane, vote)))
    if plane.zoom and (spans := _around(plane, layers[0])):
        form.add(Action("Zoom to them", plane.zoom(spans)))
    yield form.controls()
    caption = "Click anywhere, or drag the diamond."
    if len(analysis.model.predictors) > len(plane.names):
        caption += " Distance counts every predictor, so the neighbours need not be the nearest in this plot."
    *under, marker = figure.layers
    yield replace(figure, title=_verdict(analysis, vote), layers=[*under, *layers, marker], caption=caption)
    yield from held_controls(analysis, plane)
    if vote.weights.sum() > fit.k * (1 + 1e-9):
        yield Text(f"K is {fit.k:,}, and every row as near as the last of those votes too.", "caption")
    yield Row([_votes_table(fit, vote), _voters_table(analysis, plane, vote)], (2, 3))


def _vote(analysis: Analysis, fit: NearestNeighbours, case: Case) -> _Vote:
    design, x = analysis.design, case.matrix()
    voters = fit.neighbours(x[0])
    measured = np.append(voters[:_MOST_DRAWN], voters[-1])
    distances = np.linalg.norm(fit.space.place(design.x[measured]) - fit.space.place(x), axis=1)
    weights = np.bincount(design.y[voters], design.weights[voters], len(fit.classes)).astype(float)
    probabilities = analysis.corrected(weights[None, :] / weights.sum())
    return _Vote(measured[:-1], distances[:-1], float(distances[-1]), weights, probabilities)


def _verdict(analysis: Analysis, vote: _Vote) -> str:
    winner = int(analysis.classify(vote.probabilities)[0])
    count, total = wording.count(vote.weights[winner]), wording.plural(vote.weights.sum(), "vote")
    return f"Predicted {analysis.fit.classes[winner]}, with {count} of {total}"


def _layers(analysis: Analysis, fit: NearestNeighbours, case: Case, plane: Plane, vote: _Vote) -> Iterator[Layer]:
    """The first is a ring around each voter."""
    design = analysis.design
    codes = design.y[vote.positions]
    x, y = row_places(design, plane, analysis.data.select(plane.names).take(design.rows[vote.positions]), codes)
    if plane.is_curve or plane.x.levels or plane.y.levels:
        # Rows are scattered across their lanes, so find where each was drawn.
        marks = rows_cloud(analysis, plane).marks
        _, ours, drawn = np.intersect1d(vote.positions, marks.positions, return_indices=True)
        x[ours], y[ours] = marks.x[drawn], marks.y[drawn]
    yield Points(x, y, color="ink", hollow=True, size=14, label="Neighbour")
    if not plane.is_curve:
        centre = [scale.position(case[scale.name]) for scale in (plane.x, plane.y)]
        across, up = separate_strokes(centre[0], x), separate_strokes(centre[1], y)
        yield Line(across, up, color="ink", width=1, opacity=0.55)
        terms = [fit.encoding.columns[column].term for column in fit.space.kept]
        if sorted(terms) == sorted((name,) for name in plane.names) and not (plane.x.levels or plane.y.levels):
            wide, tall = (vote.reach * fit.space.scales[terms.index((name,))] for name in plane.names)
            angles = np.linspace(0, 2 * np.pi, 121)
            yield Line(centre[0] + wide * np.cos(angles), centre[1] + tall * np.sin(angles), width=1.6)
    for code in map(int, np.unique(codes)):
        yield Points(x[codes == code], y[codes == code], color=class_color(code), marker=class_marker(code), size=9)


def _around(plane: Plane, rings: Layer) -> tuple[Span, Span] | None:
    """A view three times the size of the neighbourhood, if that is much closer than the present one."""
    assert isinstance(rings, Points)
    spans, closer = [plane.x.span, plane.y.span], False
    for index, (scale, values) in enumerate(((plane.x, rings.x), (plane.y, rings.y))):
        low, high = float(np.min(values)), float(np.max(values))
        if scale.name and not scale.levels and 0 < high - low < (scale.span[1] - scale.span[0]) / 8:
            spans[index], closer = (2 * low - high, 2 * high - low), True
    return (spans[0], spans[1]) if closer else None


def _votes_table(fit: NearestNeighbours, vote: _Vote) -> Table:
    rows = [
        [Cell(label, color=class_color(code)), cell(weight, wording.count), cell(share, wording.percent)]
        for code, (label, weight, share) in enumerate(
            zip(fit.classes, vote.weights, vote.weights / vote.weights.sum(), strict=True)
        )
    ]
    return Table("The vote", ["Class", "Votes", "Share"], rows)


def _voters_table(analysis: Analysis, plane: Plane, vote: _Vote) -> Table:
    design, data = analysis.design, analysis.data
    rows: list[list[str | Cell]] = []
    for position, distance in zip(vote.positions[:_MOST_LISTED], vote.distances, strict=False):
        row, code = int(design.rows[position]), int(design.y[position])
        values = [data[n].text(row) if data[n].levels else cell(data[n].values[row]) for n in plane.names]
        rows.append([Cell(design.classes[code], color=class_color(code)), *values, cell(distance)])
    title = f"The nearest {_MOST_LISTED}" if len(vote.positions) > _MOST_LISTED else "The neighbours"
    return Table(title, [design.response, *plane.names, "Distance"], rows)
