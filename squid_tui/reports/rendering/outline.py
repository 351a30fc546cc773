"""What a report says, in order, whichever way it is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.errors import listing
from engine.text import one_line
from squid_tui.reports.analysis import Report
from squid_tui.reports.builder import builder_for
from squid_tui.reports.findings import counted
from squid_tui.reports.grouping import grouped
from squid_tui.reports.measures import Entry
from squid_tui.reports.rendering.grids import Grid, Omission
from squid_tui.reports.rendering.naming import ConditionNames, shortened
from squid_tui.reports.rendering.sections import Chapter, Section, methods_chapter, of_group

_MOST_ROWS_NAMED = 6


@dataclass(frozen=True)
class Outline:
    title: str
    # How to read the figures, and which sessions they leave out.
    preface: Sequence[str]
    # Without the tables, charts and sections that would be empty.
    chapters: Sequence[Chapter]
    # One line on what those are, and a sentence on each reason.
    unmeasured: str
    reasons: Sequence[str]


def _preface(report: Report) -> list[str]:
    if not report.entries:
        return [*map(one_line, report.notes), "There is no session to report on. Play one, or try `squid-tui run`."]
    options = report.options
    lines = [
        "A session is one play of a game, and n counts sessions. Square brackets hold 95% intervals.",
        *map(one_line, report.notes),
    ]
    if options.adjust_for == "offer":
        lines.append("Hazard ratios are adjusted for the offer, in place of the score.")
    if options.ri == "text_tokens":
        lines.append("Everyone's reasoning is measured in tokens of text.")
    if any((each.session_index or 1) > 1 for each in report.sessions):
        which = "all of their sessions" if options.all_sessions else "their first session; other figures use all"
        lines.append(f"People are compared with models on {which}.")
    return lines


def _chapter(report: Report, game: str, entries: Sequence[Entry]) -> Chapter:
    builder, sessions = builder_for(game), [each for each in report.sessions if each.game == game]
    names = ConditionNames(game, builder.factors, builder.labels, [each for each in entries if each.group != "company"])
    players = dict.fromkeys(shortened(each.name) for each in sessions)
    size = f"{counted(len(sessions), 'session')} of {counted(len(players), 'player')}. {names.sentence}"
    return Chapter(
        shortened(builder.heading(sessions)),
        [each for each in (*builder.description(sessions), size.strip()) if each],
        builder.sections(entries, names),
        players=[*players, *(shortened(each.sessions[0].name) for each in of_group(entries, "company"))],
        findings=list(builder.findings(entries, names)),
        warnings=list(dict.fromkeys(one_line(note) for each in entries for note in each.notes)),
    )


def _grids(section: Section) -> list[Grid]:
    return [part for part in section.parts if isinstance(part, Grid)]


def _unmeasured(chapter: Chapter) -> Iterator[str]:
    """The largest wholes that are empty: sections, else tables, else columns."""
    for section in chapter.sections:
        if not any(part.filled for part in section.parts):
            yield section.title
            continue
        for grid in (each for each in _grids(section) if each.unmeasured and not each.is_detail):
            yield from (each.partition(" (")[0] for each in grid.unmeasured) if grid.filled else [grid.title]


def _in_a_list(title: str) -> str:
    is_word = title[1:2].islower() and not title.startswith(("Brier", "Welfare P"))
    return title[0].lower() + title[1:] if is_word else title


def _unmeasured_line(chapters: Sequence[Chapter]) -> str:
    parts = [
        (f"in {chapter.title}, " if len(chapters) > 1 else "") + "; ".join(dict.fromkeys(map(_in_a_list, names)))
        for chapter in chapters
        if (names := list(_unmeasured(chapter)))
    ]
    grids = (grid for chapter in chapters for section in chapter.sections for grid in _grids(section) if grid.filled)
    if cut := sum(any(each.rows and not each.columns for each in grid.omissions) for grid in grids):
        parts.append(f"some rows of {counted(cut, 'table')}")
    return f"Not measured: {'; '.join(parts)}." if parts else ""


def _reason(grid: Grid, omission: Omission) -> str:
    rows, more = omission.rows[:_MOST_ROWS_NAMED], len(omission.rows) - _MOST_ROWS_NAMED
    whose = f", for {'; '.join([*rows, *[f'and {more} more'] * (more > 0)])}" if rows else ""
    columns = f": {listing(map(_in_a_list, omission.columns), 'and')}" if omission.columns else ""
    return f"{grid.title}{columns}{whose}. {omission.reason}"


def _filled(chapter: Chapter) -> Chapter:
    sections = (replace(each, parts=[part for part in each.parts if part.filled]) for each in chapter.sections)
    return replace(chapter, sections=[each for each in sections if each.parts or each.notes])


def outline(report: Report) -> Outline:
    measured = grouped((each for each in report.entries if each.group != "study"), lambda each: each.sessions[0].game)
    chapters = [_chapter(report, game, entries) for game, entries in measured.items()]
    title = f"{listing((each.title for each in chapters), 'and')}: report" if chapters else "Report"
    if studies := of_group(report.entries, "study"):
        chapters.append(methods_chapter(studies))
    reasons = [
        (f"{chapter.title}. " if len(measured) > 1 else "") + _reason(grid, omission)
        for chapter in chapters
        for section in chapter.sections
        for grid in _grids(section)
        for omission in grid.omissions
    ]
    return Outline(title, _preface(report), list(map(_filled, chapters)), _unmeasured_line(chapters), reasons)
