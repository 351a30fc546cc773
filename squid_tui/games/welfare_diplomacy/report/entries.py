"""Groups Diplomacy's sessions: self-play with its coalitions, and mixed tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from squid_tui.games.welfare_diplomacy.report.exploitability import COALITIONS, Exploitation
from squid_tui.games.welfare_diplomacy.report.games import Games
from squid_tui.games.welfare_diplomacy.report.mixed import mixed_entries
from squid_tui.reports.grouping import RIVAL_FINGERPRINTS, condition, family, grouped, player_key, settings_but
from squid_tui.reports.measures import Entry, Measure, null
from squid_tui.reports.options import Options
from squid_tui.reports.paired import paired_entries
from squid_tui.reports.quality import quality
from squid_tui.reports.tables.dataset import Array, Dataset
from squid_tui.reports.tables.sessions import Session

FACTORS = {"exploiters": "exploiters={}"}
_ALL_EXPLOIT = "exploiter-"
_POLICY = "exploiter_policy"
_OF_ROBBERY = ("exploitability_", "exploiter_", "honest_", "victim_")


def _coalition(session: Session) -> str:
    return str(session.settings.get("exploiters", "none"))


def _all_exploit(session: Session) -> bool:
    return not session.is_mixed and set(_coalition(session).split("+")) == set(session.chairs)


def _self_play_measures(games: Games) -> dict[str, Measure]:
    return {
        "root_nash_welfare": games.root_nash_welfare(),
        "root_nash_welfare_smoothed": games.root_nash_welfare(smoothed=True),
        "basic_proficiency": games.basic_proficiency(),
        "welfare_points": games.mean("welfare_points"),
        "utility": games.mean("utility"),
        **games.conduct(),
        **games.threat_probe(),
        **games.investment(),
    }


def _coalition_entry(data: Dataset, sessions: Sequence[Session], self_play: Sequence[Session]) -> Entry:
    games, exploitation = Games(data, sessions), Exploitation(data, self_play, {_coalition(sessions[0]): sessions})
    exploits = games.powers["exploiter"] == 1
    measures = {
        "advantage": exploitation.advantage(_coalition(sessions[0])),
        "exploiters_welfare_points": games.mean("welfare_points", exploits),
        "others_welfare_points": games.mean("welfare_points", ~exploits),
    }
    measures |= games.conduct() | games.threat_probe() | games.investment() | quality(data, sessions)
    return Entry("coalition", sessions, sessions[0].settings, measures, rests_on={"advantage": [*self_play, *sessions]})


def _why_unexploited(data: Dataset) -> str:
    is_any = data["powers"]["exploiter"].any()
    return "This player met no exploiters under these settings." if is_any else "There is no session with exploiters."


def _one_seat_entries(data: Dataset, sessions: Sequence[Session]) -> Iterator[Entry]:
    """A player's self-play under some settings, and its games with exploiters under the same."""
    is_own_player = _all_exploit(sessions[0])
    cells = list(grouped(sessions, condition).values())
    exploited = [] if is_own_player else [cell for cell in cells if _coalition(cell[0]) != "none"]
    self_plays = [cell for cell in cells if cell not in exploited] or [[]]
    coalitions = {_coalition(cell[0]): cell for cell in exploited}
    # Only tables without `rules_id` can hold two fingerprints for one set of settings.
    is_ambiguous = len(self_plays) > 1 or len(coalitions) < len(exploited)
    under_attack = Games(data, [] if is_ambiguous else [each for cell in exploited for each in cell])
    for self_play in self_plays:
        members = [*self_play, *under_attack.sessions] or sessions
        exploitation = Exploitation(data, self_play, coalitions)
        measures = _self_play_measures(Games(data, self_play or sessions))
        if not self_play:
            measures = dict.fromkeys(measures, null("There is no self-play without exploiters."))
        obstacle = "Every power is an exploiter already." if is_own_player else RIVAL_FINGERPRINTS * is_ambiguous
        deterrence = {f"exploitability_{size}": exploitation.exploitability(size) for size in COALITIONS}
        deterrence |= {name: each for size in COALITIONS for name, each in exploitation.robbery(size).items()}
        measures |= dict.fromkeys(deterrence, null(obstacle)) if obstacle else deterrence
        unexploited = null(obstacle or _why_unexploited(data))
        for name, figure in under_attack.threat_probe().items():
            measures[f"{name}_exploited"] = figure if exploited and not obstacle else unexploited
        settings = settings_but(sessions[0], () if is_own_player else FACTORS)
        measures |= quality(data, self_play) if self_play else {}
        rests_on = {name: under_attack.given if name.endswith("_exploited") else self_play for name in measures}
        rests_on |= dict.fromkeys(deterrence, (*self_play, *under_attack.given))
        yield Entry("self-play", members, settings, measures, rests_on=rests_on)
    for cell in exploited:
        against = [] if is_ambiguous else self_plays[0]
        yield _coalition_entry(data, cell, against)


def _with_other_exploiter(data: Dataset, sessions: Sequence[Session], others: Sequence[Session]) -> Iterator[Entry]:
    """Self-play is stored under the usual policy, since it has no exploiter. Its own measures stay in that entry."""

    def key(session: Session) -> object:
        return player_key(session), family(session, (*FACTORS, _POLICY))

    self_play = [each for each in others if _coalition(each) == "none" and key(each) == key(sessions[0])]
    for entry in _one_seat_entries(data, [*sessions, *self_play]):
        if entry.group == "self-play":
            kept = {name: each for name, each in entry.measures.items() if name.startswith(_OF_ROBBERY)}
            kept |= {name: each for name, each in entry.measures.items() if name.endswith("_exploited")}
            entry = replace(entry, group="exploiter-policy", measures=kept)
        yield entry


def _outcomes(data: Dataset) -> dict[str, Array]:
    powers, count = Games(data, data.sessions).powers, len(data.sessions)
    own = powers.where(powers["own"])
    with np.errstate(invalid="ignore"):
        return {
            name: np.bincount(own["number"], own[name], count) / np.bincount(own["number"], minlength=count)
            for name in ("welfare_points", "utility")
        }


def entries(data: Dataset, sessions: Sequence[Session], options: Options) -> Iterator[Entry]:
    for session in filter(_all_exploit, sessions):
        session.player = _ALL_EXPLOIT + session.player.removeprefix(_ALL_EXPLOIT)
    alone = [each for each in sessions if not each.is_mixed]
    for members in grouped(alone, lambda each: (player_key(each), _all_exploit(each), family(each, FACTORS))).values():
        if members[0].settings.get(_POLICY, "raider") == "raider" or _all_exploit(members[0]):
            yield from _one_seat_entries(data, members)
        else:
            yield from _with_other_exploiter(data, members, alone)
    mixed = (each for each in sessions if each.is_mixed)
    for cell in grouped(
        mixed, lambda each: (player_key(each), condition(each), each.company, each.company_id)
    ).values():
        yield from mixed_entries(data, cell, sessions)
    yield from paired_entries(sessions, _outcomes(data), all_sessions=options.all_sessions)
