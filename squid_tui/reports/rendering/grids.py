"""A table of measures, as text that a terminal and a page lay out alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from engine.text import one_line
from squid_tui.reports.grouping import grouped
from squid_tui.reports.measures import Entry, Measure
from squid_tui.reports.rendering.naming import player, shortened

_UNITS = {"seconds": "s", "completion_tokens": "tok", "text_tokens": "text tok", "ln": ""}
MARKS = "abcdefghkmnprstuvwxyz"
_USUAL = "usual settings"
_CAUSES = {"not_recorded": "cause not recorded", "cut_by_server": "cut by the server"}
_WHERE = {**dict.fromkeys(("player", "seat", "framing"), "{}"), "forfeit": "forfeit {}"}
_BARS = "▁▂▃▄▅▆▇█"


def digits(value: float, form: str) -> str:
    if form.endswith("g"):
        # RI runs from tenths of a second to thousands of tokens.
        form = form[:-1] + (".0f" if abs(value) >= 100 else ".1f" if abs(value) >= 10 else ".2f")
    text = format(value, form.replace("+", "+z") if "+" in form else f"z{form}")
    return format(value, ".1e") if len(text) > 12 else text.replace("-", "−")


def p_value(figure: Measure) -> str:
    return "" if figure["p"] is None else "p<0.001" if figure["p"] < 0.001 else f"p={figure['p']:.3f}"


@dataclass(frozen=True)
class Cell:
    value: str = ""
    interval: str = ""
    # Its n where that is not the row's, and its p.
    n: str = ""
    p: str = ""
    note: str | None = None
    is_curve: bool = False
    # Its numbers, unrounded.
    figure: Measure | None = None


@dataclass(frozen=True)
class Column:
    heading: str
    measure: str
    # A format of numbers, or `count` (of n), `share` (a count, with an interval), `text` or `curve`.
    form: str = ".2f"

    def cell(self, figure: Measure | None, n: int) -> Cell:
        if figure is None or figure["value"] is None:
            return Cell(note=one_line(figure["note"]) if figure else None)
        note, value = figure.get("note") and one_line(figure["note"]), figure["value"]
        if self.form == "count":
            return Cell(f"{value:,}", n=f"of {figure['n']:,}", note=note, figure=figure)
        if self.form == "text":
            return Cell(str(value), note=note)
        if self.form == "curve":
            steps = figure["curve"][:: -(-len(figure["curve"]) // 15)]
            return Cell("".join(_BARS[round(each["value"] * (len(_BARS) - 1))] for each in steps), is_curve=True)
        form = ".1%" if self.form == "share" else self.form
        ends = figure.get("quartiles") or [figure[end] for end in ("low", "high") if figure[end] is not None]
        interval = ", ".join(digits(end, form.lstrip("+")).removesuffix("%") for end in ends)
        unit = one_line(_UNITS.get(figure.get("unit") or "", figure.get("unit") or ""))
        size = f"n={figure['n']:,}" if figure["n"] != n else ""
        return Cell(
            f"{digits(value, form)} {unit}".strip(),
            interval and (f"({interval})" if "quartiles" in figure else f"[{interval}]"),
            f"{figure['count']} of {figure['n']:,}" if self.form == "share" else size,
            p_value(figure),
            note,
            figure=figure,
        )


@dataclass(frozen=True)
class GridRow:
    label: str
    n: int
    cells: list[Cell]
    # What its figures lack, in words.
    missing: str = ""


class Omission(NamedTuple):
    """Why a table leaves out some columns or rows. An empty one of the two stands for all."""

    columns: tuple[str, ...]
    rows: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class Grid:
    title: str
    # One plain sentence or two on how to read it.
    reading: str
    headings: list[str]
    blocks: dict[str, list[GridRow]]
    # Footnotes, which cells name by their marks.
    notes: list[str]
    omissions: Sequence[Omission] = ()
    # Left out of the terminal, and folded on the page.
    is_detail: bool = False
    # The name that `--json` gives each column's measure.
    measures: Sequence[str] = ()
    # The headings of the columns that no row has a value for.
    unmeasured: Sequence[str] = ()

    @property
    def filled(self) -> bool:
        return bool(self.blocks)

    @property
    def caption(self) -> str:
        """All that is needed to read it apart from the report."""
        cells = (cell for rows in self.blocks.values() for row in rows for cell in row.cells)
        brackets = "Square brackets hold 95% intervals." * any(cell.interval.startswith("[") for cell in cells)
        return " ".join(filter(None, (self.title and f"{self.title}.", self.reading, brackets)))

    def is_curve(self, place: int) -> bool:
        return any(row.cells[place].is_curve for rows in self.blocks.values() for row in rows)

    @property
    def rows(self) -> int:
        return sum(map(len, self.blocks.values()))

    def mark(self, note: str | None) -> str:
        """Letters, since a raised digit after a number reads as an exponent."""
        if note is None:
            return ""
        times, place = divmod(self.notes.index(note), len(MARKS))
        return MARKS[place] * (times + 1)


class _Placed(NamedTuple):
    block: str
    label: str
    entry: Entry


def _lack(record: Mapping[str, Any]) -> str:
    causes = {_CAUSES.get(cause, cause.replace("_", " ")): count for cause, count in record["causes"].items()}
    why = ", ".join(cause if len(causes) == 1 else f"{count:,} {cause}" for cause, count in causes.items())
    where = ", ".join(_WHERE.get(key, f"{key}={{}}").format(shortened(value)) for key, value in record["where"].items())
    return f"{record['count']:,} of {record['of']:,} {shortened(record['what'])} ({why})" + (
        f" [{where}]" if where else ""
    )


def missing_text(figures: Mapping[str, Measure]) -> str:
    """`figures` are a row's, by their names."""
    records = [record for figure in figures.values() for record in figure.get("missing", ())]
    # A difference names the conditions that lack data. Each of its two sides lacks the same, and names none.
    placed = {_lack(record | {"where": {}}) for record in records if record["where"]}
    lacks = dict.fromkeys(text for text in map(_lack, records) if text not in placed)
    bounds = (
        f" Forfeits{' in the control' * name.endswith('_in_control')} are "
        + "{:.0%} if no failed session counts as one, {:.0%} if all do.".format(*figure["bounds"])
        for name, figure in figures.items()
        if "bounds" in figure
    )
    return f"Missing: {'; '.join(lacks)}.{''.join(bounds)}" if lacks else ""


