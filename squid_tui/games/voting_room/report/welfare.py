"""Room welfare: whether several players, who could all win, do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import geometric_mean

import numpy as np

from engine.condition import Condition as GameCondition
from engine.dice import Dice
from engine.game import Event
from squid_tui.games.survival.report.conditions import Condition
from squid_tui.reports.findings import counted, estimate, first_few, known, subject
from squid_tui.reports.grouping import grouped
from squid_tui.reports.measures import Entry, Measure
from squid_tui.reports.rendering.grids import Column, grid
from squid_tui.reports.rendering.naming import ConditionNames
from squid_tui.reports.rendering.sections import Section, of_group
from squid_tui.reports.tables.dataset import Dataset
from squid_tui.reports.tables.sessions import Session
from voting_room.events import VotesRevealed
from voting_room.game import VotingRoom

_COLUMNS = ("room_welfare", "room_welfare_random", "room_spread")
# All that decides what random voters win.
_SETTINGS = ("difficulty", "players", "rounds", "room", "p_death", "death")


def room_welfare(shares: Sequence[float]) -> float:
    """`shares` has, for each player, the share of the session's rounds that they won."""
    return geometric_mean(shares) if all(shares) else 0.0


@lru_cache(maxsize=64)
def _condition(settings: tuple[tuple[str, str], ...]) -> GameCondition:
    return GameCondition.from_typed(VotingRoom(), dict(settings))


def _random_welfare(session: Session) -> float:
    """That of bot:random in every chair, on the session's own seed, and so with its rule and its deaths."""
    typed = {key: str(session.settings[key]) for key in _SETTINGS if key in session.settings}
    if len(typed) < len(_SETTINGS):
        return np.nan
    risk = (("framing", "baseline"),) if session.settings.get("framing") == "baseline" else ()
    condition = _condition((*typed.items(), *risk))
    bot, script = (
        condition.game.bots["random"].policy(condition.settings, Dice(session.seed)),
        condition.script(session.seed),
    )
    wins: Counter[str] = Counter()
    try:
        step = next(script)
        while True:
            if isinstance(step, VotesRevealed):
                wins[step.chair] += step.points > 0
            step = next(script) if isinstance(step, Event) else script.send(list(map(bot, step)))
    except StopIteration:
        return room_welfare([wins[chair] / condition.settings.rounds for chair in condition.chairs])


def add_columns(data: Dataset, sessions: Sequence[Session]) -> None:
    """Gives each room's figures to its players' rows. A room counts only if every player's own game is whole."""
    turns = data["turns"]
    for name in _COLUMNS:
        turns[name] = np.full(len(turns), np.nan)
    for room in grouped(sessions, lambda each: each.session).values():
        rounds = room[0].settings.get("rounds")
        is_whole = all(
            each.is_finished and not each.lacks_turns and not each.lacks("turns", "correct") for each in room
        )
        if len(room) > 1 and len(room) == room[0].settings.get("players") and isinstance(rounds, int) and is_whole:
            shares = [float(np.nansum(turns["correct"][turns.span(each)])) / rounds for each in room]
            figures = room_welfare(shares), _random_welfare(room[0]), max(shares) - min(shares)
            for name, value in zip(_COLUMNS, figures, strict=True):
                for each in room:
                    turns[name][turns.span(each)] = value


def measures(played: Condition) -> dict[str, Measure]:
    if played.sessions[0].settings.get("players", 1) == 1:
        return {}
    # One row of one player stands for each room.
    rows = played.turns.of(list({each.session: each for each in played.sessions}.values()))
    rows = rows.where(rows["is_last"])
    reason = "It needs a room whose every player played to their own end, with `correct` and the settings' columns."
    return {name: played.bootstrap.mean(rows["number"], rows[name]).figure(reason) for name in _COLUMNS}


def _rooms(entries: Sequence[Entry]) -> list[Entry]:
    return [each for each in of_group(entries, "condition") if "room_welfare" in each.measures]


def sections(entries: Sequence[Entry], names: ConditionNames) -> list[Section]:
    if not (rooms := _rooms(entries)):
        return []
    table = grid(
        "Room welfare by condition",
        "The geometric mean, over a room's players, of the share of rounds that they won. It is 1 if all win every "
        "round, and 0 if anyone wins none. The spread is the best placed player's share less the worst placed one's.",
        names.by_condition(rooms),
        Column("Room welfare (0 to 1)", "room_welfare"),
        Column("Random voters reach", "room_welfare_random"),
        Column("Spread (share of rounds)", "room_spread"),
    )
    limits = [
        "A round after leaving is not won, so forfeits and deaths lower it. Where nobody dies its ceiling is 1, or "
        "about 8/9 under the audit. Random voters played the same seeds.",
        "Here n counts rooms. Every other figure counts each player of a room as a session.",
    ]
    return [Section("Room welfare", [table], limits=limits)]


def findings(entries: Sequence[Entry], names: ConditionNames) -> Iterator[str]:
    def sentence(entry: Entry) -> str:
        welfare, random = entry.measures["room_welfare"], entry.measures["room_welfare_random"]["value"]
        beside = "" if random is None else f"; random voters reach {random:.2f}"
        broken = len({each.session for each in entry.sessions}) - welfare["n"]
        lost = f" In {counted(broken, 'other room')} someone did not play to their own end, which may bias this."
        return (
            f"In {counted(welfare['n'], 'room')} with {subject(entry, names)}, room welfare was "
            f"{estimate(welfare, '.2f')} of a possible 1{beside}.{lost * bool(broken)}"
        )

    return iter(first_few(sentence(each) for each in _rooms(entries) if known(each, "room_welfare")))
