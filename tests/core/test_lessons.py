import json
from dataclasses import replace

import pytest

from classifier_gui.cli import main
from core.analysis import Analysis
from core.export.formulas import typeset
from core.lessons.editing import adding_step, at_step, same_work, state_of
from core.lessons.loading import open_lesson
from core.lessons.pages import write_page
from core.lessons.placeholders import figure_text
from core.lessons.questions import Question
from core.notes import Refusal
from core.project import LessonStep
from core.storage.project_file import load_project, save_project
from tests.helpers import project_of, table


@pytest.fixture(scope="module")
def odds():
    return open_lesson("odds")


@pytest.mark.parametrize(
    ("placeholder", "expected"),
    [
        ("error; decimals 4", "0.0275"),
        ("error; method linear; decimals 4", "0.0333"),
        ("matrix Yes Yes; predictors student balance; method lda; threshold 0.2", "195"),
        ("coefficient student[Yes]; predictors student", "0.4049"),
        ("count student Yes", "2,944"),
        ("fit statistics deviance; decimals 1", "1,596.5"),
        ("probability Yes; at balance 2000; percent 1", "58.6%"),
    ],
)
def test_placeholders_give_the_figures_of_r(odds, placeholder, expected):
    assert figure_text(Analysis(odds), placeholder) == expected


@pytest.mark.parametrize(
    ("placeholder", "cause"),
    [
        ("eror", "Did you mean “error”"),
        ("error.__class__", "is not known"),
        ("fit __dict__", "no fact called"),
        ("fit statistics", "not a single number"),
        ("matrix Yes", "matrix PREDICTED TRUTH"),
        ("coefficient balance Yes", "only one coefficient"),
        ("mean student", "no numbers"),
        ("count balance 3", "no level of balance"),
        ("count 'student", "not closed"),
        ("error; decimals 99999", "from 0 to 9"),
        ("error; threshold nan", "not a number"),
        ("error;", "is not known"),
        ("probability Yes; at income 3", "no predictor"),
        ("bayes_error", "only for simulated data"),
        ("shown a b", "No table"),
    ],
)
def test_a_faulty_placeholder_is_a_dash_and_a_reason(odds, placeholder, cause):
    page = write_page(LessonStep("Step", state_of(odds), f"It is [[{placeholder}]]."))
    assert page.passages == ("It is –.",)
    assert cause in page.faults[0]


@pytest.mark.parametrize(
    "source",
    [r"\href{x}{y}", r"\color{red}{y}", r"\def\a{\a}\a", r"\text{&amp;}", "x^", r"\frac{1", "{" * 40 + "}" * 40],
)
def test_a_formula_outside_the_vocabulary_is_refused(source):
    with pytest.raises(Refusal):
        typeset(source)


def test_a_formula_is_only_outlines_and_stacks_its_fractions():
    assert typeset(r"\frac{a}{b}").height > 1.5 * typeset("a/b").height
    assert b"<image" not in typeset(r"\text{<image href='a.png'/>}").svg("#000000")


@pytest.mark.parametrize(
    ("given", "key", "tolerance", "right"),
    [
        ("58.6", "58.6%", 0.1, True),
        ("0.586", "58.6%", 0.1, True),
        ("0.586%", "58.6%", 0.1, False),
        ("58.6%", "0.586", 0.001, True),
        ("58.6", "0.586", 0.001, False),
        ("9644", "9,644", 0, True),
        ("0.4", "0.3", 0.1, True),
        ("0.41", "0.3", 0.1, False),
        ("1", "–", 0, None),
    ],
)
def test_numbers_are_marked_within_their_tolerance(given, key, tolerance, right):
    assert Question("q", "number", "?", tolerance=tolerance).is_right(given, key) is right


def test_turning_the_pages_is_not_work_to_lose(odds):
    later = at_step(odds, 3)
    assert same_work(later, odds)
    assert not same_work(later.with_threshold(0.2), odds)
    assert not same_work(replace(later, work=later.work.answering("1.1", "Zero")), odds)


def test_steps_on_other_data_are_saved_with_their_tables(tmp_path):
    project = open_lesson("neighbours")
    save_project(project, tmp_path / "lab.clab")
    loaded = load_project(tmp_path / "lab.clab")
    assert loaded.data is loaded.lesson.steps[1].state.data
    for old, new in zip(project.lesson.steps, loaded.lesson.steps, strict=True):
        assert new.state.data.fingerprint == old.state.data.fingerprint
        assert replace(new, state=replace(new.state, data=old.state.data)) == old


def test_a_file_with_an_impossible_step_is_refused(odds, tmp_path):
    broken = adding_step(odds, LessonStep("Step", state_of(odds).with_decision(threshold=7.0)))
    save_project(broken, tmp_path / "lab.clab")
    with pytest.raises(Refusal, match="threshold"):
        load_project(tmp_path / "lab.clab")


def test_the_command_line_lists_the_lessons(capsys):
    assert main(["lessons"]) == 0
    names = capsys.readouterr().out.splitlines()
    assert len(names) == 11
    assert main(["lessons", "--json"]) == 0
    assert [each["name"] for each in json.loads(capsys.readouterr().out)["lessons"]] == names
    assert main(["report", "ods", "--out", "handout.html"]) == 2
    assert "Did you mean “odds”?" in capsys.readouterr().err


def test_a_name_with_spaces_is_told_to_take_quotes():
    data = table(y=["No", "Yes", "Yes", "No"] * 5, **{"Hours studied": range(20)})
    with pytest.raises(Refusal, match=r'quotes .* "Hours studied"'):
        figure_text(Analysis(project_of(data, "y", ["Hours studied"])), "coefficient Hours studied")


@pytest.mark.parametrize(
    ("key", "given", "right"),
    [
        ("1.775", "1.78", True),
        ("1.775", "1.79", False),
        ("1.775", "1.8", False),
        ("1.803", "1.80", True),
        ("58.63%", "0.586", True),
        ("58.63%", "0.587", False),
        ("9,391", "9390", False),
        ("333", "333.4", False),
    ],
)
def test_an_answer_may_be_rounded_to_three_digits(key, given, right):
    assert Question("q", "number", "How much?", key).is_right(given, key) is right


@pytest.mark.parametrize(("text", "faults"), [(r"The slope $\beta_1$.", 1), ("A miss is $500, a_b is $50.", 0)])
def test_a_formula_in_single_dollars_is_pointed_out_and_prices_are_not(text, faults):
    state = project_of(table(y=["No", "Yes"] * 5, x=range(10)), "y", ["x"])
    assert len(write_page(LessonStep("Step", state, text)).faults) == faults


def test_an_answer_with_a_digit_too_few_is_told_from_a_wrong_one():
    question = Question("q", "number", "How much?", "73.3%")
    assert [question.is_too_rough(given, "73.3%") for given in ("73", "0.73", "74", "73.3")] == [
        True,
        True,
        False,
        False,
    ]
