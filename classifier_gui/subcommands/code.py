"""`classifier-cli code`: a saved project's model as R, Python or SQL."""

import argparse
from pathlib import Path

from classifier_gui.subcommands import Output, Subcommand
from classifier_gui.subcommands.saved import add_project_flags, saved_project
from core import wording
from core.analysis import Analysis
from core.blocks import Text


def add_flags(parser: argparse.ArgumentParser) -> None:
    add_project_flags(parser)
    parser.add_argument("--language", required=True, type=str.lower, choices=("r", "python", "sql"))
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default, named after the data and the model")


def run(args: argparse.Namespace) -> Output:
    from core.export.code import LANGUAGES, save_code, usual_name

    analysis, language = Analysis(saved_project(args)), LANGUAGES[args.language]
    files = save_code(analysis, language, args.out or Path(usual_name(analysis, language)))
    return Output(
        lambda: [Text(f"Wrote {wording.listing(map(str, files))}.")],
        lambda: {"files": list(map(str, files)), "code": files[0].read_text(encoding="utf-8")},
        analysis.fit.notes,
    )


SUBCOMMAND = Subcommand("Write a saved project's model as an R or Python script, or as SQL.", add_flags, run)
