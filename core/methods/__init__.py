"""The classifiers. A module here that defines `METHOD` is one; the others are machinery that they share."""

from functools import cache

from core import wording
from core.discovery import import_all
from core.methods.contract import Method
from core.notes import Refusal


@cache
def all_methods() -> tuple[Method, ...]:
    found: list[Method] = [module.METHOD for module in import_all(__name__) if hasattr(module, "METHOD")]
    return tuple(sorted(found, key=lambda method: method.rank))


def find_method(method_id: str) -> Method:
    by_id = {method.id: method for method in all_methods()}
    if method_id not in by_id:
        raise Refusal(f"There is no method “{method_id}”. {wording.suggestion(method_id, by_id)}")
    return by_id[method_id]


def usual_method(class_count: int) -> Method:
    """The method to start with: the first that needs nothing more from the user."""
    return next(method for method in all_methods() if method.takes(class_count) and not method.needs_order)


def distinct_methods(class_count: int, ordered: bool) -> list[Method]:
    """The methods worth comparing. With two classes, the usual one for more would only repeat the usual one for two."""
    repeat = usual_method(3) if class_count == 2 else None
    return [m for m in all_methods() if m.takes(class_count) and (ordered or not m.needs_order) and m is not repeat]
