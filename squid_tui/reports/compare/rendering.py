"""A comparison as sentences, two tables and a chart."""

from collections.abc import Iterator, Sequence
from math import isclose

from engine.errors import listing
from engine.text import one_line
from squid_tui.reports.compare.comparison import Comparison
from squid_tui.reports.compare.contrasts import Record
from squid_tui.reports.grouping import grouped
from squid_tui.reports.rendering.grids import Column, Grid, GridRow, digits
from squid_tui.reports.rendering.plots import Chart, Panel, Series

_MAX_SENTENCES = 6


def _stratum(found: Comparison, record: Record) -> str:
    return one_line(", ".join(record[key] for key in found.strata if record[key]))


def _pair(contrast: Record) -> str:
    return one_line(f"{contrast['b']} − {contrast['a']}")


def _form(found: Comparison) -> str:
    """Three figures for the largest mean."""
    largest = max(abs(each["value"] or 0) for each in found.groups)
    return next((f",.{digits}f" for digits in range(8) if largest >= 10 ** (2 - digits)), ".2f")


def _is_clear(contrast: Record) -> bool:
    return contrast["p"] is not None and contrast["p"] < 0.05


def _outcome(found: Comparison) -> str:
    """A share of rounds must not be taken for a share of sessions."""
    table = found.question.table
    is_of_rows = table and table.name not in ("sessions", "chairs") and found.question.is_share
    return f"{found.outcome} (share of {table.name})" if table and is_of_rows else found.outcome


def _sentence(found: Comparison, contrast: Record) -> str:
    def shown(value: float) -> str:
        return digits(value, _form(found))

    def share(group: Record) -> str:
        """It is not the count over the sessions, if some units have more sessions than others."""
        is_plain = isclose(group["value"], group["count"] / group["sessions"], abs_tol=1e-9)
        return shown(group["value"]) + ("" if is_plain else f" as a mean of {_units([group])}")

    stratum, outcome, (value, low, high) = (
        _stratum(found, contrast),
        _outcome(found),
        (contrast[key] for key in ("value", "low", "high")),
    )
    means = {each["group"]: each for each in found.groups if _stratum(found, each) == stratum}
    sides = [means[contrast[side]] for side in "ab"]
    if all(each["count"] is not None for each in sides):
        opening = f"{outcome} in"
        a, b = (f"{each['count']:,} of {each['sessions']:,} sessions ({share(each)})" for each in sides)
    else:
        opening = f"{outcome} averages"
        a, b = (shown(each["value"]) for each in sides)
    figures = f"{opening} {b} with {found.factor} {contrast['b']}, against {a} with {contrast['a']}."
    if _is_clear(contrast):
        ends = sorted((abs(low), abs(high))) if low is not None else None
        size = f"{shown(ends[0])} to {shown(ends[1])}" if ends else shown(abs(value))
        verdict = f"It is {'higher' if value > 0 else 'lower'} with {contrast['b']}, by {size}."
    elif low is None:
        verdict = "The data cannot tell whether that is a real difference."
    else:
        verdict = f"The data cannot tell them apart: the difference may be {shown(low)} to {shown(high)}."
    if contrast["unpaired_left_out"]:
        verdict = f"In the {contrast['n']:,} complete pairs, {verdict[0].lower()}{verdict[1:]}"
    return one_line(f"{stratum}{': ' * bool(stratum)}{figures} {verdict}")


def sentences(found: Comparison) -> Iterator[str]:
    if len(found.contrasts) <= _MAX_SENTENCES:
        yield from (_sentence(found, each) for each in found.contrasts)
    else:
        clear = sum(map(_is_clear, found.contrasts))
        rest = " For the rest the data cannot tell." if clear < len(found.contrasts) else ""
        yield f"Clear differences, with p under 0.05: {clear:,} of {len(found.contrasts):,}.{rest}"


