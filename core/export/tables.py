"""One table as text: for the clipboard, for Markdown and LaTeX documents, and as CSV."""

import csv
import io
import re

from core.blocks import Cell, Table
from core.export.grid import Grid, grid_of, is_blank, number_in
from core.export.spreadsheet import defuse

# Symbols that pdfLaTeX cannot set as they are, or would read as commands.
_LATEX = str.maketrans(
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "²": "$^2$", "³": "$^3$"}
    | {"≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "≈": r"$\approx$", "±": r"$\pm$", "×": r"$\times$"}
    | {"∞": r"$\infty$", "√": r"$\surd$", "→": r"$\to$", "Δ": r"$\Delta$", "Σ": r"$\Sigma$", "χ": r"$\chi$"}
    | {"α": r"$\alpha$", "β": r"$\beta$", "κ": r"$\kappa$", "λ": r"$\lambda$", "μ": r"$\mu$", "π": r"$\pi$"}
    | {"σ": r"$\sigma$", "Φ": r"$\Phi$"}
)


def as_tab_separated(table: Table) -> str:
    """The cells as they are shown, one row a line."""

    def text(cell: Cell) -> str:
        return cell.text.replace("−", "-") if number_in(cell) is not None else defuse(_one_line(cell.text))

    return _delimited([[text(cell) for cell in line] for line in grid_of(table).lines], "\t", "\n")


def as_csv(table: Table) -> str:
    """Numbers are in full, not rounded as they are shown."""

    def text(cell: Cell) -> str:
        if (value := number_in(cell)) is not None:
            return repr(float(value)).removesuffix(".0")
        return "" if cell.value is not None and is_blank(cell) else defuse(cell.text)

    return _delimited([[text(cell) for cell in line] for line in grid_of(table).lines], ",", "\r\n")


def as_markdown(table: Table) -> str:
    def text(cell: Cell) -> str:
        escaped = re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", _one_line(cell.text))
        return f"**{escaped}**" if cell.strong and escaped else escaped

    grid = grid_of(table)
    headers = [text(Cell(cell.text)) for cell in grid.headers] or [""] * len(grid.numeric)
    rule = ["--:" if numeric else ":--" for numeric in grid.numeric]
    lines = _aligned(grid, [headers, rule, *([text(cell) for cell in row] for row in grid.rows)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def as_latex(table: Table) -> str:
    def text(cell: Cell) -> str:
        escaped = _latex(cell.text if cell.value is None else re.sub(r"(?<!e)-(?=[\d∞])", "−", cell.text))
        return rf"\textbf{{{escaped}}}" if cell.strong else escaped

    grid = grid_of(table)
    lines = [rf"    {' & '.join(line)} \\" for line in _aligned(grid, [list(map(text, line)) for line in grid.lines])]
    if grid.headers:
        lines.insert(1, r"    \midrule")
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}",
            r"\begin{table}",
            r"  \centering",
            *([rf"  \caption{{{_latex(table.title)}}}"] if table.title else []),
            rf"  \begin{{tabular}}{{{''.join('r' if numeric else 'l' for numeric in grid.numeric)}}}",
            r"    \toprule",
            *lines,
            r"    \bottomrule",
            r"  \end{tabular}",
            r"\end{table}",
            "",
        ]
    )


def _latex(text: str) -> str:
    return _one_line(text).translate(_LATEX)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _aligned(grid: Grid, lines: list[list[str]]) -> list[list[str]]:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return [
        [
            f"{text:{'>' if right else '<'}{width}}"
            for text, width, right in zip(line, widths, grid.numeric, strict=True)
        ]
        for line in lines
    ]


def _delimited(lines: list[list[str]], separator: str, ending: str) -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=ending).writerows(lines)
    return out.getvalue()
