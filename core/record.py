"""The first section of every report, which says how its numbers were made."""

from collections.abc import Iterator, Sequence

from core import __version__, wording
from core.analysis import Analysis
from core.blocks import Block, Cell, Table, cell
from core.encoding import term_name
from core.evaluation.splits import Judge
from core.export.document import Section
from core.notes import Note, Refusal
from core.options import Number

MADE_WITH = f"Classifier Lab {__version__}"


def note_texts(blocks: Sequence[Block]) -> set[str]:
    return {block.text for block in blocks if isinstance(block, Note)}


def record(analysis: Analysis, sections: Sequence[Section] = ()) -> Section:
    """What someone would need to get the same numbers again, and what they should know before trusting them."""
    said = note_texts([block for section in sections for block in section.blocks])
    on_data = [note for note in analysis.prepared.table.notes if note.text not in said]
    notes = {note.text: note for note in (*on_data, *analysis.notes())}
    return Section("Record", [Table("", ("", ""), list(facts(analysis))), *cost_tables(analysis), *notes.values()])


def facts(analysis: Analysis) -> Iterator[tuple[str, str]]:
    project, split = analysis.project, analysis.project.split
    data = project.data
    yield "Data", f"{data.name}: {wording.plural(data.rows, 'row')}, {wording.plural(len(data.columns), 'column')}"
    yield "Fingerprint", f"SHA-256 {data.fingerprint}"
    steps = (f"{number}. {step.describe()}" for number, step in enumerate(analysis.prepared.learned, 1))
    yield "Preparation", "\n".join(steps) or "None"
    if project.response.weights:
        yield "Weights", project.response.weights
    try:
        yield "Rows", _rows(analysis)
        yield "Response", _response(analysis)
        yield "Model", "\n".join(describe_model(analysis))
        yield "Decision", _decision(analysis)
        judged = analysis.scores().label
    except Refusal:
        judged = split.describe()
    yield "Judged on", judged[0].upper() + judged[1:]
    if split.judge is Judge.FILE and split.test is not None:
        yield "Test fingerprint", f"SHA-256 {split.test.fingerprint}"
    yield "Seed", str(split.seed)
    yield "Made with", MADE_WITH


def _rows(analysis: Analysis) -> str:
    source, kept, used = analysis.project.data.rows, analysis.data.rows, len(analysis.design.y)
    missing = analysis.completeness.dropped
    weightless = int((analysis.completeness.complete & (analysis.weights == 0)).sum())
    reasons = {
        "filtered out": source - kept,
        "left out for missing values": missing,
        "of weight zero": weightless,
        "held out for testing": kept - missing - weightless - used,
    }
    left_out = ", ".join(f"{amount:,} {reason}" for reason, amount in reasons.items() if amount)
    return f"{used:,} fitted; {left_out or 'none left out'}"


def _response(analysis: Analysis) -> str:
    design = analysis.design
    shares = (f"{label} ({wording.percent(share)})" for label, share in zip(design.classes, design.shares, strict=True))
    event = f". The event is {design.classes[design.event]}" if len(design.classes) == 2 else ""
    return f"{design.response}: {wording.listing(shares, 12)}{event}"


def describe_model(analysis: Analysis) -> tuple[str, str]:
    """The method with its options, and the formula in full."""
    return _method(analysis), _formula(analysis)


def _method(analysis: Analysis) -> str:
    settings = analysis.settings
    chosen = [
        f"{option.label}: {_setting(settings[option.id])}"
        for option in analysis.method.options
        if (option.when is None or option.when(settings))
        and settings[option.id] != "none"
        and (settings[option.id] or option.default or (isinstance(option, Number) and option.automatic))
    ]
    return analysis.method.label + (f" ({'; '.join(chosen)})" if chosen else "")


def _setting(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(f"{label} {wording.short(share)}" for label, share in value)
    if isinstance(value, bool):
        return "on" if value else "off"
    return "automatic" if value is None else str(value)


def _formula(analysis: Analysis) -> str:
    model = analysis.model
    references = "".join(
        f"; {name} against {level}" for name, level in model.references.items() if name in model.predictors
    )
    return f"{analysis.project.response.column} ~ {' + '.join(map(term_name, model.terms))}{references}"


def _decision(analysis: Analysis) -> str:
    decision, design = analysis.project.decision, analysis.design
    if len(design.classes) == 2:
        rule = f"{design.classes[design.event]} when its probability is above {wording.short(decision.threshold, 6)}"
    else:
        rule = "The class of least expected cost" if decision.costs else "The most probable class"
    if decision.population and decision.population_shares(design.classes) is not None:
        label, share = decision.population
        rule += f"\nProbabilities are corrected to a population that is {wording.short(100 * share)}% {label}"
    return rule


def cost_tables(analysis: Analysis) -> Iterator[Table]:
    if not analysis.project.decision.costs:
        return
    try:
        classes = analysis.design.classes
    except Refusal:
        return
    costs = analysis.project.decision.cost_matrix(classes)
    rows: list[list[str | Cell]] = [
        [name, *(cell(cost, lambda value: f"{value:z,.12g}") for cost in row)]
        for name, row in zip(classes, costs, strict=True)
    ]
    yield Table("Costs", ["Predicted", *(f"Truly {name}" for name in classes)], rows)
