"""What the app depends on, and how run.py installs it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NETWORK = re.compile(
    r"(aiohttp|asyncio|ftplib|http|httpx|imaplib|poplib|requests|smtplib|socket|socketserver|ssl|urllib3|urllib\.request"
    r"|webbrowser|xmlrpc|pyarrow\.(flight|fs)|PySide6\.(QtNetwork|QtWeb\w+|QtGui\.QDesktopServices))(\.|$)"
)


def imports_of_the_product():
    for path in (path for package in ("assets", "classifier_gui", "core") for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((prefix + alias.name, path) for alias in node.names)


IMPORTS = dict(imports_of_the_product())


def test_no_module_imports_a_network_library():
    assert "numpy" in IMPORTS
    assert not {name: path for name, path in IMPORTS.items() if NETWORK.match(name)}


def test_every_library_that_is_imported_is_declared():
    declared = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"]}
    ours, providers = {"assets", "classifier_gui", "core", *sys.stdlib_module_names}, packages_distributions()
    for library in {name.partition(".")[0] for name in IMPORTS} - ours:
        assert declared & set(map(canonicalize_name, providers[library])), library


def test_every_requirement_has_a_pin_that_meets_it():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    extras = [line for group in PROJECT["optional-dependencies"].values() for line in group]
    for requirement in map(Requirement, PROJECT["dependencies"] + extras):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier


class Machine:
    """Stands in for the environment's Python, and notes what pip was asked for."""

    def __init__(self):
        self.installed, self.failing = [], ""

    def __call__(self, *words, cwd=None):
        if "pip" in words:
            self.installed.append(words[-1])
        return int(self.failing in words)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    for name, value in {"VENV": tmp_path, "PYTHON": tmp_path / "python", "PINS": tmp_path / "pins"}.items():
        value.touch()
        monkeypatch.setattr(run, name, value)
    monkeypatch.setattr(run, "python", Machine())
    return run.python


def test_it_installs_again_only_for_more_packages_or_new_pins(machine):
    for words in ([], ["cli", "--help"], ["test"], ["lint"], ["data.csv"]):
        assert run.main(words) == 0
    assert machine.installed == [".", ".[dev]"]
    run.PINS.write_text("numpy==3")
    run.main(["test"])
    run.main([])
    assert machine.installed == [".", ".[dev]", ".[dev]"]


def test_a_failed_installation_is_tried_again(machine):
    machine.failing = "pip"
    with pytest.raises(SystemExit, match="installation failed"):
        run.main([])
    machine.failing = ""
    run.main([])
    assert machine.installed == [".", "."]


@pytest.mark.parametrize(("task", "tool"), [("lint", "ruff"), ("lint", "mypy"), ("test", "pytest")])
def test_one_failing_tool_fails_the_task(machine, task, tool):
    machine.failing = tool
    assert run.main([task]) == 1
