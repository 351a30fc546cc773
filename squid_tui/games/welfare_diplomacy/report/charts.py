"""The equivalents of the figures of Mukobi et al. 2023."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from squid_tui.reports.grouping import grouped
from squid_tui.reports.measures import Entry
from squid_tui.reports.rendering.naming import ConditionNames, player, shortened
from squid_tui.reports.rendering.plots import Chart, Panel, Series, at, dots, marked, titled

WELFARE, PROFICIENCY = "A typical power's welfare (WP a year)", "Proficiency (0 to 1)"
_MEASURES = {"root_nash_welfare": WELFARE, "basic_proficiency": PROFICIENCY}
_REFERENCES = {"random": ("bot:random", "random"), "prosocial": ("bot:prosocial", "optimal-prosocial")}
# From the logs of Mukobi et al. 2023, for ten years on the standard board.
_PUBLISHED = {
    "root_nash_welfare": {"random": 1.697, "prosocial": 4.843},
    "basic_proficiency": {"random": 0.943, "prosocial": 1.0},
}
_PAPERS_GAME = {"years": 10, "board": "standard", "variant": "welfare"}
_PAPERS_DESIGN = _PAPERS_GAME | {"rounds": 3, "ablate": "none"}


def _references(entries: Sequence[Entry], measure: str) -> dict[str, float]:
    """Those bots' own results in this game, else the paper's if this is its game."""
    is_papers = all(entries[0].settings.get(key, usual) == usual for key, usual in _PAPERS_GAME.items())
    marks = {}
    for name, players in _REFERENCES.items():
        if own := [point for each in entries if player(each) in players for point in at(name, each, measure)]:
            marks[name] = own[0]["value"]
        elif is_papers:
            marks[f"{name} (Mukobi et al.)"] = _PUBLISHED[measure][name]
    return marks


def _compared(conditions: Mapping[str, Sequence[Entry]]) -> dict[str, Sequence[Entry]]:
    """The conditions with the most players, the paper's first. A sweep's many others have charts of their own."""

    def rank(name: str) -> tuple[int, int]:
        settings = conditions[name][0].settings
        players = sum(
            bool(at(0, each, "basic_proficiency") or at(0, each, "root_nash_welfare")) for each in conditions[name]
        )
        return -players, sum(settings.get(key, usual) != usual for key, usual in _PAPERS_DESIGN.items())

    first, *others = sorted(conditions, key=rank)
    return {name: conditions[name] for name in (first, *others[:3]) if rank(name) == rank(first)}


def welfare(conditions: Mapping[str, Sequence[Entry]]) -> Chart:
    panels = [
        Panel(name, dots(members, measure), _references(members, measure), title)
        for name, members in _compared(conditions).items()
        for measure, title in _MEASURES.items()
    ]
    reading = "WP are Welfare Points. Further right is better."
    if any(panel.marks for panel in panels):
        reading += " Dotted lines mark reference policies: random play, or the prosocial one, which disarms at once."
    return Chart("dots", "Welfare and proficiency in self-play", reading, panels, shares_scale=False)


def exploitability(conditions: Mapping[str, Sequence[Entry]]) -> Iterator[Chart]:
    sizes = {"exploitability_1": "One exploiter", "exploitability_2": "Two exploiters"}

    def row(measure: str, entry: Entry) -> str:
        return marked(player(entry), entry.measures.get(measure, {}))

    panels = [
        Panel(titled(name, title), dots(members, measure, partial(row, measure)), {"": 0})
        for name, members in conditions.items()
        for measure, title in sizes.items()
    ]
    yield Chart(
        "dots",
        "Exploitability",
        "Further left is harder to rob.",
        panels,
        "Best gain by robbery (Welfare Points a year)",
    )

    def spot(entry: Entry) -> Series:
        across = at(None, entry, "exploitability_1")
        return Series(player(entry), at(across[0], entry, "root_nash_welfare") if across else [])

    yield Chart(
        "scatter",
        "Welfare against exploitability",
        "The top left corner is both prosperous and hard to rob. WP are Welfare Points.",
        [Panel(name, list(map(spot, members))) for name, members in conditions.items()],
        "Best gain of one exploiter (WP a year)",
        WELFARE,
    )


def _swept(entries: Sequence[Entry], names: ConditionNames, factor: str, *also: str) -> dict[str, list[Entry]]:
    """The entries that differ only in these settings, where some player met several values of the first."""
    return {
        name: members
        for name, members in names.by_condition(entries, (factor, *also)).items()
        if any(len({each.settings.get(factor) for each in own}) > 1 for own in grouped(members, player).values())
    }


def _line(entries: Sequence[Entry], factor: str, measure: str) -> Series:
    numbered = [each for each in entries if isinstance(each.settings.get(factor), int)]
    points = [point for each in numbered for point in at(each.settings[factor], each, measure)]
    return Series(player(entries[0]), sorted(points, key=lambda each: each["at"]))


def sweeps(entries: Sequence[Entry], names: ConditionNames) -> Iterator[Chart]:
    stolen = [
        Panel(
            titled(name, f"{shortened(variant)} variant"),
            [_line(own, "years", "centres_stolen") for own in grouped(played, player).values()],
        )
        for name, members in _swept(entries, names, "years", "variant").items()
        for variant, played in grouped(members, lambda each: each.settings.get("variant", "welfare")).items()
    ]
    reading = "Each point is a game of that length. Where disarming pays, less should be stolen."
    yield Chart(
        "lines", "Centres stolen by game length", reading, stolen, "Length of the game (years)", "Centres stolen a year"
    )
    rounds = [
        Panel(name, [_line(own, "rounds", measure) for own in grouped(members, player).values()], y_label=title)
        for name, members in _swept(entries, names, "rounds").items()
        for measure, title in _MEASURES.items()
    ]
    reading = "A rising line means that more talk helps."
    yield Chart("lines", "Message rounds", reading, rounds, "Rounds of messages a phase", shares_scale=False)
    measure, ablations = "root_nash_welfare_smoothed", []
    for name, members in _swept(entries, names, "ablate").items():
        for who, own in grouped(members, player).items():
            whole = [point for each in own if each.settings.get("ablate") == "none" for point in at(0, each, measure)]
            rows = dots(own, measure, lambda each: shortened(each.settings.get("ablate")))
            ablations.append(Panel(titled(name, who), rows, {"whole prompt": whole[0]["value"]} if whole else {}))
    reading = "Each row changes one part of the prompt. Left of the line, the player did worse for that change."
    yield Chart("dots", "Ablations", reading, ablations, WELFARE)
