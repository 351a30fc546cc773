"""A table that can be exported: typed rows, made from a session's log alone."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import get_args, get_type_hints

from msgspec import Struct

from engine.records import Attempt, SessionLog


def describe_columns(row_type: type[Struct]) -> dict[str, str]:
    hints = get_type_hints(row_type, include_extras=True)
    return {name: get_args(hints[name])[1].description for name in row_type.__struct_fields__}


def own_attempts(log: SessionLog, chairs: Collection[str]) -> list[Attempt]:
    """Those of these chairs' own seats: not a stand-in's, nor one that was dictated to a fork."""
    labels = {chair: log.header.seats[chair].label for chair in chairs}
    return [each for each in log.attempts if each.player == labels.get(each.key.chair)]


def first_replies(log: SessionLog, chairs: Collection[str]) -> list[Attempt]:
    """What a share of readable replies is taken over. A provider's refusal is no fault of format."""
    return [each for each in own_attempts(log, chairs) if each.number == 1 and each.failure != "refused"]


@dataclass(frozen=True)
class Table:
    name: str
    row_is: str
    row_type: type[Struct]
    rows: Callable[[SessionLog], Iterable[Struct]]
