"""The pages of docs/ as HTML, split into sections to search and to link to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from assets import asset
from core.results.contract import Result, Tab

FOLDER = asset().parent / "docs"
FIRST_PAGE = "tour"
# The pages about each tab, the main one first. This is also their order in the list.
TAB_PAGES: dict[str, tuple[str, ...]] = {
    Tab.DATA: ("preparation", "data"),
    Tab.EXPLORE: ("plots", "diagnostics"),
    Tab.MODEL: ("regression", "discriminant", "diagnostics"),
    Tab.REGIONS: ("plots",),
    Tab.EVALUATE: ("evaluation", "diagnostics"),
    Tab.COMPARE: ("evaluation",),
    Tab.PREDICT: ("predicting",),
    Tab.SIMULATE: ("simulator",),
    Tab.REPORT: ("sharing",),
}


@dataclass(frozen=True)
class Section:
    page: str
    anchor: str  # As on GitHub, so that one link works in both places.
    title: str
    text: str

    @property
    def address(self) -> str:
        return f"{self.page}.md#{self.anchor}"


@dataclass(frozen=True)
class Page:
    name: str
    html: str
    sections: tuple[Section, ...]

    @property
    def title(self) -> str:
        return self.sections[0].title


@cache
def all_pages() -> dict[str, Page]:
    files = {path.stem: path for path in sorted(FOLDER.glob("*.md"))}
    order = dict.fromkeys(
        [FIRST_PAGE, "data", *(name for names in TAB_PAGES.values() for name in names), "teaching", *files]
    )
    return {name: read_page(files[name]) for name in order if name in files}


def search(query: str) -> list[Section]:
    """The sections that have every word. Those with the words in their title come first."""
    words = query.casefold().split()

    def count(text: str) -> int:
        return sum(map(text.casefold().count, words))

    sections = [section for page in all_pages().values() for section in page.sections]
    found = [each for each in sections if all(word in f"{each.title} {each.text}".casefold() for word in words)]
    return sorted(found, key=lambda each: (-count(each.title), -count(each.text)))


def section_about(tab: str = "", result: Result | None = None, method: str = "") -> Section:
    """Where a tab's pages speak of the result on show, or else of the method, or else where they start."""
    pages = [all_pages()[name] for name in TAB_PAGES.get(tab, ()) if name in all_pages()]
    sections = [section for page in pages for section in page.sections]

    def candidates() -> Iterator[Section]:
        if result:
            named = re.compile(rf"(?<![\w`]){re.escape(result.title)}(?![\w`])")
            yield from (each for each in sections if named.search(each.title))
            yield from (each for each in sections if named.search(each.text))
            yield from (each for each in sections if f"`{result.id}`" in each.text)
        if tab == Tab.REPORT:
            yield from (each for each in sections if tab in each.title)
        yield from (each for each in sections if f"`{method}`" in each.text)
        yield from sections
        yield from next(iter(all_pages().values())).sections

    return next(candidates())


def read_page(path: Path) -> Page:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(path.read_text(encoding="utf-8"))
    starts = [at for at, token in enumerate(tokens) if token.type == "heading_open"]
    sections: list[Section] = []
    for start, end in pairwise([*starts, len(tokens)]):
        title = "".join(child.content for child in tokens[start + 1].children or ())
        anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        tokens[start].attrSet("id", anchor)
        text = " ".join(" ".join(token.content for token in tokens[start + 2 : end]).split())
        sections.append(Section(path.stem, anchor, title, text))
    for token in tokens:
        _adapt_to_qt(token, token.children or ())
    return Page(path.stem, markdown.renderer.render(tokens, markdown.options, {}), tuple(sections))


def _adapt_to_qt(token: Token, children: Sequence[Token]) -> None:
    if token.type == "table_open":
        token.attrSet("width", "100%")
    if token.type == "fence":
        token.content = token.content.rstrip("\n")  # Qt would show the last break as an empty line.
    for child in children:
        # A link that leaves the manual becomes plain text: the app opens nothing on the network.
        if child.type == "link_open" and not re.fullmatch(r"([\w-]+\.md)?(#.*)?", str(child.attrs["href"])):
            del child.attrs["href"]
