import html
import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton, QRadioButton, QScrollArea

from assets import asset
from classifier_gui.cli import main
from classifier_gui.lessons.passages import FormulaView
from classifier_gui.lessons.question import QuestionView
from core.analysis import Analysis
from core.blocks import Text, flatten
from core.export.text import blocks_to_text
from core.figures import Figure
from core.lessons.catalogue import bundled_lessons
from core.lessons.handout import build_handout
from core.notes import Note
from core.report import build_report
from core.simulation.repeats import method_errors
from core.storage.project_file import load_project
from tests.gui.driver import cells
from tests.helpers import tables_in, texts_of

# What each lesson must say, in its text or its feedback. The figures are R's, or closed forms.
FIGURES = {
    "look-first": ["10,000", "333", "96.7%"],
    "straight-line": ["-0.07519 + 0.0001299", "0.1226", "1,397", "31%", "3.3%", "sensitivity is 0.0%"],
    "odds": ["-10.65", "0.005499", "1,596.45", "2,920.65", "1,600.45", "0.00575", "0.586", "30.0%", "99.6%"],
    "confounding": ["0.405", "-0.647", "-0.715", "0.567", "0.058", "0.105"],
    "bayes-rule": ["10.56%", "20 rows a class", "0.00", "0.55"],
    "threshold": [
        *("0.9667", "0.0333", "803.94", "1,747.82", "-0.249059", "0.002244"),
        *("9,644 are cleared and 23 wrongly", "81 are caught and 252 missed"),
        *("195", "138 are missed", "235 false", "9,432 cleared"),
    ],
    "lda-or-qda": [],
    "neighbours": ["training error is 0.0%"],
    "which-method": [],
    "more-classes": [],
    "test-set": [
        "Down on 35 days that fell and 35 that rose. It calls Up on 76 that fell and 106",
        "LDA's error is 44.0%",
        "Down on 30 days that fell and 20 that rose, and Up on 81 that fell and 121",
        "Down on 43 days that fell and 58 that rose, and Up on 68 that fell and 83",
    ],
}


def write(app, name, text, within=None):
    app.find(QPlainTextEdit, name, within).setPlainText(text)
    app.settle()


def answer(app, view, text):
    kind = view.asked.question.kind
    if kind == "number":
        app.type("Answer", text, view)
    elif kind == "choice":
        app.find(QRadioButton, text, view).click()
        app.click("Check", view)
    else:
        write(app, "Answer", text, view)
        app.click("Done", view)
    return view.feedback.text()


def questions(app):
    return app.visible(QuestionView, app.bench.lesson)


def check_the_answer_against_the_boxes(step, analysis):
    question, errors = step.questions[0], method_errors(analysis)
    ranked = sorted(question.choices, key=lambda method: np.median(errors[method]))
    assert question.answer == ranked[0 if "best" in question.prompt else -1]


@pytest.mark.parametrize("name", FIGURES)
def test_every_step_of_a_lesson(app, name):
    app.run("open-lesson", name)
    panel, said = app.bench.lesson, []
    for number, step in enumerate(app.project.lesson.steps):
        if number:
            app.click("Next", panel)
        assert (panel.page.step, panel.page.faults) == (step, ())
        view = step.state.view
        if view.tab != "data":
            assert app.page.result.id == view.results.get(view.tab, app.page.result.id)
            blocks = list(flatten(app.page.blocks.blocks))
            assert any(isinstance(block, Figure) for block in blocks)
            assert not [block.text for block in blocks if isinstance(block, Note) and block.level == "error"]
        if view.results.get("simulate") == "repeat-methods":
            check_the_answer_against_the_boxes(step, Analysis(step.state, app.workspace.cache))
        assert len(questions(app)) == len(step.questions)
        for each in questions(app):
            assert answer(app, each, each.asked.key or "My view").startswith(("Right.", "Noted."))
            said.append(each.asked.key)
        said += [app.text(panel), *(each.formula.source for each in app.visible(FormulaView, panel))]
    words = " ".join(said)
    assert "[[" not in words
    assert [figure for figure in FIGURES[name] if figure not in words] == []

    handout = build_handout(Analysis(app.project, app.workspace.cache))
    name_line, *sections = handout.sections
    assert name_line.blocks[0].text == "Name:"
    for step, section in zip(app.project.lesson.steps, sections, strict=True):
        printed = " ".join(block.text for block in section.blocks if isinstance(block, Text | Note))
        assert any(isinstance(block, Figure) for block in flatten(section.blocks)) or step.state.view.tab == "data"
        assert "My view" not in printed
        assert not [each for each in step.questions if each.explanation.partition("[[")[0][:40] in printed]


def test_the_walk_covers_every_bundled_lesson():
    assert list(FIGURES) == [lesson.name for lesson in bundled_lessons()]


