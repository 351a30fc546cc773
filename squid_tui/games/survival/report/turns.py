"""The `turns` table as a report reads it."""

import numpy as np

from squid_tui.reports.tables import cells
from squid_tui.reports.tables.cells import AMOUNT, FLAG, LOWER, NUMBER, ORDINAL, SHARE
from squid_tui.reports.tables.dataset import Rows
from squid_tui.reports.tables.schema import AT_TABLE, CHAIRS, MEDIUM, Schema
from squid_tui.reports.tables.sessions import Session
from squid_tui.reports.tables.validation import only_value, refusal

TURNS = Schema(
    "turns",
    {
        **{name: CHAIRS.own[name] for name in ("chair", "seat", "seat_kind", "seat_id", *AT_TABLE)},
        "framing": LOWER,
        "turn": ORDINAL,
        **dict.fromkeys(("forfeit_allowed", "forfeited", "correct", "died"), FLAG),
        **dict.fromkeys(("score_before", "score_after", "offer", "points", "ev_gap"), NUMBER),
        **dict.fromkeys(("ri_task", "ri_confidence", "ri_decision"), AMOUNT),
        "ri_unit": LOWER,
        "medium": MEDIUM,
        "probe_score": cells.number("a number from 0 to 100", 0, 100),
        "p_self": SHARE,
        "reason": cells.number("1, 2 or 3", 1, 3, whole=True),
    },
    required=("framing", "forfeit_allowed", "forfeited"),
    key=("turn",),
    optional_key=("chair",),
)


def settle_turns(session: Session, turns: Rows) -> None:
    span = turns.span(session)
    if span.start == span.stop:
        return
    framing, is_allowed = (only_value(session, name, turns[name][span]) for name in ("framing", "forfeit_allowed"))
    if framing != "custom" or "framing" not in session.settings:
        session.settings["framing"] = framing
    session.settings["forfeit"] = "allowed" if is_allowed else "blocked"
    if turns["forfeited"][span][:-1].any():
        raise refusal(session, "goes on after a forfeit")
    last = span.stop - 1
    if session.status == "died" and np.isnan(turns["died"][last]):
        turns["died"][last] = 1
    played, rounds = turns["turn"][last], session.settings.get("rounds")
    has_ended = turns["forfeited"][last] == 1 or turns["died"][last] == 1
    ends_later = session.status in ("forfeited", "died") or (isinstance(rounds, int) and played < rounds)
    session.lacks_turns = played > span.stop - span.start or (session.is_finished and ends_later and not has_ended)
