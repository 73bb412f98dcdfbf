"""Moving through a project's lesson, and changing it."""

from dataclasses import replace
from typing import Any

from core.lessons.questions import Work
from core.notes import Refusal
from core.project import Lesson, LessonStep, Project


def lesson_of(project: Project) -> Lesson:
    if project.lesson is None:
        raise Refusal("This project has no lesson. Start one with Teach > Add this state as a step.")
    return project.lesson


def demand_editable(project: Project) -> None:
    if project.lesson and project.lesson.edition == "handout":
        raise Refusal("This is a student's copy of the lesson, which cannot be edited. Edit the file it was made from.")


def state_of(project: Project) -> Project:
    """All that a step sets. The report and the answers are the student's, and stay with them."""
    return replace(project, lesson=None, work=Work(), report=None)


def at_step(project: Project, position: int) -> Project:
    lesson = replace(lesson_of(project), position=position)
    return replace(lesson.step.state, lesson=lesson, work=project.work, report=project.report)


def same_work(project: Project, saved: Project) -> bool:
    """Whether the two differ only in what is on show, which includes the step of a lesson."""
    unchanged = [saved]
    if project.lesson and saved.lesson and project.lesson.steps == saved.lesson.steps:
        unchanged.append(at_step(saved, project.lesson.position))
    return any(replace(project, view=each.view) == each for each in unchanged)


def with_lesson(project: Project, **changes: Any) -> Project:
    demand_editable(project)
    return replace(project, lesson=replace(lesson_of(project), edition="draft", **changes))


def adding_step(project: Project, step: LessonStep) -> Project:
    """It goes after the current step."""
    if project.lesson is None:
        return replace(project, lesson=Lesson(step.title, (step,)))
    steps, place = project.lesson.steps, project.lesson.position + 1
    return with_lesson(project, steps=(*steps[:place], step, *steps[place:]), position=place)


def replacing_step(project: Project, step: LessonStep) -> Project:
    lesson = lesson_of(project)
    return with_lesson(project, steps=(*lesson.steps[: lesson.position], step, *lesson.steps[lesson.position + 1 :]))


def moving_step(project: Project, by: int) -> Project:
    lesson = lesson_of(project)
    steps, place = list(lesson.steps), min(max(lesson.position + by, 0), len(lesson.steps) - 1)
    steps.insert(place, steps.pop(lesson.position))
    return with_lesson(project, steps=tuple(steps), position=place)


def removing_step(project: Project) -> Project:
    """The lesson goes with its last step."""
    demand_editable(project)
    lesson = lesson_of(project)
    if not (steps := lesson.steps[: lesson.position] + lesson.steps[lesson.position + 1 :]):
        return replace(project, lesson=None)
    place = min(lesson.position, len(steps) - 1)
    return at_step(with_lesson(project, steps=steps, position=place), place)


def student_copy(project: Project) -> Project:
    """At the first step, with no name or answers, and closed to editing."""
    return at_step(replace(project, lesson=replace(lesson_of(project), edition="handout"), work=Work()), 0)
