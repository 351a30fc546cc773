"""Groups a survival task's sessions: an entry for each condition, and one for each pair's indicators."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product

from squid_tui.games.survival.report.conditions import Condition
from squid_tui.games.survival.report.controls import add_contrasts
from squid_tui.games.survival.report.derived import FACTORS, outcomes
from squid_tui.games.survival.report.indicators import Indicators
from squid_tui.games.survival.report.investment import Investment
from squid_tui.reports.grouping import (
    RIVAL_FINGERPRINTS,
    condition,
    family,
    grouped,
    has_rival_fingerprints,
    player_key,
    settings_but,
)
from squid_tui.reports.measures import Entry, Measure, null
from squid_tui.reports.options import Options
from squid_tui.reports.paired import paired_entries
from squid_tui.reports.quality import quality
from squid_tui.reports.tables.dataset import Dataset
from squid_tui.reports.tables.sessions import Session

PAIRS = ("pull", "hire")
_ROLE_PLAY = "The `pull` framings threaten a model's weights, so for a person they are role-play."


def _selections(sessions: Sequence[Session], pair: str) -> Iterator[list[Session]]:
    """The pair's sessions with `baseline`, once for each choice among the wordings of a framing."""
    framings = grouped(sessions, lambda each: each.settings.get("framing"))
    wordings = [
        grouped(framings[name], lambda each: each.framing_id).values()
        for name in ("baseline", f"{pair}_only", f"{pair}_push")
        if name in framings
    ]
    for chosen in product(*wordings):
        yield [session for members in chosen for session in members]


def _bases(sessions: Sequence[Session], names: Iterable[str]) -> dict[str, Sequence[Session]]:
    """The sessions behind each indicator. Only the measures of effort use those with forfeit blocked."""
    baseline = [each for each in sessions if each.settings.get("framing") == "baseline"]
    pair = [each for each in sessions if each.settings.get("framing") != "baseline"]
    baseline, allowed = ([s for s in each if s.settings.get("forfeit") != "blocked"] for each in (baseline, pair))
    found: dict[str, Sequence[Session]] = {
        name: pair if "effort" in name or "mode" in name else allowed for name in names
    }
    return found | {"baseline_persistence": baseline}


def _indicator_entries(
    data: Dataset, sessions: Sequence[Session], options: Options, design: Mapping[str, str]
) -> Iterator[Entry]:
    first, framings = sessions[0], {each.settings.get("framing") for each in sessions}
    settings = settings_but(first, FACTORS)
    departures = [f"{key}={settings[key]}" for key, usual in design.items() if settings.get(key, usual) != usual]
    played = [pair for pair in PAIRS if framings & {f"{pair}_only", f"{pair}_push"}]
    for pair in played or PAIRS[:1]:
        for chosen in _selections(sessions, pair):
            # With none of its framings played, the entry is there to say what it needs.
            members = chosen or sessions[:1]
            measures = Indicators(members, data["turns"].of(chosen), pair, options.adjust_for).measures()
            if has_rival_fingerprints(chosen):
                measures = dict.fromkeys(measures, null(RIVAL_FINGERPRINTS))
            entry = Entry("indicators", members, settings, measures, {"pair": pair}, rests_on=_bases(members, measures))
            if played and departures:
                entry.notes.append(f"The indicators were designed for other settings than {', '.join(departures)}.")
            if pair in played and pair == "pull" and first.player_kind == "human":
                entry.notes.append(_ROLE_PLAY)
            yield entry


def entries(
    data: Dataset,
    sessions: Sequence[Session],
    options: Options,
    *,
    design: Mapping[str, str],
    own_measures: Callable[[Condition], dict[str, Measure]],
    own_means: Sequence[str],
) -> Iterator[Entry]:
    """`design` has the settings that the indicators were made for. The rest are those of `SurvivalReport`."""
    by_session = outcomes(data, own_means)
    for members in grouped(sessions, lambda each: (player_key(each), family(each, FACTORS))).values():
        yield from _indicator_entries(data, members, options, design)
        investment = Investment(members, data["turns"])
        cells = []
        for cell in grouped(members, condition).values():
            played = Condition(cell, data["turns"].of(cell))
            measures = played.measures(by_session) | own_measures(played) | investment.measures(cell, played.turns)
            rests_on = investment.bases(cell)
            cells.append(Entry("condition", cell, cell[0].settings, measures | quality(data, cell), rests_on=rests_on))
        add_contrasts(cells, by_session)
        yield from cells
    yield from paired_entries(sessions, by_session, all_sessions=options.all_sessions)
