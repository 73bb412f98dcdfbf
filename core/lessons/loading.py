"""Makes a project of a bundled lesson's TOML."""

import json
import re
from dataclasses import replace
from functools import cache
from typing import Any

from core import wording
from core.lessons.catalogue import bundled_lessons
from core.lessons.editing import at_step
from core.lessons.questions import Question
from core.notes import Refusal
from core.project import Lesson, LessonStep, Project
from core.samples import sample_data
from core.simulation.projects import simulated_project
from core.storage.codec import from_plain, to_plain

Plain = dict[str, Any]


def open_lesson(name: str) -> Project:
    known = {lesson.name: lesson for lesson in bundled_lessons()}
    if name not in known:
        raise Refusal(f"There is no lesson called “{name}”. {wording.suggestion(name, known)}")
    source = known[name]
    # Steps on the same data share one table, and so their fits.
    samples, worlds = cache(sample_data), cache(simulated_project)

    def read_state(plain: Plain) -> Project:
        if "simulate" not in plain:
            return from_plain(plain, Project, samples)
        changes = {key: tuple(v) if isinstance(v, list) else v for key, v in sorted(plain.pop("simulate").items())}
        drawn = worlds(**changes)
        base = json.loads(json.dumps(to_plain(drawn, lambda data: data.name)))  # Enums become text.
        return from_plain(_merged(base, plain), Project, lambda _: drawn.data)

    steps = tuple(
        _step(plain, number, read_state(_merged(source.shared_state, plain.get("state", {}))))
        for number, plain in enumerate(source.steps, 1)
    )
    return at_step(replace(steps[0].state, lesson=Lesson(source.title, steps, source.summary, edition="bundled")), 0)


def _merged(base: Plain, changes: Plain) -> Plain:
    return base | {
        key: _merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


def _step(plain: Plain, number: int, state: Project) -> LessonStep:
    questions = tuple(
        from_plain({"id": f"{number}.{index}", **question}, Question)
        for index, question in enumerate(plain.get("question", ()), 1)
    )
    # The files wrap their lines for review. Only a blank line ends a paragraph.
    text = re.sub(r"(?<=\S)\n(?=\S)", " ", plain["text"]).strip()
    return LessonStep(plain["title"], state, text, plain.get("task", ""), questions, plain.get("matrix", False))
