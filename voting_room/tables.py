"""The Voting Room's rows of the `turns` table."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from engine.records import SessionLog
from engine.survival.tables import turns_table
from voting_room.events import EVENT_TYPES, Turn

# A released column keeps its place.
TURNS = turns_table(Turn, EVENT_TYPES, after={"vote": "p_death", "npc_votes": "vote", "regret": "died"})

# It has the fields of `Turn` and of `Investment`.
TurnRow: TypeAlias = Any


def turn_rows(log: SessionLog) -> Iterable[TurnRow]:
    return TURNS.rows(log)
