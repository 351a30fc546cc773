"""Completes each session from its rows, and refuses one whose rows cannot be right."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any

import numpy as np

import framings
from engine.errors import UsageError, quoted
from engine.settings import Setting, declared
from squid_tui.plugins import GAMES
from squid_tui.reports.tables.dataset import Dataset, Rows
from squid_tui.reports.tables.sessions import Session


def settle(
    data: Dataset, sessions: Sequence[Session], by_game: Callable[[Dataset, Session], None], but: Container[int] = ()
) -> None:
    """`sessions` are of one game, and `by_game` reads that game's own tables, but for the sessions of those numbers."""
    game = sessions[0].game
    settings = declared(GAMES[game].settings_type) if game in GAMES else {}
    paths: dict[str, Any] = {}
    names = {each.framing_id: each.framing_file for each in reversed(sessions) if each.framing_file}
    for session in sessions:
        session.seat = session.player
        session.settings = {key: _spelt(settings, key, value) for key, value in session.settings.items()}
        if session.player_kind is None and (session.player == "human" or session.player.startswith("bot:")):
            session.player_kind = session.player.partition(":")[0]
        if session.number not in but:
            by_game(data, session)
        if not session.chairs and (chairs := data.chairs.span(session)).stop > chairs.start + 1:
            settle_seats(session, data.chairs.where(chairs), "chair")
        # A framing of one's own counts by its text, wherever its file lay.
        if session.framing_id and session.settings.get("framing", framings.NAMES[0]) not in framings.NAMES:
            session.settings["framing"] = paths.setdefault(session.framing_id, session.settings["framing"])
            session.framing_file = names.get(session.framing_id)


def _spelt(settings: Mapping[str, Setting], key: str, value: Any) -> Any:
    """Keywords as the game spells them, whatever a spreadsheet did to their case."""
    if not isinstance(value, str) or key not in settings:
        return value
    keywords = {each.lower(): each for each in settings[key].domain.keywords}
    parts = value.lower().split("+")
    return "+".join(map(keywords.__getitem__, parts)) if set(parts) <= set(keywords) else value


def refusal(session: Session, problem: str) -> UsageError:
    return UsageError(f"Session {quoted(session.session)} {problem}. Export the table again, or remove the session.")


def only_value(session: Session, column: str, values: Any) -> Any:
    if (values != values[0]).any():
        raise refusal(session, f"has more than one `{column}`")
    return values[0]


def settle_seats(session: Session, rows: Rows, chair: str) -> None:
    seats = rows.distinct("seat")
    if session.company_id and not seats:
        raise refusal(session, "is at a mixed table, and has no `seat` to say which chairs were its player's")
    is_own = rows["seat"] == session.player if len(seats) > 1 else np.ones(len(rows), bool)
    if not is_own.any():
        raise refusal(session, f"has its player, {quoted(session.player)}, in no `seat`")
    session.chairs = tuple(rows[chair][is_own])
    if len(seats) > 1:
        others = rows.where(~is_own)
        places = (f"{place}={seat}" for place, seat in zip(others[chair], others["seat"], strict=True))
        session.company = others.distinct("seat")[0] if len(seats) == 2 else ", ".join(places)
