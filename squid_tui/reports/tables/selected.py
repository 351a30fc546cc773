"""`--where` on tables that come from files or frames. As in a store, it chooses whole sessions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.errors import UsageError
from squid_tui.exports.where import Filter, find_column, nothing_matches
from squid_tui.reports.tables.sources import SourceTable

_PEOPLE = ("participant", "chair_participant")


def _by_session(tables: Sequence[SourceTable], column: str) -> dict[str, Any]:
    """From the tables in which the column is a fact of the session, where there are any."""
    having = [each for each in tables if column in each.columns]
    of_sessions = [each for each in having if each.schema.name == "sessions" or column not in each.schema.own]
    found: dict[str, Any] = {}
    for table in of_sessions or having:
        for session, value in zip(table.columns["session"], table.columns[column].tolist(), strict=True):
            if value is not None and value == value and found.setdefault(session, value) != value:
                raise UsageError(f"`{column}` changes within a session, and --where chooses whole sessions.")
    return found


def _chosen(tables: Sequence[SourceTable], filters: Sequence[Filter]) -> set[str]:
    everyone = {session for table in tables for session in table.columns["session"]}
    chosen = set(everyone)
    for each in filters:
        each.column = find_column(each.column, dict.fromkeys(name for table in tables for name in table.columns))
        values = _by_session(tables, each.column)
        chosen &= {session for session in everyone if each.keeps(values.get(session))}
        each.check_values()
    if not chosen:
        raise nothing_matches(filters)
    return chosen


def _rows_with(table: SourceTable, column: str, values: set[str]) -> SourceTable:
    kept = np.flatnonzero([each in values for each in table.columns[column]])
    columns = {name: cells[kept] for name, cells in table.columns.items()}
    return replace(table, columns=columns, lines=[table.lines[row] for row in kept])


def selected(tables: Sequence[SourceTable], filters: Sequence[Filter]) -> list[SourceTable]:
    if not filters:
        return list(tables)
    chosen = _chosen([each for each in tables if each.schema.is_of_sessions], filters)
    return with_their_studies(
        [_rows_with(each, "session", chosen) if each.schema.is_of_sessions else each for each in tables]
    )


def with_their_studies(tables: Sequence[SourceTable]) -> list[SourceTable]:
    """Keeps the participants of each study that has a session here: all of them, or its counts would be wrong."""
    naming = (each.columns.get(name, ()) for each in tables for name in _PEOPLE if each.schema.is_of_sessions)
    players = {who for column in naming for who in column}

    def narrowed(people: SourceTable) -> SourceTable:
        pairs = zip(people.columns["participant"], people.columns["study"], strict=True)
        return _rows_with(people, "study", {study for who, study in pairs if who in players})

    return [each if each.schema.is_of_sessions else narrowed(each) for each in tables]
