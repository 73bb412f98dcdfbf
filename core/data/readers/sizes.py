"""Refuses a table that is past the limits on rows or columns."""

from core.limits import MAX_COLUMNS, MAX_ROWS
from core.notes import Refusal


def require_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise Refusal(f"{name} has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")


def require_length(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(f"{name} has more than {MAX_ROWS:,} rows, which is the limit.")
