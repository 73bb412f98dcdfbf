"""A step's words with their figures filled in, as the panel and the handout show them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core import wording
from core.analysis import Analysis
from core.cache import Cache
from core.export.formulas import Formula, typeset
from core.lessons.editing import lesson_of
from core.lessons.placeholders import PLACEHOLDER, figure_text
from core.lessons.questions import Answer, Question, read_number
from core.notes import Refusal
from core.progress import counted
from core.project import LessonStep

TRIES_BEFORE_EXPLAINING = 2
_INLINE_FORMULA = re.compile(r"\$(?![\s\d])[^$\n]*[\\^_][^$\n]*\$")  # But not two prices.

Passage = str | Formula  # Plain text, or a formula on a line of its own.


@dataclass(frozen=True)
class Asked:
    question: Question
    prompt: str
    key: str
    explanation: str

    def feedback(self, answer: Answer) -> tuple[bool | None, str]:
        """Whether a checked answer is right, and what to say. A first mistake gives nothing away."""
        right = self.question.is_right(answer.text, self.key)
        if right is False and len(answer.tries) < TRIES_BEFORE_EXPLAINING:
            return right, "Not quite. Look again and have another try."
        verdict = {True: "Right.", False: f"Not quite. The answer is: {self.key}.", None: "Noted."}[right]
        return right, f"{verdict} {self.explanation}".strip()


@dataclass(frozen=True)
class Page:
    step: LessonStep
    passages: tuple[Passage, ...]
    task: str
    questions: tuple[Asked, ...]
    faults: tuple[str, ...]  # Why any figure or formula is missing.


def write_page(step: LessonStep, cache: Cache | None = None) -> Page:
    writer = Writer(Analysis(step.state, cache))
    passages, task = tuple(writer.passages(step.text)), writer.fill(step.task)
    questions = tuple(map(writer.ask, step.questions))
    return Page(step, passages, task, questions, tuple(dict.fromkeys(writer.faults)))


def lesson_faults(analysis: Analysis) -> list[str]:
    steps = counted(lesson_of(analysis.project).steps, "Checking the lesson")
    pages = enumerate((write_page(step, analysis.cache) for step in steps), 1)
    return [f"Step {number}: {fault}" for number, page in pages for fault in page.faults]


def draft_page(step: LessonStep) -> Page:
    """The words alone, at no cost, to read while the figures are computed."""
    paragraphs = (PLACEHOLDER.sub("…", text) for text, is_formula in _split(step.text) if not is_formula)
    return Page(step, tuple(paragraphs), PLACEHOLDER.sub("…", step.task), (), ())


def _split(text: str) -> Iterator[tuple[str, bool]]:
    """The paragraphs and the formulas, which stand between double dollar signs."""
    for index, part in enumerate(re.split(r"\$\$(.+?)\$\$", text, flags=re.DOTALL)):
        pieces = [part] if index % 2 else re.split(r"\n\s*\n", part)
        yield from ((piece.strip(), bool(index % 2)) for piece in pieces if piece.strip())


class Writer:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.faults: list[str] = []

    def fill(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda match: self._figure(match[1]), text).strip()

    def passages(self, text: str) -> Iterator[Passage]:
        for part, is_formula in _split(text):
            if not is_formula:
                if inline := _INLINE_FORMULA.search(part):
                    self.faults.append(f"{inline[0]} is shown as typed. A formula needs two dollar signs at each end.")
                yield self.fill(part)
                continue
            # In LaTeX, a bare comma is followed by a space and a percent sign starts a comment.
            source = PLACEHOLDER.sub(lambda m: self._figure(m[1]).replace(",", "{,}").replace("%", r"\%"), part)
            try:
                yield typeset(source)
            except Refusal as refusal:
                self.faults.append(refusal.note.text)

    def ask(self, question: Question) -> Asked:
        key = self.fill(question.answer) if question.kind == "number" else question.answer
        if question.kind == "number" and read_number(key) is None:
            self.faults.append(f"The answer to “{question.prompt}” is not a number, so it cannot be checked.")
        return Asked(question, self.fill(question.prompt), key, self.fill(question.explanation))

    def _figure(self, placeholder: str) -> str:
        try:
            return figure_text(self._analysis, placeholder)
        except Refusal as refusal:
            self.faults.append(f"[[{placeholder}]] has no value. {refusal.note.text}")
            return wording.NO_VALUE
