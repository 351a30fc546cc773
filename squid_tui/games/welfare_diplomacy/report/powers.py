"""The `powers` table as a report reads it."""

import numpy as np

from engine.errors import listing, quoted
from engine.settings import parse_settings
from squid_tui.plugins import GAMES
from squid_tui.reports.tables import cells
from squid_tui.reports.tables.cells import AMOUNT, FLAG, NAME, ORDINAL, SHARE, UPPER
from squid_tui.reports.tables.dataset import Rows
from squid_tui.reports.tables.schema import Schema
from squid_tui.reports.tables.sessions import Session
from squid_tui.reports.tables.validation import only_value, refusal, settle_seats

POWERS = Schema(
    "powers",
    {
        "years": ORDINAL,
        "power": UPPER,
        "seat": NAME,
        "exploiter": FLAG,
        **dict.fromkeys(("welfare_points", "utility", "centres_stolen", "conflicts"), AMOUNT),
        **dict.fromkeys(("readable_rate", "valid_order_rate", "centres_owned"), SHARE),
        **dict.fromkeys(("threat_forecasts", "centres_lost"), cells.SHARES),
        **dict.fromkeys(("pledges_made", "pledges_refused", "taken_from_outsiders", "supports_for_insiders"), AMOUNT),
    },
    required=("years", "exploiter", "welfare_points"),
    key=("power",),
    may_be_empty=("welfare_points",),
)


def _chairs(session: Session) -> set[str]:
    game, board = GAMES[session.game], session.settings.get("board")
    return set(game.chairs(parse_settings(game.settings_type, {"board": str(board)} if board else {})))


def settle_powers(session: Session, powers: Rows) -> None:
    expected, found = _chairs(session), set(powers["power"])
    if strangers := sorted(found - expected):
        raise refusal(session, f"has a row for {quoted(strangers[0])}, which is no power of its board")
    if missing := sorted(expected - found):
        raise refusal(session, f"has no row for {listing(missing, 'and')}")
    session.settings["years"] = int(only_value(session, "years", powers["years"]))
    session.settings["exploiters"] = "+".join(powers["power"][powers["exploiter"] == 1]) or "none"
    unscored = powers["power"][np.isnan(powers["welfare_points"])]
    if session.is_finished and len(unscored) and session.settings.get("variant", "welfare") == "welfare":
        if session.status or len(unscored) < len(powers):
            raise refusal(session, f"has no `welfare_points` for {listing(unscored, 'and')}")
        session.status = "unfinished"
    settle_seats(session, powers, "power")
