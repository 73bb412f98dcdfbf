import pytest
import xlsxwriter
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtWidgets import QApplication, QMessageBox

from classifier_gui.dialogs.importing import ImportDialog
from core.data.dataset import Kind
from tests.gui.driver import cells

CLEAN = "y,x\n" + "".join(f"{'AB'[n % 3 % 2]},{n * 7 % 11}.5\n" for n in range(12))
DATES = "y,opened\nA,03/02/2024\nB,04/02/2024\nA,05/02/2024\nB,06/02/2024\n"


@pytest.fixture
def write(tmp_path):
    def write(text, name="t.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def clipboard(qapp):
    yield QApplication.clipboard()
    QApplication.clipboard().clear()


def preview(app):
    return cells(app.tables(app.dialog)[0])


def test_a_clean_file_opens_with_no_questions(app, write):
    app.run("import-table", write(CLEAN))
    assert app.dialog is None
    assert app.project.data.rows == 12


def test_an_ambiguous_file_brings_up_the_dialog(app, write):
    app.run("import-table", write(DATES))
    assert isinstance(app.dialog, ImportDialog)
    assert "03/02/2024" in app.text()
    assert not app.dialog.ok.isEnabled()
    app.pick("Dates", "Month first: 12/31")
    assert preview(app)[:2] == [["categorical", "date"], ["A", "2024-03-02"]]
    app.click("Import")
    assert app.project.data["opened"].text(1) == "2024-04-02"


def test_the_preview_follows_every_choice(app, write):
    path = write("a;b\ny;x\nŁódź;1.500\nKraków;-99\nŁódź;2.250\n", encoding="cp1250")
    app.run("import-with-options")
    app.answer_file_dialog(path)
    app.pick("Header", "Row 2")
    app.pick("Decimal mark", "Comma: 1.234,5")
    app.pick("Encoding", "Central European")
    app.type("Missing codes", "-99", enter=False)
    app.wait_until(lambda: preview(app)[1:] == [["Łódź", "1500"], ["Kraków", "–"], ["Łódź", "2250"]])
    app.click("Import")
    assert app.project.data.names == ("y", "x")
    assert app.project.data["x"].missing_count == 1


def test_a_sheet_is_chosen_from_the_workbook(app, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        for name in ("North", "South"):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["y", "A", "B", "A"])
            sheet.write_column(0, 1, [name, 1, 2, 4])
    app.run("import-table", tmp_path / "t.xlsx")
    app.pick("Sheet", "South")
    app.click("Import")
    assert app.project.data.names == ("y", "South")


def test_a_failed_or_abandoned_load_leaves_the_work_untouched(app, write):
    app.run("import-table", write(CLEAN))
    before = app.project
    app.run("import-table", write(CLEAN + "A,1,2\n", "ragged.csv"))
    assert isinstance(app.dialog, QMessageBox)
    assert "Line 14" in app.dialog.text()
    app.click("Import with options…")
    assert isinstance(app.dialog, ImportDialog)
    app.click("Cancel")
    assert app.project is before


def test_pasted_cells_open_as_a_table(app, clipboard):
    clipboard.setText(CLEAN.replace(",", "\t"))
    app.click("Paste a table")
    assert app.project.data.names == ("y", "x")


def test_a_copied_file_is_opened(app, clipboard, write):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(write(CLEAN)))])
    clipboard.setMimeData(content)
    app.run("paste-table")
    assert app.project.data.name == "t.csv"


def test_an_empty_clipboard_is_explained(app, clipboard):
    clipboard.clear()
    app.run("paste-table")
    assert "clipboard" in app.dialog.text()


def test_a_test_file_is_typed_as_the_training_file_was(app, write):
    app.run("import-table", write(CLEAN))
    app.run("open-test-file", write("y,X\nA,01\nB,02\n", "test.csv"))
    assert app.project.split.test["X"].kind is Kind.NUMERIC
