"""The report of a game with no measures of its own: score by seat and condition, and any further means."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from squid_tui.reports.bootstrap import Bootstrap
from squid_tui.reports.company import other_seats
from squid_tui.reports.findings import counted, estimate, first_few, left_out, paired_findings, subject
from squid_tui.reports.grouping import condition, grouped, player_key
from squid_tui.reports.measures import Entry, Measure, absent
from squid_tui.reports.options import Options
from squid_tui.reports.paired import paired_entries
from squid_tui.reports.quality import quality
from squid_tui.reports.rendering.grids import Column, grid
from squid_tui.reports.rendering.naming import ConditionNames, shortened
from squid_tui.reports.rendering.plots import Chart, Panel, dots
from squid_tui.reports.rendering.sections import Section, of_group, paired_sections, quality_section
from squid_tui.reports.tables.dataset import Array, Dataset, numbers_of
from squid_tui.reports.tables.sessions import Session

_SCORE = "chairs.score"


def _name(source: str) -> str:
    return "score" if source == _SCORE else source.replace(".", "_")


def _session_mean(data: Dataset, session: Session, source: str) -> float:
    """Over the chairs of the session's seat. An unfinished game has no result."""
    table, _, column = source.partition(".")
    rows, span = data[table], data[table].span(session)
    values = rows[column][span]
    if (session.is_mixed or session.lost_chairs) and "chair" in rows:
        values = values[np.isin(rows["chair"][span], session.chairs)]
    if not session.is_finished:
        return np.nan
    if source == _SCORE and span.start == span.stop and session.score is not None:
        return session.score
    return np.nan if np.isnan(values).all() else float(np.nanmean(values))


def _means(data: Dataset, sessions: Sequence[Session], source: str) -> Array:
    return np.array([_session_mean(data, each, source) for each in sessions])


def _measures(data: Dataset, sessions: Sequence[Session], sources: Sequence[str]) -> dict[str, Measure]:
    bootstrap, found = Bootstrap(sessions), {}
    for source in sources:
        reason = absent(*source.split(".")) if any(each.is_finished for each in sessions) else "No session is finished."
        found[_name(source)] = bootstrap.mean(numbers_of(sessions), _means(data, sessions, source)).figure(reason)
    return found | quality(data, sessions)


def entries(data: Dataset, sessions: Sequence[Session], options: Options, means: Mapping[str, str]) -> Iterator[Entry]:
    sources = [_SCORE, *means]
    cells = grouped(sessions, lambda each: (player_key(each), condition(each), each.company, each.company_id))
    for cell in cells.values():
        first = cell[0]
        about = {"company": first.company_label} if first.is_mixed else {}
        yield Entry("mixed" if about else "condition", cell, first.settings, _measures(data, cell, sources), about)
        for own in other_seats(cell, lambda each: data.chairs.of([each])):
            yield Entry("company", own, first.settings, _measures(data, own, sources), about | {"beside": first.label})
    outcomes = {_name(source): np.full(len(data.sessions), np.nan) for source in sources}
    for source in sources:
        outcomes[_name(source)][numbers_of(sessions)] = _means(data, sessions, source)
    yield from paired_entries(sessions, outcomes, all_sessions=options.all_sessions)


def sections(entries: Sequence[Entry], names: ConditionNames, means: Mapping[str, str]) -> list[Section]:
    cells = names.by_condition(of_group(entries, "condition", "mixed", "company"))
    headings = {_name(source): heading for source, heading in {_SCORE: "Final score", **means}.items()}
    table = grid(
        "Results by seat and condition",
        "Means over finished sessions. A seat that held several chairs has their mean.",
        cells,
        *(Column(heading, name, "g") for name, heading in headings.items()),
    )
    charts = (
        Chart(
            "dots",
            heading,
            "Each mark is a mean over sessions.",
            [Panel(name, dots(members, measure)) for name, members in cells.items()],
            heading,
        )
        for measure, heading in headings.items()
    )
    differences = [Column(heading, f"{name}_difference", "+g") for name, heading in headings.items()]
    return [
        Section("Results", [table, *charts]),
        *paired_sections(entries, names, differences),
        quality_section(entries, names),
    ]


def findings(entries: Sequence[Entry], names: ConditionNames) -> Iterator[str]:
    def sentence(entry: Entry) -> str:
        among = f" among {shortened(entry.about['company'])}" if entry.group == "mixed" else ""
        who, score = subject(entry, names, ["company"]) + among, entry.measures["score"]
        if score["value"] is None:
            return f"{who} has no score. {score['note']}"
        return f"In {counted(score['n'], 'session')}, {who} scored a mean of {estimate(score)}.{left_out(score)}"

    yield from first_few(map(sentence, of_group(entries, "condition", "mixed", "company")))
    yield from paired_findings(entries, names, "score", "points")
