"""Adds, changes and removes the steps of a project, keeping everything that names a column pointed at it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from core import cases
from core.data.dataset import Kind
from core.data.preparation import Step
from core.data.steps import ChangeKind, Cut, DatePart, MergeLevels, OrderLevels, Rename
from core.evaluation.splits import Judge
from core.frozen import Settings
from core.methods.generative.priors import PRIORS
from core.project import Model, Project
from core.starting import choose_response, drop_from_every_model


def add_step(project: Project, step: Step) -> Project:
    """A cut of the response becomes the response. The step must be one that can run."""
    project = project.with_step(step)
    if isinstance(step, Rename):
        return _follow(project, {step.column: step.name})
    if isinstance(step, Cut) and step.column == project.response.column:
        return predict_cut(project, step)
    if isinstance(step, OrderLevels) and step.column == project.response.column:
        return project.with_response(order=())
    if isinstance(step, MergeLevels):
        return _relabel(project, step.column, dict.fromkeys(step.levels, step.into))
    if isinstance(step, DatePart):
        # The date itself can only have been ticked by mistake, so its part takes its place.
        return _with_each_model(project, lambda m: replace(m, terms=_in_value(m.terms, {step.column: step.name})))
    if isinstance(step, ChangeKind) and step.kind in (Kind.IDENTIFIER, Kind.DATE):
        return drop_from_every_model(project, step.column)
    return project


def _relabel(project: Project, column: str, labels: Mapping[str, str]) -> Project:
    """Make all that names a level of the column follow its new label.

    A merged class takes the place and the costs of its first part. The parts keep theirs, in case the step is removed.
    """

    def new(label: str) -> str:
        return labels.get(label, label)

    def in_model(model: Model) -> Model:
        if column in model.references:
            return replace(model, references=model.references | {column: new(model.references[column])})
        if column != project.response.column or not model.options.get(PRIORS.id):
            return model
        priors: dict[str, float] = defaultdict(float)
        for label, share in model.options[PRIORS.id]:
            priors[new(label)] += share
        return replace(model, options=model.options | {PRIORS.id: tuple(priors.items())})

    project = _with_each_model(project, in_model)
    response, decision = project.response, project.decision
    if column != response.column:
        return project
    order = (each for old in response.order for each in (new(old), old) if each == old or each not in response.order)
    priced = {label for entry in decision.costs for label in entry[:2]}
    only_renames = len(labels) == 1 and priced.isdisjoint(labels.values())
    costs = {} if only_renames else {(predicted, truth): cost for predicted, truth, cost in decision.costs}
    for predicted, truth, cost in decision.costs:
        if predicted == truth or new(predicted) != new(truth):
            costs.setdefault((new(predicted), new(truth)), cost)
    return project.with_response(event=new(response.event), order=tuple(dict.fromkeys(order))).with_decision(
        costs=tuple((*pair, cost) for pair, cost in costs.items()),
        population=decision.population and (new(decision.population[0]), decision.population[1]),
    )


def predict_cut(project: Project, cut: Cut) -> Project:
    """Make the cut's classes the response. The measurement would give them away, so no model keeps it."""
    return choose_response(drop_from_every_model(project, cut.column), cut.name, len(cut.levels))


def replace_step(project: Project, index: int, new: Step | None) -> Project:
    """Put another step in the place of one, or remove it if none is given."""
    old, earlier = project.steps[index], project.steps[:index]
    renamed = _renamed_by_change(old, new, _names_after(project, earlier))
    later = []
    for step in project.steps[index + 1 :]:
        later.append(step.following(renamed))
        # From here on, a name that the step takes away or brings in no longer means the column that was renamed.
        ended = (*step.additions(), *(step.inputs() if isinstance(step, Rename) and step.additions() else ()))
        renamed = {was: now for was, now in renamed.items() if was not in ended}
    changed = _follow(replace(project, steps=(*earlier, *([new] if new else []), *later)), renamed)
    lost = _names_after(project, project.steps) - renamed.keys() - _names_after(changed, changed.steps)
    for name in lost:
        changed = _forget(changed, name)
    if isinstance(old, MergeLevels) and old.levels and old.column in project.data:
        if old.into not in project.data[old.column].levels:
            changed = _relabel(changed, old.column, {old.into: old.levels[0]})
        if isinstance(new, MergeLevels):
            changed = _relabel(changed, new.column, dict.fromkeys(new.levels, new.into))
    if isinstance(old, Cut) and isinstance(new, Cut) and new.name == changed.response.column:
        return changed if (old.column, old.levels) == (new.column, new.levels) else predict_cut(changed, new)
    return changed


def _names_after(project: Project, steps: tuple[Step, ...]) -> set[str]:
    names = set(project.data.names)
    for step in steps:
        if _finds_its_names(step, names):
            names = (names - {step.column} if isinstance(step, Rename) else names) | set(step.outputs())
    return names


def _finds_its_names(step: Step, names: set[str]) -> bool:
    return names.issuperset(step.inputs()) and names.isdisjoint(step.additions())


def _renamed_by_change(old: Step, new: Step | None, names: set[str]) -> dict[str, str]:
    """What each column was called after the old step, and is called after the new one, where the two differ."""
    forward = {new.column: new.name} if isinstance(new, Rename) else {}
    if not _finds_its_names(old, names):
        return forward
    if isinstance(old, Rename):
        forward[old.name] = forward.pop(old.column, old.column)
    elif new is not None and old.additions():
        forward |= dict(zip(old.additions(), new.outputs(), strict=False))
    return {was: now for was, now in forward.items() if was != now}


def _in_value(value: Any, renamed: Mapping[str, str]) -> Any:
    return tuple(_in_value(item, renamed) for item in value) if isinstance(value, tuple) else renamed.get(value, value)


def _follow(project: Project, renamed: Mapping[str, str]) -> Project:
    def follow(value: Any) -> Any:
        return _in_value(value, renamed)

    def in_key(key: str) -> str:
        prefix, _, name = key.partition(".")
        return f"{prefix}.{follow(name)}" if prefix == cases.PREFIX else key

    def in_settings(settings: Settings) -> Settings:
        return Settings({in_key(key): follow(value) for key, value in settings.items()})

    def in_model(model: Model) -> Model:
        references = Settings({follow(name): level for name, level in model.references.items()})
        return replace(model, terms=follow(model.terms), references=references)

    response, split = project.response, project.split
    rule = split.rule and replace(split.rule, column=follow(split.rule.column))
    return replace(
        _with_each_model(project, in_model),
        response=replace(response, column=follow(response.column), weights=follow(response.weights)),
        split=replace(split, column=follow(split.column), rule=rule),
        view=replace(project.view, settings=in_settings(project.view.settings)),
        report=project.report and tuple(replace(item, settings=in_settings(item.settings)) for item in project.report),
    )


def _forget(project: Project, name: str) -> Project:
    """Stop using a column that is gone."""
    project = drop_from_every_model(project, name)
    if project.response.weights == name:
        project = project.with_response(weights="")
    if project.response.column == name:
        project = choose_response(project, "", None)
    split = project.split
    if split.rule and split.rule.column == name:
        project = project.with_split(rule=None)
    if split.column == name:
        project = project.with_split(column="", judge=Judge.FOLDS if split.judge is Judge.FOLD_COLUMN else split.judge)
    return project


def _with_each_model(project: Project, change: Callable[[Model], Model]) -> Project:
    return replace(project, models=tuple(map(change, project.models)))
