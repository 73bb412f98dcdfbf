"""`classifier-cli predict`: score a file with a saved project's model."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from classifier_gui.subcommands import Output, Subcommand
from classifier_gui.subcommands.reading import add_reading_flags, read_options
from core import wording
from core.analysis import Analysis
from core.blocks import Block, Text, cell
from core.notes import Refusal
from core.options import Number
from core.project import Project

if TYPE_CHECKING:
    from core.scoring.new_rows import Scoring
    from core.scoring.predictions import Predictions

ROWS_SHOWN = 20


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .clab file")
    add_reading_flags(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the scored rows to a .csv or .xlsx file")
    parser.add_argument("--model", metavar="NAME", help="one of the project's models, if not the one on show")
    parser.add_argument("--threshold", type=float, metavar="T", help="in place of the project's")


def run(args: argparse.Namespace) -> Output:
    from core.scoring.new_rows import Scoring
    from core.storage.project_file import load_project

    analysis = Analysis(_adjusted(load_project(args.project), args))
    scoring = Scoring(analysis, args.data, read_options(args))
    kept: list[Predictions] = []

    def batches() -> Iterator[tuple[Any, "Predictions"]]:
        for text, predictions in scoring.batches():
            # Only JSON lists every row. Otherwise memory does not grow with the file.
            if args.json or not kept:
                kept.append(predictions)
            yield text, predictions

    if args.out:
        scoring.write(args.out, batches())
    else:
        for _ in batches():
            pass
    return Output(lambda: _blocks(scoring, kept[0], args.out), lambda: _facts(scoring, kept), scoring.notes())


def _adjusted(project: Project, args: argparse.Namespace) -> Project:
    names = [model.name for model in project.models]
    if args.model is not None:
        if args.model not in names:
            raise Refusal(f"{args.project.name} has no model “{args.model}”. {wording.suggestion(args.model, names)}")
        project = replace(project, current=args.model)
    if args.threshold is not None:
        project = project.with_threshold(Number("threshold", "The threshold", 0.5, 0, 1).checked(args.threshold))
    return project


def _blocks(scoring: "Scoring", first: "Predictions", out: Path | None) -> Iterator[Block]:
    yield from scoring.blocks()
    if out:
        yield Text(f"Wrote {out}.")
        return
    shown = min(ROWS_SHOWN, len(first.codes))
    yield first.table("Predictions", {"Row": [cell(row + 1, wording.count) for row in range(shown)]}, shown)
    if shown < scoring.rows:
        yield Text(f"These are the first {shown} rows. Add --out FILE to write them all.")


def _facts(scoring: "Scoring", batches: list["Predictions"]) -> dict[str, Any]:
    predictions = [
        {
            "class": batch.classes[code] if code >= 0 else None,
            "probabilities": dict(zip(batch.classes, probabilities, strict=True)),
            "reason": reason,
        }
        for batch in batches
        for code, probabilities, reason in zip(
            batch.codes.tolist(), batch.probabilities.tolist(), batch.reasons.to_pylist(), strict=True
        )
    ]
    drift = {
        d.name: {"psi": d.index, "verdict": d.verdict, "out_of_range": d.outside, "missing": d.missing}
        for d in scoring.drifts
    }
    return {"rows": scoring.rows, "rows_scored": scoring.scored, "predictions": predictions, "drift": drift}


SUBCOMMAND = Subcommand("Score the rows of a file with a saved project.", add_flags, run)
