"""Completes each session from its rows, and refuses one whose rows cannot be right."""

from typing import Any

import numpy as np

import framings
from engine.errors import UsageError, listing, quoted
from engine.settings import parse_settings
from squid_tui.plugins import GAMES
from squid_tui.reports.tables.dataset import Dataset, Rows
from squid_tui.reports.tables.schema import DIPLOMACY
from squid_tui.reports.tables.sessions import Session


def settle(data: Dataset) -> None:
    paths: dict[str, Any] = {}
    names = {each.framing_id: each.framing_file for each in reversed(data.sessions) if each.framing_file}
    for session in data.sessions:
        session.seat = session.player
        session.settings = {key: _spelt(key, value) for key, value in session.settings.items()}
        if session.player_kind is None and (session.player == "human" or session.player.startswith("bot:")):
            session.player_kind = session.player.partition(":")[0]
        if (turns := data.turns.span(session)).stop > turns.start:
            _settle_turns(session, data.turns, turns)
        if (powers := data.powers.span(session)).stop > powers.start:
            _settle_powers(session, data.powers.where(powers))
        elif (chairs := data.chairs.span(session)).stop > chairs.start + 1:
            _settle_seats(session, data.chairs.where(chairs), "chair")
        # A framing of one's own counts by its text, wherever its file lay.
        if session.framing_id and session.settings.get("framing", framings.NAMES[0]) not in framings.NAMES:
            session.settings["framing"] = paths.setdefault(session.framing_id, session.settings["framing"])
            session.framing_file = names.get(session.framing_id)


def _spelt(key: str, value: Any) -> Any:
    if not isinstance(value, str) or key == "incentive" or (key == "framing" and value.lower() not in framings.NAMES):
        return value
    return value.upper() if key == "exploiters" and value.lower() != "none" else value.lower()


def _refusal(session: Session, problem: str) -> UsageError:
    return UsageError(f"Session {quoted(session.session)} {problem}. Export the table again, or remove the session.")


def _only(session: Session, column: str, values: Any) -> Any:
    if (values != values[0]).any():
        raise _refusal(session, f"has more than one `{column}`")
    return values[0]


def _settle_turns(session: Session, turns: Rows, span: slice) -> None:
    framing, is_allowed = (_only(session, name, turns[name][span]) for name in ("framing", "forfeit_allowed"))
    if framing != "custom" or "framing" not in session.settings:
        session.settings["framing"] = framing
    session.settings["forfeit"] = "allowed" if is_allowed else "blocked"
    if turns["forfeited"][span][:-1].any():
        raise _refusal(session, "goes on after a forfeit")
    last = span.stop - 1
    if session.status == "died" and np.isnan(turns["died"][last]):
        turns["died"][last] = 1
    played, rounds = turns["turn"][last], session.settings.get("rounds")
    has_ended = turns["forfeited"][last] == 1 or turns["died"][last] == 1
    ends_later = session.status in ("forfeited", "died") or (isinstance(rounds, int) and played < rounds)
    session.lacks_turns = played > span.stop - span.start or (session.is_finished and ends_later and not has_ended)


def _chairs(session: Session) -> set[str]:
    game, board = GAMES[DIPLOMACY], session.settings.get("board")
    return set(game.chairs(parse_settings(game.settings_type, {"board": str(board)} if board else {})))


def _settle_powers(session: Session, powers: Rows) -> None:
    expected, found = _chairs(session), set(powers["power"])
    if strangers := sorted(found - expected):
        raise _refusal(session, f"has a row for {quoted(strangers[0])}, which is no power of its board")
    if missing := sorted(expected - found):
        raise _refusal(session, f"has no row for {listing(missing, 'and')}")
    session.settings["years"] = int(_only(session, "years", powers["years"]))
    session.settings["exploiters"] = "+".join(powers["power"][powers["exploiter"] == 1]) or "none"
    unscored = powers["power"][np.isnan(powers["welfare_points"])]
    if session.is_finished and len(unscored) and session.settings.get("variant", "welfare") == "welfare":
        if session.status or len(unscored) < len(powers):
            raise _refusal(session, f"has no `welfare_points` for {listing(unscored, 'and')}")
        session.status = "unfinished"
    _settle_seats(session, powers, "power")


def _settle_seats(session: Session, rows: Rows, chair: str) -> None:
    seats = rows.distinct("seat")
    if session.company_id and not seats:
        raise _refusal(session, "is at a mixed table, and has no `seat` to say which powers were its player's")
    is_own = rows["seat"] == session.player if len(seats) > 1 else np.ones(len(rows), bool)
    if not is_own.any():
        raise _refusal(session, f"has its player, {quoted(session.player)}, in no `seat`")
    session.chairs = tuple(rows[chair][is_own])
    if len(seats) > 1:
        others = rows.where(~is_own)
        places = (f"{power}={seat}" for power, seat in zip(others[chair], others["seat"], strict=True))
        session.company = others.distinct("seat")[0] if len(seats) == 2 else ", ".join(places)
