"""Finds the methods, results and commands of a package, so that adding one is adding a file."""

import importlib
import pkgutil
from types import ModuleType


def import_all(package_name: str) -> list[ModuleType]:
    package = importlib.import_module(package_name)
    found = pkgutil.walk_packages(package.__path__, f"{package_name}.")
    return [importlib.import_module(module.name) for module in found]
