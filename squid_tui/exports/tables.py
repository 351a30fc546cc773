"""The tables that there are: those of every game, and those that the installed games bring."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import methodcaller

from msgspec import Struct

from engine.errors import unknown
from engine.records import Effort
from engine.tables import AtTable
from squid_tui.exports.chairs import ChairRow, chair_rows
from squid_tui.exports.common import AskRow, OutcomeRow, SessionRow, ask_rows
from squid_tui.exports.labels import LabelRow, label_rows
from squid_tui.exports.stored import Row, StoredSession
from squid_tui.plugins import GAMES
from squid_tui.study.participants_table import PARTICIPANT_TYPES, PARTICIPANTS


@dataclass(frozen=True)
class ExportTable:
    name: str
    row_is: str
    row_types: tuple[type[Struct], ...]
    # A session's rows, in the table's own columns.
    rows: Callable[[StoredSession], Iterable[Row]]
    # None for a table of every game, installed or not.
    games: tuple[str, ...] | None = None
    chair_column: str = "chair"
    of_session: tuple[str, ...] = ()

    @property
    def own_columns(self) -> list[str]:
        return list(dict.fromkeys(name for row_type in self.row_types for name in row_type.__struct_fields__))


def _chairs(session: StoredSession) -> Iterable[Row]:
    return chair_rows(session.log, session.game)


_OF_EVERY_GAME = (
    ExportTable("sessions", "a session", (SessionRow,), lambda each: [each.session_row()]),
    ExportTable("asks", "an attempt at an ask", (AskRow, Effort, OutcomeRow, AtTable), lambda each: ask_rows(each.log)),
    ExportTable("chairs", "a chair in a session of any game", (ChairRow, AtTable), _chairs),
    ExportTable("labels", "a label that `annotate` gave to some reasoning or a message", (LabelRow,), label_rows),
)
_PARTICIPANTS = ExportTable(
    PARTICIPANTS, "someone who arrived at a study. It has none of the columns above", PARTICIPANT_TYPES, lambda _: ()
)


def all_tables() -> dict[str, ExportTable]:
    """Imports every game. Games' tables of one name are one table, in which another game's columns are empty."""
    found = {each.name: each for each in _OF_EVERY_GAME}
    taken = {*found, PARTICIPANTS}
    of_games = [(game.name, table) for game in GAMES.values() for table in game.tables if table.name not in taken]
    for name in dict.fromkeys(table.name for _, table in of_games):
        games, parts = zip(*(each for each in of_games if each[1].name == name), strict=True)
        row_types = tuple(each.row_type for each in parts)
        rows = methodcaller("game_rows", name)
        found[name] = ExportTable(
            name, parts[0].row_is, row_types, rows, games, parts[0].chair_column, parts[0].of_session
        )
    return found | {PARTICIPANTS: _PARTICIPANTS}


def find_table(name: str) -> ExportTable:
    common = {each.name: each for each in (*_OF_EVERY_GAME, _PARTICIPANTS)}
    if (found := common.get(name.lower()) or all_tables().get(name.lower())) is None:
        raise unknown("table", name, all_tables())
    return found
