"""The project that a table opens with: a guess at the response, and the predictors that are safe to tick."""

from dataclasses import replace

import numpy as np

from core.data.dataset import Column, Dataset, Kind
from core.evaluation.decision import Decision
from core.evaluation.splits import Judge, Split
from core.methods import find_method, usual_method
from core.project import Model, Project
from core.response import Response

MOST_TICKED = 20
MOST_LEVELS_TICKED = 20
MOST_CLASSES_GUESSED = 10
_RESPONSE_NAMES = {"y", "class", "label", "target", "outcome", "response", "default", "churn", "survived", "species"}


def start_project(data: Dataset) -> Project:
    response = _guess_response(data)
    terms = tuple((c.name,) for c in data.columns if c is not response and _safe_to_tick(c))[:MOST_TICKED]
    project = Project(data, models=(Model(terms=terms),), split=Split(Judge.FOLDS))
    return project if response is None else choose_response(project, response.name, response_class_count(response))


def choose_response(project: Project, name: str, class_count: int | None) -> Project:
    """Predict another column. What belonged to the old response goes, and each method is made one that can apply."""
    changed = replace(project, response=Response(name, weights=project.response.weights), decision=Decision())
    return suit_models(drop_from_every_model(changed, name), class_count)


def drop_from_every_model(project: Project, name: str) -> Project:
    models = (replace(m, terms=tuple(term for term in m.terms if name not in term)) for m in project.models)
    return replace(project, models=tuple(models))


def suit_models(project: Project, class_count: int | None) -> Project:
    """After a change of classes: drop the priors, which named the old ones, and replace methods that cannot apply."""
    changed, current = project, project.models.index(project.model)
    for model in project.models:
        changed = replace(changed, current=model.name)
        if model.options.get("priors"):
            changed = changed.with_option("priors", None)
        if class_count and class_count > 1 and not find_method(model.method).takes(class_count):
            changed = changed.with_method(usual_method(class_count).id)
    return replace(changed, current=changed.models[current].name)


def response_class_count(column: Column) -> int | None:
    """The number of classes that the column would have as a response, judged from a sample, if they are few."""
    if column.kind is Kind.CATEGORICAL:
        count = len(column.levels)
    elif column.kind is Kind.NUMERIC:
        sample = column.values[:: max(1, len(column) // 20_000)]
        count = len(np.unique(sample[~np.isnan(sample)]))
    else:
        return None
    return count if 2 <= count <= MOST_CLASSES_GUESSED else None


def _guess_response(data: Dataset) -> Column | None:
    def likelihood(column: Column) -> tuple[bool, ...]:
        at_an_end = column is data.columns[0] or column is data.columns[-1]
        two_classes, labelled = response_class_count(column) == 2, column.kind is Kind.CATEGORICAL
        return column.name.casefold() in _RESPONSE_NAMES, at_an_end and (two_classes or labelled), two_classes, labelled

    return max((column for column in data.columns if response_class_count(column)), key=likelihood, default=None)


def _safe_to_tick(column: Column) -> bool:
    if column.missing_count > len(column) / 5:
        return False
    if column.kind is Kind.CATEGORICAL:
        return 2 <= len(column.levels) <= MOST_LEVELS_TICKED
    # Numbers that count up by one are row numbers, whatever they are called.
    return column.kind is Kind.NUMERIC and not (len(column) > 5 and (np.diff(column.values[:1000]) == 1).all())
