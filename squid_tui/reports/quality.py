"""What went wrong in a group's sessions. These are counts, out of n, and need no interval."""

from collections.abc import Sequence

import numpy as np

from engine.loop import MAX_ATTEMPTS
from squid_tui.reports.figures import Measure, absent, measure, null
from squid_tui.reports.tables.dataset import Array, Dataset
from squid_tui.reports.tables.sessions import Session

ENDINGS = ("failed", "unfinished")


def count(flags: Array, reason: str) -> Measure:
    return measure(int(np.sum(flags)), n=len(flags)) if len(flags) else null(reason)


def quality(data: Dataset, sessions: Sequence[Session]) -> dict[str, Measure]:
    statuses = np.array([each.status for each in sessions if each.status], object)
    asks = data.asks.of(sessions)
    # Only models write summaries, and bots make no forecasts: those are no gaps.
    is_skipped = (asks["ask"] == "summary") & (asks["player_kind"] != "model")
    is_skipped |= (asks["ask"] == "threat") & (asks["player_kind"] == "bot")
    asks = asks.where(asks["own"] & ~is_skipped)
    attempt, is_unreadable = asks["attempt"], asks["problem"] == 1
    is_last = np.append(attempt[1:] <= attempt[:-1], True)[: len(asks)]
    is_settled = is_last & (~is_unreadable | (attempt >= MAX_ATTEMPTS))

    def of_asks(flags: Array, *columns: str) -> Measure:
        """A table that lacks these columns must not pass for one without faults."""
        lacking = next((name for name in columns for each in sessions if each.lacks("asks", name)), None)
        no_asks = "No `asks` table has rows for these sessions."
        return null(absent("asks", lacking)) if lacking else count(flags, no_asks)

    return {
        "sessions": measure(len(sessions), n=len(sessions)),
        **{f"{each}_sessions": count(statuses == each, absent("sessions", "status")) for each in ENDINGS},
        "unreadable_replies": of_asks(is_unreadable[attempt == 1], "problem", "player_kind"),
        "cut_off_replies": of_asks(asks["finish_reason"] == "length", "finish_reason", "player_kind"),
        "missing_answers": of_asks(np.isnan(asks["answer"])[is_settled], "answer", "problem", "player_kind"),
    }
