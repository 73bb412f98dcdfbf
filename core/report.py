"""A project's report: its record, then a section for each result or note."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.analysis import Analysis
from core.blocks import Block, Table, Text
from core.export.document import Document, Section, printable
from core.figures import Figure
from core.lessons.editing import state_of
from core.lessons.hand_in import answers_section
from core.notes import Note, Refusal, warning
from core.progress import counted
from core.project import Project, ReportItem, View
from core.record import MADE_WITH, cost_tables, describe_model, facts, note_texts, record
from core.results import all_results, find_result
from core.results.contract import TABS, Tab

_OWN_FACTS = ("Data", "Preparation", "Model", "Decision", "Judged on")


def report_items(analysis: Analysis) -> tuple[ReportItem, ...]:
    """The user's list, or else the standard results that apply. Those follow the model and settings on show."""
    if analysis.project.report is not None:
        return analysis.project.report
    if analysis.project.lesson and analysis.project.lesson.edition != "draft":
        return ()  # A hand-in is the answers, and whatever the student chooses to add.
    alone = len(analysis.project.models) == 1
    standard = (result for result in all_results() if result.standard and not (alone and result.tab is Tab.COMPARE))
    # The decision panel's confusion matrix opens the evaluation.
    tabs: list[Tab] = list(TABS)
    tabs.insert(tabs.index(Tab.EVALUATE), Tab.DECISION)
    ordered = sorted(standard, key=lambda result: tabs.index(result.tab))
    return tuple(ReportItem(result.id) for result in ordered if result.applies_to(analysis))


def item_for(project: Project, result_id: str) -> ReportItem:
    """A result as it is set up now."""
    if project.lesson:
        return ReportItem(result_id, state=replace(state_of(project), view=View(settings=project.view.settings)))
    return ReportItem(result_id, project.model.name, project.view.settings)


def adding(items: tuple[ReportItem, ...], item: ReportItem) -> tuple[ReportItem, ...]:
    """The item goes last, unless the report shows the same already. Then it takes that place, and fixes its set-up."""
    for index, old in enumerate(items):
        if item.result and replace(old, text="") in (item, ReportItem(item.result)):
            return (*items[:index], replace(item, text=old.text), *items[index + 1 :])
    return (*items, item)


def item_title(item: ReportItem) -> str:
    if item.result:
        return next((result.title for result in all_results() if result.id == item.result), item.result)
    heading, body = split_note(item.text)
    return heading or body.partition("\n")[0]


def split_note(text: str) -> tuple[str, str]:
    """A note's heading, which is a first line that starts with #, and its body."""
    first, _, rest = text.partition("\n")
    return (first[2:].strip(), rest.strip()) if first.startswith("# ") else ("", text.strip())


def join_note(heading: str, body: str) -> str:
    heading, body = " ".join(heading.split()), body.strip()
    return f"# {heading}\n{body}" if heading or body.startswith("# ") else body


def build_report(analysis: Analysis) -> Document:
    """The record is the first section, and each of `report_items` makes one more. A lesson's answers come last."""
    sections = [section_of(analysis, item) for item in counted(report_items(analysis), "Writing the report")]
    answers, first = list(answers_section(analysis)), record(analysis, sections)
    # The score goes on the first page too, for someone with a pile of these to mark.
    first = replace(first, blocks=[*(Text(f"{each.subtitle}.", "lead") for each in answers), *first.blocks])
    return titled(analysis, [first, *_without_repeats(analysis, sections), *answers])


def titled(analysis: Analysis, sections: Sequence[Section]) -> Document:
    project = analysis.project
    title = f"Predicting {project.response.column}" if project.response.column else project.data.name
    subtitle = f"{analysis.method.label} on {project.data.name}"
    if project.lesson:
        title, subtitle = project.lesson.title, " · ".join(filter(None, [project.work.student.strip(), subtitle]))
    return Document(title, subtitle, sections, MADE_WITH)


def section_of(analysis: Analysis, item: ReportItem) -> Section:
    if not item.result:
        heading, body = split_note(item.text)
        return Section(heading, _paragraphs(body))
    if item.state:
        return _as_it_was(Analysis(item.state, analysis.cache), replace(item, state=None))
    project = analysis.project
    try:
        result = find_result(item.result)
    except Refusal as refusal:
        return Section(item.result, [refusal.note])
    said = _paragraphs(item.text)
    if item.model:
        if item.model not in (model.name for model in project.models):
            return Section(result.title, [*said, warning(f"The model “{item.model}” has been removed.")])
        as_added = replace(project, current=item.model, view=replace(project.view, settings=item.settings))
        analysis = Analysis(as_added, analysis.cache)
    of_one_among_several = item.model and len(project.models) > 1 and result.tab is not Tab.COMPARE
    subtitle = f"Model: {analysis.model.name}" if of_one_among_several else ""
    if not result.applies_to(analysis):
        return Section(result.title, [*said, Note("This result does not apply to the model as it is now.")], subtitle)
    blocks = [*said, *(_untitled(block, result.title) for block in printable(result.blocks(analysis)))]
    if analysis.model != project.model:
        # The record covers only the model on show, and no model's warnings may go unsaid.
        subtitle = ". ".join([f"Model: {analysis.model.name}", *describe_model(analysis)])
        blocks += _unsaid_warnings(analysis, blocks)
    return Section(result.title, blocks, subtitle)


def _as_it_was(analysis: Analysis, item: ReportItem) -> Section:
    """The record describes another state, so the section gives its own."""
    section = section_of(analysis, item)
    own = [(name, text) for name, text in facts(analysis) if name in _OWN_FACTS and text != "None"]
    subtitle = ". ".join(f"{name}: {text}".replace("\n", "; ") for name, text in own)
    blocks = [*section.blocks, *cost_tables(analysis), *_unsaid_warnings(analysis, section.blocks)]
    return Section(section.title, blocks, subtitle)


def _unsaid_warnings(analysis: Analysis, blocks: Sequence[Block]) -> list[Note]:
    said = note_texts(blocks)
    return [note for note in analysis.notes() if note.level != "info" and note.text not in said]


def _paragraphs(text: str) -> list[Text]:
    return [Text(paragraph.strip()) for paragraph in text.split("\n\n") if paragraph.strip()]


def _untitled(block: Block, heading: str) -> Block:
    return replace(block, title="") if isinstance(block, Table | Figure) and block.title == heading else block


def _without_repeats(analysis: Analysis, sections: Sequence[Section]) -> Iterator[Section]:
    """A refusal is said once, in the record. Sections that are left with nothing say so briefly."""
    refusals = {note.text for note in analysis.notes() if note.level == "error"}
    for section in sections:
        blocks = [block for block in section.blocks if not (isinstance(block, Note) and block.text in refusals)]
        if len(blocks) < len(section.blocks):
            blocks.append(Text("Not available, for the reason given at the top of the report.", "caption"))
        yield replace(section, blocks=blocks)