def test_a_student_does_the_task_and_keeps_their_answers(app, tmp_path):
    app.click("4. Confounding")
    panel = app.bench.lesson
    app.type("Your name", "Ada Byron", panel)
    app.click("Set-up")
    app.tick("balance")
    app.tick("income")
    app.click("Lesson")
    assert "positive: 0.405" in app.text(panel)
    assert "Type a number" in answer(app, questions(app)[0], "lots")
    assert answer(app, questions(app)[0], "0.4") == "Not quite. Look again and have another try."
    assert answer(app, questions(app)[0], "-0.6468").startswith("Right.")
    app.click("Restore this step")
    assert app.project.model.predictors == ("student",)
    app.pick("Step", "4 of 4 · Two applicants")
    write(app, "Answer", "It depends on what is known.", panel)
    while app.workspace.history.canUndo():
        app.workspace.history.undo()
    app.settle()
    assert questions(app)[0].feedback.text().startswith("Right.")

    app.run("save")
    app.answer_file_dialog(tmp_path / "mine.clab")
    section = build_report(Analysis(load_project(tmp_path / "mine.clab"))).sections[-1]
    tally = "2 of 4 questions answered; 1 right of the 3 that can be marked, 0 at the first try"
    assert section.subtitle == f"Ada Byron: {tally}"
    hand_in = blocks_to_text(section.blocks)
    assert "Right. Tried before: “0.4”." in hand_in
    assert "It depends on what is known." in hand_in
    assert "0.058" not in hand_in
    app.pick("Step", "4 of 4 · Two applicants")
    app.click("Hand in…")
    assert app.dialog.text() == "2 questions have no answer yet."
    app.click("Hand in as it is")
    assert app.dialog.selectedFiles()[0].endswith("Ada Byron - Confounding.pdf")


def hand_in(app):
    app.pick("Step", "4 of 4 · Two applicants")
    app.click("Hand in…")
    app.click("Hand in as it is")
    app.dialog.reject()
    return build_report(Analysis(app.project))


def test_handing_in_marks_an_answer_that_was_never_checked(app):
    app.click("4. Confounding")
    app.type("Answer", "-0.647", app.bench.lesson, enter=False)
    assert "1 right of the 3" in hand_in(app).sections[0].blocks[0].text


def test_an_answer_that_was_copied_after_it_was_shown_does_not_count(app):
    app.click("4. Confounding")
    for text in ("1", "2", "-0.647"):
        feedback = answer(app, questions(app)[0], text)
    assert feedback.startswith("Right.")
    answers = hand_in(app).sections[-1]
    assert "0 right of the 3" in answers.subtitle
    assert "Right, after the answer was shown." in blocks_to_text(answers.blocks)
    app.show("report")
    app.page.outline.setCurrentRow(1)
    QTest.keyClick(app.page.outline, Qt.Key.Key_Delete)
    assert (app.page.outline.currentItem().text(), app.project.report) == ("Answers", None)


def test_a_lesson_is_turned_and_read_by_keyboard(app):
    app.click("4. Confounding")
    panel = app.bench.lesson
    QTest.keyClick(app.find(QPushButton, "Next", panel), Qt.Key.Key_Return)
    assert app.project.lesson.position == 1
    app.window.menus.actions["present"].trigger()
    app.window.activateWindow()
    app.window.resize(1366, 500)
    app.settle()
    QTest.keyClick(app.window, Qt.Key.Key_PageDown)
    app.settle()
    assert app.project.lesson.position == 2
    text = app.find(QScrollArea, "The step", panel)
    QTest.keyClick(text, Qt.Key.Key_Down)
    assert text.focusPolicy() == Qt.FocusPolicy.TabFocus and text.verticalScrollBar().value() > 0


def test_a_formula_is_light_in_the_dark_theme(app):
    app.run("open-lesson", "odds")
    app.window.appearance.choose("dark")
    app.settle()
    image = app.visible(FormulaView, app.bench.lesson)[0].grab().toImage()
    app.window.appearance.choose("light")
    assert max(image.pixelColor(x, y).lightness() for x in range(image.width()) for y in range(image.height())) > 180


def add_step(app, title, text):
    app.run("add-lesson-step")
    assert not app.dialog.ok.isEnabled()
    app.type("Step title", title, enter=False)
    write(app, "Text", text)


def titles(app):
    return [step.title for step in app.project.lesson.steps]


def test_escape_and_cancel_ask_before_they_discard_a_step(app):
    app.open_sample("Default")
    add_step(app, "First", "An hour's writing.")
    editor = app.dialog
    QTest.keyClick(editor, Qt.Key.Key_Escape)
    QTest.keyClick(app.dialog, Qt.Key.Key_Return)
    app.settle()
    assert app.dialog is editor
    app.click("Cancel")
    app.click("Discard")
    assert (app.dialog, app.project.lesson) == (None, None)


