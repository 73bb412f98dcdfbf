"""Long names, many classes and many predictors must leave everything readable."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLineEdit, QSlider, QToolButton

from classifier_gui import theme
from classifier_gui.plot.names import set_foot_names
from classifier_gui.views.blocks import BlockList, TextView
from classifier_gui.widgets.layouts import column, scrolling
from core import wording
from core.blocks import Text
from core.notes import Action, Note
from core.results.contract import TABS
from tests.gui.driver import cells
from tests.helpers import project_of, table

OUTCOMES = ["Paid in full without any intervention", "Referred to a collections agency", "Restructured by agreement"]
NAMES = [f"Measurement {n}, as declared at application" for n in range(9)]


@pytest.fixture
def loans(app):
    random = np.random.default_rng(1)
    data = table(outcome=OUTCOMES * 40, **{name: random.normal(size=120) for name in NAMES})
    app.open(project_of(data, "outcome", NAMES, "lda"))
    return app


def test_a_sentence_that_grows_in_a_reused_label_is_shown_whole(app):
    blocks = BlockList(app.workspace)
    blocks.resize(400, 600)
    blocks.show()
    for texts in (["One"], ["One", "Two"], ["Many words. " * 30, "Two"]):
        blocks.show_blocks([Text(text) for text in texts])
        app.settle()
    first = app.visible(TextView, blocks)[0]
    assert first.height() >= first.heightForWidth(first.width())
    blocks.deleteLater()


def test_long_class_names_fit_the_panel_and_are_whole_at_full_width(loans):
    brief = loans.tables(loans.bench.decision)[0]
    assert not brief.horizontalScrollBar().isVisible()
    loans.click("Show it at full width")
    full = cells(loans.tables()[0])
    assert [row[0] for row in full] == OUTCOMES
    assert [row[1:] for row in full] == [row[1:] for row in cells(brief)]


def test_every_predictor_of_a_case_has_its_own_box(loans):
    loans.show("predict", "calculator")
    assert [box.accessibleName() for box in loans.visible(QLineEdit, loans.page)] == NAMES


def test_a_filter_takes_an_amount_as_people_write_it(loans):
    loans.run("filter-rows", NAMES[0])
    loans.type("Value", "-$1,000.50", enter=False)
    loans.click("Add step")
    loans.wait_until(lambda: loans.dialog is None)
    assert loans.project.steps[0].condition.values == ("-1000.5",)


@pytest.mark.parametrize(("value", "shown"), [(0.99998, "0.99998"), (1.000003, "1.000003"), (1.2345678, "1.235")])
def test_an_odds_ratio_near_one_is_not_rounded_to_it(value, shown):
    assert wording.ratio(value) == shown


def test_a_page_keeps_its_width_when_it_starts_to_scroll(app):
    """If it did not, a note that rearranges itself to suit the width could take turns with the scroll bar for ever."""
    blocks = BlockList(app.workspace)
    area = scrolling(column(blocks))
    area.resize(400, 400)
    area.show()
    seen = []
    for count in (1, 80):
        blocks.show_blocks([Note("Some words.", fixes=(Action("A fix", command="about"),))] * count)
        app.settle()
        seen.append((area.verticalScrollBar().isEnabled(), blocks.width()))
    assert seen == [(False, seen[0][1]), (True, seen[0][1])]
    area.deleteLater()


@pytest.mark.parametrize("size", [(1366, 768), (1920, 1080)])
def test_a_projected_simulator_shows_every_tab_and_has_sliders_to_drag(app, size):
    app.window.resize(*size)
    app.run("simulate")
    app.window.menus.actions["present"].trigger()
    app.settle()
    assert theme.current().scale > 1
    assert app.bench.tabs.width() >= app.bench.tabs.sizeHint().width()
    assert len({app.find(QToolButton, name).y() for name in ("Fit and truth", "Flexibility")}) == 1
    inputs = app.visible(QSlider | QLineEdit, app.page)
    assert all(each.visibleRegion().boundingRect().size() == each.size() for each in inputs)
    assert min(each.width() for each in inputs if isinstance(each, QSlider)) >= 100


@pytest.mark.parametrize(("pixels_each", "lines", "slanted"), [(400, 1, False), (110, 3, False), (40, 1, True)])
def test_names_under_a_plot_wrap_and_then_slant(app, pixels_each, lines, slanted):
    metrics = QFontMetrics(theme.LIGHT.font("small"))
    names = set_foot_names(list(enumerate(OUTCOMES)), metrics, pixels_each, start=-10, longest=300)
    assert [" ".join(text.split()) for _, text in names.ticks] == OUTCOMES
    assert (max(text.count("\n") for _, text in names.ticks) + 1, names.slanted) == (lines, slanted)


def test_every_tab_fits_a_full_hd_screen_at_double_scale(loans):
    loans.edit(lambda project: replace(project, report=()))
    for tab in TABS:
        loans.show(tab)
    assert loans.window.minimumSizeHint().width() <= 960
    assert loans.window.minimumSizeHint().height() <= 500


def test_small_plots_with_long_level_names_keep_room_for_the_data(app):
    random = np.random.default_rng(1)
    data = table(y=["No", "Yes"] * 60, status=OUTCOMES * 40, x=random.normal(size=120))
    app.open(project_of(data, "y", ["x", "status"]))
    app.show("compare")
    app.click("Fit every method")
    app.show("compare", "compare-regions")
    app.pick("Across", "x")
    app.pick("Up", "status")
    assert min(plot.box.width() for plot in app.plots()) > 120
    app.show("model", "summary")
    assert f"Levels are compared with status = {OUTCOMES[0]}." in app.text(app.page)


def test_every_tab_shows_beside_a_lesson_on_a_full_hd_screen_at_one_and_a_half(app):
    app.window.resize(1280, 720)
    app.run("open-lesson", "odds")
    assert app.bench.tabs.width() >= app.bench.tabs.sizeHint().width()
