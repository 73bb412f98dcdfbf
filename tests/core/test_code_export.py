"""The exported code is run, and must give the app's probabilities and classes."""

import json
import os
import runpy
import shutil
import sqlite3
import subprocess
import warnings
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from classifier_gui.cli import main
from core.analysis import Analysis
from core.data.condition import Condition
from core.data.dataset import Column, Dataset, Kind
from core.data.kinds import as_kind
from core.data.steps import (
    STEP_TYPES,
    ChangeKind,
    Combine,
    Cut,
    DatePart,
    FillMedian,
    Filter,
    LumpLevels,
    MergeLevels,
    MissingAsLevel,
    OrderLevels,
    Rename,
    Transform,
)
from core.evaluation.splits import Judge
from core.evaluation.validation import score_table
from core.export.code import LANGUAGES, code_for, save_code
from core.frozen import Settings
from core.methods import all_methods
from core.notes import Refusal
from core.response import Response
from core.storage.project_file import save_project
from tests.helpers import column, project_of

AWKWARD = ["<b>", "=1+1", "'=1+1", "a'; --", "b`t`ick", 'back\\slash"', "two\nlines\r", "größe 数 🙂", "NA", "{{ x }}"]
ORDERED = Response("grade", order=("low", "mid", "high"))
PRIORS = (("high", 2), ("low", 5), ("mid", 3))


def make_data(rows=240):
    random = np.random.default_rng(5)
    a, b = random.normal(size=(2, rows))
    group = random.choice(["north", "south", "west"], rows)
    latent = a - b / 2 + (group == "south") + random.logistic(size=rows)
    grade = np.array(["low", "mid", "high"])[np.digitize(latent, [-0.5, 1])]
    gaps = random.random(rows) < 0.08
    seconds = random.integers(-(10**8), 10**9, (2, rows)).astype("datetime64[s]")
    columns = {
        "y": np.where(latent > 0.3, "Yes", "No").tolist(),
        "grade": grade.tolist(),
        "flag": latent > 0.3,
        "latent": latent,
        "a": a,
        "b": np.where(np.roll(gaps, 1), np.nan, 40 * b + 300),
        "twice": 2 * a + 1,
        "far": 1e7 + b,
        "dice": random.integers(0, 6, rows),
        "flat": np.where(grade == "low", 1, b),
        "group": np.where(gaps, None, group).tolist(),
        "telling": np.where((grade == "high") & (a > 0.5), "sure", "unsure").tolist(),
        "town": random.choice(list("abcdef"), rows, p=[0.4, 0.3, 0.2, 0.04, 0.03, 0.03]).tolist(),
        "count": random.integers(0, 4, rows),
        "share": random.uniform(0.4, 3, rows),
        "a'; --\n`x`": random.choice(AWKWARD, rows).tolist(),
        '=1+1 "\\': b,
        "数": random.normal(size=rows),
        "cases": random.normal(size=rows),
        "<b>": np.where(latent > 0.3, "=1+1", "a'; --\n").tolist(),
    }
    extra = (
        Column("start", Kind.DATE, np.where(gaps, np.datetime64("NaT"), seconds[0])),
        Column("end", Kind.DATE, seconds[1]),
        as_kind(column("id", range(rows)), Kind.IDENTIFIER)[0],
    )
    return Dataset('it\'s\n"data".csv', (*(column(name, values) for name, values in columns.items()), *extra))


DATA = make_data()
USUAL = ["a", "b", "group"]
STEPS = (
    Filter(Condition("id", "!=", ("3", "4"))),
    Rename("a", "new a"),
    Filter(Condition("new a", "<", ("2.1",))),
    FillMedian("b"),
    Transform("b", "b", "log"),
    Transform("share", "root", "power", -0.5),
    Transform("count", "logs", "log10"),
    Combine("new a", "ratio", "ratio", "dice"),
    Combine("end", "wait", "difference", "start"),
    ChangeKind("dice", Kind.CATEGORICAL),
    Filter(Condition("dice", "<=", ("4",))),
    MissingAsLevel("group"),
    MergeLevels("group", ("NORTH", "west"), "cold"),
    OrderLevels("group", ("south",)),
    LumpLevels("town", 12),
    Filter(Condition("end", ">", ("1967-03-01",))),
    Cut("latent", "band", groups=2),
    Cut("share", "size", (1.0, 2.0)),
)
PARTS = ("year", "quarter", "month", "day", "weekday", "hour", "days")


