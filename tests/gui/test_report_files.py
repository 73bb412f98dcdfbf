"""Reports as files. The PDF is read back by Poppler."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import asdict

import pytest
from python_calamine import CalamineWorkbook

from classifier_gui import theme
from classifier_gui.cli import main
from classifier_gui.export.pages import paginate
from classifier_gui.export.reports import drawer_for, write_file
from classifier_gui.export.strips import Label, Plot
from classifier_gui.export.turns import finish
from core.blocks import Table, Text, cell
from core.export import paper
from core.export.document import PAGE_WIDTH, Document, Section
from core.figures import Axis, Figure, Line
from core.samples import find_sample
from core.storage.project_file import save_project

FIGURE = Figure("A figure", Axis("across"), Axis("up"), [Line([0, 1], [0, 1])], caption="Its caption")


def pdf_pages(path):
    if shutil.which("pdftotext") is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("pdftotext is not on the PATH")
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True, encoding="utf-8").stdout
    return text.split("\f")[:-1]


def pages_of(*sections):
    return finish(paginate(Document("Title", "Subtitle", sections)))


def labels_on(page):
    return [mark for _, strip in page[:-1] for mark in strip.marks if isinstance(mark, Label)]


def test_paper_has_the_colours_in_which_figures_are_drawn():
    assert paper.COLORS.items() <= asdict(theme.LIGHT).items()


def test_no_heading_is_orphaned_and_no_figure_is_split():
    for lines in range(25, 56):
        pages = pages_of(Section("Words", [Text("line\n" * lines)]), Section("Plots", [Text("Lead in."), FIGURE]))
        (page,) = (page for page in pages.pages if "Plots" in [label.text for label in labels_on(page)])
        assert any(isinstance(mark, Plot) for _, strip in page for mark in strip.marks)
        for *strips, (footer, _) in pages.pages:
            assert all(corner.y() + strip.height < footer.y() for corner, strip in strips)


@pytest.mark.parametrize("columns", [3, 11, 40])
def test_wide_tables_fit_and_lose_no_cell(columns):
    row = [cell(1000 * at + 0.5, lambda value: f"{value:,.2f}") for at in range(columns)]
    table = Table("Wide", ["Term", *(f"A long header {at}" for at in range(columns))], [["name " * 30, *row]])
    labels = [label for page in pages_of(Section("", [table])).pages for label in labels_on(page)]
    assert all(0 <= label.baseline.x() <= PAGE_WIDTH - label.type.width(label.text) for label in labels)
    assert {each.text for each in row} <= {label.text for label in labels}


def test_a_long_table_runs_over_numbered_pages_under_its_header(tmp_path):
    rows = [[f"<b>row{n}", cell(n)] for n in range(100)] + [["tall\n" * 90, cell(1)]]
    path, document = tmp_path / "long.pdf", Document("Title", "", [Section("Long", [Table("", ["Name", "N"], rows)])])
    write_file(path, finish(drawer_for(path)(document)))
    pages = pdf_pages(path)
    assert all(f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, 1))
    assert all("Name" in page for page in pages if "<b>row" in page)
    assert re.findall(r"<b>row(\d+)", "".join(pages)) == [str(n) for n in range(100)]
    assert "".join(pages).count("tall") == 90


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("project") / "cars.clab"
    save_project(find_sample("Carseats").open(), path)
    return path


def test_the_command_line_writes_a_pdf_with_no_display(saved, tmp_path):
    bare = {name: value for name, value in os.environ.items() if not re.search("DISPLAY|^QT_", name)}
    command = [sys.executable, "-m", "classifier_gui.cli", "report", saved, "--out", tmp_path / "r.pdf", "--json"]
    done = subprocess.run(command, env=bare, capture_output=True, check=True)
    text = "".join(pdf_pages(tmp_path / "r.pdf"))
    assert all(title in text for title in json.loads(done.stdout)["sections"])
    assert "Bad|Medium" in text


def test_the_web_page_needs_no_other_file(saved, tmp_path):
    assert main(["report", str(saved), "--out", str(tmp_path / "r.HTML")]) == 0
    html = (tmp_path / "r.HTML").read_text(encoding="utf-8")
    assert set(re.findall(r'(?:src="|href="|url\()(#|[a-z]+:|.)', html)) == {"#", "data:"}
    assert "data:image/png;base64,iVBOR" in html


def test_the_numbers_of_a_table_can_be_copied_from_the_pdf(saved, tmp_path):
    assert main(["report", str(saved), "--out", str(tmp_path / "r.pdf")]) == 0
    text = "".join(pdf_pages(tmp_path / "r.pdf"))
    assert re.search(r"Price +-?\d\.\d+ +\d\.\d+", text)
    assert not re.search("[\ue000-\uf8ff]", text)  # Where a font keeps its alternate glyphs.


def test_the_workbook_has_a_sheet_for_each_section(saved, tmp_path, capsys):
    assert main(["report", str(saved), "--out", str(tmp_path / "r.xlsx"), "--json"]) == 0
    with CalamineWorkbook.from_path(tmp_path / "r.xlsx") as book:
        assert book.sheet_names == json.loads(capsys.readouterr().out)["sections"]


@pytest.mark.parametrize(
    ("out", "cause"), [("r.docx", ".html, .pdf or .xlsx"), ("absent/r.pdf", "could not be written")]
)
def test_a_bad_destination_is_refused(saved, tmp_path, capsys, out, cause):
    assert main(["report", str(saved), "--out", str(tmp_path / out)]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.rglob("*r.*"))
