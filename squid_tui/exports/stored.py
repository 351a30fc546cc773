"""A stored session as the tables see it. Its game need not be installed."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from engine.game import AnyGame
from engine.journal import decode_events
from engine.records import Ending, Header, SessionLog
from engine.settings import implied
from engine.store.marks import discard_reasons, run_names
from engine.store.store import Store
from engine.tables import EventTable
from squid_tui.exports.common import Identity, Origin, framing_file, hashes, session_row, template_hashes
from squid_tui.exports.where import PARAM_PREFIX, SETTING_PREFIX
from squid_tui.plugins import GAMES, PluginError

Row = dict[str, Any]


class StoreFacts:
    """What the sessions of one store share, read once."""

    def __init__(self, store: Store, *, with_prompts: bool) -> None:
        self.store, self.with_prompts = store, with_prompts
        self.run_names, self.discard_reasons = run_names(store), discard_reasons(store)
        self._conditions: dict[str, tuple[dict[str, str], int]] = {}
        self._hashes: dict[tuple[str, str, bytes], Row] = {}
        self._games: dict[str, tuple[AnyGame | None, dict[str, Any]]] = {}

    def condition(self, fingerprint: str) -> tuple[dict[str, str], int]:
        """Its templates' hashes and its rules version."""
        if fingerprint not in self._conditions:
            record = self.store.condition(fingerprint)
            self._conditions[fingerprint] = template_hashes(record), record.rules_version
        return self._conditions[fingerprint]

    def hashes(self, header: Header) -> Row:
        if (key := (header.fingerprint, header.player, msgspec.json.encode(header.seats))) not in self._hashes:
            self._hashes[key] = asdict(hashes(header, *self.condition(header.fingerprint)))
        return self._hashes[key]

    def game(self, name: str) -> tuple[AnyGame | None, dict[str, Any]]:
        """The installed game of that name, if any, and the settings that its older sessions imply."""
        if name not in self._games:
            try:
                game = GAMES.get(name)
            except PluginError:
                game = None
            self._games[name] = game, implied(game.settings_type) if game else {}
        return self._games[name]


class StoredSession:
    """The header and the ending are at hand. The rest is read when it is first needed."""

    def __init__(self, facts: StoreFacts, header: Header, ending: Ending | None) -> None:
        self.header, self.ending, self.store = header, ending, facts.store
        self._facts = facts

    @property
    def game(self) -> AnyGame | None:
        return self._facts.game(self.header.game)[0]

    @cached_property
    def log(self) -> SessionLog:
        """A damaged session is left out of every table alike, also of those that do not read the damaged record."""
        self._facts.condition(self.header.fingerprint)
        log = self.store.load(self.header.id, with_prompts=self._facts.with_prompts)
        if self.game and log.events:
            decode_events(self.game.event_types, log.events)
        # It may have ended since its header was read.
        self.ending = log.ending
        return log

    @property
    def outline(self) -> SessionLog:
        """The log without its attempts and events."""
        return SessionLog(self.header, ending=self.ending)

    def identity(self) -> Row:
        header = self.header
        row = Identity(
            session=header.id,
            game=header.game,
            status=self.ending.status if self.ending else "unfinished",
            purpose=header.purpose,
            fingerprint=header.fingerprint,
            player=header.player,
            player_kind=header.player_kind,
            participant=header.participant,
            session_index=header.session_index,
            seed=header.seed,
            repeat=header.repeat,
        )
        return asdict(row)

    def factors(self) -> Row:
        """The game's settings and the player's parameters."""
        header = self.header
        settings = self._facts.game(header.game)[1] | header.settings
        params = header.seats[header.player_chairs[0]].playing_params
        return {SETTING_PREFIX + key: value for key, value in settings.items()} | {
            PARAM_PREFIX + key: value for key, value in params.items()
        }

    def hashes(self) -> Row:
        return self._facts.hashes(self.header)

    def origin(self) -> Row:
        header = self.header
        row = Origin(
            framing_file=framing_file(header),
            templates_folder=header.templates_folder,
            run=",".join(self._facts.run_names.get(header.id, ())) or None,
            retry_of=header.retry_of,
            stand_in=header.stand_in.label if header.stand_in else None,
            discarded=self._facts.discard_reasons.get(header.id),
        )
        return asdict(row)

    def shared_columns(self) -> Row:
        return self.identity() | self.factors() | self.hashes() | self.origin()

    def session_row(self, *, with_log: bool = True) -> Row:
        """Without the log, the columns in `FROM_THE_LOG` cannot be relied on."""
        log = self.log if with_log else self.outline
        return asdict(session_row(log, *self._facts.condition(self.header.fingerprint)))

    def game_rows(self, table: str, wanted: Collection[str] | None = None) -> Iterable[Row]:
        """The rows that the session's game gives to one of its tables. With `wanted`, only those columns are sure."""
        own = next((each for each in self.game.tables if each.name == table), None) if self.game else None
        if own is None:
            return ()
        if wanted and isinstance(own, EventTable) and not (self.header.stand_in or {*wanted} & {*own.from_attempts}):
            return map(asdict, own.rows(replace(self.outline, events=self.store.events(self.header.id))))
        return map(asdict, own.rows(self.log))
