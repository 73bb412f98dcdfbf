"""Replaces a file in one step, so that a full disk, a crash or Cancel leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.notes import Refusal


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give an empty draft beside `path` to write and close. If the block ends well, the draft becomes `path`."""
    target = Path(os.path.realpath(path))  # Saving through a link changes the file, and keeps the link.
    draft = target.parent / f".{target.stem[:40]}-{secrets.token_hex(4)}.part{target.suffix}"
    try:
        exists = target.exists()
        if exists and not (target.is_file() and os.access(target, os.W_OK)):
            cause = "it is read-only" if target.is_file() else "it is a folder or a device, not a file"
            raise Refusal(f"{path} could not be written: {cause}.")
        draft.touch(exist_ok=False)
        if exists:
            # Before the writing, so that a private file's contents are never on show. Some drives have no modes.
            with suppress(OSError):
                shutil.copymode(target, draft)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise Refusal(f"{path} could not be written: {cause_of(error)}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_distinct(source: Path, target: Path) -> None:
    with suppress(OSError):  # One of them does not exist.
        if source.samefile(target):
            raise Refusal(f"Writing to {target.name} would replace the file that is being read. Choose another name.")


def cause_of(error: OSError) -> str:
    """The system's words for an error, to follow a colon."""
    words = os.strerror(error.errno) if error.errno else str(error)
    return words[:1].lower() + words[1:]
