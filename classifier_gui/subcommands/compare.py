"""`classifier-cli compare`: several methods or sets of predictors, on the same rows and folds."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from classifier_gui.subcommands import Output, Subcommand
from classifier_gui.subcommands.modelling import (
    add_analysis_flags,
    base_project,
    chosen_options,
    chosen_splits,
    parse_term,
    save_if_asked,
)
from core.analysis import Analysis
from core.blocks import Block, Text
from core.cache import Cache
from core.encoding import term_name
from core.evaluation.comparison import Comparison, compare, methods_that_apply
from core.evaluation.differences import TESTABLE, best_of, difference, fold_count, spread
from core.evaluation.facts import assessment_facts
from core.evaluation.metric_kinds import Metric
from core.evaluation.metrics import METRICS, applicable
from core.evaluation.nesting import nested_tests, regressions
from core.evaluation.splits import Judge, Split
from core.forms import Form
from core.methods import all_methods, find_method
from core.notes import Note, Refusal
from core.project import Model, Project
from core.results.compare.entrants import comparison_notes
from core.results.compare.nested import tests_table
from core.results.compare.table import comparison_table, ranking_metric
from core.results.model.summary import formula


def add_flags(parser: argparse.ArgumentParser) -> None:
    add_analysis_flags(parser)
    group = parser.add_argument_group("the comparison")
    known = ", ".join(method.id for method in all_methods())
    group.add_argument("--methods", nargs="+", metavar="METHOD", help=f"of {known}; by default, all that apply")
    group.add_argument(
        "--versus", nargs="+", action="append", default=[], metavar="TERM", help="another set of predictors; repeatable"
    )
    measures = [*(metric.id for metric in TESTABLE), "cost"]
    group.add_argument("--by", choices=measures, help="what picks the best; by default the cost if given, or else auc")


def run(args: argparse.Namespace) -> Output:
    cache = Cache()
    analysis = Analysis(_project(args, cache), cache)
    comparison = compare(analysis)
    notes = [*analysis.data.notes, *comparison_notes(comparison)]
    if not comparison.judged:
        raise Refusal(next(entrant.refusal.text for entrant in comparison.entrants if entrant.refusal))
    first = comparison.judged[0][1].analysis
    notes += first.completeness.notes(first.model.predictors)
    save_if_asked(analysis.project.showing("compare"), args)
    metric = ranking_metric(Form(analysis, "comparison"), comparison.judged[0][1])
    return Output(lambda: _blocks(analysis), lambda: _facts(analysis, comparison, metric), notes)


def _project(args: argparse.Namespace, cache: Cache) -> Project:
    if args.by == "cost" and not args.cost:
        raise Refusal("--by cost needs at least one --cost.")
    base = Analysis(base_project(args, cache), cache)
    methods = [find_method(name) for name in dict.fromkeys(args.methods)] if args.methods else methods_that_apply(base)
    options = chosen_options(args, methods, base.classes.levels)
    term_sets = [base.model.terms, *(tuple(parse_term(text, base.data) for text in texts) for texts in args.versus)]
    if len(set(term_sets)) < len(term_sets):
        raise Refusal("--versus repeats a set of predictors.")
    splits = chosen_splits(args, base.project.data) or [Split(Judge.FOLDS, seed=args.seed)]
    if len(splits) > 1:
        raise Refusal("Compare on a test file or by cross-validation, not both.")

    def name(label: str, number: int) -> str:
        return f"{label} {number}" if args.versus else label

    models = tuple(
        Model(name(method.short_label, number), method.id, terms, options, base.model.references)
        for method in methods
        for number, terms in enumerate(term_sets, 1)
    )
    return replace(base.project, models=models, split=splits[0]).with_setting("comparison.by", args.by)


def _blocks(analysis: Analysis) -> Iterator[Block]:
    formulas = list(dict.fromkeys(formula(analysis.of(model)) for model in analysis.project.models))
    for number, text in enumerate(formulas, 1):
        yield Text(f"{number}: {text}") if len(formulas) > 1 else Text(text, "heading")
    yield from (block for block in comparison_table.blocks(analysis) if not isinstance(block, Note))
    if tests := nested_tests(regressions(analysis)):
        yield tests_table(tests)


def _facts(analysis: Analysis, comparison: Comparison, metric: Metric) -> dict[str, Any]:
    assessments = [assessment for _, assessment in comparison.judged]
    best = best_of(metric, assessments)
    models = []
    for entrant in comparison.entrants:
        model, on = entrant.model, entrant.assessment
        facts: dict[str, Any] = {"name": model.name, "method": model.method, "terms": list(map(term_name, model.terms))}
        facts["refusal"] = entrant.refusal and entrant.refusal.text
        if on is not None:
            facts |= assessment_facts(on)
            facts["spread"] = {each.id: spread(each, on) for each in applicable(METRICS, on)}
            facts["against_best"] = None if best is None or best is on else vars(difference(metric, on, best))
        models.append(facts)
    nested = [
        {"smaller": t.smaller.name, "larger": t.larger.name, "test": t.name}
        | {"statistic": t.statistic, "df": t.df, "p_value": t.p_value}
        for t in nested_tests(regressions(analysis))
    ]
    return {
        "by": metric.id,
        "best": best and best.analysis.model.name,
        "spread": "sd_over_folds" if fold_count(assessments[0]) else "std_error",
        "models": models,
        "nested": nested,
    }


SUBCOMMAND = Subcommand("Compare models on the same rows; by default, in 10 folds.", add_flags, run)
