"""What the app says when something needs attention, and the fixes that it offers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from core.project import Project

Edit = Callable[["Project"], "Project"]


@dataclass(frozen=True)
class Action:
    """Something that one click does: an edit of the project, or a command of the window, named by its id."""

    label: str
    edit: Edit | None = None
    command: str = ""
    argument: Any = None
    flag: str = ""  # How to do the same on the command line.


@dataclass(frozen=True)
class Note:
    """Whole sentences of plain text that name the column, level or class concerned."""

    text: str
    level: Literal["info", "warning", "error"] = "info"
    fixes: tuple[Action, ...] = ()


def warning(text: str, *fixes: Action) -> Note:
    return Note(text, "warning", fixes)


class Refusal(Exception):
    """The request cannot be met, for a reason that the user can act on."""

    def __init__(self, text: str, *fixes: Action) -> None:
        super().__init__(text)
        self.note = Note(text, "error", fixes)

    def copy(self) -> "Refusal":
        """Without the traceback, which would keep the failed work's arrays alive."""
        return type(self)(self.note.text, *self.note.fixes)


class Incomplete(Refusal):
    """Nothing is wrong, but the user has yet to choose something."""

    def __init__(self, text: str, *fixes: Action) -> None:
        super().__init__(text, *fixes)
        self.note = Note(text, "info", fixes)
