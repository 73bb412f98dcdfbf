"""`classifier-cli`: the same analyses as the window, with no display."""

import argparse
import gc
import io
import json
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NoReturn

from classifier_gui.subcommands import load_subcommands
from core import __version__
from core.export.text import blocks_to_text, note_text
from core.notes import Refusal

REFUSED = 2
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        with _loading_for_good() if argv is None else nullcontext():
            parser = _parser(words[0] if words else "")
        args = parser.parse_args(words)
        output = args.run(args)
        if args.json:
            messages = [note.text for note in output.notes]
            print(json.dumps(_plain({**output.facts(), "messages": messages}), allow_nan=False))
        else:
            print(blocks_to_text([*output.blocks(), *output.notes]))
    except Refusal as refusal:
        print(note_text(refusal.note), file=sys.stderr)
        return REFUSED
    except MemoryError:
        print("There is not enough memory for this. Try fewer rows or predictors.", file=sys.stderr)
        return REFUSED
    except (KeyboardInterrupt, BrokenPipeError):
        return INTERRUPTED
    return 0


@contextmanager
def _loading_for_good() -> Iterator[None]:
    """The libraries last as long as the process, so no garbage collection need look through them, even at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _parser(wanted: str) -> argparse.ArgumentParser:
    parser = _Parser(prog="classifier-cli", description="Classifier Lab on the command line.")
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, subcommand in load_subcommands(wanted).items():
        subparser = subparsers.add_parser(name, help=subcommand.summary, description=subcommand.summary)
        subcommand.add_flags(subparser)
        subparser.add_argument("--json", action="store_true", help="print one JSON object, not tables")
        subparser.set_defaults(run=subcommand.run)
    return parser


def _plain(value: Any) -> Any:
    """numpy's values as Python's, with null for a number that is not finite."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


if __name__ == "__main__":
    sys.exit(main())
