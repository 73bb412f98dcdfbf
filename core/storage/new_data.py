"""Runs a project's whole analysis on another table, such as next month's."""

from collections.abc import Iterator
from dataclasses import replace

from core import wording
from core.data.conform import conform
from core.data.dataset import Dataset, label_key
from core.evaluation.splits import Judge
from core.notes import Note
from core.project import Project


def with_data(project: Project, new: Dataset) -> Project:
    """Columns and levels take the old spelling, kind and order. Refuses if a column that is in use is absent."""
    old = project.data
    conform(new.take(slice(0)), old, _columns_in_use(project))
    matched = conform(new, old, optional=True)
    known = set(map(label_key, old.names))
    added = tuple(column for column in new.columns if label_key(column.name) not in known)
    notes = (*matched.notes, *_changes(old, matched))
    return replace(project, data=replace(matched, columns=(*matched.columns, *added), notes=notes), world=None)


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
