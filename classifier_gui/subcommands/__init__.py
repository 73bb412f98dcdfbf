"""The subcommands of `classifier-cli`. A module here that defines `SUBCOMMAND` is one, named after the module."""

import argparse
import importlib
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from core.blocks import Block
from core.notes import Note


@dataclass(frozen=True)
class Output:
    """What a subcommand has to say. Only the form that was asked for is computed."""

    blocks: Callable[[], Iterable[Block]]
    facts: Callable[[], dict[str, Any]]
    notes: Sequence[Note] = ()


@dataclass(frozen=True)
class Subcommand:
    summary: str
    add_flags: Callable[[argparse.ArgumentParser], None]
    run: Callable[[argparse.Namespace], Output]


def load_subcommands(wanted: str) -> dict[str, Subcommand]:
    """Only the wanted one if it exists, which saves importing the rest."""
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    return _load([wanted] if wanted in names else []) or _load(names)


def _load(names: list[str]) -> dict[str, Subcommand]:
    modules = {name: importlib.import_module(f"{__name__}.{name}") for name in names}
    return {name: module.SUBCOMMAND for name, module in modules.items() if hasattr(module, "SUBCOMMAND")}
