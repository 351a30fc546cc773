"""A table as LaTeX. It needs only the package booktabs, and all its text stays text."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from engine.text import without_urls
from squid_tui.reports.rendering.grids import Cell, Grid

_ESCAPES = str.maketrans(
    {
        **{each: f"\\{each}" for each in "&%$#_{}"},
        **{each: f"{{{each}}}" for each in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': "''",
        "`": "",
        "−": "$-$",
        "×": r"$\times$",
        "÷": r"$\div$",
        "…": r"\dots{}",
        "–": r"\textendash{}",
        # The pictures that stand for control characters, which TeX has no letters for.
        **{chr(0x2400 + code): f"U+{code:04X}" for code in range(0x20)},
    }
)
_HEADING_CHARS, _LABEL_CHARS, _BLOCK_CHARS = 14, 28, 60


def _text(text: str) -> str:
    # Two hyphens, as in a flag, would be set as one dash.
    return re.sub("-(?=-)", "-{}", without_urls(text).translate(_ESCAPES))


def _stacked(lines: Iterable[str], align: str, anchor: str = "t") -> str:
    lines = list(filter(None, lines))
    joined = r"\\".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{align}@{{}}}}{joined}\end{{tabular}}" if lines[1:] else joined


def _folded(text: str, chars: int, align: str = "l", anchor: str = "t") -> str:
    return _stacked(map(_text, textwrap.wrap(without_urls(text), chars, break_long_words=False)), align, anchor)


def _cell(grid: Grid, cell: Cell) -> str:
    mark = rf"\textsuperscript{{{grid.mark(cell.note)}}}" if cell.note else ""
    return _stacked([_text(cell.value or "–") + mark, *map(_text, (cell.interval, cell.n, cell.p))], "r")


def _body(grid: Grid, places: list[int]) -> Iterator[str]:
    span = rf"\multicolumn{{{len(places) + 2}}}{{l}}"
    for number, (name, rows) in enumerate(grid.blocks.items()):
        if number:
            yield r"\addlinespace"
        if name:
            yield rf"{span}{{\itshape {_folded(name, _BLOCK_CHARS)}}} \\"
        for row in rows:
            cells = (_cell(grid, row.cells[place]) for place in places)
            yield " & ".join([_folded(row.label, _LABEL_CHARS), f"{row.n:,}", *cells]) + r" \\"
            if row.missing:
                yield rf"{span}{{\quad {_folded(row.missing, _BLOCK_CHARS)}}} \\"


def latex_table(grid: Grid, label: str) -> bytes:
    places = [place for place in range(len(grid.headings)) if not grid.is_curve(place)]
    headings = (_folded(grid.headings[place], _HEADING_CHARS, "r", "b") for place in places)
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"\centering\footnotesize",
        rf"\caption{{{_text(grid.caption)}}}",
        rf"\label{{tab:{label}}}",
        rf"\begin{{tabular}}{{lr{'r' * len(places)}}}",
        r"\toprule",
        " & ".join(["", r"\textit{n}", *headings]) + r" \\",
        r"\midrule",
        *_body(grid, places),
        r"\bottomrule",
        r"\end{tabular}",
        *(rf"\par\raggedright\textsuperscript{{{grid.mark(note)}}} {_text(note)}" for note in grid.notes),
        r"\end{table}",
    ]
    return "".join(f"{line}\n" for line in lines).encode()