def test_a_result_that_a_student_adds_stays_as_they_saw_it(app, tmp_path):
    app.run("open-lesson", "threshold")
    app.type("Threshold", "0.1")
    app.edit(lambda project: project.with_decision(costs=(("No", "Yes", 9.0),)))
    seen = cells(app.tables(app.bench.decision)[0])
    app.run("add-to-report", "decision")
    app.click("Next", app.bench.lesson)
    app.edit(lambda project: project.with_method("qda"))
    app.run("save")
    app.answer_file_dialog(tmp_path / "mine.clab")
    section = build_report(Analysis(load_project(tmp_path / "mine.clab"))).sections[1]
    assert texts_of(tables_in(section.blocks)[0]) == seen
    assert "above 0.1" in section.subtitle
    assert texts_of(tables_in(section.blocks)[-1]) == [["No", "0", "9"], ["Yes", "1", "0"]]


def test_a_broken_figure_is_pointed_out_before_students_get_it(app):
    app.open_sample("Default")
    add_step(app, "First", "It is [[sensitivty]].")
    app.click("OK")
    for command in ("save-student-copy", "export-handout"):
        app.run(command)
        assert "Step 1: [[sensitivty]] has no value" in app.dialog.text()
        app.click("Cancel")


def test_new_data_reaches_every_step_of_a_lab(app, tmp_path):
    app.open_sample("Default")
    for title in ("First", "Second"):
        add_step(app, title, "There are [[count]] rows.")
        app.click("OK")
    lines = asset("samples/Default.csv").read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "new.csv").write_text("".join(lines[:901]), encoding="utf-8")
    app.run("replace-data")
    app.answer_file_dialog(tmp_path / "new.csv")
    app.click("Back", app.bench.lesson)
    assert "There are 900 rows." in app.text(app.bench.lesson)


def test_a_first_step_leaves_room_for_every_tab(app):
    app.open_sample("Default")
    add_step(app, "First", "")
    app.click("OK")
    assert app.bench.tabs.width() >= app.bench.tabs.sizeHint().width()


def test_an_instructor_builds_a_lab_and_hands_it_out(app, tmp_path):
    markup = '<img src="a.png"><a href="b">link</a> {0.__class__}'
    app.open_sample("Default")
    add_step(app, "First", f"{markup} There are [[count]] rows. $$\\frac{{a}}{{b}}$$")
    app.click("Add a question")
    write(app, "Question", "How many rows?")
    app.pick("Kind of answer", "A number")
    assert not app.dialog.ok.isEnabled()
    app.type("Right number", "[[count]]", enter=False)
    write(app, "Explanation", "A secret reason.")
    app.wait_until(lambda: "Answer: 10,000" in app.text())
    app.click("OK")
    shown = next(each for each in app.visible(QLabel, app.bench.lesson) if markup in each.text())
    assert shown.textFormat() == Qt.TextFormat.PlainText
    assert shown.text().endswith("There are 10,000 rows.")
    answer(app, questions(app)[0], "10000")

    app.edit(lambda project: project.with_threshold(0.2))
    add_step(app, "Second", "Lower.")
    app.click("OK")
    app.click("Move this step earlier")
    assert titles(app) == ["Second", "First"]
    app.click("Edit this step")
    app.type("Step title", "Opening", enter=False)
    app.click("OK")
    app.click("Remove this step")
    assert (titles(app), app.project.decision.threshold) == (["First"], 0.5)
    app.workspace.history.undo()
    assert (titles(app), app.project.decision.threshold) == (["Opening", "First"], 0.2)
    app.edit(lambda project: project.with_threshold(0.3))
    app.click("Set this step to the state on show")

    app.run("save-student-copy")
    app.answer_file_dialog(tmp_path / "lab.clab")
    copy = load_project(tmp_path / "lab.clab")
    assert (copy.work.answers, copy.decision.threshold) == ((), 0.3)
    assert main(["report", str(tmp_path / "lab.clab"), "--handout", "--out", str(tmp_path / "lab.html")]) == 0
    page = (tmp_path / "lab.html").read_text(encoding="utf-8")
    assert markup not in page
    assert markup in html.unescape(page)
    assert "secret" not in re.sub(r"base64,[^\")]*", "", page)

    app.open(copy)
    for command in ("edit-lesson-step", "remove-lesson-step", "update-lesson-step"):
        app.run(command)
        assert "cannot be edited" in app.dialog.text()
        app.click("Close")
    assert app.project == copy


@pytest.mark.parametrize(("suffix", "mark"), [("html", b"data:image/svg+xml"), ("pdf", b"%PDF")])
def test_the_command_line_writes_a_handout(tmp_path, suffix, mark):
    assert main(["report", "bayes-rule", "--out", str(tmp_path / f"handout.{suffix}")]) == 0
    assert mark in (tmp_path / f"handout.{suffix}").read_bytes()
