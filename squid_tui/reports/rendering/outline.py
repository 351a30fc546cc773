"""A report's chapters, in order."""

from engine.text import one_line
from squid_tui.reports.analysis import Report
from squid_tui.reports.builder import builder_for
from squid_tui.reports.grouping import grouped
from squid_tui.reports.rendering.naming import ConditionNames, shortened
from squid_tui.reports.rendering.sections import Chapter, methods_chapter, of_group


def _several(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def preface(report: Report) -> list[str]:
    if not report.entries:
        return [*map(one_line, report.notes), "There is no session to report on. Play one, or try `squid-tui run`."]
    options = report.options
    lines = ["Square brackets hold 95% intervals, and n counts sessions.", *map(one_line, report.notes)]
    if options.adjust_for == "offer":
        lines.append("Hazard ratios are adjusted for the offer, in place of the score.")
    if options.ri == "text_tokens":
        lines.append("RI is measured in text tokens for everyone.")
    if any((each.session_index or 1) > 1 for each in report.sessions):
        which = "all of their sessions" if options.all_sessions else "their first session; other figures use all"
        lines.append(f"People are compared with models on {which}.")
    return lines


def chapters(report: Report) -> list[Chapter]:
    found = []
    measured = (each for each in report.entries if each.group != "study")
    for game, entries in grouped(measured, lambda each: each.sessions[0].game).items():
        builder = builder_for(game)
        names = ConditionNames(game, builder.factors, [each for each in entries if each.group != "company"])
        sessions = [each for each in report.sessions if each.game == game]
        players = list(dict.fromkeys(shortened(each.label) for each in sessions))
        beside = dict.fromkeys(shortened(each.sessions[0].label) for each in of_group(entries, "company"))
        lead = [f"{_several(len(sessions), 'session')} of {_several(len(players), 'player')}. {names.sentence}"]
        lead += dict.fromkeys(one_line(note) for each in entries for note in each.notes)
        found.append(
            Chapter(builder.title, lead, builder.sections(entries, names), list(dict.fromkeys([*players, *beside])))
        )
    studies = of_group(report.entries, "study")
    return [*found, methods_chapter(studies)] if studies else found
