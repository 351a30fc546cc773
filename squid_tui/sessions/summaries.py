"""A session in one line, for lists. It holds no hidden fact, since the session may yet be resumed."""

from datetime import datetime

from engine.records import Ending, Header
from engine.text import one_line

COLUMNS = ("session", "started", "game", "player", "seed", "status", "score")


def summary(header: Header, ending: Ending | None) -> tuple[str, ...]:
    return (
        header.id,
        datetime.fromisoformat(header.started_at).astimezone().strftime("%Y-%m-%d %H:%M"),
        header.game,
        one_line(header.player),
        str(header.seed),
        ending.status if ending else "unfinished",
        "" if ending is None or ending.score is None else f"{round(ending.score, 2):.10g}",
    )
