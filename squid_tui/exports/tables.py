"""Streams a table's rows out of a store, one session at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from engine.errors import unknown
from engine.records import ConditionRecord, Effort, SessionLog
from engine.settings import declared
from engine.store.store import Store
from squid_tui.exports.common import AskRow, Identity, Seats, SessionRow, ask_rows, session_row
from squid_tui.games import GAMES
from squid_tui.seating import seats_id

Row = dict[str, Any]

GAME_TABLES = {table.name: (game, table) for game in GAMES.values() for table in game.tables}
ROW_TYPES: dict[str, tuple[type[Struct], ...]] = {
    "sessions": (SessionRow,),
    "asks": (AskRow, Effort),
    **{name: (table.row_type,) for name, (_, table) in GAME_TABLES.items()},
}


def find_table(name: str) -> str:
    if name.lower() not in ROW_TYPES:
        raise unknown("table", name, ROW_TYPES)
    return name.lower()


class Export:
    def __init__(self, store: Store, table: str) -> None:
        self._store = store
        self._table = table
        games = [GAME_TABLES[table][0]] if table in GAME_TABLES else list(GAMES.values())
        self._games = {game.name for game in games}
        settings = dict.fromkeys(key for game in games for key in declared(game.settings_type))
        self.columns = [
            *Identity.__struct_fields__,
            *(f"setting_{key}" for key in settings),
            *Seats.__struct_fields__,
            *(name for row_type in ROW_TYPES[table] for name in row_type.__struct_fields__),
        ]

    def rows(self) -> Iterator[Row]:
        blank = dict.fromkeys(self.columns)
        conditions: dict[str, ConditionRecord] = {}
        for header, _ in self._store.sessions():
            if header.game not in self._games:
                continue
            if header.fingerprint not in conditions:
                conditions[header.fingerprint] = self._store.condition(header.fingerprint)
            log = self._store.load(header.id)
            shared = blank | _leading_columns(log)
            for own in self._own_rows(log, conditions[header.fingerprint]):
                yield shared | own

    def _own_rows(self, log: SessionLog, condition: ConditionRecord) -> Iterable[Row]:
        if self._table == "sessions":
            return [asdict(session_row(log, condition))]
        if self._table == "asks":
            return ask_rows(log)
        return map(asdict, GAME_TABLES[self._table][1].rows(log))


def _leading_columns(log: SessionLog) -> Row:
    header = log.header
    identity = Identity(
        session=header.id,
        game=header.game,
        status=log.status,
        purpose=header.purpose,
        fingerprint=header.fingerprint,
        player=header.player,
        player_kind=header.player_kind,
        participant=header.participant,
        session_index=header.session_index,
        seed=header.seed,
        repeat=header.repeat,
    )
    settings = {f"setting_{key}": value for key, value in header.settings.items()}
    return asdict(identity) | settings | asdict(Seats(seats_id(header.seats)))
