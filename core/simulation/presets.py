"""The ready-made worlds."""

from dataclasses import dataclass, replace
from typing import Any

from core import wording
from core.notes import Refusal
from core.simulation.world import Group, Point, World


@dataclass(frozen=True)
class Preset:
    label: str
    method: str  # The method that a project opens with.
    groups: tuple[Group, ...]  # One for each class that there can be. A world starts with the first two.
    settings: dict[str, Any]  # The fields of World that differ from their defaults.


def _alike(*means: Point, **shape: Any) -> tuple[Group, ...]:
    return tuple(Group(mean, **shape) for mean in means)


def _bumpy(*places: Point) -> Group:
    x, y = (sum(values) / len(places) for values in zip(*places, strict=True))
    return Group((x, y), (0.6, 0.6), bumps=tuple((across - x, up - y) for across, up in places))


_SLANTED = ((-1.0, 0.4), (1.0, -0.4), (3.0, 1.8), (-3.0, -2.0))

PRESETS = {
    "linear": Preset(
        "Equal covariances", "lda", _alike(*_SLANTED, spread=(1.3, 1.1), correlation=0.4), {"same_shape": True}
    ),
    "quadratic": Preset(
        "Unequal covariances",
        "qda",
        (
            Group((-0.9, 0.0), (1.4, 1.3), 0.7),
            Group((0.9, -0.2), (0.8, 1.1), -0.6),
            Group((3.0, 1.6), (0.8, 0.6)),
            Group((-3.0, 1.5), (0.6, 0.9), 0.3),
        ),
        {"rows": 200},
    ),
    "heavy-tails": Preset("Heavy tails", "logistic", _alike(*_SLANTED), {"same_shape": True, "tails": "heavy"}),
    "separated": Preset(
        "Well separated",
        "logistic",
        _alike((-1.7, -0.8), (1.7, 0.8), (-3.6, 2.2), (3.6, -2.2), spread=(0.85, 0.85)),
        {"same_shape": True},
    ),
    "rare": Preset(
        "Rare events",
        "logistic",
        _alike((-0.8, -0.4), (1.4, 0.7), (-3.0, 1.8), (3.0, -1.8)),
        {"same_shape": True, "priors": (0.95, 0.05), "rows": 400},
    ),
    "wiggly": Preset(
        "Wiggly mixture",
        "knn",
        (
            _bumpy((-3.6, 0.6), (-2.6, 1.9), (-1.2, 1.4), (-0.4, -0.2), (0.4, 1.6), (2.2, 2.0), (3.2, 0.4)),
            _bumpy((-3.4, -1.4), (-2.0, 0.0), (-1.5, -1.7), (0.4, -1.9), (1.4, 0.3), (2.0, -1.2), (3.6, -1.4)),
            _bumpy((-4.4, 2.6), (-0.8, 3.0), (4.2, 2.2)),
            _bumpy((-4.6, -2.6), (-0.8, -3.1), (4.6, -0.2)),
        ),
        {"same_shape": True, "rows": 200},
    ),
    "two-normals": Preset(
        "Normals on a line",
        "lda",
        _alike((-1.25, 0.0), (1.25, 0.0), (3.75, 0.0), (-3.75, 0.0)),
        {"same_shape": True, "dimensions": 1, "rows": 40},
    ),
}
USUAL_PRESET = "linear"


def find_preset(name: str) -> Preset:
    if name not in PRESETS:
        raise Refusal(f"There is no world called “{name}”. {wording.suggestion(name, tuple(PRESETS))}")
    return PRESETS[name]


def preset_world(name: str, classes: int = 2, **changes: Any) -> World:
    """`changes` are fields of World."""
    preset = find_preset(name)
    world = replace(World(name, preset.groups[:2], (0.5, 0.5)), **preset.settings)
    return replace(with_class_count(world, classes), **changes)


def with_class_count(world: World, count: int) -> World:
    """A class that is added is as common as the last one."""
    if not 2 <= count <= 4:
        raise Refusal(f"A world must have from 2 to 4 classes, not {count}.")
    added = PRESETS.get(world.preset, PRESETS[USUAL_PRESET]).groups[len(world.groups) :]
    shares = (*world.priors, *[max(world.priors[-1], 0.01)] * len(added))[:count]
    changed = replace(world, groups=(*world.groups, *added)[:count], priors=tuple(s / sum(shares) for s in shares))
    first = world.groups[0]
    return changed.with_shape(0, first.spread, first.correlation)
