"""Keeps a copy of unsaved work, and offers any copy that a crash left behind.

Each window locks a folder of its own. A folder that can be locked belongs to a program that no longer runs.
"""

import json
import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from classifier_gui import preferences
from classifier_gui.dialogs.base import message_box
from classifier_gui.start import Offer
from core.lazy import cached_property
from core.notes import Action, Note, Refusal
from core.project import Project
from core.storage.atomic import replacing

if TYPE_CHECKING:
    from classifier_gui.window import Window
    from core.storage.snapshot import Snapshot

DELAY_MS = 2000
_LABEL = "label.json"  # Names the work. It is there only while the folder holds something worth recovering.


class _Copy:
    """One folder of recovery data, and its lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = QLockFile(f"{folder}.lock")
        self.lock.setStaleLockTime(0)  # However old, a lock holds for as long as its program runs.

    @cached_property
    def _snapshot(self) -> "Snapshot":
        from core.storage.snapshot import Snapshot

        return Snapshot(self.folder)

    def write(self, project: Project, path: Path | None) -> None:
        with suppress(OSError):  # Writing into it says what is wrong.
            self.folder.mkdir(mode=0o700, exist_ok=True)
        self._snapshot.write(project)
        label = {"name": path.name if path else project.data.name, "path": str(path.absolute()) if path else ""}
        with replacing(self.folder / _LABEL) as draft:
            draft.write_text(json.dumps(label), encoding="utf-8")

    def withdraw(self) -> None:
        """The work is saved. Its tables stay, ready for the next edit."""
        with suppress(OSError):
            (self.folder / _LABEL).unlink()

    def label(self) -> tuple[str, Path | None, datetime]:
        """The work's name, its file if it has one, and when it was last copied."""
        file = self.folder / _LABEL
        try:
            label, when = json.loads(file.read_bytes()), datetime.fromtimestamp(file.stat().st_mtime)
            return str(label["name"]), Path(label["path"]) if label["path"] else None, when
        except (OSError, ValueError, KeyError, TypeError):
            return "Untitled", None, datetime.now()

    def erase(self) -> None:
        self.withdraw()
        shutil.rmtree(self.folder, ignore_errors=True)


class Recovery(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._root = _make_root()
        self._copy: _Copy | None = None
        self._locked: set[_Copy] = set()  # That one, and any still being erased.
        self._warned = False
        self.timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self.timer.timeout.connect(self._update_copy)
        self._workspace.changed.connect(self._schedule)
        self._workspace.saved.connect(self._update_copy)
        self._workspace.opened.connect(self._start_afresh)
        window.closed.connect(self._erase_all)
        self._offer_orphans()

    # This window's work.

    def _schedule(self) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def _update_copy(self) -> None:
        workspace = self._workspace
        if workspace.modified and self._copy is None:
            self._copy = self._claim(self._root / secrets.token_hex(8)) if self._root else None
            if self._copy is None:
                self._warn(Refusal("The app's data folder cannot be written to."))
        if copy := self._copy:
            work = partial(copy.write, workspace.project, workspace.path) if workspace.modified else copy.withdraw
            workspace.jobs.submit(copy, work, lambda _: None, self._warn, label="", interrupt=False)

    def _warn(self, refusal: Refusal) -> None:
        if not self._warned:
            self._warned = True
            self._window.say(f"Unsaved work is not being kept against a crash. {refusal}")

    def _start_afresh(self) -> None:
        if self._copy:
            self._erase(self._copy)
        self._copy = None
        if not self._workspace.is_open:
            self._offer_orphans()

    def _claim(self, folder: Path) -> _Copy | None:
        copy = _Copy(folder)
        if not copy.lock.tryLock(0):
            return None
        self._locked.add(copy)
        return copy

    def _release(self, copy: _Copy) -> None:
        copy.lock.unlock()
        self._locked.discard(copy)

    def _erase(self, copy: _Copy) -> None:
        """On the copy's own channel, so that it comes after any writing."""
        self._workspace.jobs.submit(copy, copy.erase, lambda _: self._release(copy), label="")

    def _erase_all(self) -> None:
        """The workers have stopped by now."""
        self.timer.stop()
        for copy in list(self._locked):
            copy.erase()
            self._release(copy)

    # What a crash left behind.

    def _orphans(self) -> Iterator[_Copy]:
        folders = [path for path in self._root.glob("*") if path.is_dir()] if self._root else []
        for copy in filter(None, map(self._claim, folders)):
            if (copy.folder / _LABEL).exists():
                self._release(copy)
                yield copy
            else:
                self._erase(copy)

    def _offer_orphans(self) -> None:
        labels = {copy.folder: copy.label() for copy in self._orphans()}
        offers = [
            Offer(name, f"Last changed {when:%d %b %Y, %H:%M}", Action("", command="recover", argument=folder))
            for folder, (name, _, when) in sorted(labels.items(), key=lambda item: item[1][2], reverse=True)
        ]
        self._window.start.offer("Unsaved work", offers)

    def ask_about(self, folder: Path) -> None:
        text = f"{preferences.APP_NAME} stopped before the changes to {_Copy(folder).label()[0]} were saved."
        recover, discard = partial(self._recover, folder), partial(self._discard, folder)
        message_box(self._window, text, {"Recover": recover, "Discard": discard, "Cancel": None})

    def _recover(self, folder: Path) -> None:
        from core.storage.snapshot import read_snapshot

        def take_over(project: Project) -> None:
            # The folder becomes this window's, so the work is never without a copy.
            if copy := self._claim_orphan(folder):
                self._workspace.open(project, copy.label()[1], unsaved=True)
                self._copy = copy

        def loaded(project: Project) -> None:
            self._window.run_command("confirm-discard", partial(take_over, project))

        if copy := self._claim_orphan(folder):
            self._release(copy)  # The reading may be cancelled, and nothing would release it then.
            self._window.run("Recovering", lambda: read_snapshot(folder), loaded, "open")

    def _discard(self, folder: Path) -> None:
        if copy := self._claim_orphan(folder):
            self._erase(copy)
            self._offer_orphans()

    def _claim_orphan(self, folder: Path) -> _Copy | None:
        copy = self._claim(folder) if folder.exists() else None
        if copy is None:
            self._offer_orphans()
            self._window.tell(Note("Another window has already recovered or discarded this work."))
        return copy


def _make_root() -> Path | None:
    """The folder of all the copies, which only this user can read."""
    try:
        root = preferences.data_folder() / "recovery"
        root.mkdir(mode=0o700, exist_ok=True)
    except OSError:
        return None
    return root
