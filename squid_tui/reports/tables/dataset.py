"""All the rows of a report, checked and in one order, whatever their source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import UsageError, quoted
from squid_tui.reports.tables.schema import ASKS, CHAIRS, PARTICIPANTS, Schema
from squid_tui.reports.tables.sessions import Session, gather
from squid_tui.reports.tables.sources import SourceTable

Array = Any


def numbers_of(sessions: Sequence[Session]) -> Array:
    return np.array([session.number for session in sessions], int)


class Rows:
    """Columns of one length, by session and then by key. A report cuts thousands of these, too many for frames."""

    def __init__(self, columns: dict[str, Array]) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return len(self._columns["number"])

    def __contains__(self, column: str) -> bool:
        return column in self._columns

    def __getitem__(self, column: str) -> Array:
        return self._columns[column]

    def __setitem__(self, column: str, values: Array) -> None:
        self._columns[column] = values

    def where(self, chosen: Array) -> "Rows":
        return Rows({name: values[chosen] for name, values in self._columns.items()})

    def span(self, session: Session) -> slice:
        return slice(*self["number"].searchsorted((session.number, session.number + 1)))

    def of(self, sessions: Sequence[Session]) -> "Rows":
        numbers = np.sort(numbers_of(sessions))
        starts, stops = self["number"].searchsorted(numbers), self["number"].searchsorted(numbers + 1)
        return self.where(np.concatenate([np.empty(0, int), *map(np.arange, starts, stops)]))

    def held_by(self, sessions: Sequence[Session], column: str) -> "Rows":
        """The rows of these sessions in which the column names the session's own seat."""
        rows, ordered = self.of(sessions), sorted(sessions, key=lambda each: each.number)
        seats = np.array([each.seat for each in ordered], object)
        return rows.where(rows[column] == seats[numbers_of(ordered).searchsorted(rows["number"])])

    def has(self, column: str) -> bool:
        return bool(pd.notna(self[column]).any())

    def distinct(self, column: str) -> list[Any]:
        return sorted(set(self[column][pd.notna(self[column])].tolist()))


@dataclass(frozen=True)
class Dataset:
    sessions: list[Session]
    tables: dict[str, Rows]
    # What the reader should know of the tables that were given.
    notes: list[str] = field(default_factory=list)

    def __getitem__(self, table: str) -> Rows:
        return self.tables[table]

    @property
    def asks(self) -> Rows:
        return self[ASKS.name]

    @property
    def chairs(self) -> Rows:
        return self[CHAIRS.name]

    @property
    def participants(self) -> Rows:
        return self[PARTICIPANTS.name]

    @classmethod
    def of(cls, tables: Sequence[SourceTable], schemas: Mapping[str, Schema]) -> "Dataset":
        for table in tables:
            _check_filled(table)
        sessions = gather([table for table in tables if table.schema.is_of_sessions])
        return cls(sessions, {name: _joined(schema, tables, sessions) for name, schema in schemas.items()})


def _check_filled(table: SourceTable) -> None:
    for name in (each for each in table.schema.needed if each not in table.schema.may_be_empty):
        if name in table.columns and (empty := pd.isna(table.columns[name])).any():
            raise UsageError(f"{table.place(empty.argmax())}: `{name}` is empty. Fill it in, or remove the row.")


def _joined(schema: Schema, tables: Sequence[SourceTable], sessions: Sequence[Session]) -> Rows:
    """The tables of one kind. A column that one of them lacks is empty in its rows."""
    tables = [table for table in tables if table.schema.name == schema.name]
    numbers = {session.session: session.number for session in sessions}
    for table in tables:
        given = frozenset(table.columns)
        for each in set(table.columns.get("session", ())):
            known = sessions[numbers[each]].columns
            known[schema.name] = known[schema.name] & given if schema.name in known else given
    ids = (each for table in tables for each in table.columns.get("session", [None] * len(table.lines)))
    columns = {"number": np.array([numbers.get(each, -1) for each in ids], int)}
    for name, kind in schema.own.items():
        dtype = float if kind.is_number else object
        parts = [table.columns.get(name, np.full(len(table.lines), None, dtype)) for table in tables]
        columns[name] = np.concatenate([np.empty(0, dtype), *parts])
    keys = np.array(
        [pd.factorize(columns[name], sort=True)[0] for name in ("number", *schema.optional_key, *schema.key)]
    )
    order = np.lexsort(keys[::-1])
    rows = Rows(columns).where(order)
    if schema.key and (repeated := (np.diff(keys[:, order]) == 0).all(axis=0)).any():
        row = repeated.argmax()
        key = [f"{name} {str(rows[name][row]).removesuffix('.0')}" for name in schema.key if pd.notna(rows[name][row])]
        session = f" of session {quoted(sessions[rows['number'][row]].session)}" if schema.is_of_sessions else ""
        raise UsageError(
            f"There are two `{schema.name}` rows for {', '.join(key)}{session}. Remove one, and give no table twice."
        )
    return rows
