"""Long names, many classes and many predictors must leave everything readable."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit, QPushButton

from classifier_gui.views.blocks import BlockList, NoteView, TextView
from core import wording
from core.blocks import Text
from core.notes import Action, Note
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


def test_a_scroll_bar_coming_or_going_does_not_move_a_notes_fixes_back(app):
    """They would take turns for ever."""
    view = NoteView(app.workspace)
    view.show_block(Note("Some words. " * 12, fixes=(Action("A fix", command="about"),)))
    view.show()

    def fix_is_beside(width):
        view.resize(width, 200)
        app.settle()
        return view.findChild(QPushButton).mapTo(view, QPoint()).x() > width / 2

    turning = next(width for width in range(300, 1200, 2) if fix_is_beside(width))
    assert turning > 300
    assert fix_is_beside(turning - 12)
    view.deleteLater()
