"""The other seats at a player's tables, each in its own chairs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from squid_tui.reports.grouping import grouped
from squid_tui.reports.tables.dataset import Rows
from squid_tui.reports.tables.sessions import Session


def _as_others(session: Session, rows: Rows) -> Iterator[Session]:
    kinds = dict(zip(rows["seat"], rows["seat_kind"], strict=True))
    others = [seat for seat in rows.distinct("seat") if seat != session.seat]
    for seat in others:
        chairs = rows["chair"][rows["seat"] == seat]
        lost = {chair: why for chair, why in session.lost_by_others.items() if chair in chairs}
        yield replace(
            session,
            player=seat,
            seat=seat,
            player_kind=kinds.get(seat) or ("bot" if seat.startswith("bot:") else None),
            chairs=tuple(chair for chair in chairs if chair not in lost),
            lost_chairs=lost,
            player_id=session.company_id if len(others) == 1 else None,
            seat_tag=session.company_tag,
            seat_detail="",
        )


def other_seats(sessions: Sequence[Session], seating: Callable[[Session], Rows]) -> Iterable[list[Session]]:
    """For each other seat, these sessions with it as their player. `seating` gives a session's rows of `chairs`."""
    others = (each for session in sessions if session.is_mixed for each in _as_others(session, seating(session)))
    return grouped(others, lambda each: each.seat).values()
