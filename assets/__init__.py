"""Samples, lessons, fonts and icons that ship with the app."""

from importlib.resources import files
from pathlib import Path


def asset(*parts: str) -> Path:
    return Path(str(files(__name__).joinpath(*parts)))
