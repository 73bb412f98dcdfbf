"""The inputs of a result or a plot, whose values are the project's view settings."""

from collections.abc import Callable
from typing import Any

from core.analysis import Analysis
from core.blocks import Controls, Field
from core.notes import Action, Edit
from core.options import Option


class Form:
    """A result's own settings. Asking for one gives its value and adds its input to `controls`."""

    def __init__(self, analysis: Analysis, prefix: str) -> None:
        self._settings = analysis.project.view.settings
        self._prefix = prefix
        self._items: list[Field | Action] = []

    def ask(self, option: Option) -> Any:
        """The user's choice, or the default if there is none or it is no longer valid."""
        value = self.get(option.id, option.default)
        value = value if option.accepts(value) else option.default
        self._items.append(Field(option, value, self.setter(option.id)))
        return value

    def add(self, item: Field | Action) -> None:
        """Add a button, or an input that edits some other part of the project."""
        self._items.append(item)

    def get(self, name: str, default: Any = None) -> Any:
        """A setting that has no input of its own, such as a zoom or a selected row. Unchecked."""
        return self._settings.get(f"{self._prefix}.{name}", default)

    def setter(self, name: str) -> Callable[[Any], Edit]:
        key = f"{self._prefix}.{name}"
        return lambda value: lambda project: project.with_setting(key, value)

    def controls(self, column: bool = False) -> Controls:
        """The inputs added since the last call."""
        items, self._items = self._items, []
        return Controls(items, column)
