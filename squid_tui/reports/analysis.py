"""From tables to a report's entries."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from engine.errors import listing
from engine.store.store import Store
from engine.store.store import log as store_log
from squid_tui.exports.where import parse_filters
from squid_tui.plugins import GAMES
from squid_tui.reports.builder import builder_for, known_schemas
from squid_tui.reports.effort import hides_thinking, use_text_tokens
from squid_tui.reports.grouping import grouped
from squid_tui.reports.measures import Entry
from squid_tui.reports.missing import MissingData
from squid_tui.reports.options import Options
from squid_tui.reports.players import check_stand_ins_shown, mark_lost_chairs, split_by_chair, without_stand_ins
from squid_tui.reports.quality import mark_attempts
from squid_tui.reports.selected import selected, with_filter_columns, with_their_studies
from squid_tui.reports.studies import counted, study_entries
from squid_tui.reports.tables.csv_files import from_csv
from squid_tui.reports.tables.dataset import Dataset
from squid_tui.reports.tables.schema import Schema
from squid_tui.reports.tables.sessions import Session
from squid_tui.reports.tables.sources import SourceTable, from_frame, from_store
from squid_tui.reports.tables.validation import settle
from squid_tui.reports.variants import mark_variants


@dataclass(frozen=True)
class Report:
    entries: list[Entry]
    # Those that the measures count.
    sessions: list[Session]
    # What was left out, and why.
    notes: list[str]
    options: Options

    def as_data(self) -> list[dict[str, Any]]:
        return [entry.as_data() for entry in self.entries]


def prepare(given: Sequence[Any], store_path: Path, options: Options) -> Dataset:
    """From paths or frames, else from the store. It needs no statsmodels, so it can run while that loads."""
    schemas = known_schemas()
    if given:
        schemas = with_filter_columns(schemas, filters := parse_filters(options.where))
        tables = [
            from_csv(Path(each).expanduser(), schemas)
            if isinstance(each, str | PathLike)
            else from_frame(each, f"Table {n}", schemas)
            for n, each in enumerate(given, 1)
        ]
        notes = list(_cautions(tables))
        tables = selected(tables, filters, schemas)
    else:
        tables, notes = _stored(store_path, schemas, options)
    data = without_stand_ins(Dataset.of(tables, schemas))
    check_stand_ins_shown(data)
    data = split_by_chair(data, {game for game in _by_game(data.sessions) if builder_for(game).reports_each_chair})
    data.notes.extend(notes)
    mark_attempts(data)
    # The provider's own count has hidden thinking in it.
    data.asks["hides_thinking"] = hides_thinking(data) & (options.ri == "text_tokens")
    if options.ri == "text_tokens":
        use_text_tokens(data)
    for game, sessions in _by_game(data.sessions).items():
        builder = builder_for(game)
        settle(data, sessions, builder.settle)
        mark_lost_chairs(data, sessions)
        builder.add_columns(data, sessions, options)
    return data


def _by_game(sessions: Sequence[Session]) -> dict[str, list[Session]]:
    games = grouped(sessions, lambda each: each.game)
    return {game: games[game] for game in (*GAMES, *sorted(games)) if game in games}


def _stored(path: Path, schemas: Mapping[str, Schema], options: Options) -> tuple[list[SourceTable], list[str]]:
    """The store's tables, and a note of any damage, since a page is read without what the command printed."""
    damaged: set[str] = set()

    def note(record: logging.LogRecord) -> bool:
        damaged.add(record.getMessage())
        return True

    store_log.addFilter(note)
    try:
        with Store(path, write=False) as store:
            tables = from_store(store, schemas, count_typed=options.ri == "text_tokens", where=options.where)
            tables = with_their_studies(tables) if options.where else tables
    finally:
        store_log.removeFilter(note)
    return tables, [f"Damaged sessions left out of every measure: {len(damaged):,}."] if damaged else []


def _cautions(tables: Sequence[SourceTable]) -> Iterator[str]:
    if empty := [each.source for each in tables if not each.lines]:
        yield f"Only a header, with no rows under it, is in {listing(empty, 'and')}."
    filled = [each for each in tables if each.lines]
    has_statuses = any(each.schema.name == "turns" and "status" in each.columns for each in filled)
    if has_statuses and not any(each.schema.name in ("sessions", "chairs") for each in filled):
        yield "Add the `sessions` table to count sessions that stopped in their first round, and to say why any failed."


def _sorting(session: Session) -> tuple[object, ...]:
    """People, then models, then bots, each by name: never by result."""
    settings = [(key, isinstance(value, str), value) for key, value in sorted(session.settings.items())]
    kind = {"human": 0, "bot": 2}.get(session.player_kind or "", 1)
    return kind, session.player, session.seat_tag, settings, session.rules_tag, session.framing_tag, session.number


def analyse(data: Dataset, options: Options) -> Report:
    sessions, notes = counted(data, use_retries=options.use_retries)
    mark_variants(sessions)
    sessions.sort(key=_sorting)
    entries: list[Entry] = []
    for game, members in _by_game(sessions).items():
        builder = builder_for(game)
        missing = MissingData(data, builder.gaps, builder.concerns, builder.factors)
        for entry in builder.entries(data, members, options):
            entries.append(entry)
            entry.notes[:0] = dict.fromkeys(note for session in entry.sessions for note in session.notes)
            missing.mark(entry)
        notes += filter(None, [builder.problem])
    return Report([*entries, *study_entries(data, sessions)], sessions, data.notes + notes, options)
