"""Preparation from the command line."""

import json

import pytest

from assets import asset
from classifier_gui.cli import main

AUTO = ["fit", str(asset("samples", "Auto.csv")), "--method", "lda", "--json"]


def fit(capsys, *flags, base=AUTO):
    code = main([*base, *flags])
    out, err = capsys.readouterr()
    return json.loads(out) if code == 0 else err


def test_the_fix_offered_for_a_measured_response_works(capsys):
    flags = ["--response", "mpg", "--predictors", "weight"]
    assert "--cut mpg median" in fit(capsys, *flags)
    found = fit(capsys, *flags, "--cut", "mpg", "median")
    assert (found["positive"], found["priors"]) == ("High", {"Low": 0.5, "High": 0.5})


def test_steps_run_in_the_order_given(capsys):
    flags = ["--rename", "mpg", "m", "--filter", "m > 20", "--cut", "m", "30", "--kind", "origin", "categorical"]
    flags += ["--merge", "origin", "abroad", "2", "3", "--order", "origin", "abroad", "1"]
    flags += ["--ratio", "horsepower", "weight", "punch", "--transform", "punch", "log"]
    found = fit(capsys, *flags, "--response", "m", "--predictors", "origin", "punch")
    assert (found["rows_used"], found["classes"]) == (232, ["up to 30", "over 30"])
    assert list(found["means"]["over 30"]) == ["origin[1]", "punch"]


def test_gaps_rare_levels_and_dates_are_mended(capsys, tmp_path):
    lines = [f"{'ab'[n % 2]},{n * n % 7 or ''},{'uvw'[n] if n < 3 else 'z'},20{10 + n}-03-01" for n in range(20)]
    (tmp_path / "d.csv").write_text("\n".join(["y,x,g,when", *lines]))
    base = ["fit", str(tmp_path / "d.csv"), "--method", "lda", "--json", "--response", "y"]
    flags = ["--fill-missing", "x", "--lump", "g", "2", "--date-part", "when", "year"]
    found = fit(capsys, *flags, "--predictors", "x", "g", "when", base=base)
    assert found["rows_used"] == 20
    assert found["means"]["a"] == pytest.approx({"x": 2.4, "g[Other]": 0.2, "when": 2019})


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--cut", "mpg"], "--cut takes COLUMN AT"),
        (["--cut", "mpg", "middle"], "“middle” must be a number, median"),
        (["--cut", "mgp", "median"], "Did you mean “mpg”"),
        (["--kind", "origin", "words"], "must be numeric, categorical"),
        (["--lump", "weight"], "weight is numeric"),
        (["--kind", "origin", "categorical", "--filter", "origin != 4"], "no level “4”"),
        (["--filter", "mpg > 100"], "No row passes"),
    ],
)
def test_a_step_that_cannot_run_is_refused(capsys, flags, cause):
    assert cause in fit(capsys, *flags, "--response", "origin", "--predictors", "weight")
