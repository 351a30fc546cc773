"""Chooses a store's sessions, and a table's rows, by `--where`. Only the chosen sessions' logs are read."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from engine.errors import UsageError
from engine.records import Attempt
from engine.settings import declared
from engine.store.store import Store, leaving_out_if_damaged
from squid_tui.exports.common import FROM_THE_LOG, Hashes, Identity, Origin, SessionRow, ask_rows
from squid_tui.exports.stored import Row, StoredSession, StoreFacts
from squid_tui.exports.tables import find_table
from squid_tui.exports.where import (
    SETTING_PREFIX,
    Filter,
    Where,
    all_keep,
    find_column,
    match_column,
    nothing_matches,
    parse_filters,
)

log = logging.getLogger(__name__)

# How each fixed column of `sessions` is had most cheaply. Any other is a setting or a parameter.
_READERS: dict[str, Callable[[StoredSession], Row]] = {
    **dict.fromkeys(Identity.__struct_fields__, StoredSession.identity),
    **dict.fromkeys(Origin.__struct_fields__, StoredSession.origin),
    **dict.fromkeys(Hashes.__struct_fields__, StoredSession.hashes),
    **dict.fromkeys(SessionRow.__struct_fields__, partial(StoredSession.session_row, with_log=False)),
    **dict.fromkeys(FROM_THE_LOG, StoredSession.session_row),
}


class Selection:
    """A filter on one of `table`'s own columns chooses its rows. Any other is on `sessions`, and chooses those.

    A column that both have is the table's, unless `prefer_sessions`.
    An unknown column or value, or filters that match nothing, raise UsageError.
    """

    def __init__(
        self,
        store: Store,
        where: Where = None,
        table: str = "sessions",
        *,
        prefer_sessions: bool = False,
        with_prompts: bool = True,
    ) -> None:
        self.store, self.table, self.filters = store, find_table(table), parse_filters(where)
        self._facts = StoreFacts(store, with_prompts=with_prompts)
        self._own = [] if self.table.name == "sessions" else self.table.own_columns
        if prefer_sessions:
            self._own = [column for column in self._own if column not in _READERS]
        self.row_filters = [each for each in self.filters if match_column(each.column, self._own)]
        for each in self.filters:
            each.column = match_column(each.column, self._own) or match_column(each.column, _READERS) or each.column
        self._has_kept_a_row = False
        on_sessions = [each for each in self.filters if each not in self.row_filters]
        # The ids of the chosen sessions, or None if no filter is on sessions.
        self.ids = self._choose(on_sessions) if on_sessions else None

    def headers(self) -> Iterator[StoredSession]:
        """The chosen sessions, oldest first, with their logs unread."""
        return self._stored(self.ids)

    def sessions(self) -> Iterator[StoredSession]:
        """The same, read whole. A damaged one is reported and left out."""
        for session in self.headers():
            if self.table.games is None or session.header.game in self.table.games:
                with leaving_out_if_damaged(session.header.id):
                    _ = session.log
                    yield session

    def session(self, session: str) -> StoredSession:
        return next(self._stored([session]))

    def keeps(self, row: Row) -> bool:
        """For a row of the table. Call `check_rows` after the last."""
        is_kept = all_keep(self.row_filters, row)
        self._has_kept_a_row |= is_kept
        return is_kept

    def attempts(self, session: StoredSession) -> list[Attempt]:
        """Where the table is `asks`: the attempts whose rows are kept."""
        if not self.row_filters:
            return session.log.attempts
        rows = ask_rows(session.log, with_prompts=False)
        return [each for each, row in zip(session.log.attempts, rows, strict=True) if self.keeps(row)]

    def check_rows(self) -> None:
        """Raises UsageError if the filters on rows kept none. If they kept some, an unknown value is a warning."""
        for each in self.row_filters:
            try:
                each.check_values()
            except UsageError as error:
                if not self._has_kept_a_row:
                    raise
                log.warning("%s", error)
        if self.row_filters and not self._has_kept_a_row:
            raise nothing_matches(self.filters, f"row of `{self.table.name}`")

    def _stored(self, ids: Sequence[str] | None) -> Iterator[StoredSession]:
        return (StoredSession(self._facts, header, ending) for header, ending in self.store.sessions(among=ids))

    def _choose(self, filters: Sequence[Filter]) -> list[str]:
        ids = None
        if quick := [each for each in filters if each.column not in FROM_THE_LOG]:
            # The whole store is searched only if this fails, since it may have the value that these sessions lack.
            with suppress(UsageError):
                ids = self._scan(quick, named) if (named := self._named_by(quick)) else None
            ids = ids or self._scan(quick, None)
        if ids != [] and (slow := [each for each in filters if each not in quick]):
            ids = self._scan(slow, ids)
        if not ids:
            raise nothing_matches(filters)
        return ids

    def _named_by(self, filters: Sequence[Filter]) -> list[str]:
        """Sessions that are given by their id or their run are found without a look at any other."""
        for each in filters:
            if each.negated or "" in each.values:
                continue
            if each.column == "session":
                return [value.lower() for value in each.values]
            if each.column == "run":
                return [session for session, names in self._facts.run_names.items() if each.keeps(names)]
        return []

    def _scan(self, filters: Sequence[Filter], among: Sequence[str] | None) -> list[str]:
        readers = list(dict.fromkeys(_READERS.get(each.column, StoredSession.factors) for each in filters))
        on_factors = [each for each in filters if each.column not in _READERS]
        columns, games, ids = dict.fromkeys([*_READERS, *self._own]), {}, []
        for session in self._stored(among):
            with leaving_out_if_damaged(session.header.id):
                row = {name: value for read in readers for name, value in read(session).items()}
                if on_factors:
                    games[session.header.game] = session.game
                    if not row.keys() <= columns.keys():
                        columns |= dict.fromkeys(row)
                        for each in on_factors:
                            each.column = match_column(each.column, columns) or each.column
                if all_keep(filters, row):
                    ids.append(session.header.id)
        for each in filters:
            key = find_column(each.column, columns).removeprefix(SETTING_PREFIX)
            settings = (declared(game.settings_type).get(key) for game in games.values() if game)
            each.check_values([word for setting in settings if setting for word in setting.domain.keywords])
        return ids
