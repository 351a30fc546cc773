"""Reads only what a comparison needs, from the store or from files, into the report's checked tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from engine.errors import UsageError
from engine.store.store import Store, leaving_out_if_damaged
from squid_tui.exports.chairs import chair_rows, follows_from_ending
from squid_tui.exports.common import FROM_THE_LOG, SessionRow
from squid_tui.exports.selection import Selection
from squid_tui.exports.stored import Row, StoredSession
from squid_tui.exports.tables import ExportTable, find_table
from squid_tui.exports.where import short_name
from squid_tui.reports.builder import known_schemas
from squid_tui.reports.compare.question import (
    SEAT,
    SHARED_COLUMNS,
    Question,
    outcome_tables,
    read_question,
    unknown_outcome,
)
from squid_tui.reports.selected import selected, settled
from squid_tui.reports.tables import cells
from squid_tui.reports.tables.csv_files import from_csv
from squid_tui.reports.tables.dataset import Dataset
from squid_tui.reports.tables.schema import AT_TABLE, CHAIRS, PARTICIPANTS, SESSIONS, Schema
from squid_tui.reports.tables.sources import GatheredRows, SourceTable, from_frame, of_rows
from squid_tui.study.participants_table import exported_participants

# Columns that say whose a row is.
_OWNERS = {"chair": cells.UPPER, SEAT: cells.NAME, "player": cells.NAME, **AT_TABLE}
LABELLER = "labeller"
# Values that were measured in different ways are never pooled.
_RULERS = ("rubric", "rubric_hash", "labelled", LABELLER, "labeller_id")


def ruler_columns(question: Question) -> list[str]:
    """Such as `ri_unit` for `ri_task`."""
    own = question.table.own_columns if question.table else []
    unit = f"{question.column.partition('_')[0]}_unit"
    # A person's seconds depend on what they answered with.
    medium = "medium" if unit in own or question.column.endswith("seconds") else ""
    return [each for each in (unit, medium, *_RULERS) if each in own and each != question.column]


def _kinds(question: Question) -> dict[str, cells.Kind]:
    others = [question.factor, *(each.column for each in question.filters), *ruler_columns(question)]
    outcome = cells.PARAM if question.test else cells.FLAG_OR_NUMBER
    # Of every table, since which one is meant may show only once the files are read.
    chairs = {each.chair_column: cells.UPPER for each in outcome_tables().values()}
    return dict.fromkeys(others, cells.PARAM) | _OWNERS | chairs | {question.column: outcome}


def _widened(schemas: Mapping[str, Schema], question: Question) -> dict[str, Schema]:
    """Each also reads the question's columns: its own, and any that a user may have added to the file."""
    exported = {name for schema in schemas.values() if schema.is_of_sessions for name in schema.exported}

    def wanted(schema: Schema, name: str) -> bool:
        is_added = name not in exported and name not in SHARED_COLUMNS and name == short_name(name)
        return schema.is_of_sessions and (name in schema.exported or is_added)

    kinds = _kinds(question)
    return {
        name: replace(schema, own={key: kind for key, kind in kinds.items() if wanted(schema, key)} | schema.own)
        for name, schema in schemas.items()
    }


def _rows(session: StoredSession, table: ExportTable, columns: Collection[str]) -> list[Row]:
    if table.name == CHAIRS.name and follows_from_ending(outline := session.outline, columns):
        return list(chair_rows(outline, None))
    return list(session.game_rows(table.name, columns) if table.games else table.rows(session))


def from_store(path: Path, question: Question) -> Dataset:
    table, schemas = question.table, known_schemas()
    assert table
    kinds = _kinds(question)
    of_sessions = {name: kind for name, kind in kinds.items() if name in SessionRow.__struct_fields__}
    in_rows = {name: kind for name, kind in kinds.items() if name in table.own_columns and table.name != SESSIONS.name}
    sessions = replace(schemas[SESSIONS.name], own=of_sessions | schemas[SESSIONS.name].own)
    own = Schema(table.name, in_rows)
    with_log = any(name in FROM_THE_LOG and name not in in_rows for name in (question.column, question.factor))
    facts, gathered, chairs = [], GatheredRows(own), GatheredRows(schemas[CHAIRS.name])
    with Store(path, write=False) as store:
        chosen = Selection(store, list(map(str, question.session_filters)), with_prompts=False)
        for session in chosen.headers():
            if table.games is None or session.header.game in table.games:
                with leaving_out_if_damaged(session.header.id):
                    rows = _rows(session, table, in_rows) if in_rows else []
                    row = session.session_row(with_log=with_log)
                    facts.append(session.shared_columns() | {name: row[name] for name in sessions.own})
                    gathered.add(session.header.id, rows)
                    if session.header.stand_in and table.name != CHAIRS.name:
                        chairs.add(session.header.id, find_table(CHAIRS.name).rows(session))
        people = (
            list(exported_participants(store)) if any(each["participant"] or each["stand_in"] for each in facts) else []
        )
    if not facts:
        raise UsageError(f"{path} has no session with a `{table.name}` table{' here' if chosen.ids else ''}.")
    tables = [of_rows(str(path), sessions, facts), of_rows(str(path), schemas[PARTICIPANTS.name], people)]
    lean = {name: schemas[name] for name in (CHAIRS.name, PARTICIPANTS.name)} | ({table.name: own} if in_rows else {})
    return Dataset.of([*tables, chairs.table(str(path)), *([gathered.table(str(path))] if in_rows else [])], lean)


def from_files(given: Sequence[Any], outcome: str, factor: str, where: Sequence[str]) -> tuple[Dataset, Question]:
    schemas = _widened(known_schemas(), read_question(outcome, factor, where, outcome_tables()))
    tables: list[SourceTable] = [
        from_csv(Path(each).expanduser(), schemas)
        if isinstance(each, str | PathLike)
        else from_frame(each, f"Table {n}", schemas)
        for n, each in enumerate(given, 1)
    ]
    question = read_question(outcome, factor, where, {each.schema.name for each in tables})
    having = [each for each in tables if question.column in each.columns and each.schema.is_of_sessions]
    if not having:
        if question.table:
            raise UsageError(f"No file has the column `{question.column}`. Export the table again.")
        raise unknown_outcome(question.column, outcome_tables().values())
    question = replace(question, table=question.table or outcome_tables()[having[0].schema.name])
    return settled(selected(tables, question.session_filters, schemas), schemas), question
