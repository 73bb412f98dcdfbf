"""`classifier-cli predict`: score a file with a saved project's model."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from classifier_gui.subcommands import Output, Subcommand
from classifier_gui.subcommands.reading import add_reading_flags, read_options
from classifier_gui.subcommands.saved import add_project_flags, saved_project
from core import wording
from core.analysis import Analysis
from core.blocks import Block, Text, cell
from core.evaluation.decision import THRESHOLD

if TYPE_CHECKING:
    from core.scoring.new_rows import Scoring
    from core.scoring.predictions import Predictions

ROWS_SHOWN = 20


def add_flags(parser: argparse.ArgumentParser) -> None:
    add_project_flags(parser)
    add_reading_flags(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the scored rows to a .csv or .xlsx file")
    parser.add_argument("--threshold", type=float, metavar="T", help="in place of the project's")


def run(args: argparse.Namespace) -> Output:
    from core.scoring.new_rows import Scoring

    project = saved_project(args)
    if args.threshold is not None:
        project = project.with_threshold(replace(THRESHOLD, label="The threshold").checked(args.threshold))
    scoring = Scoring(Analysis(project), args.data, read_options(args))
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
