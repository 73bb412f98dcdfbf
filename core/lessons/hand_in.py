"""A student's answers, as the last section of their report."""

from collections.abc import Iterator

from core import wording
from core.analysis import Analysis
from core.blocks import Block, Text
from core.export.document import Section
from core.lessons.pages import Writer
from core.lessons.questions import Answer


def answers_section(analysis: Analysis) -> Iterator[Section]:
    """Nothing, without questions. It never gives the right answers, and marks only those that were checked."""
    lesson, work = analysis.project.lesson, analysis.project.work
    blocks: list[Block] = []
    answered, total, markable, right_ones, at_once = 0, 0, 0, 0, 0
    for number, step in enumerate(lesson.steps if lesson else (), 1):
        writer = Writer(Analysis(step.state, analysis.cache))
        if step.questions:
            blocks.append(Text(f"Step {number}. {step.title}", "heading"))
        for question in step.questions:
            answer = work.answer_to(question.id)
            right = question.is_right(answer.text, writer.fill(question.answer)) if answer.checked else None
            blocks.append(Text(writer.fill(question.prompt)))
            if answer.text.strip():
                blocks.append(Text(answer.text.strip(), "formula"))
                answered += 1
            blocks.append(Text(_verdict(answer, right, question.kind == "text"), "caption"))
            total, markable = total + 1, markable + (question.kind != "text")
            right_ones, at_once = right_ones + bool(right), at_once + bool(right and len(answer.tries) == 1)
    if total:
        tally = f"{answered} of {wording.plural(total, 'question')} answered"
        if markable:
            tally += f"; {right_ones} right of the {markable} that can be marked, {at_once} at the first try"
        yield Section("Answers", blocks, f"{work.student.strip() or 'No name given'}: {tally}")


def _verdict(answer: Answer, right: bool | None, free_text: bool) -> str:
    if not answer.text.strip():
        return "Not answered."
    unmarked = "For the instructor to read." if free_text else "Not checked."
    verdict = {True: "Right.", False: "Not right.", None: unmarked}[right]
    earlier = answer.tries[:-1] if answer.checked else answer.tries
    return f"{verdict} Tried before: {wording.listing(f'“{text}”' for text in earlier)}." if earlier else verdict
