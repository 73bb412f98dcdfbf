"""`classifier-cli code`: a saved project's model as R, Python or SQL."""

import argparse
from dataclasses import replace
from pathlib import Path

from classifier_gui.subcommands import Output, Subcommand
from core import wording
from core.analysis import Analysis
from core.blocks import Text
from core.notes import Refusal


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .clab file")
    parser.add_argument("--language", required=True, type=str.lower, choices=("r", "python", "sql"))
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default, named after the data and the model")
    parser.add_argument("--model", metavar="NAME", help="one of the project's models, if not the one on show")


def run(args: argparse.Namespace) -> Output:
    from core.export.code import LANGUAGES, save_code, usual_name
    from core.storage.project_file import load_project

    project, language = load_project(args.project), LANGUAGES[args.language]
    names = [model.name for model in project.models]
    if args.model is not None and args.model not in names:
        raise Refusal(f"{args.project.name} has no model “{args.model}”. {wording.suggestion(args.model, names)}")
    analysis = Analysis(replace(project, current=args.model or project.current))
    files = save_code(analysis, language, args.out or Path(usual_name(analysis, language)))
    return Output(
        lambda: [Text(f"Wrote {wording.listing(map(str, files))}.")],
        lambda: {"files": list(map(str, files)), "code": files[0].read_text(encoding="utf-8")},
        analysis.fit.notes,
    )


SUBCOMMAND = Subcommand("Write a saved project's model as an R or Python script, or as SQL.", add_flags, run)
