"""The same study done many times over, each time on a new sample from the world."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from core.analysis import Analysis
from core.arrays import Floats
from core.evaluation.splits import Split
from core.frozen import Settings
from core.methods import distinct_methods, find_method, usual_method
from core.methods.knn import METHOD as KNN
from core.methods.knn import K
from core.methods.lda import METHOD as LDA
from core.methods.lda import LinearDiscriminant
from core.methods.regression.fit import RegressionFit
from core.notes import Action, Note, Refusal
from core.progress import counted
from core.project import Model, Project
from core.response import Response
from core.simulation.errors import about_population, fresh_sample, likeliest_rule, predict_world, world_of
from core.simulation.projects import change_world
from core.simulation.sampling import draw_sample
from core.simulation.world import RESPONSE, World

T = TypeVar("T")

REPEATS = 100
MOST_REPEATED_ROWS = 1_000
REPEAT_FRESH_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Trials(Generic[T]):
    """What one model gave on each sample that it could be fitted to."""

    values: list[T]
    refusal: Note | None  # Why it could not be fitted to the first of the others.

    @property
    def failures(self) -> int:
        return REPEATS - len(self.values)


def run_trials(project: Project, measure: Callable[[Analysis], T]) -> dict[str, Trials[T]]:
    """Measure each of the project's models on the same samples."""
    world = world_of(project)
    if world.rows > MOST_REPEATED_ROWS:
        fewer = change_world(lambda world: replace(world, rows=MOST_REPEATED_ROWS))
        raise Refusal(
            f"Repeats take samples of up to {MOST_REPEATED_ROWS:,} rows, and this one has {world.rows:,}.",
            Action(f"Use {MOST_REPEATED_ROWS:,} rows", fewer),
        )
    values: dict[str, list[T]] = {model.name: [] for model in project.models}
    refusals: dict[str, Note] = {}
    for stream in counted(range(1, REPEATS + 1), f"Repeating {REPEATS} times"):
        analysis = Analysis(replace(project, data=draw_sample(world, stream)))
        for model in project.models:
            try:
                values[model.name].append(measure(analysis.of(model)))
            except Refusal as refusal:
                refusals.setdefault(model.name, refusal.note)
    return {name: Trials(found, refusals.get(name)) for name, found in values.items()}


def model_trials(analysis: Analysis, points: Floats) -> Trials[Floats]:
    """The current model's probabilities at some points, after each sample. Cache it."""
    split = analysis.project.split
    project = replace(analysis.project, models=(analysis.model,), split=split if split.holds_out else Split())
    return run_trials(project, lambda trial: predict_world(trial, points))[analysis.model.name]


def _standard_trials(
    analysis: Analysis, models: tuple[Model, ...], measure: Callable[[Analysis], T]
) -> dict[str, Trials[T]]:
    """Trials that owe nothing to the user's own models, steps or painting, and so outlive changes to them."""
    world = world_of(analysis.project)
    project = Project(analysis.project.data, response=Response(RESPONSE), models=models, world=world)
    key = (measure.__name__, models, world.rows, world.seed)
    return about_population(analysis, key, lambda _: run_trials(project, measure))


def _model(world: World, method: str, name: str = "", **options: int | None) -> Model:
    terms = tuple((predictor,) for predictor in world.predictors)
    return Model(name or find_method(method).short_label, method, terms, Settings(options))


def _contestants(world: World) -> Iterator[Model]:
    for method in distinct_methods(len(world.classes), ordered=False):
        if method is KNN:
            yield _model(world, method.id, "KNN-1", **{K.id: 1})
            yield _model(world, method.id, "KNN-CV", **{K.id: None})
        else:
            yield _model(world, method.id)


def method_trials(analysis: Analysis) -> dict[str, Trials[float]]:
    """The test errors of every method, each predicting the likeliest class."""
    world, fresh = world_of(analysis.project), fresh_sample(analysis, REPEAT_FRESH_ROWS)

    def test_error(trial: Analysis) -> float:
        return fresh.error(likeliest_rule(world).classify(predict_world(trial, fresh.points)))

    return _standard_trials(analysis, tuple(_contestants(world)), test_error)


def method_errors(analysis: Analysis) -> dict[str, Floats]:
    return {name: np.array(trials.values) for name, trials in method_trials(analysis).items()}


def coefficient_trials(analysis: Analysis) -> dict[str, Trials[Floats]]:
    """The intercept and slopes of the log-odds of the second class against the first, by regression and by LDA.

    They are NaN for a sample in which the regression has no finite estimate of them.
    """
    world = world_of(analysis.project)
    return _standard_trials(
        analysis, (_model(world, usual_method(len(world.classes)).id), _model(world, LDA.id)), _line
    )


def _line(trial: Analysis) -> Floats:
    fit = trial.fit
    if isinstance(fit, LinearDiscriminant):
        slopes = fit.coefficients[1] - fit.coefficients[0]
        return np.append(fit.intercepts[1] - fit.intercepts[0] - slopes @ fit.centre, slopes)
    assert isinstance(fit, RegressionFit)
    line = np.array([each.estimate for each in fit.coefficients if each.equation in ("", fit.classes[1])])
    return line if np.isfinite(line).all() else np.full(len(line), np.nan)
