"""A lesson on paper: each step with its figures and questions, and none of the answers."""

from collections.abc import Iterator
from itertools import count

from core.analysis import Analysis
from core.blocks import Block, Text
from core.export.document import Document, Section, printable
from core.lessons.editing import lesson_of
from core.lessons.hand_in import has_questions
from core.lessons.pages import Page, write_page
from core.notes import warning
from core.progress import counted
from core.record import MADE_WITH
from core.results import find_result, result_on_show


def build_handout(analysis: Analysis) -> Document:
    lesson = lesson_of(analysis.project)
    numbers = count(1)
    sections = [
        Section(
            step.title, list(_blocks(write_page(step, analysis.cache), Analysis(step.state, analysis.cache), numbers))
        )
        for step in counted(lesson.steps, "Writing the handout")
    ]
    if has_questions(lesson):
        sections.insert(0, Section("", [Text("Name:", "formula")]))
    return Document(lesson.title, lesson.summary, sections, MADE_WITH)


def _blocks(page: Page, analysis: Analysis, numbers: Iterator[int]) -> Iterator[Block]:
    for passage in page.passages:
        yield Text(passage) if isinstance(passage, str) else Text(passage.source, "math")
    yield from map(warning, page.faults)
    if result := result_on_show(analysis, analysis.project.view.tab):
        yield from printable(result.blocks(analysis))
    if page.step.matrix:
        yield from printable(find_result("decision").blocks(analysis))
    if page.task:
        yield Text(f"Try it on screen. {page.task}", "formula")
    for asked in page.questions:
        choices = "\n".join(f"○  {choice}" for choice in asked.question.choices)
        room = {"choice": choices, "number": "Answer:", "text": "Answer:\n\n\n "}[asked.question.kind]
        yield Text(f"Question {next(numbers)}. {asked.prompt}\n{room}", "formula")
