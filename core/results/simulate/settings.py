"""The inputs that describe a world, and the plane that it is drawn on."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from core.blocks import Field
from core.forms import Form
from core.notes import Action, Edit
from core.options import Choice, Flag, Number, Option
from core.plotting.plane import PROBABILITY, Plane
from core.plotting.scales import Scale, zoomed
from core.project import Project
from core.simulation.presets import PRESETS, preset_world, with_class_count
from core.simulation.projects import change_world
from core.simulation.world import FEWEST_ROWS, LARGEST_SEED, LEAST_PRIOR, MOST_ROWS, PREDICTORS, World

PREFIX = "truth"

DRAW_AGAIN = Action("Draw again", change_world(lambda world: replace(world, seed=(world.seed + 1) % LARGEST_SEED)))


def world_plane(world: World, form: Form) -> Plane:
    """The axes stand still whatever is drawn, so that one sample can be compared with the next."""
    up = Scale(PREDICTORS[1], (-4.6, 4.6)) if world.dimensions == 2 else PROBABILITY
    return Plane(*zoomed(form, Scale(PREDICTORS[0], (-5.6, 5.6)), up))


def _field(option: Option, value: Any, change: Callable[[World, Any], World]) -> Field:
    return Field(option, value, lambda new: change_world(lambda world: change(world, new)))


def preset_field(world: World) -> Field:
    def choose(name: str) -> Edit:
        def edit(project: Project) -> Project:
            changed = change_world(lambda world: preset_world(name, seed=world.seed))(project)
            return changed.with_setting(f"{PREFIX}.zoom", None)

        return edit

    labels = tuple(preset.label for preset in PRESETS.values())
    about = "Start from a ready-made world. Your models are kept."
    return Field(Choice("preset", "World", world.preset, tuple(PRESETS), labels, help=about), world.preset, choose)


def rows_field(world: World, slider: bool = False) -> Field:
    about = "The size of the sample. The priors share it out among the classes."
    option = Number("rows", "Rows", 100, FEWEST_ROWS, MOST_ROWS, whole=True, help=about)
    option = replace(option, slider=(10, 2000), logarithmic=True) if slider else option
    return _field(option, world.rows, lambda world, rows: replace(world, rows=rows))


def study_controls(world: World) -> list[Field | Action]:
    """The few inputs that go above a view of many samples."""
    return [preset_field(world), rows_field(world), DRAW_AGAIN]


def prior_fields(world: World) -> Iterator[Field]:
    """With two classes, one prior says it all."""

    def field(code: int) -> Field:
        name = world.classes[code]
        about = f"The share of the population that is in class {name}."
        option = Number(f"prior-{name}", f"Prior of {name}", 0.5, LEAST_PRIOR, 1 - LEAST_PRIOR, help=about)
        option = replace(option, slider=(0.01, 0.99)) if len(world.classes) == 2 else option
        shown = round(world.priors[code], 3)
        return _field(option, shown, lambda world, prior: world if prior == shown else world.with_prior(code, prior))

    return map(field, range(len(world.classes)) if len(world.classes) > 2 else [1])


def _share_shape(world: World, same: bool) -> World:
    first = world.groups[0]
    return replace(world, same_shape=same).with_shape(0, first.spread, first.correlation)


def world_fields(world: World) -> Iterator[Field]:
    yield rows_field(world, slider=len(world.classes) == 2)  # More classes need the room for their priors.
    yield from prior_fields(world)
    seed = Number("seed", "Seed", 1, 0, LARGEST_SEED, whole=True, help="One seed gives everyone the same sample.")
    yield _field(seed, world.seed, lambda world, seed: replace(world, seed=seed))
    yield _field(Choice("classes", "Classes", 2, (2, 3, 4), ("2", "3", "4")), len(world.classes), with_class_count)
    dimensions = Choice("dimensions", "Predictors", 2, (1, 2), ("1", "2"))
    yield _field(dimensions, world.dimensions, lambda world, count: replace(world, dimensions=count))
    label = "Same covariance" if world.dimensions == 2 else "Same variance"
    same = Flag("same_shape", label, True, help="Give every class the shape of class A, as LDA assumes.")
    yield _field(same, world.same_shape, _share_shape)
