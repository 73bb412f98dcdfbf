import pytest
from PySide6.QtCore import QLocale

from classifier_gui.lessons.question import to_check
from classifier_gui.widgets.number import parse_number
from core.lessons.questions import Question


@pytest.fixture
def locale():
    yield lambda name: QLocale.setDefault(QLocale(name))
    QLocale.setDefault(QLocale.system())


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("en_US", "1,500.5", 1500.5),
        ("en_US", "20%", 0.2),
        ("en_US", "1e-3", 0.001),
        ("en_US", "1,5", None),
        ("en_US", "inf", None),
        ("de_DE", "0,2", 0.2),
        ("de_DE", "0.125", 0.125),
        ("de_DE", "1.500,5", 1500.5),
        ("de_DE", "2.5", 2.5),
        ("fr_FR", "12,5 %", 0.125),
        ("en_GB", "£4,500", 4500),
        ("de_DE", "600,5 €", 600.5),
    ],
)
def test_numbers_are_read_as_the_locale_types_them(locale, name, typed, meant):
    locale(name)
    assert parse_number(typed) == meant


def test_the_threshold_box_follows_the_locale_and_rejects_nonsense(app, locale):
    locale("de_DE")
    app.click("Default")
    app.type("Threshold", "0,25")
    app.type("Threshold", "7")
    assert (app.project.decision.threshold, app.bench.decision.box.text()) == (0.25, "0,25")


@pytest.mark.parametrize("key", ["9,391", "9.391"])
@pytest.mark.parametrize("typed", ["9,391", "9.391"])
def test_a_student_may_copy_a_figure_from_the_screen_or_type_it_their_way(locale, key, typed):
    question = Question("q", "number", "How many?", key)
    locale("de_DE")
    assert question.is_right(to_check(question, typed), key)
    locale("en_US")
    assert question.is_right(to_check(question, typed), key) is (typed == key)
