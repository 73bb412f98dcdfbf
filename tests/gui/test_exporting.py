"""Taking results out through the window."""

import re
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from classifier_gui import theme
from classifier_gui.commands.exporting import export_document
from classifier_gui.export.turns import Turns
from core.blocks import Table, cell
from core.export.document import Document, Section
from core.figures import Axis, Figure, Line
from core.samples import find_sample
from tests.helpers import texts_of

TABLE = Table("Sizes", ["Name", "Size"], [["größe", cell(1.23456789)]])
FIGURE = Figure("Slope", Axis("across"), Axis("up"), [Line([0, 1], [0, 1], label="<b> & line")])


@pytest.fixture
def cars(app):
    app.open(find_sample("Auto").open())
    yield app
    QGuiApplication.clipboard().clear()


@pytest.fixture
def tab(cars):
    cars.show("report")
    return cars.page


def titles(tab):
    return [tab.outline.item(at).text() for at in range(tab.outline.count())]


def previewed(app):
    app.wait_until(lambda: app.page.feed.current and not app.page.preview.busy)
    return app.page.preview.document


def test_a_table_copies_for_word_and_excel_and_as_markup(cars):
    clipboard = QGuiApplication.clipboard()
    cars.run("copy-block", TABLE)
    assert clipboard.text() == "Name\tSize\ngröße\t1.235\n"
    assert ">1.235</td>" in clipboard.mimeData().html()
    cars.run("copy-markdown", TABLE)
    assert "| größe | 1.235 |" in clipboard.text()
    cars.run("copy-latex", TABLE)
    assert r"größe & 1.235 \\" in clipboard.text()


def test_a_figure_copies_light_and_at_print_quality_in_the_dark_theme(cars, monkeypatch):
    monkeypatch.setattr(theme.themes, "current", theme.DARK)
    cars.run("copy-block", FIGURE)
    image = QGuiApplication.clipboard().image()
    assert image.pixelColor(2, 2).name() == "#ffffff"
    assert round(image.dotsPerMeterX() * 0.0254) == 300
    down_the_middle = {image.pixelColor(image.width() // 2, y).name() for y in range(image.height())}
    assert theme.LIGHT.accent in down_the_middle


def test_blocks_save_in_each_format(cars, tmp_path):
    for block, name in [(TABLE, "t.csv"), (TABLE, "t.xlsx"), (FIGURE, "f.png"), (FIGURE, "f.svg"), (FIGURE, "f.pdf")]:
        cars.run("save-block", block)
        cars.answer_file_dialog(tmp_path / name)
    assert (tmp_path / "t.csv").read_bytes() == "Name,Size\r\ngröße,1.23456789\r\n".encode("utf-8-sig")
    assert (tmp_path / "t.xlsx").read_bytes().startswith(b"PK")
    assert QImage(tmp_path / "f.png").width() > 2000
    assert {"<b> & line", "across"} <= set(map(str.strip, ElementTree.parse(tmp_path / "f.svg").getroot().itertext()))
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "f.pdf").read_bytes())) == 1


def test_the_preview_follows_the_threshold(cars, tab):
    assert [section.title for section in previewed(cars).sections] == titles(tab)
    cars.edit(lambda project: project.with_threshold(0.2))
    assert dict(texts_of(previewed(cars).sections[0].blocks[0]))["Decision"].endswith("above 0.2")


def test_reordering_and_removing_can_be_undone(cars, tab):
    record, first, second, *rest = standard = titles(tab)
    tab.outline.setCurrentRow(1)
    cars.click("Move down")
    assert titles(tab) == [record, second, first, *rest]
    QTest.keyClick(tab.outline, Qt.Key.Key_Delete)
    assert [section.title for section in previewed(cars).sections] == [record, second, *rest]
    cars.click("Back to the standard report")
    assert titles(tab) == standard
    cars.workspace.history.undo()
    assert titles(tab) == [record, second, *rest]
    cars.workspace.history.setIndex(0)
    assert (titles(tab), cars.project.report) == (standard, None)


def test_a_section_is_dropped_in_place_but_never_above_the_record(cars, tab):
    record, first, second, *rest = titles(tab)
    tab.outline.setCurrentRow(2)
    content, buttons = QMimeData(), (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    tab.outline.dropEvent(QDropEvent(QPointF(20, 1), Qt.DropAction.MoveAction, content, *buttons))
    assert titles(tab) == [record, second, first, *rest]


def test_a_note_is_written_edited_and_exported(cars, tab, tmp_path):
    cars.click("Add note")
    cars.type("Heading", "<b>Aim", enter=False)
    cars.click("OK")
    cars.click("Edit the text")
    QTest.keyClicks(cars.find(QPlainTextEdit, "Text"), "Find thrifty cars.")
    cars.click("OK")
    assert titles(tab)[:2] == ["Record", "<b>Aim"]
    cars.run("export-report-html")
    cars.answer_file_dialog(tmp_path / "cars")
    cars.wait_until((tmp_path / "cars.html").exists)
    html = (tmp_path / "cars.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Aim</h2>" in html
    assert "Find thrifty cars." in html


def test_closing_the_window_in_the_middle_of_an_export_leaves_no_file(cars, tmp_path):
    sections = [Section("Many", [FIGURE] * 200)]
    export_document(cars.window, Document("Title", "", sections), tmp_path / "out.pdf")
    for _ in range(5):
        QGuiApplication.processEvents()
    (turns,) = cars.window.findChildren(Turns)
    assert turns.busy
    cars.window.close_without_asking()
    assert not turns.busy
    assert not list(tmp_path.glob("*.pdf"))


def test_cancel_stops_an_export_while_it_draws(cars, tmp_path):
    export_document(cars.window, Document("Title", "", [Section("Many", [FIGURE] * 2000)]), tmp_path / "out.pdf")
    cars.wait_until(cars.window.status.cancel.isVisible)
    assert cars.drawing
    cars.click("Cancel")
    assert not list(tmp_path.glob("*.pdf"))


def test_a_result_is_added_from_its_tab_to_the_standard_report(cars):
    cars.show("evaluate", "gains")
    title = cars.page.result.title
    cars.click("Add this result to the report")
    cars.show("report")
    assert titles(cars.page)[-1] == title
    assert "Summary" in titles(cars.page)


def test_code_is_shown_copied_and_saved_with_its_data(cars, tmp_path):
    cars.run("show-code")
    assert "MASS::qda(" in cars.dialog.view.toPlainText()
    cars.click("SQL")
    cars.click("Copy")
    assert 'FROM "Auto"' in QGuiApplication.clipboard().text()
    cars.click("Python")
    cars.click("Save…")
    cars.answer_file_dialog(tmp_path / "model")
    assert '"model_data.csv"' in (tmp_path / "model.py").read_text(encoding="utf-8")
    assert (tmp_path / "model_data.csv").exists()


def test_the_code_dialog_says_why_knn_has_no_sql(cars):
    cars.edit(lambda project: project.with_method("knn"))
    cars.run("show-code")
    cars.click("SQL")
    assert not cars.dialog.view.toPlainText()
    assert "no formula" in cars.dialog.view.placeholderText()


def test_escape_asks_before_it_discards_a_note(app):
    app.open_sample("Default")
    app.show("report")
    app.click("Add note")
    note = app.dialog
    app.type("Heading", "Findings", enter=False)
    for _ in range(2):
        QTest.keyClick(app.dialog, Qt.Key.Key_Escape)
        app.settle()
    assert app.dialog is note
