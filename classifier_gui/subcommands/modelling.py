"""Flags that describe an analysis, and the project that they make. The methods' own options generate theirs."""

import argparse
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from classifier_gui.subcommands.preparing import add_step_flags, find_level, parse_rule, with_steps
from classifier_gui.subcommands.reading import add_reading_flags, load_table
from core import wording
from core.analysis import Analysis
from core.cache import Cache
from core.data.dataset import Dataset
from core.encoding import Term
from core.evaluation.decision import THRESHOLD, Decision
from core.evaluation.splits import Judge, Split
from core.evaluation.thresholds import break_even
from core.frozen import Settings
from core.methods import all_methods
from core.methods.contract import Method
from core.notes import Refusal
from core.options import Choice, ClassShares, Flag, Number, Option
from core.project import Model, Project
from core.response import Response

_ROUNDING_OF_A_SHARE = 0.005  # So that 0.33 0.33 0.33 will do.


def add_analysis_flags(parser: argparse.ArgumentParser) -> None:
    add_reading_flags(parser)
    model = parser.add_argument_group("the model")
    model.add_argument("--response", required=True, metavar="COLUMN")
    model.add_argument("--predictors", required=True, nargs="+", metavar="TERM", help="columns, or a:b interactions")
    model.add_argument("--positive", default="", metavar="LABEL", help="the event, of two classes")
    model.add_argument("--levels", nargs="+", default=[], metavar="LABEL", help="the order of the classes")
    model.add_argument("--weights", default="", metavar="COLUMN", help="how many cases each row stands for")
    model.add_argument("--reference", nargs=2, action="append", default=[], metavar=("COLUMN", "LEVEL"))
    for option in _method_options().values():
        described = (option.help or option.label).replace("%", "%%")
        model.add_argument(f"--{option.id}", dest=option.id, default=argparse.SUPPRESS, help=described, **_flag(option))
    decision = parser.add_argument_group("the decision")
    decision.add_argument("--threshold", type=float, metavar="T", help="0.5, or else where the costs break even")
    decision.add_argument("--cost", nargs=3, action="append", default=[], metavar=("PREDICTED", "TRUTH", "COST"))
    decision.add_argument("--population-rate", type=float, metavar="P", help="the event's share in the population")
    judged = parser.add_argument_group("what the model is judged on")
    judged.add_argument("--test", type=Path, metavar="DATA", help="a second file")
    within = judged.add_mutually_exclusive_group()
    within.add_argument("--folds", type=int, metavar="N", help="stratified cross-validation")
    within.add_argument("--leave-one-out", action="store_true")
    within.add_argument("--fold-column", metavar="COLUMN", help="one fold for each value of this column")
    within.add_argument("--holdout", type=float, metavar="SHARE", help="a random, stratified share of the rows")
    within.add_argument("--test-where", metavar="RULE", help='the rows that pass a rule such as "Year >= 2005"')
    judged.add_argument("--seed", type=int, default=Split.seed, metavar="S")
    add_step_flags(parser)
    parser.add_argument("--save", type=Path, metavar="PROJECT", help="write a .clab project")


def _method_options() -> dict[str, Option]:
    return {option.id: option for method in all_methods() for option in method.options}


def _flag(option: Option) -> dict[str, Any]:
    if isinstance(option, Flag):
        return {"action": argparse.BooleanOptionalAction}
    if isinstance(option, Choice):
        return {"choices": option.values}
    if isinstance(option, ClassShares):
        return {"nargs": "+", "type": float, "metavar": "P"}
    assert isinstance(option, Number)

    def number(text: str) -> float | None:
        return None if option.automatic and text == "auto" else int(text) if option.whole else float(text)

    return {"type": number, "metavar": "N|auto" if option.automatic else "N"}


def base_project(args: argparse.Namespace, cache: Cache) -> Project:
    """The data, steps, response, terms and decision that the flags give. Its one model has the usual method."""
    response = Response(args.response, weights=args.weights)
    project = with_steps(Project(load_table(args.data, args), response=response), args)
    analysis = Analysis(project, cache)
    data, classes = analysis.data, analysis.classes.levels
    event, *order = (label and find_level(label, classes, args.response) for label in [args.positive, *args.levels])
    project = project.with_response(event=event, order=tuple(order))
    analysis = Analysis(project, cache)
    classes = analysis.classes.levels
    if args.positive and len(classes) > 2:
        raise Refusal(f"--positive picks one of two classes, and {args.response} has {len(classes)}.")
    references = Settings({name: find_level(level, data[name].levels, name) for name, level in args.reference})
    model = Model(terms=tuple(parse_term(text, data) for text in args.predictors), references=references)
    return replace(project, models=(model,), decision=_decision(args, classes, analysis.event))


