"""Lists the bundled lessons, without loading their data."""

import tomllib
from dataclasses import dataclass
from typing import Any

from assets import asset


@dataclass(frozen=True, eq=False)
class BundledLesson:
    name: str
    title: str
    summary: str
    steps: list[dict[str, Any]]
    shared_state: dict[str, Any]


def bundled_lessons() -> list[BundledLesson]:
    """In the order of the course. A file is named like `03-odds.toml`, and that lesson's name is `odds`."""
    lessons = []
    for path in sorted(asset("lessons").glob("*.toml")):
        plain = tomllib.loads(path.read_text(encoding="utf-8"))
        name = path.stem.partition("-")[2]
        lessons.append(BundledLesson(name, plain["title"], plain["summary"], plain["step"], plain["state"]))
    return lessons
