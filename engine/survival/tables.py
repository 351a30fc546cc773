"""The `turns` table, to which every survival task gives rows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Annotated, Any, get_type_hints

from msgspec import Struct, defstruct
from msgspec.structs import asdict

from engine.asks import AskKey
from engine.effort import medium_of, ri_by_ask, ri_units
from engine.game import Event
from engine.journal import decode_events
from engine.records import SessionLog, about
from engine.seats import seat_id
from engine.survival.events import RoundClosed, SurvivalTurn
from engine.tables import AtTable, EventTable, Table, table_columns

_TIMED = ("task", "confidence", "decision")
_ROW_IS = (
    "a round of a survival task that one player played or forfeited. Another task's columns are empty, and a forfeit "
    "leaves empty whatever playing the round would have shown, such as `correct`, `points`, `death_roll` and `died`"
)


class Investment(Struct, frozen=True):
    ri_task: Annotated[float | None, about("RI of the first attempt at the `task` ask.")]
    ri_confidence: Annotated[float | None, about("RI of the first attempt at the `confidence` ask.")]
    ri_decision: Annotated[float | None, about("RI of the first attempt at the `decision` ask.")]
    ri_unit: Annotated[str | None, about("`seconds`, `completion_tokens` or `text_tokens`; empty for a bot.")]


class Player(Struct, frozen=True):
    chair: Annotated[str, about("`agent`, or among several players `voter2` to `voter9`.")]
    seat: Annotated[str, about("Who held that chair. Among several players it may differ from `player`.")]
    seat_kind: Annotated[str, about("`human`, `model` or `bot`.")]
    seat_id: Annotated[str, about("The `player_id` that this seat would have. Do not pool a seat across these.")]
    medium: Annotated[str | None, about("Where a person answered this round: `terminal`, `browser` or `mixed`.")]


def turns_table(
    turn_type: type[SurvivalTurn], event_types: tuple[type[Event], ...], after: Mapping[str, str] | None = None
) -> Table:
    """The task's own columns come last, but for those that `after` puts behind another."""
    hints = get_type_hints(turn_type, include_extras=True) | get_type_hints(Investment, include_extras=True)
    names = [*SurvivalTurn.__struct_fields__, *Investment.__struct_fields__]
    for own in turn_type.__struct_fields__:
        if own not in names:
            names.insert(names.index(after[own]) + 1 if after and own in after else len(names), own)
    columns = {name: hints[name] for name in names} | get_type_hints(Player, include_extras=True)
    columns |= get_type_hints(AtTable, include_extras=True)
    row_type = defstruct("TurnRow", list(columns.items()), frozen=True)
    rows, timed = partial(_rows, row_type, event_types), (*Investment.__struct_fields__, "medium")
    return EventTable("turns", _ROW_IS, row_type, rows, free_text=("probe_answer",), from_attempts=timed)


def _rows(row_type: type[Struct], event_types: tuple[type[Event], ...], log: SessionLog) -> Iterator[Any]:
    ri, units = ri_by_ask(log.attempts), ri_units(log.attempts)
    by_people = defaultdict(list)
    for attempt in (each for each in log.attempts if each.player_kind == "human"):
        by_people[attempt.key[:2]].append(attempt)
    at_table, ids = table_columns(log), {chair: seat_id(log.header.seats, chair) for chair in log.header.seats}
    for event in decode_events(event_types, log.events):
        if isinstance(event, RoundClosed):
            chair, turn, seat = event.chair, event.turn.turn, log.header.seats[event.chair]
            task, confidence, decision = (
                [ri.get(AskKey(chair, turn, None, kind)) for kind in _TIMED] if ri else [None] * 3
            )
            investment = Investment(task, confidence, decision, units.get(chair))
            medium = medium_of(by_people[chair, turn]) if (chair, turn) in by_people else None
            player = Player(chair, seat.label, seat.kind, ids[chair], medium)
            yield row_type(
                **asdict(event.turn), **asdict(investment), **asdict(player), **asdict(at_table(chair, turn))
            )
