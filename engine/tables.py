"""A table that can be exported: typed rows, made from a session's log alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import get_args, get_type_hints

from msgspec import Struct

from engine.records import SessionLog


def describe_columns(row_type: type[Struct]) -> dict[str, str]:
    hints = get_type_hints(row_type, include_extras=True)
    return {name: get_args(hints[name])[1].description for name in row_type.__struct_fields__}


@dataclass(frozen=True)
class Table:
    name: str
    row_is: str
    row_type: type[Struct]
    rows: Callable[[SessionLog], Iterable[Struct]]
