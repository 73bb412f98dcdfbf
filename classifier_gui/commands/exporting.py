"""Commands that take results out: to the clipboard, to files, into the report, and as code."""

import threading
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from classifier_gui.commands import Command, command
from classifier_gui.dialogs.base import choose_destination
from classifier_gui.export import figures
from classifier_gui.export.turns import Drawing, Turns
from core.blocks import Table
from core.export import tables
from core.export.document import PAGE_WIDTH, Document, Section
from core.export.html import as_clipboard_html
from core.export.workbook import as_workbook
from core.figures import Figure
from core.progress import checkpoint
from core.project import Project, ReportItem
from core.record import MADE_WITH
from core.report import adding, build_report, item_for, report_items

if TYPE_CHECKING:
    from classifier_gui.export.reports import Rest
    from classifier_gui.window import Window

TABLE_FILES = {".csv": "CSV table", ".xlsx": "Excel workbook"}
FIGURE_FILES = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
REPORT_FILES = {".pdf": "PDF document", ".html": "Web page", ".xlsx": "Excel workbook"}


@command("copy-block")
def copy_block(window: "Window", block: Table | Figure) -> None:
    if isinstance(block, Figure):
        QGuiApplication.clipboard().setImage(figures.figure_image(block, _size_alone(block)))
        window.say("Copied the figure.")
        return

    def copy(forms: tuple[str, str]) -> None:
        content = QMimeData()
        content.setText(forms[0])
        content.setHtml(forms[1])
        QGuiApplication.clipboard().setMimeData(content)
        window.say("Copied the table.")

    window.run("Copying", lambda: (tables.as_tab_separated(block), as_clipboard_html(block)), copy, channel="copy")


@command("copy-markdown")
def copy_markdown(window: "Window", table: Table) -> None:
    QGuiApplication.clipboard().setText(tables.as_markdown(table))
    window.say("Copied the table as Markdown.")


@command("copy-latex")
def copy_latex(window: "Window", table: Table) -> None:
    QGuiApplication.clipboard().setText(tables.as_latex(table))
    window.say("Copied the table as LaTeX.")


@command("save-block")
def save_block(window: "Window", block: Table | Figure) -> None:
    def save(path: Path) -> None:
        suffix = path.suffix.lower()
        _write(window, path, _table_file(block, suffix) if isinstance(block, Table) else _figure_file(block, suffix))

    noun, kinds = ("table", TABLE_FILES) if isinstance(block, Table) else ("figure", FIGURE_FILES)
    choose_destination(window, f"Save the {noun}", block.title or noun, kinds, save)


def _size_alone(figure: Figure) -> figures.Size:
    return PAGE_WIDTH, max(figure.height, 440)


def _table_file(table: Table, suffix: str) -> "Rest":
    if suffix == ".csv":
        # Without the byte order mark, Excel would not read it as UTF-8.
        return lambda: tables.as_csv(table).encode("utf-8-sig")
    section = Section(table.title or "Table", [replace(table, title="")])
    return partial(as_workbook, Document(section.title, "", [section], MADE_WITH), {})


def _figure_file(figure: Figure, suffix: str) -> "Rest":
    if suffix == ".png":
        return partial(figures.png_of, figures.figure_image(figure, _size_alone(figure)))
    content = (figures.figure_svg if suffix == ".svg" else figures.figure_pdf)(figure, _size_alone(figure))
    return lambda: content


def _write(window: "Window", path: Path, rest: "Rest") -> None:
    from classifier_gui.export.reports import write_file

    window.run("Saving", partial(write_file, path, rest), lambda _: window.say(f"Saved {path.name}."))


@command("add-to-report")
def add_to_report(window: "Window", what: str | ReportItem) -> None:
    """A result by its id, or a note."""
    item = item_for(window.workspace.project, what) if isinstance(what, str) else what

    def add(items: tuple[ReportItem, ...]) -> None:
        def edit(project: Project) -> Project:
            return replace(project, report=adding(items if project.report is None else project.report, item))

        window.workspace.edit(edit, "Add to report")
        again = "The report has this already, and follows the model as it changes. To keep two, duplicate the model."
        window.say(again if item.model and item in items else "Added to the report.")

    window.analyse(report_items, add)


def export_document(window: "Window", document: Document, path: Path) -> None:
    """Draw on the window's thread, a figure at a time, and write on the worker."""
    from classifier_gui.export.reports import drawer_for

    drawer, turns, ended = drawer_for(path), Turns(window), threading.Event()

    def draw() -> Drawing["Rest"]:
        try:
            return (yield from drawer(document))
        finally:
            ended.set()
            turns.deleteLater()

    def wait() -> None:
        """A job that lasts as long as the drawing gives it a progress bar and Cancel."""
        while not ended.wait(0.05):
            checkpoint()

    window.run("Drawing the report", wait, lambda _: None)
    window.jobs.stopped.connect(turns.abandon)
    window.closed.connect(turns.abandon)
    turns.run(draw(), partial(_write, window, path))


def _report_command(suffix: str, label: str, rank: int) -> Command:
    def ask(window: "Window", _: object) -> None:
        def export(path: Path) -> None:
            window.analyse(build_report, partial(export_document, window, path=path), "Writing the report")

        project = window.workspace.project
        stem = f"{Path(project.data.name).stem} report"
        if project.lesson:  # A class's hand-ins end up in one folder.
            stem = f"{project.work.student} - {project.lesson.title}".lstrip(" -")
        choose_destination(window, "Export the report", stem, {suffix: REPORT_FILES[suffix]} | REPORT_FILES, export)

    return command(f"export-report-{suffix[1:]}", label, menu="File/Export", rank=rank)(ask)


export_pdf = _report_command(".pdf", "Report as &PDF…", 10)
export_html = _report_command(".html", "Report as a &web page…", 11)
export_workbook = _report_command(".xlsx", "Report as an E&xcel workbook…", 12)


@command("show-code", "Model as R, Python or S&QL…", menu="File/Export", rank=900)
def show_code(window: "Window", _: object) -> None:
    from classifier_gui.dialogs.code import CodeDialog

    CodeDialog(window).open()
