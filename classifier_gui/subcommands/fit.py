"""`classifier-cli fit`: fit one model and judge it."""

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
    save_if_asked,
)
from core.analysis import Analysis
from core.blocks import Block
from core.cache import Cache
from core.evaluation.facts import score_facts
from core.evaluation.splits import Split
from core.methods import all_methods, find_method
from core.project import View
from core.results.decision.summary import decision_blocks
from core.results.model.summary import heading


def add_flags(parser: argparse.ArgumentParser) -> None:
    add_analysis_flags(parser)
    parser.add_argument("--method", required=True, help=", ".join(method.id for method in all_methods()))


def run(args: argparse.Namespace) -> Output:
    cache, method = Cache(), find_method(args.method)
    base = Analysis(base_project(args, cache), cache)
    options = chosen_options(args, [method], base.classes.levels)
    project = base.project.with_method(method.id).with_model(options=options)
    analyses = [
        Analysis(replace(project, split=split), cache) for split in chosen_splits(args, project.data) or [Split()]
    ]
    for analysis in analyses:
        analysis.scores()  # Any refusal comes now, before anything is saved or printed.
    save_if_asked(replace(analyses[0].project, view=View("model")), args)
    notes = [note for analysis in analyses for note in analysis.notes()]
    unique = {note.text: note for note in (*base.data.notes, *notes)}
    return Output(lambda: _blocks(analyses), lambda: _facts(analyses), list(unique.values()))


def _blocks(analyses: list[Analysis]) -> Iterator[Block]:
    yield from heading(analyses[0])
    yield from analyses[0].fit.describe()
    for analysis in analyses:
        yield from decision_blocks(analysis, "judged")


def _facts(analyses: list[Analysis]) -> dict[str, Any]:
    first = analyses[0]
    fit, dropped = first.fit, first.completeness.dropped
    facts = {
        "method": first.method.id,
        "rows_used": len(first.design.y) if first.project.split.holds_out else first.data.rows - dropped,
        "rows_dropped": dropped,
        "classes": fit.classes,
        "positive": fit.classes[fit.event] if len(fit.classes) == 2 else None,
        **fit.facts(),
        "training": score_facts(first, "training"),
    }
    for analysis in analyses:
        if analysis.validates:
            facts["validation" if analysis.project.split.cross_validates else "test"] = score_facts(analysis, "judged")
    return facts


SUBCOMMAND = Subcommand("Fit a classifier, and judge it if asked.", add_flags, run)
