"""`classifier-cli report`: a project's report or a lesson's handout as HTML, PDF or a workbook, with no display."""

import argparse
import os
from pathlib import Path

from classifier_gui.preflight import require_qt
from classifier_gui.subcommands import Output, Subcommand
from core.analysis import Analysis
from core.blocks import Text
from core.export.document import Document
from core.notes import Note


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="a .clab file, or the name of a bundled lesson")
    parser.add_argument("--handout", action="store_true", help="write the lesson in the project, not its report")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="a .html, .pdf or .xlsx file")


def run(args: argparse.Namespace) -> Output:
    require_qt()
    from classifier_gui.export.reports import drawer_for, write_file
    from classifier_gui.export.turns import finish

    draw = drawer_for(args.out)
    document = _document(args.project, args.handout)
    _start_qt()
    write_file(args.out, finish(draw(document)))
    titles = [section.title for section in document.sections if section.title]
    notes = {block.text: block for section in document.sections for block in section.blocks if isinstance(block, Note)}
    facts = {"out": str(args.out), "sections": titles}
    return Output(lambda: [Text(f"Wrote {args.out}.")], lambda: facts, list(notes.values()))


def _document(source: str, handout: bool) -> Document:
    from core.lessons.catalogue import bundled_lessons
    from core.lessons.handout import build_handout
    from core.lessons.loading import open_lesson
    from core.report import build_report
    from core.storage.project_file import load_project

    path = Path(source)
    # A bare word that is no file is taken for a lesson, so that a slip in its name gets a suggestion.
    if source in (each.name for each in bundled_lessons()) or (source == path.stem and not path.exists()):
        return build_handout(Analysis(open_lesson(source)))
    return (build_handout if handout else build_report)(Analysis(load_project(path)))


def _start_qt() -> None:
    """Qt draws the figures, and needs an application for that but no screen."""
    from PySide6.QtWidgets import QApplication

    if QApplication.instance() is None:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication([])


SUBCOMMAND = Subcommand("Write a project's report or a lesson's handout as HTML, PDF or a workbook.", add_flags, run)
