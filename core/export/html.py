"""Blocks as HTML: a table for the clipboard, and a whole report in one file that needs nothing else."""

import base64
from functools import cache
from typing import TYPE_CHECKING

from assets import asset
from core.blocks import Table
from core.export import paper
from core.export.document import PAGE_WIDTH, Document, Pictures
from core.export.formulas import typeset
from core.export.grid import grid_of, number_in

if TYPE_CHECKING:
    from jinja2 import Environment

_FONTS = {400: "Inter-Regular.otf", 600: "Inter-SemiBold.otf"}


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    templates = Environment(
        loader=FileSystemLoader(asset("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"grid_of": grid_of, "number_in": number_in, "paper": paper, "typeset": typeset}
    templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
    templates.filters["kind"] = lambda block: type(block).__name__
    return templates


def as_clipboard_html(table: Table) -> str:
    """Styled inline, as Word needs. Text cells are marked as text, so Excel makes no date or formula of them."""
    return _templates().get_template("clipboard.html").render(grid=grid_of(table))


def as_page(document: Document, pictures: Pictures) -> str:
    fonts = {weight: asset("fonts", name).read_bytes() for weight, name in _FONTS.items()}
    template = _templates().get_template("report.html")
    return template.render(document=document, pictures=pictures, fonts=fonts, width=PAGE_WIDTH)
