"""`classifier-cli lessons`: the names of the bundled lessons, one a line."""

import argparse

from classifier_gui.subcommands import Output, Subcommand
from core.blocks import Text
from core.lessons.catalogue import bundled_lessons


def run(_: argparse.Namespace) -> Output:
    lessons = bundled_lessons()
    listed = [{"name": each.name, "title": each.title, "summary": each.summary} for each in lessons]
    return Output(lambda: [Text("\n".join(each.name for each in lessons))], lambda: {"lessons": listed})


SUBCOMMAND = Subcommand("List the bundled lessons, whose names `report` takes.", lambda parser: None, run)