def _row(label: str, entry: Entry, columns: Sequence[Column]) -> GridRow:
    figures = [entry.measures.get(column.measure) for column in columns]
    # Counts and shares have an n of their own, which is not of sessions.
    of_sessions = takewhile(lambda pair: pair[0].form not in ("count", "share"), zip(columns, figures, strict=True))
    n = next((each["n"] for _, each in of_sessions if each and each["value"] is not None), entry.size)
    return GridRow(
        label,
        n,
        [column.cell(figure, n) for column, figure in zip(columns, figures, strict=True)],
        missing_text({each.measure: figure for each, figure in zip(columns, figures, strict=True) if figure}),
    )


def _has_value(entry: Entry, column: Column) -> bool:
    return entry.measures.get(column.measure, {}).get("value") is not None


def _omissions(rows: Sequence[_Placed], kept: Sequence[_Placed], columns: Sequence[Column]) -> list[Omission]:
    """Each reason once, with just the columns and rows that it is true of. A cell that is shown gives its own."""
    empty = [column for column in columns if not any(_has_value(each.entry, column) for each in kept)]
    shown = set(map(id, kept))
    places: dict[tuple[str, str], list[_Placed]] = {}
    for row in rows:
        for column in empty if id(row) in shown else columns:
            if figure := row.entry.measures.get(column.measure):
                places.setdefault((one_line(figure["note"]), column.heading), []).append(row)

    def named(members: list[_Placed]) -> tuple[str, ...]:
        """Whole players or whole conditions where that is exact, else each row."""
        if len(members) == len(rows):
            return ()
        ways: list[Callable[[_Placed], str]] = [lambda row: row.label, lambda row: row.block or _USUAL]
        for name in ways:
            names = dict.fromkeys(map(name, members))
            if sum(name(row) in names for row in rows) == len(members):
                return tuple(names)
        return tuple(f"{row.label} [{row.block or _USUAL}]" for row in members)

    alike = grouped(places, lambda each: (each[0], named(places[each])))
    return [
        Omission(tuple(heading for _, heading in found) if len(found) < len(columns) else (), names, reason)
        for (reason, names), found in alike.items()
    ]


def grid(
    title: str,
    reading: str,
    conditions: Mapping[str, Sequence[Entry]],
    *columns: Column,
    label: Callable[[Entry], str] = player,
    is_detail: bool = False,
) -> Grid:
    """Players stand together under each condition. Where few share one, each player's conditions do."""
    rows = [_Placed(name, label(entry), entry) for name, entries in conditions.items() for entry in entries]
    kept = [row for row in rows if any(_has_value(row.entry, column) for column in columns)]
    shown = [column for column in columns if any(_has_value(row.entry, column) for row in kept)]
    omissions, names = _omissions(rows, kept, columns), {row.block for row in kept}
    has_people = any(row.entry.sessions[0].player_kind == "human" for row in kept)
    if not has_people and len(names) > max(len(kept) * 2 / 3, len({row.label for row in kept})):
        kept = [_Placed(row.label, row.block or _USUAL, row.entry) for row in kept]
    groups = grouped(kept, lambda row: row.block)
    blocks = {
        name or (_USUAL if len(groups) > 1 else ""): [_row(row.label, row.entry, shown) for row in members]
        for name, members in groups.items()
    }
    notes = dict.fromkeys(cell.note for lines in blocks.values() for line in lines for cell in line.cells)
    headings, measures = [each.heading for each in shown], [each.measure for each in shown]
    asked = (each for each in columns if any(each.measure in row.entry.measures for row in rows))
    unmeasured = [each.heading for each in asked if each not in shown]
    return Grid(title, reading, headings, blocks, list(filter(None, notes)), omissions, is_detail, measures, unmeasured)