def build(response, terms, method="logistic", steps=(), weights="", **options):
    return replace(project_of(DATA, response, terms, method, **options), steps=steps).with_response(weights=weights)


def response_for(method):
    return "y" if method.most_classes == 2 else ORDERED


CASES = {
    **{method.id: build(response_for(method), USUAL, method.id) for method in all_methods()},
    **{f"{m.id}-shares": build(response_for(m), USUAL, m.id, weights="share") for m in all_methods()},
    **{f"{m.id}-aliased": build(response_for(m), ["a", "twice", "group"], m.id) for m in all_methods()},
    **{
        f"{m.id}-awkward": build("<b>", ["a'; --\n`x`", '=1+1 "\\', "数", "cases"], m.id)
        for m in all_methods()
        if m.takes(2) and not m.needs_order
    },
    **{f"{m.id}-far": build(response_for(m), ["far", "group", ("far", "group")], m.id) for m in all_methods()},
    "probit-flipped": build(Response("y", event="No"), USUAL, link="probit").with_threshold(0.3),
    "cloglog-flipped": build(Response("y", event="No"), USUAL, link="cloglog"),
    "firth": build(Response("y"), [*USUAL, "telling"], firth=True, weights="share"),
    "ridge": build(Response("y", event="No"), ["a"], penalty="ridge", strength=0.1),
    "lasso": build("y", [*USUAL, "cases"], weights="share", penalty="lasso", strength=0.02),
    "ridge-multinomial": build("grade", USUAL, "multinomial", penalty="ridge", strength=0.1),
    "lasso-multinomial": build("grade", USUAL, "multinomial", penalty="lasso", strength=0.02),
    "lasso-probit": build("y", [*USUAL, "cases"], link="probit", penalty="lasso", strength=0.03),
    "ridge-cloglog": build("y", USUAL, weights="share", link="cloglog", penalty="ridge", strength=0.1),
    "separated": build("y", ["a", "telling"]),
    "separated-multinomial": build("grade", ["a", "telling"], "multinomial"),
    "separated-ordinal": build(ORDERED, ["a", "telling"], "ordinal"),
    "interactions": build("flag", ["a", ("group", "a"), ("b", "a")])
    .with_model(references=Settings({"group": "west"})),
    "offset": build("y", ["a", "far"]),
    "holdout-counts": build("grade", USUAL, "qda", weights="count", priors=PRIORS).with_split(judge=Judge.HOLDOUT),
    "rule": build("y", USUAL, "lda", weights="count").with_split(judge=Judge.RULE, rule=Condition("dice", "=", ("1",))),
    "lda-priors-costs": build("grade", USUAL, "lda", priors=PRIORS).with_decision(costs=(("low", "high", 4.0),)),
    "lda-shrunk": build("grade", USUAL, "lda", shrinkage=0.3),
    "qda-shrunk": build("grade", ["a", "flat"], "qda", shrinkage=0.3),
    "bayes-unseen": build("grade", ["a", "telling"], "naive-bayes", priors=PRIORS),
    "bayes-flat": build("grade", ["flat", "telling", ("a", "group")], "naive-bayes"),
    "many-classes": build("dice", USUAL, "lda"),
    "knn-ties": build("grade", ["dice", "group"], "knn", k=4, standardize=False, weights="count"),
    "population": build("y", USUAL, "linear").with_decision(population=("Yes", 0.05), threshold=0.1),
    "steps": build("band", ["b", "root", "logs", "ratio", "wait", "dice", "group", "town", "size"], "lda", STEPS)
    .with_split(judge=Judge.HOLDOUT),
    "dates": build("y", PARTS, "naive-bayes", tuple(DatePart("start", part, part) for part in PARTS)),
    "learned-filter": build("y", USUAL, steps=(Cut("a", "part", groups=3), Filter(Condition("part", "!=", ("Low",)))))
    .with_split(judge=Judge.RULE, rule=Condition("a", ">", ("1",))),
}  # fmt: skip
WITH_FORMULA = [name for name, project in CASES.items() if project.model.method != "knn"]


