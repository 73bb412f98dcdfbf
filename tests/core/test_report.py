from dataclasses import replace

import numpy as np
import pytest

from core import __version__
from core.analysis import Analysis
from core.blocks import Controls, Row, Table, Text, flatten
from core.data.condition import Condition
from core.data.steps import Filter
from core.evaluation.splits import Judge
from core.export.document import printable
from core.figures import Axis, Figure
from core.notes import Note
from core.project import Model, Project, ReportItem
from core.report import adding, build_report, item_for, join_note, report_items, split_note
from tests.helpers import figures_in, project_of, table, tables_in, texts_of


@pytest.fixture
def project():
    random = np.random.default_rng(2)
    x, z = random.normal(size=(2, 100))
    x[10:13] = np.nan
    return project_of(table(y=["No", "Yes"] * 50, x=x, z=z, n=range(100)), "y", ["x", "z"])


def sections_of(project):
    return build_report(Analysis(project)).sections


def words_in(section):
    return [block.text for block in section.blocks if isinstance(block, Text | Note)]


def test_the_record_accounts_for_every_row(project):
    project = project.with_step(Filter(Condition("n", ">=", ("5",)))).with_threshold(0.25)
    project = project.with_split(judge=Judge.RULE, rule=Condition("n", ">=", ("80",)), seed=7)
    record = sections_of(replace(project, report=()))[0]
    facts = dict(texts_of(record.blocks[0]))
    assert facts["Rows"] == "72 fitted; 5 filtered out, 3 left out for missing values, 20 held out for testing"
    assert facts["Fingerprint"].endswith(project.data.fingerprint)
    assert facts["Preparation"] == "1. Keep rows where n ≥ 5"
    assert facts["Model"].endswith("y ~ x + z")
    assert facts["Decision"] == "Yes when its probability is above 0.25"
    assert (facts["Judged on"], facts["Seed"]) == ("Held-out rows where n ≥ 80", "7")
    assert __version__ in facts["Made with"]
    assert "3 rows left out for missing values in x (3)." in words_in(record)


def test_the_record_rounds_a_dragged_threshold(project):
    record = sections_of(replace(project.with_threshold(1 / 3), report=()))[0]
    assert dict(texts_of(record.blocks[0]))["Decision"].endswith("above 0.333333")


def test_the_standard_report_needs_no_set_up_and_has_no_inputs(project):
    blocks = [block for section in sections_of(project) for block in flatten(section.blocks)]
    assert "Coefficients" in [each.title for each in tables_in(blocks)]
    assert figures_in(blocks)
    assert not [block for block in blocks if isinstance(block, Controls)]


def test_models_are_compared_once_there_are_two(project):
    assert ReportItem("comparison") not in report_items(Analysis(project))
    assert ReportItem("comparison") in report_items(Analysis(project.adding_model(Model("LDA", "lda", (("x",),)))))


def test_an_added_result_keeps_its_model(project):
    project = replace(project, report=(item_for(project, "summary"),)).adding_model(Model("LDA", "lda", (("x",),)))
    section = sections_of(project)[1]
    assert "Coefficients" in [each.title for each in tables_in(section.blocks)]
    assert "y ~ x + z" in section.subtitle
    assert words_in(sections_of(project.without_model("Model"))[1]) == ["The model “Model” has been removed."]


def test_an_added_result_keeps_its_settings(project):
    added = project.with_setting("scatter.x", "n")
    later = replace(added, report=(item_for(added, "scatter"),)).with_setting("scatter.x", "z")
    assert figures_in(sections_of(later)[1].blocks)[0].x.label == "n"


def test_adding_what_is_there_makes_no_copy(project):
    item, standard = item_for(project, "summary"), (ReportItem("summary", text="mine"), ReportItem("roc"))
    once = adding(standard, item)
    assert adding(once, item) == once == (replace(item, text="mine"), ReportItem("roc"))
    assert len(adding(once, replace(item, model="Other"))) == 3


def test_what_cannot_be_shown_is_explained_once(project):
    sections = sections_of(project.with_method("knn").with_option("k", 500))
    assert sum("K is 500" in text for section in sections for text in words_in(section)) == 1
    assert "Choose the response" in words_in(sections_of(Project(project.data))[0])[0]
    assert "no result called" in words_in(sections_of(replace(project, report=(ReportItem("gone"),)))[1])[0]


@pytest.mark.parametrize("parts", [("Aim", "One.\n\nTwo."), ("", "# of cases"), ("# 1", ""), ("", "Plain")])
def test_a_note_keeps_its_heading_and_body_apart(parts):
    assert split_note(join_note(*parts)) == parts


def test_a_page_says_nothing_of_the_mouse_and_pairs_only_figures():
    figure = Figure("", Axis(), Axis(), [], caption="On 0.5 of rows. Drag the dot to move it. Drag.x is a column.")
    blocks = printable([Row([figure] * 3), Row([figure, Table("", [], [])]), Text("Click, or drag.", "caption")])
    assert [type(block) for block in blocks] == [Row, Row, Figure, Table]
    assert blocks[2].caption == "On 0.5 of rows. Drag.x is a column."


def test_the_record_gives_the_costs_exactly():
    project = project_of(table(y=["No", "Yes"] * 5, x=range(10)), "y", ["x"])
    costs = (("No", "Yes", 4500.5), ("Yes", "No", 750.25))
    record = build_report(Analysis(project.with_decision(costs=costs))).sections[0]
    assert texts_of(tables_in(record.blocks)[1]) == [["No", "0", "4,500.5"], ["Yes", "750.25", "0"]]
