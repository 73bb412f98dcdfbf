"""What the results of this tab share: inputs that add models, and notes on those that are missing or in doubt."""

from collections.abc import Iterator
from dataclasses import replace

from core import wording
from core.analysis import Analysis
from core.blocks import Field
from core.evaluation.comparison import Comparison, duplicated_as, methods_that_apply, untried_methods
from core.forms import Form
from core.methods import find_method
from core.notes import Action, Edit, Note
from core.options import Choice


def offer_models(analysis: Analysis, form: Form) -> None:
    """Add the inputs that make more models out of the current one."""

    def duplicate(method: str) -> Edit:
        return lambda project: duplicated_as(project, [find_method(method)] if method else [])

    if not analysis.model.terms:
        return
    methods, untried = methods_that_apply(analysis), untried_methods(analysis)
    ids, labels = ("", *(m.id for m in methods)), ("Choose a method", *(m.label for m in methods))
    form.add(Field(Choice("duplicate", "Duplicate as", "", ids, labels), "", duplicate))
    if untried:
        form.add(Action("Fit every method", lambda project: duplicated_as(project, untried)))


def comparison_notes(comparison: Comparison) -> Iterator[Note]:
    """Why a model is missing or in doubt, and why rows are."""
    for entrant in comparison.entrants:
        name = entrant.model.name
        if entrant.assessment is not None:
            analysis = entrant.assessment.analysis
            notes = [note for note in (*analysis.fit.notes, *analysis.scores().notes) if note.level == "warning"]
            yield from (_about(name, f"{name}: {note.text}", note) for note in notes)
        elif entrant.refusal is not None:
            yield _about(name, f"{name} cannot be fitted. {entrant.refusal.text}", entrant.refusal)
    if comparison.gappy:
        yield Note(f"Rows that lack {wording.listing(comparison.gappy, joiner='or')} are left out for every model.")
    if comparison.trimmed:
        yield Note("Held-out rows that some model could not score are left out for every model.")


def _about(name: str, text: str, note: Note) -> Note:
    """A model's note, with fixes that go to that model and not to whichever is current."""

    def aimed(edit: Edit) -> Edit:
        return lambda project: edit(make_current(name)(project))

    fixes = tuple(fix if fix.edit is None else replace(fix, edit=aimed(fix.edit)) for fix in note.fixes)
    return Note(text, "warning", fixes)


def make_current(name: str) -> Edit:
    return lambda project: replace(project, current=name)
