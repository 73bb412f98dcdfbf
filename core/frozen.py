"""A hashable mapping, so that settings can be part of a frozen project and of a cache key."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any


class Settings(Mapping[str, Any]):
    """Values by name. Each is None, a bool, a number, text, or a tuple of those."""

    def __init__(self, items: Mapping[str, Any] | Iterable[tuple[str, Any]] = ()) -> None:
        self._items = {name: freeze(value) for name, value in dict(items).items()}

    def __getitem__(self, name: str) -> Any:
        return self._items[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __or__(self, other: Mapping[str, Any]) -> "Settings":
        return Settings({**self._items, **other})

    def __repr__(self) -> str:
        return f"Settings({self._items!r})"


NO_SETTINGS = Settings()


def freeze(value: Any) -> Any:
    """Turn lists, as JSON and TOML give them, into tuples."""
    return tuple(freeze(item) for item in value) if isinstance(value, list | tuple) else value
