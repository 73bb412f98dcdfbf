"""Names that do not clash with those in use."""

from collections.abc import Callable, Iterable
from itertools import count

from core.data.dataset import label_key


def free_name(wanted: str, is_taken: Callable[[str], bool], separator: str = "_") -> str:
    """`wanted`, or else the first of `wanted_2`, `wanted_3` and so on that is not taken."""
    return next(name for n in count(1) if not is_taken(name := wanted if n == 1 else f"{wanted}{separator}{n}"))


def free_column_name(wanted: str, names: Iterable[str]) -> str:
    """Differs from all of `names` by more than case and spacing."""
    taken = set(map(label_key, names))
    return free_name(wanted, lambda name: label_key(name) in taken)
