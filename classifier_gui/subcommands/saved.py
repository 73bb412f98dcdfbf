"""Flags that name a saved project and one of its models."""

import argparse
from dataclasses import replace
from pathlib import Path

from core import wording
from core.notes import Refusal
from core.project import Project


def add_project_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .clab file")
    parser.add_argument("--model", metavar="NAME", help="one of the project's models, if not the one on show")


def saved_project(args: argparse.Namespace) -> Project:
    """With the model that was asked for made current."""
    from core.storage.project_file import load_project

    project = load_project(args.project)
    names = [model.name for model in project.models]
    if args.model is not None and args.model not in names:
        raise Refusal(f"{args.project.name} has no model “{args.model}”. {wording.suggestion(args.model, names)}")
    return replace(project, current=args.model or project.current)
