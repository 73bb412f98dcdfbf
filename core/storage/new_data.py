"""Runs a project's whole analysis on another table, such as next month's."""

from collections.abc import Iterator
from dataclasses import replace

from core import wording
from core.data.conform import conform
from core.data.dataset import Dataset, label_key
from core.evaluation.splits import Judge
from core.lessons.editing import with_lesson
from core.notes import Note
from core.project import LessonStep, Project


def with_data(project: Project, new: Dataset) -> Project:
    """Columns and levels take the old spelling, kind and order. Refuses if a column that is in use is absent."""
    old = project.data
    for state in (project, *(step.state for step in _lesson_steps(project) if step.state.data is old)):
        conform(new.take(slice(0)), old, _columns_in_use(state))
    matched = conform(new, old, optional=True)
    known = set(map(label_key, old.names))
    added = tuple(column for column in new.columns if label_key(column.name) not in known)
    notes = (*matched.notes, *_changes(old, matched))
    return swap_data(project, replace(matched, columns=(*matched.columns, *added), notes=notes))


def swap_data(project: Project, data: Dataset) -> Project:
    """With a table that `with_data` has matched. The steps of one's own lesson move to it too."""

    def moved(state: Project) -> Project:
        return replace(state, data=data, world=None) if state.data is project.data else state

    steps = tuple(replace(step, state=moved(step.state)) for step in _lesson_steps(project))
    return with_lesson(moved(project), steps=steps) if steps else moved(project)


def _lesson_steps(project: Project) -> tuple[LessonStep, ...]:
    return project.lesson.steps if project.lesson and project.lesson.edition == "draft" else ()


def _columns_in_use(project: Project) -> list[str]:
    split = project.split
    names = {project.response.column, project.response.weights}
    names.update(name for model in project.models for name in model.predictors)
    names.update(name for step in project.steps for name in step.inputs())
    if split.judge is Judge.FOLD_COLUMN:
        names.add(split.column)
    if split.judge is Judge.RULE and split.rule:
        names.add(split.rule.column)
    return [name for name in project.data.names if name in names]


def _changes(old: Dataset, new: Dataset) -> Iterator[Note]:
    if absent := [name for name in old.names if name not in new]:
        yield Note(f"{new.name} lacks {wording.listing(absent)}, which {old.name} had and the analysis does not use.")
    for column in new.columns:
        if strangers := column.levels[len(old[column.name].levels) :]:
            labels = wording.listing(f"“{level}”" for level in strangers)
            order = " In the order of its levels, the new ones come last." if column.ordered else ""
            yield Note(f"{column.name} now has {labels}, which {old.name} did not.{order}")
