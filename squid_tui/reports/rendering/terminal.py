"""The report as Rich tables. Everything is passed as Text, so that no name is read as markup."""

import textwrap
from itertools import groupby

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from squid_tui.reports.rendering.grids import MARKS, Cell, Grid
from squid_tui.reports.rendering.outline import Outline
from squid_tui.reports.rendering.sections import Section

_WIDEST_PROSE = 100
# A heading is folded to the width of its cells, or to this.
_NARROWEST_HEADING = 12
# A section's first table is always printed, and a further one if it is no longer than this.
_MAX_FURTHER_ROWS = 12
_GAP = 2
# A longer name may be folded to keep its table whole.
_WIDE_LABEL = 30
_RAISED = str.maketrans(MARKS, "ᵃᵇᶜᵈᵉᶠᵍʰᵏᵐⁿᵖʳˢᵗᵘᵛʷˣʸᶻ")


def _width(text: str) -> int:
    return max(map(cell_len, text.split("\n")))


class _Printer:
    def __init__(self, console: Console) -> None:
        self._console = console

    def say(self, text: str = "", style: str = "") -> None:
        self._console.print(Text(text, style), width=min(self._console.width, _WIDEST_PROSE))

    def paragraph(self, text: str, style: str = "", bullet: str = "") -> None:
        made = Table.grid()
        made.add_column(width=len(bullet))
        made.add_column(overflow="fold")
        made.add_row(bullet, Text(text, style))
        self._console.print(made, width=min(self._console.width, _WIDEST_PROSE))

    def rule(self, title: str) -> None:
        self._console.print(Rule(Text(title, "bold"), align="left"), width=min(self._console.width, _WIDEST_PROSE))

    def section(self, section: Section) -> None:
        self.say()
        self.say(section.title, "bold magenta")
        grids = [each for each in section.parts if isinstance(each, Grid) and not each.is_detail]
        long = [each for each in grids[1:] if each.rows > _MAX_FURTHER_ROWS]
        for place, grid in enumerate(each for each in grids if each not in long):
            if place:
                self.say()
            self.grid(grid)
        for grid in long:
            self.say(f"{grid.title}. Its {grid.rows} rows are in --html and --json.", "dim")
        for note in section.notes:
            self.say(note, "yellow")

    def grid(self, grid: Grid) -> None:
        heading = Text.assemble((f"{grid.title}. " if grid.title else "", "bold"), (grid.reading, "dim"))
        self._console.print(heading, width=min(self._console.width, _WIDEST_PROSE))
        self._table(grid, range(len(grid.headings)))
        for note in grid.notes:
            self.say(f"{grid.mark(note).translate(_RAISED)} {note}", "dim")
        if grid.measures:
            self.say(f"In --json: {', '.join(dict.fromkeys(grid.measures))}.", "dim")

    def _rows(self, grid: Grid, places: range, separator: str) -> dict[str, list[list[Text]]]:
        def text(cell: Cell) -> Text:
            found = Text(cell.value or "–") + Text(grid.mark(cell.note).translate(_RAISED), "yellow")
            rest = " ".join(parts := list(filter(None, (cell.interval, cell.n, cell.p))))
            if separator == "\n" and len(rest) > 18:
                rest = "\n".join(parts)
            return found + Text(separator + rest, "dim") if rest else found

        return {
            name: [[Text(line.label), Text(f"{line.n:,}"), *(text(line.cells[i]) for i in places)] for line in lines]
            for name, lines in grid.blocks.items()
        }

    def _table(self, grid: Grid, places: range) -> None:
        """Intervals go beside their values if there is room, else under them. Past that, the table is cut in two."""
        indent = _GAP if any(grid.blocks) else 0
        for separator in " \n":
            blocks = self._rows(grid, places, separator)
            columns = zip(*(row for rows in blocks.values() for row in rows), strict=True)
            widths = [max(_width(each.plain) for each in column) for column in columns]
            headings = [
                textwrap.wrap(each, max(width, _NARROWEST_HEADING), break_long_words=False)
                for each, width in zip(["", "n", *(grid.headings[i] for i in places)], widths, strict=True)
            ]
            widths = [max(width, _width("\n".join(each))) for width, each in zip(widths, headings, strict=True)]
            spare = self._console.width - indent - sum(widths) - _GAP * (len(widths) - 1)
            if spare >= 0:
                break
        if spare < 0 and widths[0] + spare < _WIDE_LABEL and len(places) > 1:
            half = len(places) // 2
            self._table(grid, places[:half])
            self._table(grid, places[half:])
            return
        widths[0] = max(min(12, widths[0]), widths[0] + min(0, spare))

        def table(rows: list[list[Text]]) -> Padding:
            made = Table.grid(padding=(0, _GAP, 0, 0))
            for place, width in enumerate(widths):
                made.add_column(width=width, justify="right" if place == 1 else "left", overflow="fold")
            for row in rows:
                made.add_row(*row)
            return Padding.indent(made, indent)

        depth = max(map(len, headings))
        self._console.print(table([[Text("\n".join([""] * (depth - len(each)) + each), "bold") for each in headings]]))
        for name, rows in blocks.items():
            if name:
                self.say(name, "cyan")
            lines = zip(rows, grid.blocks[name], strict=True)
            for is_whole, run in groupby(lines, lambda each: not each[1].missing):
                if is_whole:
                    self._console.print(table([row for row, _ in run]))
                    continue
                for row, line in run:
                    self._console.print(table([row]))
                    remark = Padding.indent(Text(line.missing, "yellow"), indent + _GAP)
                    self._console.print(remark, width=min(self._console.width, _WIDEST_PROSE))


def print_grid(grid: Grid, console: Console) -> None:
    _Printer(console).grid(grid)


def print_report(report: Outline, console: Console) -> None:
    printer, found = _Printer(console), [each for each in report.chapters if each.findings]
    for chapter in found:
        printer.rule(f"Findings: {chapter.title}")
        for finding in chapter.findings:
            printer.paragraph(finding, bullet="- ")
        printer.say()
    for line in report.preface:
        printer.say(line)
    for chapter in report.chapters:
        printer.say()
        printer.rule(chapter.title)
        for line in chapter.lead:
            printer.say(line)
        for line in chapter.warnings:
            printer.say(line, "yellow")
        for section in chapter.sections:
            printer.section(section)
    if report.chapters:
        printer.say()
        printer.say("Add --html FILE for charts, more tables, each measure's limits, and why any is missing.", "dim")
    if report.unmeasured:
        printer.say(report.unmeasured, "dim")
