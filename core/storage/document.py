"""The JSON that describes a project, in today's format and every earlier one."""

import json
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import core
from core.data.dataset import Dataset
from core.methods import all_methods
from core.notes import Refusal
from core.project import Project
from core.results.contract import TABS
from core.storage.codec import Malformed, from_plain, to_plain
from core.storage.tables import Layout, layout_of, read_table

DOCUMENT = "project.json"
MOST_MODELS = 1000

# The first turns a document of format 1 into one of format 2, and so on. Adding one raises the format.
MIGRATIONS: tuple[Callable[[dict[str, Any]], dict[str, Any]], ...] = ()
FORMAT = len(MIGRATIONS) + 1


class TooNew(Refusal):
    """The file is sound, for all we know, but a later version wrote it."""


def write_document(project: Project, store: Callable[[Dataset], str]) -> bytes:
    """`store` is called once for each table. It keeps the cells somewhere, and returns the name of that place."""
    layouts: dict[str, Layout] = {}

    @cache
    def name_table(data: Dataset) -> str:
        member = store(data)
        layouts[member] = layout_of(data)
        return member

    plain = to_plain(project, name_table)
    document = {"format": FORMAT, "version": core.__version__, "project": plain, "tables": to_plain(layouts)}
    return json.dumps(document, indent=1, ensure_ascii=False).encode(errors="replace")


def read_document(read: Callable[[str], bytes]) -> Project:
    """`read` gives the content of the document, or of a table, by name. Raises Malformed or TooNew."""
    document = _current_form(read(DOCUMENT))
    layouts = from_plain(document.get("tables"), dict[str, Layout])

    @cache
    def find_table(member: str) -> Dataset:
        if member not in layouts:
            raise Malformed(f"it lists no table called {member}")
        return read_table(read(member), layouts[member])

    for member in layouts:
        find_table(member)  # Now, so that a want of memory is not reported as a fault in some field.
    project = from_plain(document.get("project"), Project, find_table)
    kept = (item.state for item in project.report or () if item.state)
    for state in (project, *kept, *(step.state for step in (project.lesson.steps if project.lesson else ()))):
        _check(state)
    return project


def _current_form(content: bytes) -> dict[str, Any]:
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        raise Malformed(f"{DOCUMENT} is not valid JSON at line {error.lineno}") from None
    except (ValueError, RecursionError):
        raise Malformed(f"{DOCUMENT} is not valid JSON") from None
    written_in = document.get("format") if isinstance(document, dict) else None
    if type(written_in) is not int or written_in < 1:
        raise Malformed(f"{DOCUMENT} does not say which format it is in")
    if written_in > FORMAT:
        raise TooNew(f"It is in format {written_in}, and version {core.__version__} reads formats up to {FORMAT}.")
    for migrate in MIGRATIONS[written_in - 1 :]:
        document = migrate(document)
    return document


def _check(project: Project) -> None:
    """What the window takes for granted. Faults that the analysis explains, such as an absent column, may stay."""
    names = [model.name for model in project.models]
    methods = {method.id for method in all_methods()}
    decision, split = project.decision, project.split
    demands = {
        "its data has no columns": bool(project.data.columns),
        f"it must hold from 1 to {MOST_MODELS:,} models": 1 <= len(names) <= MOST_MODELS,
        "two models share a name": len(set(names)) == len(names),
        "a model has a method that this version lacks": all(model.method in methods for model in project.models),
        "a model has an empty term": all(term for model in project.models for term in model.terms),
        "the threshold is not between 0 and 1": 0 <= decision.threshold <= 1,
        "a cost is not a finite number": all(math.isfinite(cost) for _, _, cost in decision.costs),
        "the population's share is not between 0 and 1": not decision.population or 0 < decision.population[1] < 1,
        "the share held out is not a finite number": math.isfinite(split.share),
        "the tab on show does not exist": project.view.tab in TABS,
    }
    for fault, met in demands.items():
        if not met:
            raise Malformed(fault)
