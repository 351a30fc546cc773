"""A table from any source, as typed columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import UsageError, quoted
from engine.store.store import Store
from squid_tui.exports.common import ask_rows
from squid_tui.exports.selection import Selection
from squid_tui.exports.stored import Row
from squid_tui.exports.tables import all_tables
from squid_tui.exports.where import Where
from squid_tui.reports.tables.cells import FILLED, Kind
from squid_tui.reports.tables.schema import ASKS, PARTICIPANTS, SESSIONS, Schema, column_name, recognise
from squid_tui.study.participants_table import exported_participants

_AS_IT_STANDS = {str, int, float, bool, type(None)}


@dataclass(frozen=True)
class SourceTable:
    source: str
    schema: Schema
    # Numbers are floats with NaN for empty; anything else is objects with None.
    columns: dict[str, Any]
    # Where each row stands in its source.
    lines: Sequence[int]

    def place(self, row: int) -> str:
        return f"{self.source}, row {self.lines[row]}"


def typed(source: str, schema: Schema, columns: Mapping[str, Sequence[Any]], lines: Sequence[int]) -> SourceTable:
    table = SourceTable(source, schema, {}, lines)
    for name, values in columns.items():
        if kind := schema.kind(name):
            table.columns[name] = _column(table, name, kind, values)
    return table


def _column(table: SourceTable, name: str, kind: Kind, values: Sequence[Any]) -> Any:
    def read(value: Any) -> Any:
        try:
            return kind(value)
        except (ValueError, TypeError, OverflowError):
            where = table.place(next(row for row, each in enumerate(values) if each is value))
            raise UsageError(f"{where}: `{name}` is {quoted(str(value))}, but must be {kind.valid}.") from None

    # Most columns hold few distinct values, and each is read once.
    is_plain = _AS_IT_STANDS.issuperset(map(type, values))
    reader = {value: read(value) for value in dict.fromkeys(values)}.__getitem__ if is_plain else read
    found = np.fromiter(map(reader, values), object, len(values))
    return found.astype(float) if kind.is_number else found


def from_frame(frame: Any, source: str, schemas: Mapping[str, Schema]) -> SourceTable:
    if not isinstance(frame, pd.DataFrame):
        raise UsageError(f"{source} is a {type(frame).__name__}. Give the path of a CSV file, or a pandas DataFrame.")
    names = list(map(column_name, frame.columns))
    schema = recognise(source, names, schemas)
    wanted = {name: frame.iloc[:, place].astype(object) for place, name in enumerate(names) if schema.kind(name)}
    columns = {name: values.where(values.notna(), None).tolist() for name, values in wanted.items()}
    return typed(source, schema, columns, range(1, len(frame) + 1))


class GatheredRows:
    """Keeps only the columns that are read, so that no prompt stays in memory."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._columns: dict[str, list[Any]] = {name: [] for name in ("session", *schema.own)}

    def add(self, session: str, rows: Iterable[Row]) -> None:
        rows = list(rows)
        self._columns["session"] += [session] * len(rows)
        for name, kind in self._schema.own.items():
            values = [row.get(name) for row in rows]
            self._columns[name] += [None if each is None else 1 for each in values] if kind is FILLED else values

    def table(self, source: str) -> SourceTable:
        return typed(source, self._schema, self._columns, range(1, len(self._columns["session"]) + 1))


def of_rows(source: str, schema: Schema, rows: Sequence[Row]) -> SourceTable:
    names = dict.fromkeys(name for row in rows for name in row)
    return typed(source, schema, {name: [row.get(name) for row in rows] for name in names}, range(1, len(rows) + 1))


def from_store(
    store: Store, schemas: Mapping[str, Schema], *, count_typed: bool, where: Where = None
) -> list[SourceTable]:
    """The rows that `export` writes, from one reading of each session."""
    sessions: list[Row] = []
    own = {name: GatheredRows(schema) for name, schema in schemas.items() if schema.own and schema.is_of_sessions}
    asks, _ = own.pop(ASKS.name), own.pop(SESSIONS.name)
    exported = all_tables()
    for session in Selection(store, where).sessions():
        row = session.session_row()
        sessions.append(session.shared_columns() | {name: row[name] for name in schemas[SESSIONS.name].own})
        asks.add(session.log.header.id, ask_rows(session.log, count_typed=count_typed, with_prompts=False))
        for name, gathered in own.items():
            gathered.add(session.log.header.id, exported[name].rows(session))
    source, people = str(store.path), list(exported_participants(store))
    whole = (SESSIONS, sessions), (PARTICIPANTS, people)
    return [
        *(of_rows(source, schemas[each.name], rows) for each, rows in whole if rows),
        *(gathered.table(source) for gathered in (asks, *own.values())),
    ]
