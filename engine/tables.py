"""A table that can be exported: typed rows, made from a session's log alone."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Annotated, get_args, get_type_hints

from msgspec import Struct

from engine.records import Attempt, SessionLog, about
from engine.stand_ins import stand_in_turns


def describe_columns(row_type: type[Struct]) -> dict[str, str]:
    hints = get_type_hints(row_type, include_extras=True)
    return {name: get_args(hints[name])[1].description for name in row_type.__struct_fields__}


def own_attempts(log: SessionLog, chairs: Collection[str]) -> list[Attempt]:
    """Those of these chairs' own seats: not a stand-in's, nor one that was dictated to a fork."""
    labels = {chair: log.header.seats[chair].label for chair in chairs}
    return [each for each in log.attempts if each.player == labels.get(each.key.chair)]


def first_replies(log: SessionLog, chairs: Collection[str]) -> list[Attempt]:
    """What a share of readable replies is taken over. Neither a provider's refusal nor absence is a fault of format."""
    firsts = (each for each in own_attempts(log, chairs) if each.number == 1)
    return [each for each in firsts if each.failure != "refused" and not each.is_absence]


class AtTable(Struct, frozen=True, kw_only=True):
    """Columns of any row that is about one chair."""

    chair_participant: Annotated[
        str | None, about("At a study's live table, the pseudonym of the person in this chair; empty once erased.")
    ] = None
    censored: Annotated[
        bool | None,
        about("1 if a stand-in had answered for this chair by this turn, or in the end; empty outside a live table."),
    ] = None
    erased: Annotated[
        bool | None,
        about("1 if this chair's person was erased, so leave the row out; empty outside a live table."),
    ] = None


def table_columns(log: SessionLog) -> Callable[[str, int | str | None], AtTable]:
    """Gives the columns of a chair in a turn or, with None, in the session as a whole."""
    header, taken_over = log.header, stand_in_turns(log.attempts) if log.header.stand_in else {}

    def columns(chair: str, turn: int | str | None) -> AtTable:
        is_censored = chair in taken_over and (turn is None or turn in taken_over[chair].since)
        return AtTable(
            chair_participant=header.participants.get(chair),
            censored=is_censored if header.stand_in else None,
            erased=chair in header.erased if header.stand_in else None,
        )

    return columns


@dataclass(frozen=True)
class Table:
    name: str
    row_is: str
    row_type: type[Struct]
    rows: Callable[[SessionLog], Iterable[Struct]]
    # The columns that may quote what a player typed, which a bundle withholds. None stands for every column of text.
    free_text: tuple[str, ...] | None = None
    # The column that says which chair a row belongs to, if the table has it.
    chair_column: str = "chair"
    # Columns that repeat one figure, the session's or its player's, in every chair's row.
    of_session: tuple[str, ...] = ()


@dataclass(frozen=True)
class EventTable(Table):
    """Outside a live table, the events alone give all but these columns. They are far quicker to read than attempts."""

    from_attempts: tuple[str, ...] = ()
