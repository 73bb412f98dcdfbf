"""Draws samples from a world.

The random numbers depend on the seed and the class alone. So the points glide when a class is moved or reshaped,
and a larger sample keeps the points of a smaller one.
"""

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Column, Dataset
from core.simulation.world import RESPONSE, Group, World

DEGREES_OF_FREEDOM = 3  # Of heavy tails: the fewest for which a variance exists.
_FEWEST_IN_CLASS = 2


def scale_matrix(group: Group, dimensions: int = 2) -> Floats:
    """The covariance of one of a class's bumps, if it is normal."""
    correlations = np.array([[1, group.correlation], [group.correlation, 1]])
    return (correlations * np.outer(group.spread, group.spread))[:dimensions, :dimensions]


def centres(group: Group, dimensions: int = 2) -> Floats:
    return np.add(group.mean, group.bumps)[:, :dimensions]


def class_sizes(world: World) -> Ints:
    """The rows shared out by the priors. They are not left to chance, so that no class is ever absent."""
    sizes = np.diff(np.rint(np.cumsum((0, *world.priors)) * world.rows)).astype(np.intp).clip(_FEWEST_IN_CLASS)
    while sizes.sum() > world.rows:
        sizes[sizes.argmax()] -= 1
    return sizes


def draw_class(world: World, code: int, size: int, stream: int = 0) -> Floats:
    """Points indexed [row, dimension]. Each `stream` is independent of the others."""

    def source(purpose: int) -> np.random.RandomState:
        # RandomState's output is frozen across numpy versions, so a seed gives a whole classroom one sample.
        return np.random.RandomState([world.seed, stream, code, purpose])

    group = world.groups[code]
    points = source(0).standard_normal((size, 2)) @ np.linalg.cholesky(scale_matrix(group)).T
    if world.tails == "heavy":
        points /= np.sqrt(source(1).chisquare(DEGREES_OF_FREEDOM, (size, 1)) / DEGREES_OF_FREEDOM)
    bumps = source(2).randint(len(group.bumps), size=size, dtype=np.int32) if len(group.bumps) > 1 else 0
    return (points + centres(group)[bumps])[:, : world.dimensions]


def as_table(world: World, points: Floats, codes: Ints) -> Dataset:
    predictors = (Column.numeric(name, points[:, at].copy()) for at, name in enumerate(world.predictors))
    title = "Simulated (edited)" if world.painted else f"Simulated (seed {world.seed})"
    return Dataset(title, (*predictors, Column.categorical(RESPONSE, codes, world.classes)))


def draw_sample(world: World, stream: int = 0) -> Dataset:
    sizes = class_sizes(world)
    points = np.concatenate([draw_class(world, code, size, stream) for code, size in enumerate(sizes)])
    return as_table(world, points, np.repeat(np.arange(len(sizes)), sizes))
