"""Unsaved work, kept as a folder so that each edit rewrites only the small document and never the tables."""

import secrets
from pathlib import Path
from weakref import WeakKeyDictionary

from core.data.dataset import Dataset
from core.notes import Refusal
from core.project import Project
from core.storage.atomic import cause_of, replacing
from core.storage.codec import Malformed
from core.storage.document import DOCUMENT, read_document, write_document
from core.storage.tables import write_table


class Snapshot:
    """The folder holds a whole project at every moment: tables are written first, and removed last."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()

    def write(self, project: Project) -> None:
        used = set()

        def store(data: Dataset) -> str:
            path = self._folder / self._names.setdefault(data, f"{secrets.token_hex(8)}.parquet")
            if not path.exists():
                with replacing(path) as draft, draft.open("wb") as file:
                    write_table(data, file)
            used.add(path)
            return path.name

        with replacing(self._folder / DOCUMENT) as draft:
            draft.write_bytes(write_document(project, store))
        for stale in set(self._folder.glob("*.parquet")) - used:
            stale.unlink(missing_ok=True)


def read_snapshot(folder: Path) -> Project:
    try:
        return read_document(lambda name: (folder / Path(name).name).read_bytes())
    except Malformed as fault:
        raise Refusal(f"The unsaved work cannot be recovered: {fault}.") from None
    except OSError as error:
        raise Refusal(f"The unsaved work cannot be recovered: {cause_of(error)}.") from None
