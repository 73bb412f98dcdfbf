"""The .clab file: a zip of one JSON document and a Parquet file for each table."""

import zipfile
import zlib
from functools import partial
from pathlib import Path

from core import limits
from core.data.dataset import Dataset
from core.notes import Refusal
from core.project import Project
from core.storage.atomic import cause_of, replacing
from core.storage.codec import Malformed
from core.storage.document import DOCUMENT, TooNew, read_document, write_document
from core.storage.tables import write_table

_ALWAYS_UNPACKED = 16 << 20
_MOST_INFLATION = 50
_BYTES_PER_JSON_BYTE = 30  # At worst, once it is parsed into Python's objects.


def save_project(project: Project, path: Path) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:

        def store(data: Dataset) -> str:
            member = f"table-{len(archive.filelist) + 1}.parquet"
            with archive.open(member, "w", force_zip64=True) as file:
                write_table(data, file)
            return member

        document = write_document(project, store)
        archive.writestr(zipfile.ZipInfo(DOCUMENT), document)


def load_project(path: Path) -> Project:
    """Raises a Refusal that names the file, whatever is wrong with it."""
    try:
        if path.exists() and not path.is_file():
            raise Malformed("it is a folder or a device, not a file")
        with path.open("rb") as file:
            if not zipfile.is_zipfile(file):
                raise Refusal("It is not a Classifier Lab project, or only part of one was copied.")
            with zipfile.ZipFile(file) as archive:
                return read_document(partial(_unpack, archive))
    except TooNew as refusal:
        raise Refusal(
            f"{path.name} was saved by a newer Classifier Lab. {refusal} Update the app to open it."
        ) from None
    except Malformed as fault:
        raise Refusal(f"{path.name} is damaged, or is not a Classifier Lab project: {fault}.") from None
    except Refusal as refusal:
        raise Refusal(f"{path.name} cannot be opened. {refusal}") from None
    except OSError as error:
        raise Refusal(f"{path.name} cannot be opened: {cause_of(error)}.") from None
    # zipfile raises RuntimeError for a password or a feature that it lacks, and ValueError for a garbled name.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise Refusal(f"{path.name} is damaged: its archive cannot be unpacked.") from None


def _unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise Malformed(f"it holds no {name}") from None
    # Only these two can be read up to a limit.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Malformed(f"{name} is not packed as a project's parts are")
    size = member.file_size
    if size > max(_ALWAYS_UNPACKED, _MOST_INFLATION * member.compress_size):
        raise Refusal(f"Its {name} would unpack to {size / 1e6:,.0f} MB, far too large for an archive of this size.")
    limits.require_memory(size * (_BYTES_PER_JSON_BYTE if name == DOCUMENT else 1), f"Unpacking {name}")
    with archive.open(member) as file:
        return file.read(size)
