#!/usr/bin/env python3
"""Runs Classifier Lab from this folder, after installing what it needs into .venv.

python run.py [FILE]            open the app
python run.py cli ARGS          the command line
python run.py test [ARGS]       the tests; ARGS go to pytest
python run.py lint              style, types and import rules
python run.py benchmark [ARGS]  time the app beside its peers
python run.py screenshots       redraw docs/images
python run.py bundle            build a self-contained folder in dist
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036  # This file is what an older Python meets first.
    sys.exit("Classifier Lab needs Python 3.11 or newer, and this is " + sys.version.split()[0] + ".")

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
PINS = ROOT / "constraints.txt"
INTERRUPTED = 130


def python(*words: str | Path, cwd: Path | None = ROOT) -> int:
    # -P keeps the current folder off the import path, where a user's own `core` would hide ours.
    return subprocess.call([PYTHON, "-P", *words], cwd=cwd)


def install(extra: str = "") -> None:
    """Install the app and one of its groups of extras, unless these very pins are installed already."""
    stamp = VENV / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256(PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return
    print(f"Installing into {VENV}. This needs the network, once, and may take a few minutes.", file=sys.stderr)
    if not PYTHON.exists() or python("-c", "import importlib.util as u; raise SystemExit(not u.find_spec('pip'))"):
        make_environment()
    target = f".[{extra}]" if extra else "."
    if python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", PINS.name, "-e", target):
        sys.exit("The installation failed for the reason above. With no network, use a bundle: see docs/install.md.")
    python("-m", "compileall", "-q", "assets", "classifier_gui", "core")  # pip compiles only what it copies.
    for each in (stamp, VENV / "installed-app"):
        each.write_text(wanted, encoding="ascii")


def make_environment() -> None:
    # One whose Python has gone is of no use. One that merely lacks pip keeps its packages.
    afresh = [] if PYTHON.exists() else ["--clear"]
    if subprocess.call([sys.executable, "-m", "venv", *afresh, VENV], stdout=subprocess.DEVNULL):
        sys.exit(f"{VENV} could not be made. On Debian or Ubuntu, first run: sudo apt install python3-venv")


def app(*args: str) -> int:
    install()
    return python("-m", "classifier_gui.app", *args, cwd=None)


def cli(*args: str) -> int:
    install()
    return python("-m", "classifier_gui.cli", *args, cwd=None)


def test(*args: str) -> int:
    install("dev")
    return python("-m", "classifier_gui.preflight") or python("-m", "pytest", *args)


def lint(*paths: str) -> int:
    install("dev")
    checks = (
        ("-m", "ruff", "check", *paths),
        ("-m", "ruff", "format", "--check", *paths),
        ("-m", "mypy", *paths),
        ("-c", "from importlinter.cli import lint_imports_command; lint_imports_command()", "--no-logo"),
    )
    failed = [check for check in checks if python(*check)]
    return 1 if failed else 0


def benchmark(*args: str) -> int:
    install("dev")
    return python("-m", "tests.benchmarks", *args)


def screenshots(*args: str) -> int:
    install()
    return python("-m", "tests.screenshots", *args)


def bundle(*args: str) -> int:
    install("bundle")
    recipe = Path("assets", "packaging", "bundle.spec")
    return python("-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *args, recipe)


def main(words: list[str]) -> int:
    tasks = {task.__name__: task for task in (cli, test, lint, benchmark, screenshots, bundle)}
    if words in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    return tasks[words[0]](*words[1:]) if words and words[0] in tasks else app(*words)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
