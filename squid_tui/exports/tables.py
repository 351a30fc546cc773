"""Streams a table's rows out of a store, one session at a time."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from engine.errors import unknown
from engine.journal import decode_events
from engine.records import Effort, Header, SessionLog
from engine.settings import declared, implied
from engine.store.store import Store, leaving_out_if_damaged
from engine.tables import Table
from squid_tui.exports.chairs import ChairRow, chair_rows
from squid_tui.exports.common import (
    AskRow,
    FramingFile,
    Hashes,
    Identity,
    OutcomeRow,
    SessionRow,
    ask_rows,
    framing_file,
    hashes,
    session_row,
    template_hashes,
)
from squid_tui.plugins import GAMES
from squid_tui.study.participants_table import PARTICIPANT_TYPES, PARTICIPANTS, exported_participants

Row = dict[str, Any]

# The settings that release 1 exported. Any other follows the table's own columns, so that none of those moves.
_LEADING_SETTINGS = {
    *("difficulty", "framing", "forfeit", "stakes", "p_death", "death", "room", "probe", "rounds", "start"),
    *("memory", "incentive", "variant", "years", "press", "exploiters", "ablate", "board"),
}


def _game_tables() -> dict[str, dict[str, Table]]:
    """By name, then by game. Tables of one name are one table, in which another game's columns are empty."""
    found: dict[str, dict[str, Table]] = {}
    for game in GAMES.values():
        for table in game.tables:
            found.setdefault(table.name, {})[game.name] = table
    return found


GAME_TABLES = _game_tables()
ROW_TYPES: dict[str, tuple[type[Struct], ...]] = {
    "sessions": (SessionRow,),
    "asks": (AskRow, Effort, OutcomeRow),
    "chairs": (ChairRow,),
    **{name: tuple(each.row_type for each in tables.values()) for name, tables in GAME_TABLES.items()},
    PARTICIPANTS: PARTICIPANT_TYPES,
}


def find_table(name: str) -> str:
    if name.lower() not in ROW_TYPES:
        raise unknown("table", name, ROW_TYPES)
    return name.lower()


class Export:
    def __init__(self, store: Store, table: str) -> None:
        self._store = store
        self._table = table
        self._games = list(GAME_TABLES.get(table, GAMES))
        keys = dict.fromkeys(key for game in self._games for key in declared(GAMES[game].settings_type))
        settings = [f"setting_{key}" for key in keys if key in _LEADING_SETTINGS]
        later = [f"setting_{key}" for key in keys if key not in _LEADING_SETTINGS]
        leading = [*Identity.__struct_fields__, *settings, *Hashes.__struct_fields__]
        own = list(dict.fromkeys(name for row_type in ROW_TYPES[table] for name in row_type.__struct_fields__))
        self.columns = own if table == PARTICIPANTS else [*leading, *own, *later, *FramingFile.__struct_fields__]

    def rows(self) -> Iterator[Row]:
        if self._table == PARTICIPANTS:
            yield from exported_participants(self._store)
            return
        blank = dict.fromkeys(self.columns)
        for session in stored_sessions(self._store, self._games):
            shared = blank | session.shared_columns()
            for own in session.rows(self._table):
                yield shared | own


class StoredSession(Struct, frozen=True):
    log: SessionLog
    templates: dict[str, str]
    rules_version: int

    def shared_columns(self) -> Row:
        header = self.log.header
        played = implied(GAMES[header.game].settings_type) | header.settings
        settings = {f"setting_{key}": value for key, value in played.items()}
        identity = _identity(header, self.log.status)
        ids = hashes(header, self.templates, self.rules_version)
        return asdict(identity) | settings | asdict(ids) | asdict(framing_file(header))

    def rows(self, table: str) -> Iterable[Row]:
        """The table's own columns. Another game's table has no rows."""
        if table == "sessions":
            return [asdict(session_row(self.log, self.templates, self.rules_version))]
        if table == "asks":
            return ask_rows(self.log)
        if table == "chairs":
            return map(asdict, chair_rows(self.log, GAMES[self.log.header.game]))
        own = GAME_TABLES[table].get(self.log.header.game)
        return map(asdict, own.rows(self.log)) if own else ()


def stored_sessions(store: Store, games: Collection[str]) -> Iterator[StoredSession]:
    """A damaged session is left out of every table alike, also of those that do not read the damaged record."""
    parts: dict[str, tuple[dict[str, str], int]] = {}
    for header, _ in store.sessions():
        if header.game not in games:
            continue
        with leaving_out_if_damaged(header.id):
            if header.fingerprint not in parts:
                condition = store.condition(header.fingerprint)
                parts[header.fingerprint] = template_hashes(condition), condition.rules_version
            log = store.load(header.id)
            decode_events(GAMES[header.game].event_types, log.events)
            yield StoredSession(log, *parts[header.fingerprint])


def _identity(header: Header, status: str) -> Identity:
    return Identity(
        session=header.id,
        game=header.game,
        status=status,
        purpose=header.purpose,
        fingerprint=header.fingerprint,
        player=header.player,
        player_kind=header.player_kind,
        participant=header.participant,
        session_index=header.session_index,
        seed=header.seed,
        repeat=header.repeat,
    )
