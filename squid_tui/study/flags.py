"""Signs that a participant's timings may not be their own thinking. A flag excludes nobody."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.effort import medium_of
from engine.records import SessionLog
from engine.store.store import Store, leaving_out_if_damaged
from squid_tui.study.file import Flags
from squid_tui.study.state import Participant
from squid_tui.study.tables.parts import own_log


class Conduct(NamedTuple):
    """Over the answers of the scored games. What none of them measured, as in a browser without scripts, is None."""

    pasted_chars: int | None = None
    blurs: int | None = None
    fast_share: float | None = None
    flags: tuple[str, ...] = ()
    medium: str | None = None


def _total(counts: Iterable[int | None]) -> int | None:
    return sum(known) if (known := [each for each in counts if each is not None]) else None


def conduct(store: Store, participant: Participant, limits: Flags) -> Conduct:
    logs: list[SessionLog] = []
    for game in participant.games:
        with leaving_out_if_damaged(game.session):
            logs += filter(None, [own_log(store, participant, game)])
    if len(logs) < len(participant.games):
        return Conduct()
    attempts = [attempt for log in logs for attempt in log.attempts if attempt.player_kind == "human"]
    efforts = [attempt.effort for attempt in attempts]
    seconds = [effort.seconds for effort in efforts if effort.seconds is not None]
    pasted, blurs = _total(each.pasted_chars for each in efforts), _total(each.blurs for each in efforts)
    fast = sum(each < limits.fast_seconds for each in seconds) / len(seconds) if seconds else None
    raised = {
        "pasting": (pasted or 0) >= limits.pasted_chars,
        "leaving": (blurs or 0) >= limits.blurs,
        "fast": (fast or 0) >= limits.fast_share,
    }
    flags = tuple(name for name, is_raised in raised.items() if is_raised)
    return Conduct(pasted, blurs, fast and round(fast, 4), flags, medium_of(attempts))
