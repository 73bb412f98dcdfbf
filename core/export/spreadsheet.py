"""Keeps text as text in a spreadsheet, which would otherwise run a cell such as `=1+1` as a formula."""

import re
from typing import Any

_FORMULA = r"^(?:[\t\r]|\s*[-+=@])"
# A sign and a number, as any locale writes it; or a lone sign, which often stands for a missing value.
_HARMLESS = r"^\s*[-+](?:[$€£]?[0-9., ]*(?:[eE][-+]?[0-9]+)? ?[%$€£]?|∞|[iI]nf)$"


def defuse(text: str) -> str:
    """A cell for a CSV file or the clipboard: with an apostrophe before it if it could be taken for a formula."""
    return f"'{text}" if re.match(_FORMULA, text) and not re.match(_HARMLESS, text) else text


def defuse_all(texts: Any) -> Any:
    """`defuse` for an Arrow array of strings."""
    import pyarrow.compute as pc

    suspect = pc.match_substring_regex(texts, _FORMULA)
    if not pc.any(suspect).as_py():
        return texts
    risky = pc.and_not(suspect, pc.match_substring_regex(texts, _HARMLESS))
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts) if pc.any(risky).as_py() else texts


def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    """Put text in a cell of an XlsxWriter sheet. Its `write` would make a formula or a link of some."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # `write_string` takes this for its own markup, and would copy it into the file unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
