"""One-click fixes that more than one message offers."""

from typing import Any

from core.notes import Action


def drop_predictor(name: str) -> Action:
    return Action(f"Drop {name}", lambda project: project.without_predictor(name), flag=f"leave out {name}")


def set_option(label: str, option: str, value: Any) -> Action:
    if isinstance(value, bool):
        flag = f"--{option}" if value else f"--no-{option}"
    else:
        flag = f"--{option} {'auto' if value is None else value}"
    return Action(label, lambda project: project.with_option(option, value), flag=flag)


def use_method(label: str, method: str) -> Action:
    return Action(label, lambda project: project.with_method(method), flag=f"--method {method}")
