"""Flags that add preparation steps."""

import argparse

from core.project import Project


def add_step_flags(parser: argparse.ArgumentParser) -> None:
    pass


def with_steps(project: Project, args: argparse.Namespace) -> Project:
    return project
