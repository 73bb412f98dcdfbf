"""Each step against an answer worked out another way, and the rule that held-out rows teach a step nothing."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.analysis import Analysis
from core.data import steps
from core.data.condition import Condition
from core.data.dataset import Column, Dataset, Kind
from core.data.preparation import prepare
from core.data.steps.editing import add_step, replace_step
from core.evaluation.splits import Judge, Split
from core.frozen import Settings
from core.response import Response
from core.samples import find_sample
from core.storage.codec import from_plain, to_plain
from tests.helpers import project_of, table
from tests.reading import said

NAN = float("nan")


def cells(column):
    return [column.text(row) for row in range(len(column))]


def run(data, *chosen, weights=None):
    prepared = prepare(data, chosen, weights)
    assert [outcome.failure for outcome in prepared.outcomes] == [""] * len(chosen)
    return prepared.table


def dates(name, texts):
    return Column(name, Kind.DATE, np.array(texts, dtype="datetime64[s]"))


def test_numbers_become_levels_in_numeric_order():
    column = run(table(x=[10, 2, NAN, 0.1 + 0.2, 0.3]), steps.ChangeKind("x", Kind.CATEGORICAL))["x"]
    assert column.levels == ("0.3", "2", "10")
    assert cells(column) == ["10", "2", "", "0.3", "0.3"]


def test_text_that_is_no_number_becomes_missing_and_is_named():
    data = run(table(x=["1.5", "lots", None, "3"]), steps.ChangeKind("x", Kind.NUMERIC))
    assert cells(data["x"]) == ["1.5", "", "", "3"]
    assert "lots" in said(data)


def test_a_column_survives_being_an_identifier():
    data = table(x=[123456789012345, 7, NAN])
    named = run(data, steps.ChangeKind("x", Kind.IDENTIFIER))
    assert cells(named["x"]) == ["123456789012345", "7", ""]
    np.testing.assert_array_equal(run(named, steps.ChangeKind("x", Kind.NUMERIC))["x"].values, data["x"].values)


def test_levels_are_reordered_and_merged_whatever_their_case():
    data = table(size=["small", "large", "medium", None, "huge"])
    ordered = run(data, steps.OrderLevels("size", ("small", "medium", "large", "huge")))
    assert ordered["size"].ordered
    assert cells(ordered["size"]) == cells(data["size"])
    merged = run(ordered, steps.MergeLevels("size", ("MEDIUM", "Large"), "middling"))["size"]
    assert (merged.levels, merged.ordered) == (("small", "middling", "huge"), True)
    assert cells(merged) == ["small", "middling", "middling", "", "huge"]
    assert not run(ordered, steps.MergeLevels("size", ("small", "huge"), "extreme"))["size"].ordered


@pytest.mark.parametrize(
    ("step", "levels"),
    [
        (steps.LumpLevels("x", fewest=2), ("a", "b", "c", "Other")),
        (steps.LumpLevels("x", most=1), ("a", "Other")),
        (steps.LumpLevels("x", most=2), ("a", "Other")),
        (steps.LumpLevels("x", fewest=2, into="b"), ("a", "c", "b")),
        (steps.LumpLevels("x", fewest=1), ("a", "b", "c", "d", "e")),
    ],
)
def test_lumping(step, levels):
    column = run(table(x=[*"aaabbccde", None]), step)["x"]
    assert column.levels == levels
    assert cells(column) == [level if level in levels else step.into for level in "aaabbccde"] + [""]


@pytest.mark.parametrize(
    ("step", "expected", "lost"),
    [
        (steps.Transform("x", "z", "log"), [np.log(4), NAN, NAN, NAN], "2 rows"),
        (steps.Transform("x", "z", "log10"), [np.log10(4), NAN, NAN, NAN], "2 rows"),
        (steps.Transform("x", "z", "log1p"), [np.log(5), 0, NAN, NAN], "1 row"),
        (steps.Transform("x", "z", "sqrt"), [2, 0, NAN, NAN], "1 row"),
        (steps.Transform("x", "z", "power", -1), [0.25, NAN, -1, NAN], "1 row"),
        (steps.Transform("x", "z", "power", 0), [1, 1, 1, NAN], ""),
        (steps.Combine("y", "z", "ratio", "x"), [0.5, NAN, -2, NAN], "1 row"),
        (steps.Combine("y", "z", "difference", "x"), [-2, 2, 3, NAN], ""),
    ],
)
def test_undefined_results_are_missing_and_counted(step, expected, lost):
    data = run(table(x=[4, 0, -1, NAN], y=[2, 2, 2, 2]), step)
    np.testing.assert_allclose(data["z"].values, expected)
    assert lost in said(data) if lost else not data.notes


def test_rows_that_are_filtered_out_raise_no_warning():
    prepared = prepare(table(x=[4, 0, NAN]), [steps.Filter(Condition("x", ">", ("0",))), steps.Transform("x", "z")])
    assert prepared.keep.tolist() == [True, False, False]
    assert prepared.outcomes[0].rows_removed == 2
    assert not prepared.table.notes


def test_a_note_numbers_rows_as_the_file_does():
    chosen = steps.Filter(Condition("x", "!=", ("none",))), steps.ChangeKind("x", Kind.NUMERIC)
    text = said(run(table(x=["none", "1", "lots"]), *chosen))
    assert "“lots” (row 3)" in text
    assert "none" not in text


def test_a_value_on_a_cut_point_falls_below_it():
    column = run(table(x=[20, 20.5, 30, 31, NAN]), steps.Cut("x", "band", (20, 30)))["band"]
    assert cells(column) == ["up to 20", "over 20 to 30", "over 20 to 30", "over 30", ""]
    assert column.ordered


def test_quantile_classes_match_pandas():
    x = np.random.default_rng(1).normal(size=101)
    column = run(table(x=x), steps.Cut("x", "x", groups=4))["x"]
    np.testing.assert_array_equal(column.values, pd.qcut(x, 4).codes)


def test_a_class_emptied_by_ties_is_named():
    assert "Medium" in said(run(table(x=[1] * 9 + [2]), steps.Cut("x", "x", groups=3)))


def test_date_parts_match_pandas():
    seconds = np.random.default_rng(2).integers(-(10**9), 2 * 10**9, 200).astype("datetime64[s]")
    data, index = Dataset("test", (dates("when", [*seconds, "NaT"]),)), pd.DatetimeIndex(seconds)
    expected = {
        "year": index.year,
        "quarter": [f"Q{quarter}" for quarter in index.quarter],
        "month": index.month_name().str[:3],
        "day": index.day,
        "weekday": index.day_name().str[:3],
        "hour": index.hour,
        "days": (index - pd.Timestamp("1970-01-01")).days,
    }
    for part, values in expected.items():
        assert cells(run(data, steps.DatePart("when", "part", part))["part"]) == [*map(str, values), ""]


def test_the_difference_of_dates_is_in_days():
    data = Dataset("test", (dates("end", ["2024-03-01T12:00", "NaT"]), dates("start", ["2024-02-28", "2024-01-01"])))
    assert cells(run(data, steps.Combine("end", "stay", "difference", "start"))["stay"]) == ["2.5", ""]


def test_missing_cells_are_filled():
    data = run(table(x=[1, 2, 10, NAN], g=["a", None, "b", "a"]), steps.FillMedian("x"), steps.MissingAsLevel("g"))
    assert (cells(data["x"]), cells(data["g"])) == (["1", "2", "10", "2"], ["a", "Missing", "b", "a"])


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (steps.Transform("g", "z"), "g is categorical"),
        (steps.Transform("x", "G"), "already a column called “g”"),
        (steps.Rename("x", " "), "needs a name"),
        (steps.FillMedian("empty"), "missing in every training row"),
        (steps.Cut("x", "z", (2, 2)), "different numbers"),
        (steps.Cut("x", "z", (NAN,)), "different numbers"),
        (steps.Cut("x", "z", groups=10**9), "from 2 to 100"),
        (steps.Cut("x", "z", (1,), labels=("a", "A")), "2 different labels"),
        (steps.DatePart("absent", "z"), "no column “absent”"),
    ],
)
def test_a_step_that_cannot_run_says_why_and_changes_nothing(step, cause):
    data = table(x=[1, 2], g=["a", "b"], empty=[NAN, NAN])
    prepared = prepare(data, [step])
    assert prepared.table.columns == data.columns
    assert cause in said(prepared.table)
    assert not prepared.learned


LEARNERS = (steps.FillMedian("x"), steps.Cut("x", "band", groups=4), steps.LumpLevels("g", fewest=9))


def learning_data(seed):
    random = np.random.default_rng(seed)
    return table(
        x=np.where(random.random(60) < 0.2, NAN, random.normal(size=60)),
        g=random.choice(list("abcdefg"), 60).tolist(),
        y=["no", "yes"] * 30,
        n=random.integers(0, 4, 60),
        part=np.arange(60) % 3,
    )


@pytest.mark.parametrize("seed", range(5))
def test_weights_teach_as_repeated_rows_do(seed):
    data = learning_data(seed)
    repeated = data.take(np.repeat(np.arange(60), data["n"].values.astype(int)))
    project = replace(project_of(data, Response("y", weights="n"), ["x"]), steps=LEARNERS)
    (fill, cut, lump), expected = Analysis(project).prepared.learned, prepare(repeated, LEARNERS).learned
    assert fill.value == pytest.approx(np.nanmedian(repeated["x"].values))
    assert cut.points == pytest.approx(expected[1].points)
    assert lump == expected[2]


def test_held_out_rows_teach_nothing():
    data = learning_data(0)
    split = Split(Judge.RULE, rule=Condition("part", "=", ("0",)))
    project = replace(project_of(data, "y", ["x"]), steps=LEARNERS, split=split)
    learned = Analysis(project).prepared.learned
    assert learned == prepare(data.take(data["part"].values != 0), LEARNERS).learned
    assert learned != prepare(data, LEARNERS).learned


def test_each_fold_learns_its_own_median():
    data = learning_data(0)
    x, split = data["x"].values, Split(Judge.FOLD_COLUMN, column="part")
    analysis = Analysis(replace(project_of(data, "y", ["x"], "linear"), steps=LEARNERS, split=split))
    for part, fold in enumerate(analysis.folds[0]):
        held = data["part"].values == part
        filled = np.where(np.isnan(x), np.nanmedian(x[~held]), x)
        fit, held_rows = analysis.fit_without(fold)
        line = np.polyfit(filled[~held], analysis.design.y[~held], 1)
        np.testing.assert_allclose(fit.predict(filled[:, None])[:, 1], np.polyval(line, filled))
        np.testing.assert_allclose(held_rows["x"].values, filled[held])


def test_steps_replay_with_what_they_learned_and_a_new_level_stays_unseen():
    data = table(x=[1, 2, 3, 4, 100], g=[*"aaabc"], y=[0, 1, 0, 1, 0])
    chosen = (steps.Rename("x", "w"), steps.FillMedian("w"), steps.Cut("w", "band", groups=2), steps.LumpLevels("g", 2))
    analysis = Analysis(replace(project_of(data, "y", ["band", "g"]), steps=chosen))
    new = analysis.prepare_new(table(X=[NAN, 3.5, 1000], G=["A", "B", "zebra"]), ("band", "g"))
    assert cells(new["band"]) == ["Low", "High", "High"]
    assert cells(new["g"]) == ["a", "Other", "zebra"]
    assert analysis.design.encoding.read(new)["g"].tolist() == [0, 1, -2]


def test_every_step_is_saved_and_read_back():
    examples = [
        *prepare(learning_data(0), LEARNERS).learned,
        *LEARNERS,
        steps.ChangeKind("x", Kind.DATE),
        steps.Rename("x", "w"),
        steps.Filter(Condition("g", "=", ("a", "b"))),
        steps.OrderLevels("g", ("b", "a")),
        steps.MergeLevels("g", ("b", "a"), "c"),
        steps.MissingAsLevel("g"),
        steps.Transform("x", "z", "power", 3.0),
        steps.Combine("x", "z", "ratio", "n"),
        steps.DatePart("x", "z", "month"),
    ]
    assert {type(step) for step in examples} == set(steps.STEP_TYPES.values())
    project = replace(project_of(learning_data(0), "y", ["x"]), steps=tuple(examples))
    plain = json.loads(json.dumps(to_plain(project, lambda data: data.name)))
    assert from_plain(plain, type(project), lambda _: project.data).steps == project.steps


@pytest.fixture
def project():
    project = project_of(learning_data(0), Response("y", weights="n"), ["x", "g", ("x", "g")])
    split = Split(Judge.RULE, column="part", rule=Condition("part", "=", ("0",)))
    project = project.with_model(references=Settings({"g": "c"})).with_setting("scatter.x", "x")
    return replace(project, split=split, current="")


def test_everything_follows_a_rename_and_its_removal(project):
    renamed = project
    for name in project.data.names:
        renamed = add_step(renamed, steps.Rename(name, f"new {name}"))
    assert renamed.response == Response("new y", weights="new n")
    assert renamed.view.settings["scatter.x"] == "new x"
    assert renamed.split.column == "new part"
    np.testing.assert_array_equal(Analysis(renamed).design.x, Analysis(project).design.x)
    for _ in project.data.names:
        renamed = replace_step(renamed, 0, None)
    assert renamed == project


def test_later_steps_follow_an_edited_name(project):
    for step in (steps.Rename("x", "a"), steps.Transform("a", "b", "power"), steps.Rename("a", "c")):
        project = add_step(project, step)
    project = replace_step(project.with_term(("b",)), 0, steps.Rename("x", "d"))
    project = replace_step(project, 1, steps.Transform("d", "square", "power"))
    assert project.steps[2] == steps.Rename("d", "c")
    assert project.model.predictors == ("c", "g", "square")
    assert replace_step(project, 1, None).model.predictors == ("c", "g")


def test_a_rename_can_be_moved_to_another_column(project):
    moved = replace_step(add_step(project, steps.Rename("x", "a")), 0, steps.Rename("g", "a"))
    assert moved.model.terms == (("x",), ("a",), ("x", "a"))


def test_removing_a_rename_that_never_ran_moves_nothing(project):
    assert replace_step(project.with_step(steps.Rename("x", "g")), 0, None) == project


def test_auto_opens_with_mpg_above_its_median_as_the_event():
    analysis = Analysis(find_sample("Auto").open())
    mpg = analysis.data["mpg"].values
    assert analysis.classes.levels[analysis.event] == "High"
    np.testing.assert_array_equal(analysis.classes.values == analysis.event, mpg > np.median(mpg))


def test_merged_classes_keep_their_place_in_the_users_order():
    merged = add_step(find_sample("Carseats").open(), steps.MergeLevels("ShelveLoc", ("Bad", "Medium"), "Poor"))
    assert Analysis(merged).classes.levels == ("Poor", "Good")
    assert Analysis(replace_step(merged, 0, None)).classes.levels == ("Bad", "Medium", "Good")


def test_costs_priors_and_references_follow_a_new_label_and_its_removal():
    project = find_sample("Default").open().with_method("lda").with_option("priors", (("No", 0.6), ("Yes", 0.4)))
    project = project.with_decision(costs=(("No", "Yes", 8),), population=("Yes", 0.1))
    project = project.with_model(references=Settings({"student": "Yes"}))
    renamed = add_step(project, steps.MergeLevels("default", ("Yes",), "Lost"))
    renamed = add_step(renamed, steps.MergeLevels("student", ("Yes",), "Studying"))
    before, after = Analysis(project), Analysis(renamed)
    assert renamed.decision.cost_matrix(after.fit.classes).tolist() == [[0, 8], [1, 0]]
    assert after.design.names[0] == "student[No]"
    np.testing.assert_allclose(after.scores().probabilities, before.scores().probabilities)
    assert replace_step(replace_step(renamed, 1, None), 0, None) == project
