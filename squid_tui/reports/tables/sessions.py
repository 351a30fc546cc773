"""What the tables say of each session as a whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd

import framings
from engine.errors import UsageError, quoted
from squid_tui.exports.where import PARAM_PREFIX, SETTING_PREFIX
from squid_tui.plugins import DEFAULT_GAME
from squid_tui.reports.tables.schema import ASKS, OF_A_SESSION, SESSIONS
from squid_tui.reports.tables.sources import SourceTable


@dataclass(eq=False)
class Session:
    """A fact that no table gives is None."""

    session: str
    player: str
    seed: int
    game: str = DEFAULT_GAME
    status: str | None = None
    purpose: str = "data"
    player_kind: str | None = None
    participant: str | None = None
    session_index: float | None = None
    fingerprint: str | None = None
    seats_id: str | None = None
    player_id: str | None = None
    company_id: str | None = None
    rules_id: str | None = None
    framing_id: str | None = None
    framing_file: str | None = None
    templates_folder: str | None = None
    retry_of: str | None = None
    discarded: str | None = None
    stand_in: str | None = None
    failure: str | None = None
    started_at: str | None = None
    medium: str | None = None
    score: float | None = None
    rules_version: float | None = None
    templates: dict[str, Any] | None = None
    seats: dict[str, Any] | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    # Every value that the tables give of it as a whole, by column.
    facts: dict[str, Any] = field(default_factory=dict)
    # The player's parameters.
    params: dict[str, Any] = field(default_factory=dict)
    # Its place among all sessions, by which the tables' rows name it.
    number: int = 0
    # By table, the columns that its rows there came with. An empty cell and an absent column mean different things.
    columns: dict[str, frozenset[str]] = field(default_factory=dict)
    # Whether a table says which game it is. If none does, it is analysed as the default one.
    names_game: bool = True
    # Whether some of its rounds are missing from `turns`.
    lacks_turns: bool = False
    # Whose answers are the player's. A report may call the player something else.
    seat: str = ""
    # At a mixed table: the player's chairs, and who held the others.
    chairs: tuple[str, ...] = ()
    company: str | None = None
    # By seat, where its rows give one.
    seat_ids: dict[str, str] = field(default_factory=dict)
    # At a live table: its people, and by chair why some of the player's results are not its own.
    people: tuple[str, ...] = ()
    lost_chairs: dict[str, str] = field(default_factory=dict)
    # The same of the other seats' chairs.
    lost_by_others: dict[str, str] = field(default_factory=dict)
    # Of a chair that is reported by itself.
    is_erased: bool = False
    # Set where one name stands for several seats, or where the rules or the wording differ between sessions.
    seat_tag: str = ""
    company_tag: str = ""
    rules_tag: str = ""
    framing_tag: str = ""
    # What readers are shown in place of those tags: the parameters that differ, and the folder of templates.
    seat_detail: str = ""
    wording: str = ""
    notes: list[str] = field(default_factory=list)

    def lacks(self, table: str, column: str) -> bool:
        return table in self.columns and column not in self.columns[table]

    @property
    def is_finished(self) -> bool:
        return self.status in (None, "completed", "forfeited", "died")

    @property
    def is_mixed(self) -> bool:
        return bool(self.company or self.company_id)

    @property
    def seat_key(self) -> str | None:
        """How the player's seat resolved. At a mixed table `seats_id` changes with its chair too."""
        return self.player_id if self.is_mixed else self.seats_id

    @property
    def label(self) -> str:
        return f"{self.player} #{self.seat_tag}" if self.seat_tag else self.player

    @property
    def name(self) -> str:
        return f"{self.player} ({self.seat_detail})" if self.seat_detail else self.label

    @property
    def framing_name(self) -> str:
        framing = str(self.settings.get("framing", ""))
        return self.framing_file if self.framing_file and framing not in framings.NAMES else framing

    @property
    def company_label(self) -> str:
        return " #".join(filter(None, (self.company or "others", self.company_tag)))

    @property
    def unit(self) -> tuple[str, int]:
        """What a bootstrap draws. People at one live table affect each other, so they are drawn together."""
        if self.stand_in:
            return self.session, 0
        return (self.participant, 0) if self.participant else ("", self.seed)


def wording_of(sessions: Iterable[Session]) -> str:
    """Empty unless the report has another wording of the same game or framing."""
    return " + ".join(sorted({each.wording for each in sessions if each.rules_tag or each.framing_tag}))


def _facts(table: SourceTable) -> Iterator[tuple[str, str, Any]]:
    """Each session's id with a column and its value there, once for each value."""
    ids = table.columns["session"]
    if table.schema.name == SESSIONS.name:
        # Its objects cannot be compared in bulk, and it has only a row a session.
        for name, values in table.columns.items():
            yield from ((each, name, value) for each, value in zip(ids, values.tolist(), strict=True))
        return
    is_new = np.concatenate(([True], ids[1:] != ids[:-1]))[: len(ids)]
    for name, values in table.columns.items():
        if (name in OF_A_SESSION or name.startswith((SETTING_PREFIX, PARAM_PREFIX))) and name not in table.schema.own:
            filled = pd.notna(values)
            changes = np.flatnonzero(filled & (is_new | (values != np.roll(values, 1))))
            yield from ((each, name, value) for each, value in zip(ids[changes], values[changes].tolist(), strict=True))
    if table.schema.game:
        yield from ((each, "game", table.schema.game) for each in ids[is_new])


def _answerers(table: SourceTable) -> dict[str, tuple[str, str | None]]:
    """In `asks`, `player` is whoever answered. With no other table, a session is a person's, else a model's."""
    kinds = table.columns.get("player_kind", [None] * len(table.lines))
    found = set(zip(table.columns["session"], table.columns["player"], kinds, strict=True))
    ranked = sorted(found, key=lambda each: (("human", "model", "bot", None).index(each[2]), each[1]), reverse=True)
    return {session: (player, kind) for session, player, kind in ranked}


def _prefixed(facts: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {key.removeprefix(prefix): value for key, value in facts.items() if key.startswith(prefix)}


def gather(tables: Sequence[SourceTable]) -> list[Session]:
    known: dict[str, dict[str, Any]] = {}
    for table in tables:
        for session, name, value in _facts(table):
            is_empty = value is None or value != value
            if not is_empty and (earlier := known.setdefault(session, {}).setdefault(name, value)) != value:
                raise UsageError(
                    f"Session {quoted(session)} has two values of `{name}`, {quoted(str(earlier))} and "
                    f"{quoted(str(value))} (in {table.source}). Give each session an id of its own, and export "
                    "all tables at one time."
                )
    for table in tables:
        if table.schema.name == ASKS.name and any("player" not in facts for facts in known.values()):
            for session, (player, kind) in _answerers(table).items():
                known[session] = {"player": player, "player_kind": kind} | known[session]
    names = {each.name for each in fields(Session)}
    return [
        Session(
            **{name: value for name, value in facts.items() if name in names},
            settings=_prefixed(facts, SETTING_PREFIX),
            facts=facts,
            params=_prefixed(facts, PARAM_PREFIX),
            number=number,
            names_game="game" in facts,
        )
        for number, (_, facts) in enumerate(sorted(known.items()))
    ]
