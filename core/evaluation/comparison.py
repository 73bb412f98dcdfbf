"""Sets a project's models side by side, on the same rows and folds."""

from dataclasses import dataclass, replace

import numpy as np

from core.analysis import Analysis
from core.arrays import Bools, Ints
from core.evaluation.assessment import Assessment
from core.evaluation.scores import Scores
from core.figures import Color, series_color
from core.methods import distinct_methods
from core.methods.contract import Method
from core.notes import Note, Refusal
from core.progress import counted
from core.project import Model, Project


@dataclass(frozen=True, eq=False)
class Entrant:
    """A model with its assessment, or with the reason why it has none."""

    model: Model
    color: Color
    assessment: Assessment | None
    refusal: Note | None = None


@dataclass(frozen=True, eq=False)
class Comparison:
    entrants: list[Entrant]
    gappy: tuple[str, ...]  # Columns that only some models use, and whose gaps cost every model those rows.
    trimmed: bool  # Some held-out rows are left out because not every model could score them.

    @property
    def judged(self) -> list[tuple[Entrant, Assessment]]:
        return [(entrant, entrant.assessment) for entrant in self.entrants if entrant.assessment is not None]


def _gappy_columns(analysis: Analysis) -> tuple[str, ...]:
    """The columns with gaps that some models use and others do not. A model that is refused has no say."""

    def is_usable(model: Model) -> bool:
        alone = analysis.of(model)
        try:
            has_rows = alone.completeness.dropped < analysis.data.rows
            _ = alone.judged_data  # Refuses if a test file lacks one of the model's columns.
        except Refusal:
            return False
        return has_rows

    used = [model.predictors for model in analysis.project.models if is_usable(model)]
    names = dict.fromkeys(name for predictors in used for name in predictors)
    return tuple(name for name in names if analysis.data[name].missing_count and any(name not in p for p in used))


def compared(analysis: Analysis) -> list[Analysis]:
    """Every model of the project, each on the rows that they all can use."""
    gappy = _gappy_columns(analysis)
    return [analysis.of(model, gappy) for model in analysis.project.models]


def compare(analysis: Analysis) -> Comparison:
    entrants = []
    for index, each in enumerate(counted(compared(analysis), "Comparing")):
        try:
            each.scores()
            entrants.append(Entrant(each.model, series_color(index), Assessment(each)))
        except Refusal as refusal:
            entrants.append(Entrant(each.model, series_color(index), None, refusal.note))
    judged = [entrant.assessment for entrant in entrants if entrant.assessment is not None]
    key = ("shared", tuple(each.analysis.inputs("judged") for each in judged))
    shared = judged[0].cached(key, lambda: _shared_entries([each.whole for each in judged])) if judged else None
    if shared is not None:
        if not shared.size:
            raise Refusal("No held-out row could be scored by every model, so they cannot be compared.")

        def pick(scores: Scores) -> Bools:
            return np.isin(_entry_ids(scores), shared)

        entrants = [
            replace(e, assessment=e.assessment and replace(e.assessment.part(key, pick), within=None)) for e in entrants
        ]
    return Comparison(entrants, _gappy_columns(analysis), shared is not None)


def _entry_ids(scores: Scores) -> Ints:
    return scores.rows if scores.folds is None else (scores.folds.astype(np.int64) << 32) + scores.rows


def _shared_entries(scored: list[Scores]) -> Ints | None:
    """The entries that every model scored, or None if they all scored the same ones. The order is always the same."""
    shared, differ = _entry_ids(scored[0]), False
    for scores in scored[1:]:
        if not np.array_equal(ids := _entry_ids(scores), shared):
            shared, differ = np.intersect1d(shared, ids, assume_unique=True), True
    return shared if differ else None


def methods_that_apply(analysis: Analysis) -> list[Method]:
    return distinct_methods(len(analysis.classes.levels), analysis.classes.ordered)


def untried_methods(analysis: Analysis) -> list[Method]:
    """Those that apply, and that no model yet uses with the current model's terms."""
    tried = {model.method for model in analysis.project.models if set(model.terms) == set(analysis.model.terms)}
    return [method for method in methods_that_apply(analysis) if method.id not in tried]


def duplicated_as(project: Project, methods: list[Method]) -> Project:
    """Add a copy of the current model for each method. The current model stays current."""
    original = project.model
    for method in methods:
        project = project.adding_model(replace(original, name=method.short_label, method=method.id))
    return replace(project, current=original.name)
