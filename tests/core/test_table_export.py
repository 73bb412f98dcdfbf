import csv
import io
import zipfile
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook

from core import wording
from core.blocks import Cell, Table, Text, cell
from core.export.document import Document, Section
from core.export.grid import number_format
from core.export.html import as_clipboard_html, as_page
from core.export.tables import as_csv, as_latex, as_markdown, as_tab_separated
from core.export.workbook import as_workbook
from core.notes import Note

NUMBERS = Table(
    "Fit",
    ["Term", "Estimate", "p-value", "Share"],
    [
        ["a_b", cell(-1234.56789), cell(1e-9, wording.p_value), cell(0.125, wording.percent)],
        ["007", cell(float("nan")), cell(0.25, wording.p_value), Cell("3% ± 1", 0.03)],
    ],
)
TEXTS = ["<b>", "=1+1", "{=1+1}", "a'; --", 'tab\t"quote"', "two\nlines", "a|b `c` *d* \\", "<r>x</r>", "größe 数"]
AWKWARD = Table("<script>", ["<i>", "n"], [[text, cell(1)] for text in TEXTS], caption="<img src=x>")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append(text)


def sheets_of(*sections):
    content = as_workbook(Document("Title", "", sections), {})
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }, content


def test_the_clipboard_has_cells_as_they_are_shown():
    assert as_tab_separated(NUMBERS).splitlines()[1] == "a_b\t-1,235\t< 0.001\t12.5%"


def test_csv_has_numbers_in_full():
    assert as_csv(NUMBERS).splitlines()[1:] == ["a_b,-1234.56789,1e-09,0.125", "007,,0.25,3% ± 1"]


@pytest.mark.parametrize(("write", "separator"), [(as_csv, ","), (as_tab_separated, "\t")])
def test_delimited_text_keeps_its_shape_and_runs_no_formula(write, separator):
    rows = list(csv.reader(io.StringIO(write(AWKWARD), newline=""), delimiter=separator))
    assert [len(row) for row in rows] == [2] * (len(TEXTS) + 1)
    assert [rows[1][0], rows[2][0]] == ["<b>", "'=1+1"]


def test_markdown_renders_as_the_same_text():
    page = Page(MarkdownIt().enable("table").render(as_markdown(AWKWARD)))
    assert page.tags == {"table", "thead", "tbody", "tr", "th", "td"}
    assert {" ".join(text.split()) for text in TEXTS} <= set(page.texts)


def test_latex_escapes_commands_and_sets_signs():
    lines = [" ".join(line.split()) for line in as_latex(NUMBERS).splitlines()]
    assert r"\begin{tabular}{lrrr}" in lines
    assert r"a\_b & $-$1,235 & $<$ 0.001 & 12.5\% \\" in lines
    assert r"{[}a{]} \textbackslash{}input\{x\}" in as_latex(Table("", ["h"], [[r"[a] \input{x}"]]))


def test_html_shows_the_users_text_as_text():
    section = Section("<u>", [AWKWARD, Text("<em>"), Note("<s>")], "<q>")
    for html in (as_clipboard_html(AWKWARD), as_page(Document("<q>", "<q>", [section]), {})):
        page = Page(html)
        assert not page.tags & {"b", "i", "r", "u", "q", "s", "em", "img", "script"}
        assert set(TEXTS) <= set(page.texts)


def test_excel_is_told_which_pasted_cells_are_text():
    html = as_clipboard_html(NUMBERS)
    assert "mso-number-format:'\\@'\">007<" in html
    assert 'right">-1,235<' in html


def test_a_workbook_has_numbers_as_numbers_and_text_as_text():
    sheets, content = sheets_of(Section("One", [NUMBERS]), Section("Two", [AWKWARD]))
    assert ["a_b", -1234.56789, 1e-9, 0.125] in [row[:4] for row in sheets["One"]]
    assert {*TEXTS, "007"} <= {row[0] for sheet in sheets.values() for row in sheet}
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet2.xml")


def test_any_titles_make_valid_sheet_names():
    titles = ["a/b: [c]?", "History", "x" * 40, "X" * 40, "'", ""]
    sheets, _ = sheets_of(*(Section(title, [Text("words")]) for title in titles))
    assert list(sheets) == ["a b c", "History 2", "x" * 31, "X" * 29 + " 2", "Report"]


@pytest.mark.parametrize(
    ("text", "form"),
    [("-1,234.50", "#,##0.00"), ("3.3%", "0.0%"), ("3.033e-06", "0.000E+00"), ("< 0.001", '[<0.001]"< 0.001";0.000')],
)
def test_a_workbook_shows_the_same_digits(text, form):
    assert number_format(Cell(text, 1.0)) == form
