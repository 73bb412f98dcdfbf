"""The edits and one-click fixes that more than one result or message offers."""

from collections.abc import Callable
from typing import Any

from core.notes import Action, Edit


def drop_predictor(name: str) -> Action:
    return Action(f"Drop {name}", lambda project: project.without_predictor(name), flag=f"leave out {name}")


def treat_as_categorical(name: str) -> Action:
    return Action("Treat it as categorical", command="change-kind", argument=name, flag=f"--kind {name} categorical")


def lump_levels(name: str) -> Action:
    return Action("Lump rare levels…", command="lump-levels", argument=name)


def option_setter(option: str) -> Callable[[Any], Edit]:
    """For an input or a drag that sets one of the current method's options."""
    return lambda value: lambda project: project.with_option(option, value)


def set_option(label: str, option: str, value: Any) -> Action:
    if isinstance(value, bool):
        flag = f"--{option}" if value else f"--no-{option}"
    else:
        flag = f"--{option} {'auto' if value is None else value}"
    return Action(label, option_setter(option)(value), flag=flag)


def use_method(label: str, method: str) -> Action:
    return Action(label, lambda project: project.with_method(method), flag=f"--method {method}")
