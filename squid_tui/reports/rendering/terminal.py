"""The report as Rich tables. Everything is passed as Text, so that no name is read as markup."""

from itertools import groupby

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from squid_tui.reports.analysis import Report
from squid_tui.reports.rendering.grids import MARKS, Cell, Grid
from squid_tui.reports.rendering.outline import chapters, preface
from squid_tui.reports.rendering.sections import Section

_WIDEST_PROSE = 100
_MAX_GAPS = 3
# A section's first table is always printed, and a further one if it is no longer than this.
_MAX_FURTHER_ROWS = 12
_GAP = 2
# A longer name may be folded to keep its table whole.
_WIDE_LABEL = 30
_RAISED = str.maketrans(MARKS, "ᵃᵇᶜᵈᵉᶠᵍʰᵏᵐⁿᵖʳˢᵗᵘᵛʷˣʸᶻ")


class _Printer:
    def __init__(self, console: Console) -> None:
        self._console = console

    def say(self, text: str = "", style: str = "") -> None:
        self._console.print(Text(text, style), width=min(self._console.width, _WIDEST_PROSE))

    def section(self, section: Section) -> None:
        self.say()
        self.say(section.title, "bold magenta")
        grids = [each for each in section.parts if isinstance(each, Grid) and not each.is_detail]
        if not any(each.blocks for each in grids):
            # A reason a table is enough where nothing at all could be measured.
            self._gaps(list(dict.fromkeys(gap for each in grids for gap in each.gaps[:1])), "Not measured.")
            grids = []
        measured = [each for each in grids if each.blocks]
        long = [each for each in measured[1:] if each.rows > _MAX_FURTHER_ROWS]
        for place, grid in enumerate(each for each in measured if each not in long):
            if place:
                self.say()
            self._grid(grid)
        for grid in (each for each in grids if not each.blocks):
            self._gaps(grid.gaps[:1], f"{grid.title or 'Not measured'}.")
        for grid in long:
            self.say(f"{grid.title}. Its {grid.rows} rows are in --html and --json.", "dim")
        for note in section.notes:
            self.say(note, "yellow")

    def _gaps(self, gaps: list[str], lead: str) -> None:
        for gap in gaps[:_MAX_GAPS]:
            self.say(f"{lead} {gap}", "dim")
        if len(gaps) > _MAX_GAPS:
            self.say(f"{lead} {len(gaps) - _MAX_GAPS} more reasons are in --html and --json.", "dim")

    def _grid(self, grid: Grid) -> None:
        heading = Text.assemble((f"{grid.title}. " if grid.title else "", "bold"), (grid.reading, "dim"))
        self._console.print(heading, width=min(self._console.width, _WIDEST_PROSE))
        self._table(grid, range(len(grid.headings)))
        for note in grid.notes:
            self.say(f"{grid.mark(note).translate(_RAISED)} {note}", "dim")
        self._gaps(grid.gaps, "Not shown.")

    def _rows(self, grid: Grid, places: range, separator: str) -> dict[str, list[list[Text]]]:
        def text(cell: Cell) -> Text:
            found = Text(cell.value or "–") + Text(grid.mark(cell.note).translate(_RAISED), "yellow")
            rest = " ".join(filter(None, (cell.interval, cell.n)))
            if separator == "\n" and len(rest) > 18:
                rest = f"{cell.interval}\n{cell.n}".strip()
            return found + Text(separator + rest, "dim") if rest else found

        return {
            name: [[Text(line.label), Text(f"{line.n:,}"), *(text(line.cells[i]) for i in places)] for line in lines]
            for name, lines in grid.blocks.items()
        }

    def _table(self, grid: Grid, places: range) -> None:
        """Intervals go beside their values if there is room, else under them. Past that, the table is cut in two."""
        headings, indent = ["", "n", *(grid.headings[i] for i in places)], _GAP if any(grid.blocks) else 0
        for separator in " \n":
            blocks = self._rows(grid, places, separator)
            columns = zip(map(Text, headings), *(row for rows in blocks.values() for row in rows), strict=True)
            widths = [max(cell_len(line) for each in column for line in each.plain.split("\n")) for column in columns]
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

        self._console.print(table([[Text(each, "bold underline" if each else "") for each in headings]]))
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


def print_report(report: Report, console: Console) -> None:
    printer = _Printer(console)
    for line in preface(report):
        printer.say(line)
    for chapter in chapters(report):
        printer.say()
        console.print(Rule(Text(chapter.title, "bold"), align="left"), width=min(console.width, _WIDEST_PROSE))
        for place, line in enumerate(chapter.lead):
            printer.say(line, "yellow" if place else "")
        for section in chapter.sections:
            printer.section(section)
    if report.entries:
        printer.say()
        printer.say("For charts, further tables and each measure's limits, add --html FILE.", "dim")
