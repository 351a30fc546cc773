"""Streams a table's rows out of a store, one session at a time."""

from collections.abc import Iterator

from engine.settings import declared
from engine.store.store import Store
from squid_tui.exports.common import Hashes, Identity, Origin
from squid_tui.exports.selection import Selection
from squid_tui.exports.stored import Row
from squid_tui.exports.tables import ExportTable
from squid_tui.exports.where import SETTING_PREFIX, Where
from squid_tui.plugins import GAMES
from squid_tui.study.participants_table import PARTICIPANTS, exported_participants

# The settings that release 1 exported. Any other follows the table's own columns, so that none of those moves.
_LEADING_SETTINGS = {
    *("difficulty", "framing", "forfeit", "stakes", "p_death", "death", "room", "probe", "rounds", "start"),
    *("memory", "incentive", "variant", "years", "press", "exploiters", "ablate", "board"),
}


def table_columns(table: ExportTable, selection: Selection) -> list[str]:
    if table.name == PARTICIPANTS:
        return table.own_columns
    games = table.games or GAMES
    keys = dict.fromkeys(key for game in games for key in declared(GAMES[game].settings_type))
    leading = [SETTING_PREFIX + key for key in keys if key in _LEADING_SETTINGS]
    later = [SETTING_PREFIX + key for key in keys if key not in _LEADING_SETTINGS]
    fixed = [*Identity.__struct_fields__, *leading, *Hashes.__struct_fields__, *table.own_columns]
    fixed += [*later, *Origin.__struct_fields__]
    # Parameters, and the settings of a game that is no longer installed.
    sessions = (each for each in selection.headers() if not table.games or each.header.game in games)
    found = {name for each in sessions for name in each.factors()}
    return list(dict.fromkeys([*fixed, *sorted(found)]))


class Export:
    def __init__(self, store: Store, table: str, where: Where = None) -> None:
        self._selection = Selection(store, where, table)
        self._table = self._selection.table
        self.columns = table_columns(self._table, self._selection)

    def rows(self) -> Iterator[Row]:
        selection = self._selection
        if self._table.name == PARTICIPANTS:
            players = {who for each in selection.headers() for who in each.header.pseudonyms} if selection.ids else None
            people = exported_participants(selection.store)
            yield from filter(
                selection.keeps, (row for row in people if players is None or row["participant"] in players)
            )
        else:
            blank = dict.fromkeys(self.columns)
            for session in selection.sessions():
                shared = blank | session.shared_columns()
                yield from (shared | own for own in self._table.rows(session) if selection.keeps(own))
        selection.check_rows()
