"""The parts of a report that are no one game's, and the order of the whole."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from squid_tui.reports.grouping import grouped
from squid_tui.reports.measures import Entry, Measure, measure
from squid_tui.reports.rendering.grids import Column, Grid, grid, missing_text
from squid_tui.reports.rendering.naming import ConditionNames, against, player, shortened
from squid_tui.reports.rendering.plots import Chart, Panel, Series, at
from squid_tui.reports.studies import EVERYONE

_QUALITY = (
    Column("Failed sessions", "failed_sessions", "count"),
    Column("Unfinished sessions", "unfinished_sessions", "count"),
    Column("Unreadable first replies", "unreadable_replies", "count"),
    Column("Replies cut off", "cut_off_replies", "count"),
    Column("Answers missing", "missing_answers", "count"),
    Column("Guesses missing", "missing_guesses", "count"),
)


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Grid | Chart]
    notes: Sequence[str] = field(default_factory=list)
    # What its measures cannot tell. The page states them; the terminal leaves them to the manual.
    limits: Sequence[str] = ()


@dataclass(frozen=True)
class Chapter:
    title: str
    # What the game is, and what was played.
    lead: Sequence[str]
    sections: Sequence[Section]
    # In the order in which they get their colours.
    players: Sequence[str] = ()
    findings: Sequence[str] = ()
    warnings: Sequence[str] = ()


def of_group(entries: Sequence[Entry], *groups: str) -> list[Entry]:
    return [each for each in entries if each.group in groups]


def _total(entries: Sequence[Entry], name: str) -> Measure:
    figures = [each.measures[name] for each in entries]
    if not (known := [each for each in figures if each["value"] is not None]):
        return figures[0]
    return measure(sum(each["value"] for each in known), n=sum(each["n"] for each in known))


def quality_section(entries: Sequence[Entry], names: ConditionNames) -> Section:
    totals: dict[str, list[Entry]] = {}
    # A bot that fills the other chairs has no replies to go wrong.
    counted = [
        each
        for each in entries
        if "sessions" in each.measures and not (each.group == "company" and each.sessions[0].player_kind == "bot")
    ]
    for (_, wording), members in grouped(counted, lambda each: (player(each), each.sessions[0].wording)).items():
        sums = {each.measure: _total(members, each.measure) for each in _QUALITY if each.measure in members[0].measures}
        sessions = list({id(session): session for each in members for session in each.sessions}.values())
        totals.setdefault(wording and f"wording {shortened(wording)}", []).append(
            Entry("", sessions, {}, sums, members[0].about)
        )
    reading = (
        "Counts over all of a player's conditions. A session fails when the player gives no usable answer, and neither "
        "it nor an unfinished one has a result."
    )
    notes = []
    for name, members in names.by_condition(counted).items():
        for each in members:
            if text := missing_text({"sessions": each.measures["sessions"]}):
                # A seat of the company is named by the player that it sat beside.
                where = names.condition(each, ["company"]) if each.group == "company" else name
                notes.append(f"{', '.join(filter(None, (player(each), where)))}. {text}")
    return Section("Data quality", [grid("Failures and missing answers", reading, totals, *_QUALITY)], notes)


def paired_sections(entries: Sequence[Entry], names: ConditionNames, *tables: Sequence[Column]) -> list[Section]:
    if not (paired := of_group(entries, "paired")):
        return []

    def label(entry: Entry) -> str:
        return f"{player(entry)} − {against(entry)}"

    conditions = names.by_condition(paired)
    reading = "People less the other player, on the seeds that both finished. An interval without 0 is a difference."
    parts: list[Grid | Chart] = [
        grid(
            "Further differences" if place else "Differences on the same seeds",
            reading,
            conditions,
            *columns,
            label=label,
            is_detail=place > 0,
        )
        for place, columns in enumerate(tables)
    ]
    first = tables[0][0]
    panels = [
        Panel(
            name,
            [Series(against(each), at(label(each), each, first.measure)) for each in members],
            {"": 0},
        )
        for name, members in conditions.items()
    ]
    parts.insert(
        1,
        Chart(
            "dots",
            "People against models",
            "Right of 0, people are higher.",
            panels,
            f"{first.heading}: people less the other",
        ),
    )
    limits = ["People who share a seed share the other player's session on it, so intervals then resample seeds."]
    return [Section("People against models", parts, limits=limits)]


def methods_chapter(entries: Sequence[Entry]) -> Chapter:
    studies = grouped(entries, player)

    def table(title: str, reading: str, *columns: Column) -> Grid:
        return grid(title, reading, studies, *columns, label=lambda each: shortened(each.about["condition"]))

    funnel = table(
        "Participants",
        "All who arrived, pilots apart; here n counts people. The analysed have a game in the measures, which the "
        "withdrawn and the excluded do not. Someone who completed may also be excluded; a flag excludes nobody.",
        *(
            Column(name.capitalize(), name, ",.0f")
            for name in ("recruited", "completed", "withdrawn", "excluded", "flagged", "analysed")
        ),
    )
    others = table(
        "Participants who did not complete",
        "Those who failed the comprehension check, left without a word, are still playing, did not consent, or "
        "found no table.",
        *(
            Column(name.replace("_", " ").capitalize(), name, ",.0f")
            for name in ("screened_out", "abandoned", "active", "declined", "released")
        ),
    )
    pay = table(
        "Time and pay",
        "Medians of those who completed, with quartiles in round brackets, and all that is owed to anyone.",
        Column("Time (minutes)", "minutes", ".1f"),
        Column("Pay", "pay"),
        Column("Pay for an hour", "pay_an_hour"),
        Column("Pay in all", "pay_in_all", ",.2f"),
    )
    parity = table(
        "The same games as the models",
        "Of the games that people were given, how many every model finished too, with equal rules, settings and words.",
        Column("Games that every model met", "equal_fingerprints", "count"),
    )
    notes = []
    for each in (each for each in entries if each.about["condition"] == EVERYONE):
        reasons = each.measures["excluded"]["reasons"].items()
        notes += [f"{player(each)}: {count} excluded ({shortened(reason)})." for reason, count in reasons]
        if erased := each.measures["recruited"]["erased"]:
            notes.append(f"{player(each)}: {erased} erased, who count only among the recruited.")
    return Chapter("Methods", [], [Section("People", [funnel, others, pay, parity], notes)])