@cache
def analysed(name):
    return Analysis(CASES[name])


def assert_reproduces(name, rows, probabilities, confusion, printed):
    analysis = analysed(name)
    scores = analysis.scores()
    source_rows = scores.rows if analysis.source_rows is None else analysis.source_rows[scores.rows]
    found, first = np.unique(rows, return_index=True)
    np.testing.assert_array_equal(found, source_rows + 1)
    np.testing.assert_allclose(np.asarray(probabilities)[first], scores.probabilities, atol=2e-5)
    np.testing.assert_allclose(confusion, analysis.confusion(), atol=1e-9)
    assert "Agrees with Classifier Lab" in printed


def test_the_cases_cover_every_step():
    assert {step.id for project in CASES.values() for step in project.steps} == set(STEP_TYPES)


@pytest.mark.parametrize("name", CASES)
def test_python(name, tmp_path, monkeypatch, capsys):
    script, _ = save_code(analysed(name), LANGUAGES["python"], tmp_path / "model.py")
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The script's libraries may warn of separation and the like.
        warnings.simplefilter("error", DeprecationWarning)
        warnings.simplefilter("error", FutureWarning)
        made = runpy.run_path(str(script))
    rows = made.get("test", made["train"])["source_row"]
    assert_reproduces(name, rows, made["shares"], made["confusion"], capsys.readouterr().out)


RUN_ALL = """
for (script in Sys.glob("*.R")) {
  made <- new.env()
  found <- tryCatch({
    printed <- capture.output(suppressWarnings(source(script, made)))
    rows <- if (is.null(made$test)) made$train$source_row else made$test$source_row
    list(rows = rows, probabilities = unname(made$shares), confusion = unname(made$confusion),
         printed = tail(printed, 1))
  }, error = conditionMessage)
  jsonlite::write_json(found, sub("R$", "json", script), digits = NA, auto_unbox = TRUE)
}
"""


@pytest.fixture(scope="module")
def r_results(tmp_path_factory):
    """One R session runs every script, in a locale that knows nothing of UTF-8."""
    if shutil.which("Rscript") is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Rscript is not on the PATH")
    folder = tmp_path_factory.mktemp("r")
    for name in CASES:
        save_code(analysed(name), LANGUAGES["r"], folder / f"{name}.R")
    (folder / "run").write_text(RUN_ALL)
    subprocess.run(["Rscript", "--vanilla", "run"], cwd=folder, env=os.environ | {"LC_ALL": "C"}, check=True)
    return folder


@pytest.mark.parametrize("name", CASES)
def test_r(name, r_results):
    found = json.loads((r_results / f"{name}.json").read_text())
    assert isinstance(found, dict), found
    assert_reproduces(name, **found)


def cells(column):
    if column.kind is Kind.NUMERIC:
        return column.values.tolist()  # SQLite stores NaN as NULL.
    return [column.text(row) or None for row in range(len(column))]