def _units(records: Sequence[Record]) -> str:
    return listing(dict.fromkeys(f"{each['unit'].replace(' or ', 's or ')}s" for each in records))


def _averaging(found: Comparison) -> str:
    table = found.question.table
    assert table
    whose = "each seat's" if found.question.takes_any_seat else "the player's"
    return "" if table.name == "sessions" else f"A session's value is the mean of {whose} rows in `{table.name}`. "


def _title(found: Comparison) -> str:
    return one_line(f"{_outcome(found)} by {found.factor}")


def _grid(found: Comparison, title: str, reading: str, column: Column, rows: Sequence[tuple[str, str, Record]]) -> Grid:
    blocks = {
        name: [
            GridRow(label, each["n"], [column.cell({"p": None} | each | {"unit": None}, each["n"])], missing)
            for label, missing, each in lines
        ]
        for name, lines in grouped(rows, lambda row: _stratum(found, row[2])).items()
    }
    notes = dict.fromkeys(each["note"] for _, _, each in rows if each["note"])
    return Grid(title, reading, [column.heading], blocks, list(notes))


def _means_grid(found: Comparison) -> Grid:
    def missing(group: Record) -> str:
        total = group["missing"] + group["sessions"]
        return f"Missing: {group['missing']:,} of {total:,} sessions have no value." if group["missing"] else ""

    reading = f"{_averaging(found)}n counts {_units(found.groups)}, and brackets hold 95% intervals."
    rows = [(one_line(each["group"]), missing(each), each) for each in found.groups]
    return _grid(found, f"Mean {_title(found)}", reading, Column("Mean", "", _form(found)), rows)


def _correction(found: Comparison) -> str:
    count = len(found.contrasts)
    return f" Intervals and p are corrected for {count:,} contrasts (Bonferroni)." if count > 1 else ""


def _contrasts_grid(found: Comparison) -> Grid:
    def left_out(contrast: Record) -> str:
        count = contrast["unpaired_left_out"]
        return f"Left out for lack of a partner in the other group: {count:,}." if count else ""

    def design(contrast: Record) -> str:
        pairing = f"paired by {contrast['unit']}" if contrast["paired"] else "not paired"
        return f"{pairing} ({contrast['method']})" if contrast["method"] else pairing

    designs = listing(dict.fromkeys(map(design, found.contrasts)))
    rows = [(_pair(each), left_out(each), each) for each in found.contrasts]
    reading = f"Groups are {designs}.{_correction(found)}"
    return _grid(found, f"Differences in {_title(found)}", reading, Column("Difference", "", f"+{_form(found)}"), rows)


def grids(found: Comparison) -> list[Grid]:
    return [_means_grid(found), *([_contrasts_grid(found)] if found.contrasts else [])]


def _chart(found: Comparison, grid: Grid, records: Sequence[Record], axis: str, marks: dict[str, float]) -> Chart:
    def row(record: Record) -> str:
        name = one_line(record["group"]) if "group" in record else _pair(record)
        # A bare number says nothing.
        return name if any(map(str.isalpha, name)) else f"{found.factor} {name}"

    places = [(_stratum(found, each), row(each), each) for each in records if each["value"] is not None]
    if found.strata == ["player"] and len({name for _, name, _ in places}) == 1:
        # One difference for each player makes one panel.
        places = [(name, player, each) for player, name, each in places]
    panels = [
        Panel(title, [Series("", [each | {"at": name} for _, name, each in members])], marks)
        for title, members in grouped(places, lambda place: place[0]).items()
    ]
    # Games and units of measure do not share an axis.
    return Chart("dots", grid.title, grid.reading, panels, axis, shares_scale=set(found.strata) <= {"player"})


def charts(found: Comparison) -> list[Chart]:
    outcome = _outcome(found)
    return [
        _chart(found, _means_grid(found), found.groups, f"Mean {outcome}", {}),
        _chart(found, _contrasts_grid(found), found.contrasts, f"Difference in {outcome}", {"no difference": 0}),
    ]
