"""The Data tab, through the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from classifier_gui.models.grid import number_format
from core.data.condition import Condition
from core.data.dataset import Column, Dataset
from core.data.steps import Filter
from core.notes import Note, warning
from core.project import Project
from core.starting import start_project
from tests.gui.driver import LEFT, cells
from tests.helpers import column, table


def small():
    return table(x=[2.5, None, -1, 10.25], group=["b", "a", None, "a"])


def click_header(app, place):
    header = app.page.rows.grid.header
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(place) + 20, 10))
    app.settle()


def row_numbers(app):
    model = app.page.rows.grid.model()
    return [model.headerData(row, Qt.Orientation.Vertical) for row in range(model.rowCount())]


def press(app, key):
    QTest.keyClick(app.page.rows.grid, key, Qt.KeyboardModifier.ControlModifier)
    app.settle()


def test_sorting_cycles_and_rows_keep_their_numbers_in_the_file(app):
    app.open(Project(small(), steps=(Filter(Condition("group", "present")),)))
    assert cells(app.page.rows.grid) == [["2.50", "b"], ["missing", "a"], ["10.25", "a"]]
    seen = []
    for place in (0, 0, 1, 1, 1):
        click_header(app, place)
        seen.append("".join(row_numbers(app)))
    assert seen == ["142", "412", "241", "124", "124"]


def test_the_summary_follows_the_cell_clicked_and_copy_follows_the_sort(app):
    app.open(Project(small()))
    grid, panel = app.page.rows.grid, app.page.rows.panel
    assert "Median\n2.5" in app.text(panel)
    click_header(app, 0)
    app.click_cell(grid, 1, 1)
    assert "group\nCategorical, 4 rows" in app.text(panel)
    press(app, Qt.Key.Key_C)
    assert QApplication.clipboard().text() == "b"
    press(app, Qt.Key.Key_A)
    press(app, Qt.Key.Key_C)
    assert QApplication.clipboard().text() == "x\tgroup\n-1\t\n2.5\tb\n10.25\ta\n\ta"


def test_only_the_cells_on_screen_are_read(app, monkeypatch):
    values = np.arange(1_000_000.0)
    app.open(Project(Dataset("big", tuple(Column.numeric(f"x{n}", values) for n in range(300)))))
    grid, read = app.page.rows.grid, []
    text = grid.cells.text
    monkeypatch.setattr(grid.cells, "text", lambda *place: read.append(place) or text(*place))
    app.click_cell(grid, 0, 0)
    for key in (Qt.Key.Key_End, Qt.Key.Key_A):
        press(app, key)
    QTest.keyClick(grid, Qt.Key.Key_Z)
    grid.grab()
    assert (999_999, 299) in read
    assert len(read) < 5_000
    press(app, Qt.Key.Key_C)
    assert "at most" in app.dialog.text()


def test_the_readers_notes_are_in_view(app):
    notes = (Note("The totals row was left out."), warning("<b>x</b> had a stray word."))
    app.open(Project(replace(small(), notes=notes)))
    assert [app.text().count(note.text) for note in notes] == [1, 1]
    app.click("See all notes")
    assert notes[0].text in app.text(app.page)
    app.click("Columns")
    assert [cells(view)[0][0] for view in app.tables()] == ["x", "group"]


def test_the_rows_of_a_confusion_cell_follow_the_threshold(app):
    app.open_sample("Default")
    matrix = app.tables(app.bench.decision)[0]
    app.click_cell(matrix, 1, 2)
    rows = app.page.rows
    assert rows.heading.text() == "105 rows predicted Yes, truly Yes"
    app.drag_threshold(0.5, 0.2)
    assert rows.grid.model().rowCount() == int(cells(matrix)[1][2]) > 105
    click_header(app, 2)
    assert {row[0] for row in cells(rows.grid)} == {"Yes"}
    app.click("Show all rows")
    assert rows.grid.model().rowCount() == 10_000


def test_another_table_starts_afresh(app):
    app.open(Project(small()))
    click_header(app, 0)
    app.open(start_project(table(x=[3, 1, 2])))
    assert row_numbers(app) == ["1", "2", "3"]
    app.edit(lambda project: project.with_step(Filter(Condition("x", ">", ("9",)))))
    assert "0 rows" in app.text(app.page.rows.panel)


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([2007, 2008], ["2007", "2008"]),
        ([44361.625074, 729.5], ["44,361.625", "729.500"]),
        ([1e-9, 2.5e-9], ["1.00000e-09", "2.50000e-09"]),
        ([1e9 + 0.001, 1e9 + 0.002], ["1,000,000,000.001", "1,000,000,000.002"]),
        ([50, 60, 1e-12], ["50.0000", "60.0000", "1e-12"]),
    ],
)
def test_a_column_has_one_number_format_that_hides_nothing(values, shown):
    assert list(map(number_format(column("x", values)), values)) == shown
