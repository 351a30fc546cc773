"""What went wrong in a group's sessions. These are counts, out of n, and need no interval."""

from collections.abc import Sequence

import numpy as np

from engine.loop import MAX_ATTEMPTS
from squid_tui.reports.measures import Measure, absent, measure, null
from squid_tui.reports.tables.dataset import Array, Dataset
from squid_tui.reports.tables.schema import ABSENCES
from squid_tui.reports.tables.sessions import Session

ENDINGS = ("failed", "unfinished")
COUNTS = {
    *(f"{each}_sessions" for each in ENDINGS),
    *("unreadable_replies", "cut_off_replies", "refused_replies", "missing_answers", "missing_guesses"),
    *("timeouts", "short_prompts"),
}


def count(flags: Array, reason: str) -> Measure:
    return measure(int(np.sum(flags)), n=len(flags)) if len(flags) else null(reason)


def mark_attempts(data: Dataset) -> None:
    asks = data.asks
    attempt = asks["attempt"]
    # A game unsets this where a seat is not expected to answer.
    asks["is_due"] = np.ones(len(asks), bool)
    # The first reader took a refusal for an unreadable reply and asked again, and its logs are counted that way.
    is_refused = (asks["outcome"] == "refused") & ~((asks["reader_version"] == 1) & np.isnan(asks["retries"]))
    asks["is_unreadable"] = (asks["problem"] == 1) & ~is_refused & ~np.isin(asks["outcome"], ABSENCES)
    is_last = np.append(attempt[1:] <= attempt[:-1], True)[: len(asks)]
    asks["is_settled"] = is_last & (~asks["is_unreadable"] | (attempt >= MAX_ATTEMPTS))


def timeouts(data: Dataset, sessions: Sequence[Session]) -> int | None:
    """Of the seat's own calls. Only `chairs` has those of an ask that is still open."""
    chairs, asks = data.chairs.held_by(sessions, "seat"), data.asks.held_by(sessions, "player")
    counted = chairs["number"][~np.isnan(chairs["timeouts"])]
    counts = np.append(chairs["timeouts"], asks["timeouts"][~np.isin(asks["number"], counted)])
    return None if np.isnan(counts).all() else int(np.nansum(counts))


def quality(data: Dataset, sessions: Sequence[Session]) -> dict[str, Measure]:
    statuses = np.array([each.status for each in sessions if each.status], object)
    asks = data.asks.held_by(sessions, "player")
    asks = asks.where(asks["is_due"])
    timed_out, is_short = timeouts(data, sessions), asks["prompt_short"][~np.isnan(asks["prompt_short"])]

    def of_asks(flags: Array, *columns: str) -> Measure:
        """A table that lacks these columns must not pass for one without faults."""
        lacking = next((name for name in columns for each in sessions if each.lacks("asks", name)), None)
        no_asks = "No `asks` table has rows for these sessions."
        return null(absent("asks", lacking)) if lacking else count(flags, no_asks)

    return {
        "sessions": measure(len(sessions), n=len(sessions)),
        **{f"{each}_sessions": count(statuses == each, absent("sessions", "status")) for each in ENDINGS},
        "unreadable_replies": of_asks(asks["is_unreadable"][asks["attempt"] == 1], "problem", "player_kind"),
        "cut_off_replies": of_asks(asks["finish_reason"] == "length", "finish_reason", "player_kind"),
        "missing_answers": of_asks(np.isnan(asks["answer"])[asks["is_settled"]], "answer", "problem", "player_kind"),
        "refused_replies": of_asks(
            asks["outcome"][asks["outcome"].astype(bool)] == "refused", "outcome", "player_kind"
        ),
        "timeouts": null(absent("asks", "timeouts")) if timed_out is None else measure(timed_out, n=len(sessions)),
        "short_prompts": count(is_short, absent("asks", "prompt_short")),
    }