def parse_term(text: str, data: Dataset) -> Term:
    """A column's name, or else names joined by colons, which may themselves hold colons."""
    if text in data or ":" not in text:
        return (text,)
    first = max((name for name in data.names if text.startswith(f"{name}:")), key=len, default=text.split(":")[0])
    return (first, *parse_term(text[len(first) + 1 :], data))


def _decision(args: argparse.Namespace, classes: tuple[str, ...], event: int) -> Decision:
    if len(classes) > 2 and (args.threshold not in (None, Decision.threshold) or args.population_rate is not None):
        raise Refusal(f"A threshold or population rate needs two classes, and {args.response} has {len(classes)}.")
    if args.population_rate is not None and not 0 < args.population_rate < 1:
        raise Refusal(f"The population rate must be between 0 and 1, not {args.population_rate}.")
    costs = tuple(
        (find_level(predicted, classes, args.response), find_level(truth, classes, args.response), _cost(cost))
        for predicted, truth, cost in args.cost
    )
    population = None if args.population_rate is None else (classes[event], args.population_rate)
    decision, threshold = Decision(costs=costs, population=population), args.threshold
    if threshold is None and costs and len(classes) == 2:
        matrix = decision.cost_matrix(classes)
        if (threshold := break_even(matrix if event else matrix[::-1, ::-1])) is None:
            raise Refusal("For costs to set the threshold, each mistake must cost more than being right.")
    return decision if threshold is None else replace(decision, threshold=THRESHOLD.checked(threshold))


def _cost(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(float(text)):
            return float(text)
    raise Refusal(f"--cost takes the predicted class, the true class and then a number, not “{text}”.")


def chosen_options(args: argparse.Namespace, methods: Sequence[Method], classes: tuple[str, ...]) -> Settings:
    """The method options among the flags. One that none of `methods` would use is refused, not ignored."""
    chosen = {name: getattr(args, name) for name in _method_options() if hasattr(args, name)}
    for name, value in chosen.items():
        if isinstance(_method_options()[name], ClassShares):
            if len(value) != len(classes):
                raise Refusal(f"--{name} needs one number for each class, in the order {wording.listing(classes, 12)}.")
            if min(value) <= 0 or abs(sum(value) - 1) > _ROUNDING_OF_A_SHARE * len(value):
                given = wording.listing(map(wording.short, value), 12)
                raise Refusal(f"--{name} needs shares that are above zero and sum to 1, not {given}.")
            chosen[name] = tuple(zip(classes, value, strict=True))
    settings = Settings(chosen)
    for name, value in settings.items():
        if not any(method.settings(settings).get(name, ...) == value for method in methods):
            labels = wording.listing((method.label for method in methods), joiner="or")
            known = any(name in method.settings(settings) for method in methods)
            raise Refusal(f"--{name} does not apply to {labels}{' with the other options given' if known else ''}.")
    return settings


def chosen_splits(args: argparse.Namespace, training: Dataset) -> list[Split]:
    """What the flags ask to judge on: none, one, or a test file and a cross-validation."""
    split = Split(seed=args.seed)
    if args.test and (args.holdout is not None or args.test_where):
        raise Refusal("Give a test file or rows to hold out, not both.")
    splits = [replace(split, judge=Judge.FILE, test=load_table(args.test, args, like=training))] if args.test else []
    if args.folds is not None:
        splits.append(replace(split, judge=Judge.FOLDS, folds=args.folds))
    elif args.leave_one_out:
        splits.append(replace(split, judge=Judge.LEAVE_ONE_OUT))
    elif args.fold_column:
        splits.append(replace(split, judge=Judge.FOLD_COLUMN, column=args.fold_column))
    elif args.holdout is not None:
        splits.append(replace(split, judge=Judge.HOLDOUT, share=args.holdout))
    elif args.test_where:
        splits.append(replace(split, judge=Judge.RULE, rule=parse_rule(args.test_where)))
    return splits


def save_if_asked(project: Project, args: argparse.Namespace) -> None:
    if args.save:
        from core.storage.atomic import check_distinct
        from core.storage.project_file import save_project

        for source in filter(None, (args.data, args.test)):
            check_distinct(source, args.save)
        save_project(project, args.save)
