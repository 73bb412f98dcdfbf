"""Puts an installed copy through its main jobs, away from the checkout: `python -m tests.installed FOLDER`.

FOLDER holds the two programs: a bundle, or an environment's `bin` or `Scripts`.
"""

import contextlib
import gzip
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pandas as pd
import pyreadstat

from core.lessons.catalogue import bundled_lessons
from core.samples import find_sample
from core.storage.project_file import save_project

ROOT = Path(__file__).parents[1]
TABLES = ROOT / "tests" / "fixtures" / "tables"
WINDOW_SECONDS = 15


def check_fits(cli):
    shutil.copy(ROOT / "assets" / "samples" / "Default.csv", "Default.csv")
    words = ("fit", "Default.csv", "--response", "default", "--predictors", "balance")
    assert "10.65" in cli(*words, "--method", "logistic"), "R's glm gives an intercept of -10.65."
    for method in ("linear", "multinomial", "lda", "qda", "naive-bayes", "knn"):
        assert json.loads(cli(*words, "--method", method, "--json"))


def check_readers(cli):
    table = pd.DataFrame({"größe": [math.sqrt(n) for n in range(20)], "région": ["Île", "Côte"] * 10})
    table.to_excel("table.xlsx", index=False, engine="xlsxwriter")
    table.to_parquet("table.parquet")
    Path("table.csv.gz").write_bytes(gzip.compress(table.to_csv(index=False).encode("cp1252")))
    pyreadstat.write_sav(table, "table.sav")
    for name in ("table.xlsx", "table.parquet", "table.csv.gz", "table.sav"):
        assert "Côte" in str(json.loads(cli("describe", name, "--json"))), name
    for name in ("survey.rds", "tibble.rds", "train.sas7bdat", "loans.xls"):
        assert json.loads(cli("describe", TABLES / name, "--json")), name


def check_exports(cli):
    save_project(find_sample("Default").open(), Path("project.clab"))
    for suffix in ("pdf", "html", "xlsx"):
        cli("report", "project.clab", "--out", f"report.{suffix}")
    assert b"Inter" in Path("report.pdf").read_bytes(), "The bundled font was not found."
    assert "data:image/png" in Path("report.html").read_text(encoding="utf-8")
    assert zipfile.is_zipfile("report.xlsx")


def check_lessons(cli):
    """The first lesson with a formula, which needs the typesetter's own files too."""
    name = next(lesson.name for lesson in bundled_lessons() if any("$" in step["text"] for step in lesson.steps))
    cli("report", name, "--out", "handout.html")
    assert "svg" in Path("handout.html").read_text(encoding="utf-8")


def check_window(program):
    """It opens a project, and is still running a while later with no error to its name."""
    screen = {"QT_QPA_PLATFORM": "offscreen"} if sys.platform == "linux" and "DISPLAY" not in os.environ else {}
    home = {"XDG_CONFIG_HOME": str(Path.cwd()), "XDG_DATA_HOME": str(Path.cwd())}
    with Path("window.log").open("wb") as log:
        window = subprocess.Popen([program, "project.clab"], env=os.environ | screen | home, stderr=log)
    try:
        ended = window.wait(WINDOW_SECONDS)
    except subprocess.TimeoutExpired:
        ended = None
        window.kill()
        window.wait()
    said = Path("window.log").read_text(encoding="utf-8", errors="replace")
    assert ended is None and "Traceback" not in said, said


def main(folder):
    def cli(*words):
        done = subprocess.run([folder / "classifier-cli", *words], capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, f"{words}: {done.stderr}"
        return done.stdout

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, contextlib.chdir(scratch):
        for check in (check_fits, check_readers, check_exports, check_lessons):
            check(cli)
        check_window(folder / "classifier-gui")
    print(f"The copy in {folder} works.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
