import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from classifier_gui import manual, theme
from classifier_gui.dialogs.manual import ManualWindow
from core.methods import all_methods
from core.results.contract import TABS
from tests.gui.driver import LEFT


def press_f1(app):
    app.window.activateWindow()
    app.wait_until(app.window.isActiveWindow)
    QTest.keyClick(app.window, Qt.Key.Key_F1)
    app.settle()
    (window,) = app.window.findChildren(ManualWindow)
    return window


def top_line(window):
    return window.reader.cursorForPosition(QPoint(40, 32)).block().text()


@pytest.fixture
def two_pages(tmp_path, monkeypatch):
    filler = "Words.\n\n" * 80
    (tmp_path / "tour.md").write_text("# Tour\n\n[Onward](other.md#the-far-end) [Away](https://example.org/)\n")
    (tmp_path / "other.md").write_text(f"# Other\n\n{filler}## The *far* end\n\nA rare word.\n\n{filler}")
    monkeypatch.setattr(manual, "FOLDER", tmp_path)
    manual.all_pages.cache_clear()
    yield
    manual.all_pages.cache_clear()


def click_word(app, reader, word):
    cursor = reader.document().find(word)
    cursor.setPosition(cursor.selectionStart() + 2)
    QTest.mouseClick(reader.viewport(), LEFT, pos=reader.cursorRect(cursor).center())
    app.settle()


def test_f1_follows_the_view_in_one_window(app):
    app.open_sample("Default")
    app.show("evaluate", "choose-threshold")
    window = press_f1(app)
    assert top_line(window) == "Choosing a threshold"
    assert window.contents.currentItem().text() == manual.all_pages()["evaluation"].title
    window.hide()
    app.show("predict")
    assert press_f1(app) is window
    assert window.reader.source().toString() == "predicting.md#one-case"


def test_links_go_between_pages_and_never_out(app, two_pages):
    window = press_f1(app)
    click_word(app, window.reader, "Away")
    assert window.reader.source().path() == "tour.md"
    assert "example.org" not in window.reader.toHtml()
    click_word(app, window.reader, "Onward")
    assert (top_line(window), window.contents.currentItem().text()) == ("The far end", "Other")
    app.click("Back")
    assert window.contents.currentItem().text() == "Tour"


def test_search_lists_sections_and_marks_the_words(app, two_pages):
    window = press_f1(app)
    app.type("Search", "RARE word")
    assert [window.contents.item(at).text() for at in range(window.contents.count())] == ["The far end · Other"]
    assert top_line(window) == "The far end"
    assert window.reader.extraSelections()[0].cursor.selectedText() == "rare"
    app.type("Search", "absent")
    assert "NOTHING FOUND" in app.text()


def test_an_open_page_follows_the_theme(app, two_pages):
    window = press_f1(app)
    app.window.appearance.choose("dark")
    assert theme.DARK.accent in window.reader.toHtml()


def test_every_tab_and_method_has_a_page():
    for tab in TABS:
        assert manual.section_about(tab).page == manual.TAB_PAGES[tab][0]
    for method in all_methods():
        assert f"`{method.id}`" in manual.section_about("model", method=method.id).text


def test_every_link_and_picture_in_the_manual_leads_somewhere():
    pages = manual.all_pages().values()
    places = {f"{page.name}.md" for page in pages} | {section.address for page in pages for section in page.sections}
    for page in pages:
        for link in re.findall(r'<a href="([^"]*)"', page.html):
            assert (f"{page.name}.md{link}" if link.startswith("#") else link) in places, f"{page.name}: {link}"
        for picture in re.findall(r'<img src="([^"]*)"', page.html):
            assert (manual.FOLDER / picture).is_file(), f"{page.name}: {picture}"
