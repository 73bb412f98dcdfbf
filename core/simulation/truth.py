"""What is known exactly about a world: its densities, its posterior probabilities, and the error of the Bayes rule."""

import math
from functools import lru_cache

import numpy as np

from core.arrays import Floats
from core.methods.regression.scales import SOFTMAX
from core.progress import checkpoint
from core.simulation.sampling import DEGREES_OF_FREEDOM, centres, scale_matrix
from core.simulation.world import FARTHEST, Group, World

_NODES_IN_CLASS = 40_000
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def log_joint(world: World, points: Floats) -> Floats:
    """The log of each class's prior times its density, indexed [row, class], at points indexed [row, dimension]."""
    logs = [_log_density(world, group, points) for group in world.groups]
    return np.array(logs).T + np.log(world.priors)


def _log_density(world: World, group: Group, points: Floats) -> Floats:
    checkpoint()
    size, freedom = world.dimensions, DEGREES_OF_FREEDOM
    whitener = np.linalg.inv(np.linalg.cholesky(scale_matrix(group, size)))
    white = whitener @ points.T
    squares = np.array([((white - (whitener @ centre)[:, None]) ** 2).sum(axis=0) for centre in centres(group, size)])
    if world.tails == "heavy":
        constant = math.lgamma((freedom + size) / 2) - math.lgamma(freedom / 2) - size / 2 * math.log(freedom * math.pi)
        logs = constant - (freedom + size) / 2 * np.log1p(squares / freedom)
    else:
        logs = -(squares + size * math.log(2 * math.pi)) / 2
    greatest = logs.max(axis=0)
    return greatest + np.log(np.exp(logs - greatest).mean(axis=0) * np.linalg.det(whitener))


def posterior(world: World, points: Floats) -> Floats:
    """The true probability of each class, indexed [row, class]."""
    return SOFTMAX.inverse(log_joint(world, points))


def share_within(world: World, radius: float) -> float:
    """How much of a bump in two dimensions lies within so many spreads of its centre."""
    if world.tails == "heavy":
        return float(1 - (1 + radius**2 / DEGREES_OF_FREEDOM) ** (-DEGREES_OF_FREEDOM / 2))
    return 1 - math.exp(-(radius**2) / 2)


def bayes_error(world: World) -> float:
    """The error of predicting the likeliest class everywhere, which no classifier can beat."""
    return _bayes_error(world.population)


@lru_cache(maxsize=32)
def _bayes_error(world: World) -> float:
    """The mean of one minus the greatest posterior, integrated over each bump on its own scale, however narrow."""
    error = 0.0
    for prior, group in zip(world.priors, world.groups, strict=True):
        nodes = _spiral(world.tails, _NODES_IN_CLASS // len(group.bumps)) @ np.linalg.cholesky(scale_matrix(group)).T
        points = (centres(group)[:, None] + nodes).reshape(-1, 2)[:, : world.dimensions]
        error += prior * float(1 - posterior(world, points).max(axis=1).mean())
    return error


@lru_cache(maxsize=8)
def _spiral(tails: str, count: int) -> Floats:
    """Nodes that each stand for an equal share of a standard bump, spread evenly like a sunflower's seeds."""
    beyond = (np.arange(count) + 0.5) / count
    heavy = DEGREES_OF_FREEDOM * (beyond ** (-2 / DEGREES_OF_FREEDOM) - 1)
    radii, angles = np.sqrt(heavy if tails == "heavy" else -2 * np.log(beyond)), np.arange(count) * _GOLDEN_ANGLE
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def bayes_cuts(world: World) -> Floats:
    """Where the likeliest class changes along a world of one dimension."""
    x = np.linspace(-2 * FARTHEST, 2 * FARTHEST, 16_000)
    logs = log_joint(world, x[:, None])
    best = logs.argmax(axis=1)
    at = np.flatnonzero(np.diff(best))
    before, after = (logs[row, best[at]] - logs[row, best[at + 1]] for row in (at, at + 1))
    return np.round(x[at] + (x[1] - x[0]) * before / (before - after), 6) + 0.0


def true_log_odds(world: World) -> Floats | None:
    """The intercept and slopes of the log-odds of the second class against the first, if these are a straight line."""
    first, second = world.groups[:2]
    covariance, other = (scale_matrix(group, world.dimensions) for group in (first, second))
    if world.tails != "normal" or len(first.bumps) + len(second.bumps) > 2 or not np.allclose(covariance, other):
        return None
    low, high = (centres(group, world.dimensions)[0] for group in (first, second))
    slopes = np.linalg.solve(covariance, high - low)
    return np.append(math.log(world.priors[1] / world.priors[0]) - slopes @ (low + high) / 2, slopes)
