"""Commands that write predictions to a file."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from classifier_gui.commands import command
from classifier_gui.commands.exporting import TABLE_FILES
from classifier_gui.commands.importing import Import, choose_table
from classifier_gui.dialogs.base import choose_destination
from core.analysis import Analysis
from core.blocks import Block
from core.data.readers.options import Ambiguous, ReadOptions
from core.notes import Refusal

if TYPE_CHECKING:
    from classifier_gui.window import Window


@command("score-file", "&Score a file…", menu="Model", rank=410)
def score_file(window: "Window", _: None) -> None:
    """Whatever can be refused is refused early: a model that cannot be fitted, and then an absent column."""

    def fitted(analysis: Analysis) -> Analysis:
        analysis.fit  # noqa: B018
        return analysis

    window.analyse(fitted, lambda analysis: choose_table(window, "Score a file", partial(_score, window, analysis)))


def _score(window: "Window", analysis: Analysis, source: Path) -> None:
    from classifier_gui.dialogs.scored import ScoredDialog
    from core.data.reading import WORKBOOK_SUFFIXES
    from core.scoring.new_rows import Scoring

    def check(options: ReadOptions) -> ReadOptions:
        Scoring(analysis, source, options).check_columns()
        return options

    def ask_where(options: ReadOptions) -> None:
        first = ".xlsx" if source.suffix.lower() in WORKBOOK_SUFFIXES else ".csv"
        kinds = {first: TABLE_FILES[first]} | TABLE_FILES
        choose_destination(window, "Save the scored rows", f"{source.stem} scored", kinds, partial(write, options))

    def write(options: ReadOptions, target: Path) -> None:
        def work() -> tuple[list[Block], str]:
            scoring = Scoring(analysis, source, options)
            scoring.write(target)
            lead, *tables = scoring.blocks()
            notes = scoring.notes()
            grave = [note for note in notes if note.level != "info"]
            return [lead, *grave, *tables, *(note for note in notes if note.level == "info")], scoring.in_words()

        def refused(refusal: Refusal) -> None:
            if isinstance(refusal, Ambiguous):  # It can come to light far down the file.
                reading.ask(options, refusal)
            else:
                window.tell(refusal.note)

        window.jobs.submit(
            target, work, lambda found: ScoredDialog(window, target, *found).open(), refused, label="Scoring"
        )

    reading = Import(window, source, check, ask_where)
    reading.load()


@command("export-out-of-fold", "Rows with &out-of-fold predictions…", menu="File/Export", rank=410)
def export_out_of_fold(window: "Window", _: None) -> None:
    from core.scoring import out_of_fold

    def export(path: Path) -> None:
        window.analyse(
            lambda analysis: out_of_fold.export_out_of_fold(analysis, path),
            lambda _: window.say(f"Wrote {path.name}."),
            "Exporting",
        )

    stem = f"{Path(window.workspace.project.data.name).stem} out-of-fold"
    choose_destination(window, "Export the rows with their predictions", stem, TABLE_FILES, export)
