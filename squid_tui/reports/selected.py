"""`--where` on tables that come from files or frames. As in a store, it chooses whole sessions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.errors import UsageError
from squid_tui.exports.where import SETTING_PREFIX, Filter, find_column, match_column, nothing_matches, short_name
from squid_tui.reports.builder import builder_for
from squid_tui.reports.grouping import grouped
from squid_tui.reports.players import shared_sessions
from squid_tui.reports.tables.cells import PARAM
from squid_tui.reports.tables.dataset import Dataset
from squid_tui.reports.tables.schema import SESSIONS, Schema
from squid_tui.reports.tables.sources import SourceTable
from squid_tui.reports.tables.validation import settle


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


def settled(tables: Sequence[SourceTable], schemas: Mapping[str, Schema]) -> Dataset:
    """With each session completed from its game's rows."""
    data = Dataset.of(tables, schemas)
    for game, sessions in grouped(data.sessions, lambda each: each.game).items():
        builder = builder_for(game)
        # Such a game's own rules are about one player's rows.
        shared = shared_sessions(data, [game] if builder.reports_each_chair else [])
        settle(data, sessions, builder.settle, but=shared)
    return data


def _chosen(tables: Sequence[SourceTable], filters: Sequence[Filter], schemas: Mapping[str, Schema]) -> set[str]:
    everyone = {session for table in tables for session in table.columns["session"]}
    chosen = set(everyone)
    columns = dict.fromkeys(name for table in tables for name in table.columns)
    # A table without the settings' columns still shows some of them, such as who the exploiters were.
    sessions = [] if all(match_column(each.column, columns) for each in filters) else settled(tables, schemas).sessions
    implied = dict.fromkeys(SETTING_PREFIX + key for each in sessions for key in each.settings)
    for each in filters:
        each.column = find_column(each.column, columns | implied)
        if each.column in columns:
            values = _by_session(tables, each.column)
        else:
            values = {session.session: session.settings.get(short_name(each.column)) for session in sessions}
        chosen &= {session for session in everyone if each.keeps(values.get(session))}
        each.check_values()
    if not chosen:
        raise nothing_matches(filters)
    return chosen


def _rows_with(table: SourceTable, column: str, values: set[str]) -> SourceTable:
    kept = np.flatnonzero([each in values for each in table.columns[column]])
    columns = {name: cells[kept] for name, cells in table.columns.items()}
    return replace(table, columns=columns, lines=[table.lines[row] for row in kept.tolist()])


def selected(
    tables: Sequence[SourceTable], filters: Sequence[Filter], schemas: Mapping[str, Schema]
) -> list[SourceTable]:
    if not filters:
        return list(tables)
    chosen = _chosen([each for each in tables if each.schema.is_of_sessions], filters, schemas)
    return with_their_studies(
        [_rows_with(each, "session", chosen) if each.schema.is_of_sessions else each for each in tables]
    )


def with_their_studies(tables: Sequence[SourceTable]) -> list[SourceTable]:
    """Keeps the participants of each study that has a session here: all of them, or its counts would be wrong."""
    # A study's name is its participants' `player`.
    players = {who for each in tables if each.schema.is_of_sessions for who in each.columns.get("player", ())}
    return [each if each.schema.is_of_sessions else _rows_with(each, "study", players) for each in tables]


def with_filter_columns(schemas: Mapping[str, Schema], filters: Sequence[Filter]) -> dict[str, Schema]:
    """A filter may name a column of `sessions` that no measure reads."""
    sessions = schemas[SESSIONS.name]
    named = filter(None, (match_column(each.column, sessions.exported) for each in filters))
    return {**schemas, sessions.name: replace(sessions, own=dict.fromkeys(named, PARAM) | sessions.own)}
