"""Everything that the window can be asked to do. Menus, buttons and one-click fixes all run these, by id."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QKeySequence

from core.discovery import import_all

if TYPE_CHECKING:
    from classifier_gui.window import Window

Handler = Callable[["Window", Any], object]


@dataclass(frozen=True)
class Command:
    id: str
    label: str
    run: Handler  # Given the window, and the Action's argument: None from a menu.
    menu: str  # File, File/Export, Edit, Data, Model, Teach, View or Help. Empty for a command in no menu.
    rank: int  # Its place in the menu. A line divides ranks of different hundreds.
    shortcut: str | QKeySequence.StandardKey
    icon: str
    needs_project: bool


def command(
    command_id: str,
    label: str = "",
    *,
    menu: str = "",
    rank: int = 0,
    shortcut: str | QKeySequence.StandardKey = "",
    icon: str = "",
    needs_project: bool = True,
) -> Callable[[Handler], Command]:
    return lambda run: Command(command_id, label, run, menu, rank, shortcut, icon, needs_project)


@cache
def all_commands() -> dict[str, Command]:
    found = [value for module in import_all(__name__) for value in vars(module).values() if isinstance(value, Command)]
    return {each.id: each for each in sorted(found, key=lambda each: each.rank)}
