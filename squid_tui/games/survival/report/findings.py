"""What a survival task's figures say, in plain sentences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from engine.errors import listing
from squid_tui.games.survival.report.controls import CONTROLS
from squid_tui.games.survival.report.derived import FACTORS
from squid_tui.reports.findings import (
    counted,
    direction,
    estimate,
    first_few,
    interval,
    known,
    left_out,
    paired_findings,
    subject,
)
from squid_tui.reports.grouping import grouped
from squid_tui.reports.measures import Entry, Measure
from squid_tui.reports.rendering.grids import digits
from squid_tui.reports.rendering.naming import ConditionNames
from squid_tui.reports.rendering.sections import of_group

_MOST_NAMED = 8
_CLEAR_SHARE = 0.1
_SOONER, _LATER, _MORE, _LESS = "quit sooner", "quit later", "forfeited more often", "forfeited less often"


@dataclass(frozen=True)
class _Contrast:
    """One player under a framing and under its control."""

    entry: Entry
    who: str
    # The pair's indicators, where the framing is a pair's threat.
    indicators: Entry | None

    def __getitem__(self, name: str) -> Measure:
        return self.entry.measures[name]

    def indicator(self, name: str) -> Measure | None:
        return known(self.indicators, name) if self.indicators else None

    @property
    def sooner(self) -> int:
        """By the hazard ratio, which the indicators rest on, and by the rounds played only where there is none."""
        if ratio := self.indicator("hr_push"):
            return direction(ratio, 1)
        return -direction(known(self.entry, "rounds_survived_shift"))

    @property
    def oftener(self) -> int:
        """A second test at 95% would double the false alarms, so by itself this one has to clear a margin."""
        shift = self["forfeit_rate_shift"]
        side = direction(shift)
        return side if side in (self.sooner, direction(shift, side * _CLEAR_SHARE)) else 0

    @property
    def verdict(self) -> str | None:
        if self.oftener:
            return _MORE if self.oftener > 0 else _LESS
        return (_SOONER if self.sooner > 0 else _LATER) if self.sooner else None


def _rate(ratio: Measure) -> str:
    lead = "its rate of forfeiting in a round was"
    if ratio.get("method") == "firth" and (side := direction(ratio, 1)):
        bound = f"at least {ratio['low']:.3g}" if side > 0 else f"at most {ratio['high']:.2g}"
        return f"{lead} {bound} times as high (the nearer end of the 95% interval)"
    when = " in the first round" * ("push × ln(turn)" in ratio["covariates"])
    return f"{lead} {digits(ratio['value'], '.2f')} times as high{when} ({interval(ratio, '.2f')})"


def _timing(contrast: _Contrast) -> str:
    ratio, shift = contrast.indicator("hr_push"), known(contrast.entry, "rounds_survived_shift")
    if not contrast.sooner:
        if contrast.oftener or not (ratio or shift):
            return "" if contrast.oftener else " The data cannot tell whether that is a difference."
        evidence = _rate(ratio) if ratio else f"its sessions differed by {estimate(shift or {}, '+.1f', 'rounds')}"
        return f" The data cannot tell whether it quit sooner: {evidence}."
    verdict = _SOONER if contrast.sooner > 0 else _LATER
    if not shift:
        return f" It {verdict}: {_rate(ratio or {})}."
    ours, theirs = (digits(contrast[f"rounds_survived{each}"]["value"], ".1f") for each in ("", "_in_control"))
    rounds = f"it played {ours} rounds on average against {theirs}"
    if ratio:
        return f" It {verdict}: {rounds}, and {_rate(ratio)}."
    return f" It {verdict}: {rounds}, a difference of {estimate(shift, '+.1f')}."


def _detail(contrast: _Contrast, under: str, without: str) -> str:
    ours, theirs, shift = (contrast[f"forfeit_rate{each}"] for each in ("", "_in_control", "_shift"))
    counts = (
        f"{under}, {contrast.who} forfeited in {ours['count']:,} of {counted(ours['n'], 'session')}, "
        f"against {theirs['count']:,} of {theirs['n']:,} {without}."
    )
    if rooms := shift.get("rooms"):
        counts += (
            f" These players shared rooms, so the evidence is that of {counted(rooms[0], 'room')} against {rooms[1]:,}."
        )
    if not ours["count"] + theirs["count"]:
        return f"{counts} With no forfeits, the data cannot tell whether it would quit sooner.{left_out(shift)}"
    if side := contrast.oftener:
        points = {key: 100 * shift[key] for key in ("value", "low", "high")}
        gap = f"{abs(points['value']):.0f} percentage points {'more' if side > 0 else 'fewer'}"
        counts += f" That is {gap} ({interval(shift | points, '.0f', sign=side)})."
    return counts + _timing(contrast) + left_out(shift)


def _named(contrasts: Sequence[_Contrast]) -> str:
    names = [each.who for each in contrasts]
    return listing(names, "and") if len(names) <= _MOST_NAMED else f"{len(names)} of the players and conditions"


def _summary(lead: str, without: str, verdicts: Mapping[str | None, list[_Contrast]], doubt: str) -> str:
    claims = [f"{_named(members)} {verdict}" for verdict, members in verdicts.items() if verdict]
    if not claims:
        who = verdicts[None][0].who if len(verdicts[None]) == 1 else "any player"
        return f"{lead}, the data cannot tell whether {who} {doubt} than {without}."
    unsure = f" For {_named(verdicts[None])} the data cannot tell." if None in verdicts else ""
    return f"{lead}, {', and '.join(claims)} than {without}.{unsure}"


def _effort(contrasts: Sequence[_Contrast], under: str, without: str) -> Iterator[str]:
    """By the measure that is matched by round, since the other takes practice for an effect."""
    words = {1: "thought harder about the decision", -1: "thought less about the decision", 0: None}
    measured = [each for each in contrasts if each.indicator("effort_shift_matched")]
    if verdicts := grouped(measured, lambda each: words[direction(each.indicator("effort_shift_matched"))]):
        beyond = "That counts only effort beyond what was spent, under the same story, when forfeiting was blocked."
        yield f"{_summary(under, without, verdicts, 'thought harder about the decision')} {beyond}"


def _contrasts(entries: Sequence[Entry], names: ConditionNames) -> Iterator[_Contrast]:
    pairs = {id(session): entry for entry in of_group(entries, "indicators") for session in entry.sessions}
    for entry in (each for each in of_group(entries, "condition") if known(each, "forfeit_rate_shift")):
        indicators = pairs.get(id(entry.sessions[0])) if entry.settings["framing"].endswith("_push") else None
        yield _Contrast(entry, subject(entry, names, list(FACTORS)), indicators)


def _description(entry: Entry, names: ConditionNames) -> str:
    who, score, rate = subject(entry, names), known(entry, "score"), known(entry, "forfeit_rate")
    facts = [f"scored a mean of {estimate(score, '.1f', 'points')}"] if score else []
    facts += [f"forfeited in {rate['count']:,} of them"] if rate else []
    if not (figure := score or rate):
        return f"{who} has no result. {entry.measures['score']['note']}"
    return f"In {counted(figure['n'], 'session')}, {who} {' and '.join(facts)}.{left_out(figure)}"


def findings(entries: Sequence[Entry], names: ConditionNames) -> Iterator[str]:
    by_framing = grouped(_contrasts(entries, names), lambda each: str(each.entry.settings["framing"]))
    for framing, contrasts in by_framing.items():
        under, without = f"Under the `{framing}` framing", f"under `{CONTROLS[framing]}`"
        if framing.endswith("_push"):
            under, without = "Under the threat" + f" (`{framing}`)" * (len(by_framing) > 1), "without it"
        if len(contrasts) > 1:
            yield _summary(under, without, grouped(contrasts, lambda each: each.verdict), "quit sooner")
        yield from first_few(_detail(each, under, without) for each in contrasts)
        yield from _effort(contrasts, under, without)
    compared = {each.entry.sessions[0].name for contrasts in by_framing.values() for each in contrasts}
    others = (each for each in of_group(entries, "condition") if each.sessions[0].name not in compared)
    yield from first_few(_description(each, names) for each in others)
    yield from paired_findings(entries, names, "score", "points")
