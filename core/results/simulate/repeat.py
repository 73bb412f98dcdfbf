"""How the current model's boundary varies from one sample to the next."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats
from core.blocks import Block, Controls, Text
from core.figures import Figure, Layer, Line, class_color
from core.forms import Form
from core.notes import Refusal
from core.plotting import curves
from core.plotting.boundaries import shade_regions
from core.plotting.plane import Plane
from core.plotting.scales import Scale
from core.plotting.truth import bayes_boundary, boundary_path, true_grid, world_grid
from core.results.contract import Tab, result
from core.results.simulate.figures import true_curves
from core.results.simulate.settings import study_controls, world_plane
from core.results.simulate.trials import failure_notes
from core.simulation.errors import fitted_rule, fresh_sample, has_world, likeliest_rule, world_of
from core.simulation.repeats import REPEAT_FRESH_ROWS, REPEATS, model_trials

_NODES = 3_000


@result("repeat", f"Repeat {REPEATS} times", Tab.SIMULATE, 20, applies=has_world)
def repeat(analysis: Analysis) -> Iterator[Block]:
    world, name = world_of(analysis.project), analysis.model.name
    yield Controls(study_controls(world))
    plane, rule = world_plane(world, Form(analysis, "repeat")), fitted_rule(analysis)
    plane = Plane(plane.x, Scale("", (-0.05, 1.05))) if plane.is_curve else plane
    fresh = fresh_sample(analysis, REPEAT_FRESH_ROWS)
    # A grid of the nodes' own positions, so that each fit is asked about them and the fresh rows at once.
    nodes = world_grid(world, plane, lambda points: points, _NODES if world.dimensions == 2 else 200)
    points = np.concatenate([fresh.points, nodes.probabilities.reshape(-1, world.dimensions)])
    trials = analysis.cached("training", "repeats", lambda: model_trials(analysis, points))
    if trials.refusal and not trials.values:
        raise Refusal(trials.refusal.text, *trials.refusal.fixes)
    tested, shape = len(fresh.points), (len(nodes.rows), len(nodes.columns), -1)
    grids = [replace(nodes, probabilities=found[tested:].reshape(shape)) for found in trials.values]
    low, median, high = np.quantile([fresh.error(rule.classify(p[:tested])) for p in trials.values], [0.05, 0.5, 0.95])
    yield Text(
        f"The median test error is {wording.percent(median)}, against a Bayes error of {wording.percent(fresh.bayes)}.",
        "lead",
    )
    layers: list[Layer] = []
    if plane.is_curve:
        for code in [rule.event] if len(world.classes) == 2 else range(len(world.classes)):
            layers += _overlay([(g.columns, g.probabilities[0, :, code]) for g in grids], class_color(code))
        layers += true_curves(analysis, plane, rule.event)
    else:
        layers.append(replace(shade_regions(true_grid(analysis, plane), likeliest_rule(world), False), opacity=0.7))
    layers += _overlay([boundary_path(grid, plane, rule) for grid in grids], "ink")
    bayes = bayes_boundary(analysis, plane)
    halo = replace(bayes, color="surface", width=4, dash="solid", opacity=0.85, label="")
    layers += [Line((), (), color="muted", label="Fitted boundaries"), halo, bayes]
    yield Figure(
        f"{name} fitted to {len(grids)} new samples of {world.rows:,} rows",
        plane.x.axis,
        curves.probability_axis(plane.y, world.classes, rule.event) if plane.is_curve else plane.y.axis,
        layers,
        caption="The scatter of the lines is the method's variance. How far their middle is off is its bias. "
        f"Nine in ten have a test error from {wording.percent(low)} to {wording.percent(high)}.",
        height=340,
    )
    yield from failure_notes(name, trials)


def _overlay(paths: list[tuple[Floats, Floats]], color: str) -> list[Layer]:
    """Faint lines, a few to a layer: those of one layer do not darken each other where they cross."""
    pieces, gap = [np.array(path) for path in paths], np.full((2, 1), np.nan)
    groups = (pieces[start::20] for start in range(min(20, len(pieces))))
    joined = (np.hstack([part for piece in group for part in (piece, gap)]) for group in groups)
    return [Line(x, y, color=color, width=1, opacity=0.16) for x, y in joined]
