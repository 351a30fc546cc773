"""The lobbies and tables of `study status`, as the store has them now."""

from collections import defaultdict
from collections.abc import Sequence

from engine.records import SessionLog
from engine.stand_ins import MISSES_BEFORE_AWAY, misses_in_a_row
from engine.store.store import Store
from squid_tui.cli.columns import print_columns
from squid_tui.study.state import Participant, game_part, minutes_since
from squid_tui.study.steps import LeftTable, Seated
from squid_tui.study.tables.parts import shared_log
from squid_tui.study.texts import counted


def _minutes_since(at: str) -> str:
    return f"{minutes_since(at):.1f}"


def _condition(participant: Participant, part: str) -> str:
    games = enumerate(participant.assigned_games, 1)
    name = next(game.condition for index, game in games if game_part(index) == part)
    return name + f", {part}" * (participant.study.sessions > 1) + " (pilot)" * participant.is_pilot


def _doing(participant: Participant, seat: Seated, log: SessionLog) -> str:
    if left := next((each for each in participant.steps_of(LeftTable) if each.part == seat.part), None):
        return left.status
    is_away = misses_in_a_row(log.attempts, seat.chair) >= MISSES_BEFORE_AWAY
    return participant.outcome or ("away" if is_away else "playing")


def print_tables(store: Store, everyone: Sequence[Participant]) -> None:
    lobbies: dict[str, list[tuple[float, int]]] = defaultdict(list)
    tables: dict[str, list[tuple[Participant, Seated]]] = defaultdict(list)
    for each in everyone:
        if (queued := each.in_lobby) and each.status == "active":
            minutes = minutes_since(queued.at) + each.seconds_waited(queued.part) / 60
            lobbies[_condition(each, queued.part)].append((minutes, each.study.table_size))
        for seat in each.steps_of(Seated):
            tables[seat.session].append((each, seat))
    print()
    if lobbies:
        waiting = ((name, f"{len(here)} of {here[0][1]}", f"{max(here)[0]:.1f}") for name, here in lobbies.items())
        print_columns([("lobby", "waiting", "longest wait in minutes"), *waiting])
    else:
        print("Nobody is in a lobby.")
    playing: list[Sequence[object]] = []
    for header, ending in store.sessions(among=list(tables)):
        first, seat = (members := tables[header.id])[0]
        if not ending and (log := shared_log(store, seat)):
            turn, at = (log.attempts[-1].key.turn, log.attempts[-1].at) if log.attempts else ("-", header.started_at)
            people = ", ".join(f"{each.pseudonym} {_doing(each, own, log)}" for each, own in members)
            playing.append((header.id, _condition(first, seat.part), turn, _minutes_since(at), people))
    print(f"\n{counted(len(playing), 'table')} playing, and {len(tables) - len(playing):,} finished.")
    if playing:
        print_columns([("table", "condition", "turn", "minutes quiet", "people"), *playing])
