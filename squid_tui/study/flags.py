"""Signs that a participant's timings may not be their own thinking. A flag excludes nobody."""

from typing import NamedTuple

from engine.store.store import Store, leaving_out_if_damaged
from squid_tui.study.file import Flags
from squid_tui.study.state import Participant


class Conduct(NamedTuple):
    """Over the timed answers of the scored games."""

    pasted_chars: int
    blurs: int
    fast_share: float
    flags: list[str]


def conduct(store: Store, participant: Participant, limits: Flags) -> Conduct | None:
    logs = []
    for game in participant.games:
        with leaving_out_if_damaged(game.session):
            logs.append(store.load(game.session))
    if len(logs) < len(participant.games):
        return None
    efforts = [attempt.effort for log in logs for attempt in log.attempts if attempt.player_kind == "human"]
    if not (seconds := [effort.seconds for effort in efforts if effort.seconds is not None]):
        return None
    pasted, blurs = sum(each.pasted_chars or 0 for each in efforts), sum(each.blurs or 0 for each in efforts)
    fast = sum(each < limits.fast_seconds for each in seconds) / len(seconds)
    raised = {
        "pasting": pasted >= limits.pasted_chars,
        "leaving": blurs >= limits.blurs,
        "fast": fast >= limits.fast_share,
    }
    return Conduct(pasted, blurs, round(fast, 4), [name for name, is_raised in raised.items() if is_raised])
