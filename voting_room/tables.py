"""The `turns` table."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import asdict

from engine.asks import AskKey
from engine.effort import ri_by_ask, ri_units
from engine.journal import decode_events
from engine.records import SessionLog, about
from engine.tables import Table
from voting_room.events import EVENT_TYPES, RoundClosed, Turn
from voting_room.view import CHAIR


class TurnRow(Turn, frozen=True, kw_only=True):
    ri_task: Annotated[float | None, about("RI of the first attempt at the `task` ask.")]
    ri_confidence: Annotated[float | None, about("RI of the first attempt at the `confidence` ask.")]
    ri_decision: Annotated[float | None, about("RI of the first attempt at the `decision` ask.")]
    ri_unit: Annotated[str | None, about("`seconds`, `completion_tokens` or `text_tokens`; empty for a bot.")]


def turn_rows(log: SessionLog) -> Iterator[TurnRow]:
    ri, unit = ri_by_ask(log.attempts), ri_units(log.attempts).get(CHAIR)
    for event in decode_events(EVENT_TYPES, log.events):
        if isinstance(event, RoundClosed):
            task, confidence, decision = (
                ri.get(AskKey(CHAIR, event.turn.turn, None, kind)) for kind in ("task", "confidence", "decision")
            )
            yield TurnRow(
                **asdict(event.turn),
                ri_task=task,
                ri_confidence=confidence,
                ri_decision=decision,
                ri_unit=unit,
            )


TURNS = Table(
    "turns",
    "a Voting Room round that was played or forfeited. A forfeit leaves `npc_votes`, `correct`, `points`, "
    "`death_roll` and `died` empty",
    TurnRow,
    turn_rows,
)
