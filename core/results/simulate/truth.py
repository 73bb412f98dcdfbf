"""One sample from a world, with the fitted model beside the Bayes rule."""

from collections.abc import Iterator

import numpy as np

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Controls, Row, Table, Text, cell
from core.evaluation.decision import Decision
from core.forms import Form
from core.notes import Action, Note, Refusal
from core.options import Choice, Flag
from core.plotting import curves
from core.plotting.contours import ELLIPSE_RADIUS
from core.plotting.ellipses import has_ellipses
from core.plotting.plane import Plane
from core.plotting.truth import true_grid
from core.results.contract import Tab, result
from core.results.simulate.figures import Fitted, Scene, density_figure, plane_figure, posterior_figure
from core.results.simulate.settings import DRAW_AGAIN, PREFIX, preset_field, world_fields, world_plane
from core.simulation import painting
from core.simulation.errors import FRESH_ROWS, Errors, errors, has_world, likeliest_rule, world_of
from core.simulation.projects import with_world
from core.simulation.truth import bayes_error, share_within
from core.simulation.world import World

_HINTS = {"move": "Drag a point to move it.", "erase": "Drag over points to erase them."}


@result("simulator", "Simulator", Tab.SIMULATE, 0, applies=lambda analysis: not has_world(analysis))
def invitation(_: Analysis) -> Iterator[Block]:
    yield Text("See a classifier beside the best one possible", "heading")
    yield Text(
        "With real data, nobody knows the true boundary between the classes. The simulator draws its rows from a "
        "world that you shape, so it can show the Bayes rule over your fit, how far the fit moves from one sample "
        "to the next, and which method suits which world."
    )
    yield Controls([Action("Start a simulation", command="simulate")])
    yield Text("It opens as a new project. You will be asked first if this one has unsaved work.", "caption")


@result("truth", "Fit and truth", Tab.SIMULATE, 10, applies=has_world, standard=True)
def fit_and_truth(analysis: Analysis) -> Iterator[Block]:
    world, form = world_of(analysis.project), Form(analysis, PREFIX)
    form.add(preset_field(world))
    form.add(DRAW_AGAIN)
    tools = _tools(world)
    chosen = form.ask(Choice("tool", "Mouse", "world", tuple(tools), tuple(label for label, _ in tools.values())))
    plane = world_plane(world, form)
    yield form.controls()
    notes = list(_cautions(analysis))
    try:
        fitted, found = Fitted.of(analysis, plane), errors(analysis)
    except Refusal as refusal:
        fitted, found = None, None
        notes.append(refusal.note)
    if world.painted:
        form.add(Action("Restore the sample", lambda project: with_world(project, world_of(project))))
    # Each of these draws a new sample, so they are kept out of the way of someone painting.
    for field in world_fields(world) if chosen == "world" else ():
        form.add(field)
    scene, hint = Scene(analysis, plane, fitted, tools[chosen][1]), _hint(world, chosen) + _out_of_view(analysis, plane)
    if world.dimensions == 1:
        figures = [density_figure(scene), posterior_figure(scene, f"{hint} {_describe_cuts(scene)}")]
    else:
        option = Flag(
            "ellipses", "Fitted ellipses", False, help="Draw the ellipses that the model estimated, as solid lines."
        )
        figures = [plane_figure(scene, hint, bool(fitted and has_ellipses(analysis, plane) and form.ask(option)))]
    # Notes go beside the plot, which must not move while it is being painted.
    yield Row([figures, [_errors_table(world, found), *notes, form.controls(column=True)]], (11, 4))


def _tools(world: World) -> dict[str, tuple[str, painting.Tool | None]]:
    return {
        "world": ("Shape the world", None),
        **{name: (f"Paint {name}", painting.painter(code)) for code, name in enumerate(world.classes)},
        "move": ("Move points", painting.move),
        "erase": ("Erase points", painting.erase),
    }


def _hint(world: World, tool: str) -> str:
    if tool != "world":
        return _HINTS.get(tool, f"Click or drag to add points of class {tool}.")
    if all(len(group.bumps) > 1 for group in world.groups):
        return "Each class is a mixture of bumps. Drag the centre of one to move it."
    if world.dimensions == 1:
        return "Drag a peak to move a class, or a square to widen it."
    share = wording.percent(share_within(world, ELLIPSE_RADIUS), 0)
    return f"Drag a class by its centre, or reshape its {share} ellipse by a square."


def _out_of_view(analysis: Analysis, plane: Plane) -> str:
    def count() -> int:
        points = painting.Sample.of(analysis.project).points
        low, high = np.transpose([plane.x.span, plane.y.span][: points.shape[1]])
        return int(((points < low) | (points > high)).any(axis=1).sum())

    hidden = analysis.cached("data", ("out of view", plane), count)
    return f" Out of view: {wording.plural(hidden, 'row')}." if hidden else ""


def _describe_cuts(scene: Scene) -> str:
    def places(cuts: list[float]) -> str:
        return wording.listing((wording.fixed(cut, 2) for cut in cuts), 3) or "none in view"

    truth = curves.cuts(true_grid(scene.analysis, scene.plane), likeliest_rule(world_of(scene.analysis.project)))
    fitted = f" Fitted: {places(curves.cuts(scene.fitted.grid, scene.fitted.rule).tolist())}." if scene.fitted else ""
    return f"Bayes boundary: {places(truth.tolist())}.{fitted}"


def _errors_table(world: World, found: Errors | None) -> Table:
    def row(name: str, error: float | None, tip: str) -> list[str | Cell]:
        value = wording.NO_VALUE if error is None else cell(error, lambda share: wording.percent(share, 2), strong=True)
        return [Cell(name, tip=tip), value]

    fresh = (
        f"The model's error on {FRESH_ROWS:,} fresh rows from the world. Each is judged by the true probabilities "
        "at its place, so luck cannot bring this below the Bayes error."
    )
    rows = [
        row("Training", found.training if found else None, "The model's error on the rows that it was fitted to."),
        row("Test", found.test if found else None, fresh),
        row("Bayes", bayes_error(world), "The least error that any classifier can have on new rows from this world."),
    ]
    return Table("", ["Error", Cell("Rate", 0)], rows)


def _cautions(analysis: Analysis) -> Iterator[Note]:
    project = analysis.project
    if world_of(project).painted:
        yield Note("Edited by hand, so no longer a pure sample. A new draw replaces your edits; Undo brings them back.")
    if project.decision != Decision():
        yield Note("Your decision rule moves the fitted boundary. The Bayes rule still picks the likeliest class.")
