"""`classifier-cli fit`, as a user runs it."""

import json
import subprocess
import sys

import pytest

from assets import asset
from classifier_gui.cli import main

DEFAULT = ["fit", str(asset("samples", "Default.csv")), "--response", "default"]
LDA = [*DEFAULT, "--predictors", "student", "balance", "--method", "lda"]


@pytest.fixture
def facts(capsys):
    def run(*words):
        assert main([*words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_readable_tables(capsys):
    assert main([*DEFAULT, "--predictors", "balance", "--method", "logistic"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["balance", "0.005499", "0.0002204", "24.95"] in [line[:4] for line in lines]
    assert ["Yes", "42", "100"] in lines


def test_it_validates_only_when_asked(facts):
    assert not {"validation", "test"} & facts(*LDA).keys()
    both = facts(*LDA, "--folds", "5", "--test", DEFAULT[1])
    assert both["test"]["confusion"] == both["training"]["confusion"]
    assert both["validation"]["rows"] == 10_000


def test_costs_set_the_threshold_where_they_break_even(facts):
    assert facts(*LDA, "--cost", "No", "Yes", "4")["training"]["confusion"]["Yes"] == {"No": 235, "Yes": 195}


def test_a_rule_holds_rows_out(facts):
    words = ["--response", "Direction", "--predictors", "Lag1", "Lag2", "--method", "qda", "--test-where", "Year>=2005"]
    found = facts("fit", str(asset("samples", "Smarket.csv")), *words)
    assert (found["rows_used"], found["test"]["confusion"]["Up"]) == (998, {"Down": 81, "Up": 121})


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (["--k", "3"], "--k does not apply"),
        (["--threshold", "1.5"], "up to 1"),
        (["--priors", "1"], "one number for each class"),
        (["--priors", "0", "1"], "above zero"),
        (["--priors", "0.5", "0.6"], "sum to 1, not 0.5 and 0.6"),
        (["--positive", "Yess"], "Did you mean “Yes”"),
        (["--folds", "1"], "2 folds or more"),
        (["--folds", "x"], "--folds"),
        (["--weights", "student"], "not numeric"),
        (["--cost", "No", "Yes", "nan"], "a number"),
        (["--predictors", "balanse"], "Did you mean “balance”"),
        (["--predictors", "default"], "is the response"),
    ],
)
def test_a_refusal_is_one_plain_message(capsys, extra, words):
    assert main([*LDA, *extra]) == 2
    printed = capsys.readouterr()
    assert words in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


@pytest.fixture
def fit_rows(facts, tmp_path):
    def run(text, *words):
        (tmp_path / "t.csv").write_text(text.replace(" ", "\n"))
        return facts("fit", str(tmp_path / "t.csv"), "--response", "y", "--predictors", "x", *words)

    return run


@pytest.mark.parametrize("method", ["linear", "logistic", "naive-bayes"])
def test_an_evenly_split_group_is_not_above_one_half(fit_rows, method):
    for n in range(2, 20):
        rows = f"y,x,n No,a,31 Yes,a,{n} No,b,{n} Yes,b,{n} No,c,7 Yes,c,38"
        assert fit_rows(rows, "--weights", "n", "--method", method)["training"]["confusion"]["Yes"] == {
            "No": 7,
            "Yes": 38,
        }


@pytest.mark.parametrize(
    ("third_class", "extra", "words"),
    [
        ("C,,1,1 C,,2,1", [], "No training row is left in which y is “C”"),
        ("C,3,1,1 C,5,1,1", ["--fold-column", "f"], "cannot be predicted there: “C” in f 1"),
        ("C,3,1,1 C,5,2,0.5", ["--weights", "n"], "take the 10 training rows for a sample of 9.5"),
    ],
)
def test_what_changes_the_meaning_of_a_fit_is_said(fit_rows, third_class, extra, words):
    rows = "y,x,f,n A,1,1,1 A,4,1,1 A,2,2,1 A,6,2,1 B,3,1,1 B,7,1,1 B,5,2,1 B,8,2,1 "
    assert words in " ".join(fit_rows(rows + third_class, "--method", "lda", *extra)["messages"])
    assert not fit_rows(rows + "C,3,1,1 C,5,2,2", "--method", "lda", *extra)["messages"]


def test_one_class_is_refused(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("y,x\nA,1\nA,2\nA,4\n")
    assert main(["fit", str(tmp_path / "t.csv"), "--response", "y", "--predictors", "x", "--method", "lda"]) == 2
    assert "needs two classes" in capsys.readouterr().err


@pytest.mark.parametrize("command", [["fit", "--method", "lda"], ["compare", "--methods", "lda", "--folds", "2"]])
def test_saving_never_replaces_the_data(tmp_path, capsys, command):
    path, rows = tmp_path / "t.csv", "y,x\n" + "".join(f"{'AB'[n % 2]},{n}\n" for n in range(12))
    path.write_text(rows)
    assert main([*command, str(path), "--response", "y", "--predictors", "x", "--save", str(path)]) == 2
    assert "would replace the file" in capsys.readouterr().err
    assert path.read_text() == rows


def test_it_runs_without_qt():
    script = f"import sys; from classifier_gui.cli import main; main({LDA!r}); sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
