"""Projects whose data is a sample from a world."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from core.methods import find_method
from core.notes import Edit
from core.project import Model, Project, View
from core.response import Response
from core.simulation.presets import USUAL_PRESET, find_preset, preset_world
from core.simulation.sampling import draw_sample
from core.simulation.world import RESPONSE, World
from core.starting import suit_models


def simulated_project(preset: str = USUAL_PRESET, **changes: Any) -> Project:
    """`changes` are fields of World, or `classes` for their number."""
    world = preset_world(preset, **changes)
    method = find_method(find_preset(preset).method)
    model = Model(method.short_label, method.id, tuple((name,) for name in world.predictors))
    project = Project(draw_sample(world), response=Response(RESPONSE), models=(model,), view=View("simulate"))
    return _suit_classes(replace(project, world=world), world)


def with_world(project: Project, world: World) -> Project:
    """Draw the sample anew. The models are kept, and follow a change in the predictors or the classes."""
    old, world = project.world or world, replace(world, painted=False)
    changed = replace(project, world=world, data=draw_sample(world))
    if world.dimensions != old.dimensions:
        changed = replace(changed, models=tuple(_on_predictors(model, old, world) for model in project.models))
    return changed if world.classes == old.classes else _suit_classes(changed, world)


def change_world(change: Callable[[World], World]) -> Edit:
    """An edit that draws a new sample only if the world really changes, so that painted rows survive a stray click."""

    def edit(project: Project) -> Project:
        if project.world is None or (world := change(project.world)) == project.world:
            return project
        return with_world(project, world)

    return edit


def _on_predictors(model: Model, old: World, new: World) -> Model:
    gone = set(old.predictors) - set(new.predictors)
    kept = tuple(term for term in model.terms if gone.isdisjoint(term))
    return replace(model, terms=(*kept, *((name,) for name in new.predictors if name not in old.predictors)))


def _suit_classes(project: Project, world: World) -> Project:
    """Drop what named the old classes."""
    changed = project.with_response(event="", order=()).with_decision(costs=(), population=None)
    return suit_models(changed, len(world.classes))
