"""Frozen dataclasses to plain JSON or TOML values and back, driven by their type hints.

A new field needs no code here, and one with a default may be absent from a file. Reading is strict: a value of the
wrong type or an unknown key is refused, and so is anything for which `__post_init__` raises ValueError or Refusal.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from cattrs import BaseValidationError, Converter, transform_error
from cattrs.gen import make_dict_unstructure_fn
from cattrs.strategies import configure_union_passthrough
from cattrs.v import format_exception

from core.data.dataset import Dataset
from core.data.preparation import Step
from core.frozen import Settings
from core.notes import Note, Refusal

T = TypeVar("T")

_LARGEST_WHOLE_NUMBER = 10**300  # Anything larger would overflow a float.
_DEEPEST_SETTING = 8


class Malformed(Refusal):
    """A file does not hold what it should. The text is a clause, for the caller to put after the file's name."""


def _no_table(_: Any) -> Any:
    raise Malformed("a table of data cannot be kept here")


def to_plain(value: Any, name_table: Callable[[Dataset], str] = _no_table) -> Any:
    """Dicts, lists, text, numbers, bools and None. Each Dataset becomes the name that `name_table` gives it."""
    converter = Converter(unstruct_collection_overrides={tuple: list})
    converter.register_unstructure_hook(Dataset, name_table)
    converter.register_unstructure_hook(Settings, lambda settings: {k: _plain(v) for k, v in settings.items()})
    # A note's fixes are code, so they are not kept.
    converter.register_unstructure_hook(Note, lambda note: {"text": note.text, "level": note.level})
    for scalar in (bool, int, float):
        converter.register_unstructure_hook(scalar, _plain)
    converter.register_unstructure_hook_func(
        lambda hint: hint is Step, lambda s: {"id": s.id, **make_dict_unstructure_fn(type(s), converter)(s)}
    )
    return converter.unstructure(value)


def from_plain(plain: Any, hint: type[T], find_table: Callable[[str], Dataset] = _no_table) -> T:
    """The reverse of `to_plain`. Raises Malformed, which says where the first fault is."""
    try:
        return _reader(find_table).structure(plain, hint)
    except BaseValidationError as error:
        raise Malformed(transform_error(error, "", _fault)[0].replace(" @ .", ", at ").removesuffix(" @ ")) from None
    except (AttributeError, TypeError, ValueError) as error:
        raise Malformed(_fault(error, hint)) from None


def _fault(error: BaseException, hint: type | None) -> str:
    if isinstance(error, Refusal | ValueError):
        return str(error)[:300].rstrip(".")
    return "a value is of the wrong kind" if isinstance(error, AttributeError) else format_exception(error, hint)


def _reader(find_table: Callable[[str], Dataset]) -> Converter:
    converter = Converter(forbid_extra_keys=True)
    configure_union_passthrough(bool | int | float | str | None, converter)
    converter.register_structure_hook(bool, lambda value, _: _expect(value, "true or false", bool))
    converter.register_structure_hook(int, lambda value, _: _expect(value, "a whole number", int))
    converter.register_structure_hook(float, lambda value, _: float(_expect(value, "a number", int, float)))
    converter.register_structure_hook(str, lambda value, hint: hint(_expect(value, "text", str)))  # StrEnum too.
    converter.register_structure_hook_func(lambda hint: hint is Any, lambda value, _: _setting(value))
    converter.register_structure_hook(Dataset, lambda name, _: find_table(_expect(name, "a table's name", str)))
    converter.register_structure_hook(Settings, lambda items, _: _settings(items))
    converter.register_structure_hook(Note, lambda note, _: _note(note))
    converter.register_structure_hook_func(lambda hint: hint is Step, lambda step, _: _step(step, converter))

    # Left alone, cattrs would read the text "abc" as a tuple of three letters.
    def read_tuple(items: Any, hint: Any) -> Any:
        items, kinds = _expect(items, "a list", list, tuple), hint.__args__
        if kinds[-1] is ...:
            return tuple(converter.structure(items, list[kinds[0]]))  # type: ignore[valid-type]
        if len(items) != len(kinds):
            raise Malformed(f"a list of {len(kinds)} values is expected")
        return tuple(map(converter.structure, items, kinds))

    converter.register_structure_hook_func(lambda hint: getattr(hint, "__origin__", None) is tuple, read_tuple)
    return converter


def _expect(value: Any, wanted: str, *types: type) -> Any:
    if type(value) not in types or (type(value) is int and abs(value) > _LARGEST_WHOLE_NUMBER):
        raise Malformed(f"{wanted} is expected")
    # JSON can spell half of a surrogate pair, which nothing could print.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _settings(items: Any) -> Settings:
    return Settings({name: _setting(value) for name, value in _expect(items, "a set of named values", dict).items()})


def _setting(value: Any, depth: int = 0) -> Any:
    if isinstance(value, list | tuple) and depth < _DEEPEST_SETTING:
        return tuple(_setting(item, depth + 1) for item in value)
    return _expect(value, "a number, text or a list", bool, int, float, str, type(None))


def _note(plain: Any) -> Note:
    level = _expect(plain, "a note", dict).get("level", "info")
    if level not in ("info", "warning", "error"):
        raise Malformed("info, warning or error is expected")
    return Note(_expect(plain.get("text"), "text", str), level)


def _step(plain: Any, converter: Converter) -> Step:
    from core.data.steps import STEP_TYPES

    fields = dict(_expect(plain, "a step", dict))
    step_id = _expect(fields.pop("id", None), "a step's id", str)
    if step_id not in STEP_TYPES:
        raise Malformed(f"there is no step called “{step_id}”")
    return converter.structure(fields, STEP_TYPES[step_id])