def run_sql(analysis, columns):
    """The probabilities and the class of each row."""
    quoted = ", ".join('"' + name.replace('"', '""') + '"' for name in columns)
    table = '"it\'s\n""data"""'
    database = sqlite3.connect(":memory:")
    try:
        database.execute(f"CREATE TABLE {table} ({quoted})")
        database.executemany(
            f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", zip(*columns.values(), strict=True)
        )
        cursor = database.execute(code_for(analysis, LANGUAGES["sql"]).text)
        rows = cursor.fetchall()
    finally:
        database.close()
    wanted = [at for at, (name, *_) in enumerate(cursor.description) if name.startswith("P(")]
    return np.array([[row[at] for at in wanted] for row in rows], dtype=float), [row[-1] for row in rows]


@pytest.mark.parametrize("name", WITH_FORMULA)
def test_sql(name):
    analysis = analysed(name)
    probabilities, classes = run_sql(analysis, {column.name: cells(column) for column in DATA.columns})
    expected = analysis.corrected(score_table(analysis.fit, analysis.prepared.table)[0])
    np.testing.assert_allclose(probabilities, expected, atol=1e-9)
    known = ~np.isnan(expected[:, 0])
    labels = np.full(DATA.rows, None)
    labels[known] = np.array(analysis.fit.classes)[analysis.classify(expected[known])]
    assert classes == labels.tolist()


@pytest.mark.parametrize(
    "name", ["logistic", "probit-flipped", "cloglog-flipped", "multinomial", "ordinal", "lda", "qda"]
)
def test_sql_gives_null_for_what_it_cannot_score_and_survives_huge_values(name):
    columns = {"a": [1e9, -1e9, None, "", 0, 0], "b": [300] * 6, "group": [*["west"] * 4, "east", None]}
    probabilities, classes = run_sql(analysed(name), columns)
    expected = analysed(name).predict(np.array([[1e9, 300, 0, 1], [-1e9, 300, 0, 1]]))
    np.testing.assert_allclose(probabilities[:2], expected, atol=1e-12)
    assert np.isnan(probabilities[2:]).all()
    assert classes[2:] == [None] * 4


def test_sql_fails_on_a_table_that_lacks_a_predictor():
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        run_sql(analysed("logistic"), {"a": [1], "group": ["west"]})


def test_sql_takes_more_terms_than_sqlite_can_nest():
    data = Dataset(
        DATA.name, (column("y", ["No", "Yes", "Yes"] * 400), column("k", [f"k{n % 901}" for n in range(1200)]))
    )
    data = data.with_column(column("m", [f"m{n % 199}" for n in range(1200)]))
    analysis = Analysis(project_of(data, "y", ["k", "m"], "naive-bayes"))
    probabilities, _ = run_sql(analysis, {name: cells(data[name])[:3] for name in ("k", "m")})
    np.testing.assert_allclose(probabilities, analysis.scores().probabilities[:3], atol=1e-9)


def test_knn_has_no_sql():
    with pytest.raises(Refusal, match="no formula"):
        code_for(analysed("knn"), LANGUAGES["sql"])


def test_the_data_file_holds_no_formula(tmp_path):
    _, data = save_code(analysed("logistic-awkward"), LANGUAGES["r"], tmp_path / "model.R")
    text = data.read_text(encoding="utf-8")
    assert '"\'=1+1"' in text
    assert '"=' not in text
    assert len(text.splitlines()) == DATA.rows + 1


def test_only_an_earlier_copy_of_the_data_is_replaced(tmp_path):
    for _ in range(2):
        script, data = save_code(analysed("logistic"), LANGUAGES["r"], tmp_path / "churn.R")
    script.unlink()
    data.write_text("mine")
    with pytest.raises(Refusal, match=r"would replace churn_data\.csv"):
        save_code(analysed("logistic"), LANGUAGES["r"], script)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_command_line(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    save_project(CASES["logistic"], tmp_path / "saved.clab")
    assert main(["code", "saved.clab", "--language", "r", "--out", "fit.R", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["files"] == ["fit.R", "fit_data.csv"]
    assert "glm(" in answer["code"]
    assert main(["code", "saved.clab", "--language", "sql", "--model", "Modle"]) == 2
    assert "Did you mean “Model”?" in capsys.readouterr().err
