"""A fitted model held against the world that its rows came from."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from core import wording
from core.analysis import Analysis
from core.arrays import Floats, Ints
from core.evaluation.decision import Decision
from core.notes import Action, Refusal
from core.plotting.boundaries import Classifier
from core.project import Project
from core.response import Response
from core.simulation.sampling import as_table, draw_class
from core.simulation.truth import bayes_error, posterior
from core.simulation.world import RESPONSE, World

T = TypeVar("T")

FRESH_ROWS = 20_000
_FRESH_STREAM = 2**31  # Apart from those of the samples that models are fitted to.


def has_world(analysis: Analysis) -> bool:
    return analysis.project.world is not None


def world_of(project: Project) -> World:
    if project.world is None:
        raise Refusal("This data is not simulated, so the truth about it is unknown.")
    return project.world


def about_population(analysis: Analysis, key: Hashable, compute: Callable[[World], T]) -> T:
    """Something that depends on the truth alone, and so outlives each sample."""
    population = world_of(analysis.project).population
    value: T = analysis.cache.fetch((population, key), lambda: compute(population)).result()
    return value


@dataclass(frozen=True, eq=False)
class FreshSample:
    """Rows that no model has seen, equally many from each class and weighted by the priors."""

    points: Floats
    regrets: Floats  # Indexed [row, class]: what predicting that class there adds to the Bayes error.
    bayes: float

    def error(self, predicted: Ints) -> float:
        """Counting mistakes would be noisy enough to beat the Bayes error by luck. Their true chances are not."""
        return self.bayes + float(self.regrets[np.arange(len(predicted)), predicted].sum())


def fresh_sample(analysis: Analysis, rows: int = FRESH_ROWS) -> FreshSample:
    def compute(world: World) -> FreshSample:
        size = rows // len(world.groups)
        points = np.concatenate([draw_class(world, code, size, _FRESH_STREAM) for code in range(len(world.groups))])
        truth, weights = posterior(world, points), np.repeat(world.priors, size) / size
        return FreshSample(points, (truth.max(axis=1, keepdims=True) - truth) * weights[:, None], bayes_error(world))

    return about_population(analysis, ("fresh sample", rows), compute)


def _as_drawn(project: Project) -> Project:
    terms = tuple((name,) for name in world_of(project).predictors)
    return replace(project, steps=(), response=Response(RESPONSE)).with_model(terms=terms)


_AS_DRAWN = Action("Use the columns as drawn", _as_drawn)


def world_codes(analysis: Analysis) -> list[int]:
    """The position among the world's classes of each of the model's."""
    classes, known = analysis.design.classes, world_of(analysis.project).classes
    if not set(classes) <= set(known):
        raise Refusal(
            f"The model predicts {wording.listing(classes)}, but the world's classes are {wording.listing(known)}.",
            _AS_DRAWN,
        )
    return [known.index(label) for label in classes]


def world_matrix(analysis: Analysis, points: Floats) -> Floats:
    """The model's design matrix at points of the world, after any steps that its predictors need."""
    world, encoding = world_of(analysis.project), analysis.design.encoding
    table = as_table(world, points, np.zeros(len(points), dtype=np.intp))
    table = analysis.prepare_new(table, analysis.model.predictors) if analysis.project.steps else table
    if obstacles := encoding.obstacles(table):
        raise Refusal(f"The model cannot score the whole world: in places, {next(iter(obstacles))}.", _AS_DRAWN)
    return encoding.matrix(encoding.read(table))


def predict_world(analysis: Analysis, points: Floats) -> Floats:
    """The model's probability of each of the world's classes, indexed [row, class]."""
    probabilities = np.zeros((len(points), len(world_of(analysis.project).classes)))
    probabilities[:, world_codes(analysis)] = analysis.predict(world_matrix(analysis, points))
    return probabilities


def fitted_rule(analysis: Analysis) -> Classifier:
    """The project's decision, for probabilities in the order of the world's classes."""
    classes, codes, design = world_of(analysis.project).classes, world_codes(analysis), analysis.design
    shares = np.bincount(codes, design.shares, len(classes))
    return Classifier(analysis.project.decision, classes, codes[design.event], tuple(shares))


def likeliest_rule(world: World) -> Classifier:
    return Classifier(Decision(), world.classes, 1, world.priors)


@dataclass(frozen=True)
class Errors:
    bayes: float
    training: float
    test: float


def errors(analysis: Analysis) -> Errors:
    fresh, confusion = fresh_sample(analysis), analysis.confusion("training")
    probabilities = analysis.cached("training", "fresh probabilities", lambda: predict_world(analysis, fresh.points))
    training = float(1 - confusion.trace() / confusion.sum())
    return Errors(fresh.bayes, training, fresh.error(fitted_rule(analysis).classify(probabilities)))
