"""The description of a simulated population, and of the sample to draw from it."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

from core.notes import Refusal

Point = tuple[float, float]

CLASS_NAMES = ("A", "B", "C", "D")
PREDICTORS = ("x1", "x2")
RESPONSE = "class"

FEWEST_ROWS, MOST_ROWS = 8, 100_000
LARGEST_SEED = 2**31 - 1
LEAST_PRIOR = 0.001
FARTHEST = 20.0
LEAST_SPREAD, MOST_SPREAD = 0.1, 5.0
MOST_CORRELATION = 0.98
_MOST_BUMPS = 20


@dataclass(frozen=True)
class Group:
    """One class: an equal mixture of bumps of one shape. A world of one dimension uses the first coordinates."""

    mean: Point = (0.0, 0.0)
    spread: Point = (1.0, 1.0)  # Standard deviations; with heavy tails, the scales of the t distribution.
    correlation: float = 0.0
    bumps: tuple[Point, ...] = ((0.0, 0.0),)  # Where each lies, measured from the mean.

    def __post_init__(self) -> None:
        _demand(1 <= len(self.bumps) <= _MOST_BUMPS, f"A class must have from 1 to {_MOST_BUMPS} bumps.")
        places = [value for point in (self.mean, *self.bumps) for value in point]
        _demand(all(abs(value) <= FARTHEST for value in places), f"A mean must be within {FARTHEST:g} of zero.")
        _demand(
            all(LEAST_SPREAD <= value <= MOST_SPREAD for value in self.spread),
            f"A spread must be from {LEAST_SPREAD:g} to {MOST_SPREAD:g}.",
        )
        _demand(abs(self.correlation) <= MOST_CORRELATION, f"A correlation must be within {MOST_CORRELATION} of zero.")


@dataclass(frozen=True)
class World:
    preset: str  # The ready-made world that this one began as.
    groups: tuple[Group, ...]
    priors: tuple[float, ...]
    dimensions: Literal[1, 2] = 2
    tails: Literal["normal", "heavy"] = "normal"
    same_shape: bool = False  # Reshaping one class reshapes them all.
    rows: int = 100
    seed: int = 1
    painted: bool = False  # The project's rows were changed by hand after they were drawn.

    def __post_init__(self) -> None:
        _demand(2 <= len(self.groups) <= len(CLASS_NAMES), f"A world must have from 2 to {len(CLASS_NAMES)} classes.")
        _demand(len(self.priors) == len(self.groups), "A world must have one prior for each class.")
        _demand(
            all(LEAST_PRIOR / 2 <= prior < 1 for prior in self.priors) and math.isclose(sum(self.priors), 1),
            f"The priors must add up to 1, and each must be at least {LEAST_PRIOR:g}.",
        )
        _demand(FEWEST_ROWS <= self.rows <= MOST_ROWS, f"A sample must have from {FEWEST_ROWS} to {MOST_ROWS:,} rows.")
        _demand(0 <= self.seed <= LARGEST_SEED, f"The seed must be from 0 to {LARGEST_SEED:,}.")

    @property
    def classes(self) -> tuple[str, ...]:
        return CLASS_NAMES[: len(self.groups)]

    @property
    def predictors(self) -> tuple[str, ...]:
        return PREDICTORS[: self.dimensions]

    @property
    def population(self) -> "World":
        """This world without what belongs to one sample: the key for whatever depends on the truth alone."""
        return replace(self, rows=FEWEST_ROWS, seed=0, painted=False)

    def with_group(self, index: int, **changes: Any) -> "World":
        groups = (replace(group, **changes) if at == index else group for at, group in enumerate(self.groups))
        return replace(self, groups=tuple(groups))

    def with_shape(self, index: int, spread: Point, correlation: float) -> "World":
        world = self
        for at in range(len(self.groups)) if self.same_shape else (index,):
            world = world.with_group(at, spread=spread, correlation=correlation)
        return world

    def with_prior(self, index: int, prior: float) -> "World":
        """The other classes share what is left, above the least that each may have, in their old proportions."""
        others = len(self.priors) - 1
        prior = min(prior, 1 - others * LEAST_PRIOR)
        spare = [max(old - LEAST_PRIOR, 1e-12) * (at != index) for at, old in enumerate(self.priors)]
        scale = (1 - prior - others * LEAST_PRIOR) / sum(spare)
        priors = (prior if at == index else round(LEAST_PRIOR + part * scale, 12) for at, part in enumerate(spare))
        return replace(self, priors=tuple(priors))


def _demand(met: bool, fault: str) -> None:
    if not met:
        raise Refusal(fault)
