"""A student's answers, as the last section of their report."""

from collections.abc import Iterator
from dataclasses import dataclass

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Text
from core.export.document import Section
from core.lessons.pages import TRIES_BEFORE_EXPLAINING, Asked, Writer
from core.lessons.questions import Answer
from core.notes import warning
from core.project import Lesson


@dataclass(frozen=True)
class _Marked:
    asked: Asked
    answer: Answer

    @property
    def right(self) -> bool | None:
        """Only a checked answer is marked, or the report's preview would be a way to try without a try."""
        return self.asked.question.is_right(self.answer.text, self.asked.key) if self.answer.checked else None

    @property
    def earlier(self) -> tuple[str, ...]:
        return self.answer.tries[:-1] if self.answer.checked else self.answer.tries

    @property
    def told(self) -> bool:
        """Whether the student had been given the answer before they found it."""
        first_tries = self.earlier[:TRIES_BEFORE_EXPLAINING]
        wrong = [text for text in first_tries if self.asked.question.is_right(text, self.asked.key) is False]
        return len(wrong) == TRIES_BEFORE_EXPLAINING

    @property
    def verdict(self) -> str:
        if not self.answer.text.strip():
            return "Not answered."
        tried = wording.listing(f"“{text}”" for text in self.earlier)
        return f"{self._mark} Tried before: {tried}." if tried else self._mark

    @property
    def _mark(self) -> str:
        if self.asked.question.kind == "text":
            late = ", written after the explanation was shown" if self.earlier and self.asked.explanation else ""
            return f"For the instructor to read{late}."
        if self.right:
            return "Right, after the answer was shown." if self.told else "Right."
        return "Not checked." if self.right is None else "Not right."


def has_questions(lesson: Lesson | None) -> bool:
    return lesson is not None and any(step.questions for step in lesson.steps)


def answers_section(analysis: Analysis) -> Iterator[Section]:
    """Nothing, without questions. It never gives the right answers."""
    lesson, work = analysis.project.lesson, analysis.project.work
    blocks: list[Block] = []
    marks: list[_Marked] = []
    for number, step in enumerate(lesson.steps if lesson else (), 1):
        writer = Writer(Analysis(step.state, analysis.cache))
        if step.questions:
            blocks.append(Text(f"Step {number}. {step.title}", "heading"))
        for question in step.questions:
            marks.append(mark := _Marked(writer.ask(question), work.answer_to(question.id)))
            blocks.append(_entry(len(marks), mark))
    if marks:
        yield Section("Answers", blocks, f"{work.student.strip() or 'No name given'}: {_tally(marks)}")


def _entry(number: int, mark: _Marked) -> Block:
    """One panel, so that a page cannot part a mark from its question. One that earns nothing stands out."""
    answer = mark.answer.text.strip()
    text = f"Question {number}. {mark.verdict}\n{mark.asked.prompt}" + (f"\n\n{answer}" if answer else "")
    return warning(text) if not answer or mark.right is False or mark.told else Text(text, "formula")


def _tally(marks: list[_Marked]) -> str:
    answered = sum(bool(mark.answer.text.strip()) for mark in marks)
    tally = f"{answered} of {wording.plural(len(marks), 'question')} answered"
    if markable := [mark for mark in marks if mark.asked.question.kind != "text"]:
        earned = [mark for mark in markable if mark.right and not mark.told]
        at_once = sum(not mark.earlier for mark in earned)
        tally += f"; {len(earned)} right of the {len(markable)} that can be marked, {at_once} at the first try"
    return tally
