"""A table as LaTeX. It needs only the package booktabs, and all its text stays text."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator

from engine.text import without_urls
from squid_tui.reports.rendering.grids import Cell, Grid, GridRow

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
# A wider table has each interval under its value, and a longer one goes on in a second float.
_WIDEST_CHARS, _MOST_LINES = 80, 44


def _text(text: str) -> str:
    # Two hyphens, as in a flag, would be set as one dash.
    return re.sub("-(?=-)", "-{}", without_urls(text).translate(_ESCAPES))


def _stacked(lines: Iterable[str], align: str, anchor: str = "t") -> str:
    lines = list(filter(None, lines))
    joined = r"\\".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{align}@{{}}}}{joined}\end{{tabular}}" if lines[1:] else joined


def _folded(text: str, chars: int, align: str = "l", anchor: str = "t") -> str:
    return _stacked(map(_text, textwrap.wrap(without_urls(text), chars, break_long_words=False)), align, anchor)


def _parts(cell: Cell) -> list[str]:
    return list(filter(None, (cell.value or "–", cell.interval, cell.n, cell.p)))


class _Table:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._places = [place for place in range(len(grid.headings)) if not grid.is_curve(place)]
        self._span = rf"\multicolumn{{{len(self._places) + 2}}}{{l}}"
        rows = [row for members in grid.blocks.values() for row in members]
        width = sum(max(len(" ".join(_parts(row.cells[place]))) for row in rows) for place in self._places)
        self._is_stacked = width + min(_LABEL_CHARS, max(len(row.label) for row in rows)) > _WIDEST_CHARS

    def _cell(self, cell: Cell) -> str:
        value, *rest = map(_text, _parts(cell))
        value += rf"\textsuperscript{{{self._grid.mark(cell.note)}}}" if cell.note else ""
        return _stacked([value, *rest], "r") if self._is_stacked else " ".join([value, *rest])

    def _row(self, row: GridRow) -> Iterator[str]:
        cells = (self._cell(row.cells[place]) for place in self._places)
        yield " & ".join([_folded(row.label, _LABEL_CHARS), f"{row.n:,}", *cells]) + r" \\" + "[2pt]" * self._is_stacked
        if row.missing:
            yield rf"{self._span}{{\quad {_folded(row.missing, _BLOCK_CHARS)}}} \\"

    def bodies(self) -> list[list[str]]:
        """The rows of each float."""
        found: list[list[str]] = [[]]
        used = 0
        for name, rows in self._grid.blocks.items():
            for number, row in enumerate(rows):
                lines = max(len(_parts(each)) for each in row.cells) if self._is_stacked else 1
                if used > _MOST_LINES:
                    found, used = [*found, []], 0
                if name and not (number and used):
                    found[-1] += [r"\addlinespace"] * bool(used)
                    found[-1].append(rf"{self._span}{{\itshape {_folded(name, _BLOCK_CHARS)}}} \\")
                    used += 1
                found[-1] += self._row(row)
                used += lines + math.ceil(len(row.missing) / _BLOCK_CHARS)
        return found

    def environment(self, caption: str, body: list[str]) -> Iterator[str]:
        grid = self._grid
        headings = (_folded(grid.headings[place], _HEADING_CHARS, "r", "b") for place in self._places)
        yield from (r"\begin{table}", r"\centering\footnotesize", caption, r"\smallskip")
        yield rf"\begin{{tabular}}{{lr{'r' * len(self._places)}}}"
        yield from (r"\toprule", " & ".join(["", r"\textit{n}", *headings]) + r" \\", r"\midrule")
        yield from (*body, r"\bottomrule", r"\end{tabular}")
        for note in grid.notes:
            yield rf"\par\smallskip\raggedright\textsuperscript{{{grid.mark(note)}}} {_text(note)}"
        yield r"\end{table}"


def latex_table(grid: Grid, label: str) -> bytes:
    table, lines = _Table(grid), [r"% Needs \usepackage{booktabs}."]
    first, again = (
        rf"\caption{{{_text(grid.caption)}}}\label{{tab:{label}}}",
        rf"\caption{{{_text(grid.title)}, continued.}}",
    )
    for number, body in enumerate(table.bodies()):
        lines += table.environment(again if number else first, body)
    return "".join(f"{line}\n" for line in lines).encode()
