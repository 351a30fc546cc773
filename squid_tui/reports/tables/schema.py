"""The columns that a report reads from each table. Any others are passed over."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import get_args

from engine.errors import UsageError, listing, suggestion
from engine.records import Absence
from squid_tui.exports.tables import all_tables
from squid_tui.exports.where import PARAM_PREFIX, SETTING_PREFIX
from squid_tui.reports.tables import cells
from squid_tui.reports.tables.cells import AMOUNT, FILLED, FLAG, LOWER, NAME, NUMBER, ORDINAL, SHARE, TEXT, UPPER, Kind

_KIND_OF_PLAYER = cells.one_of("human", "model", "bot")
MEDIUM = cells.one_of("terminal", "browser", "mixed")
ABSENCES = get_args(Absence)
_OUTCOME = cells.one_of("read", "unreadable", "cut_off", "refused", "declined", *ABSENCES)
_STATUS = cells.one_of("completed", "forfeited", "died", "withdrawn", "failed", "unfinished")

# In the rows that are about one chair.
AT_TABLE = {"chair_participant": TEXT, "censored": FLAG, "erased": FLAG}

# The same in every row of a session, in whichever table.
OF_A_SESSION = {
    "session": NAME,
    "game": LOWER,
    "status": _STATUS,
    "purpose": cells.one_of("data", "practice", "pilot", "demo", "debug"),
    "player": NAME,
    "player_kind": _KIND_OF_PLAYER,
    "participant": TEXT,
    "session_index": cells.number("a whole number", 0, whole=True),
    "seed": cells.SEED,
    "repeat": cells.number("a whole number", 0, whole=True),
    **dict.fromkeys(("framing_file", "templates_folder", "run", "retry_of", "stand_in"), TEXT),
    "discarded": cells.REASON,
    **dict.fromkeys(("fingerprint", "seats_id", "player_id", "company_id", "rules_id", "framing_id"), LOWER),
}


@dataclass(frozen=True, eq=False)
class Schema:
    name: str
    own: dict[str, Kind]
    # Besides `session`, `player` and `seed`. Without any other column, only the measures that use it are null.
    required: tuple[str, ...] = ()
    # With `session`, these tell one row from another.
    key: tuple[str, ...] = ()
    # Those of both kinds whose cells may be empty.
    may_be_empty: tuple[str, ...] = ()
    is_of_sessions: bool = True
    # It tells rows apart ahead of `key`, in a table that has it.
    optional_key: tuple[str, ...] = ()
    # `merged_schemas` fills these in: all the table's own columns, and its game if only one has it.
    exported: frozenset[str] = frozenset()
    game: str | None = None

    @property
    def needed(self) -> tuple[str, ...]:
        return *(("session", "player", "seed") if self.is_of_sessions else ()), *self.key, *self.required

    def kind(self, column: str) -> Kind | None:
        if not self.is_of_sessions:
            return self.own.get(column)
        if column.startswith(PARAM_PREFIX):
            return cells.PARAM
        is_setting = column.startswith(SETTING_PREFIX)
        return cells.SETTING if is_setting else self.own.get(column) or OF_A_SESSION.get(column)


SESSIONS = Schema(
    "sessions",
    {
        "score": NUMBER,
        "rules_version": NUMBER,
        "templates": cells.MAPPING,
        "seats": cells.MAPPING,
        "failure": _OUTCOME,
        "started_at": TEXT,
        "medium": MEDIUM,
    },
)
ASKS = Schema(
    "asks",
    {
        "player": NAME,
        "player_kind": _KIND_OF_PLAYER,
        "chair": UPPER,
        "turn": UPPER,
        "round": AMOUNT,
        "ask": LOWER,
        "attempt": ORDINAL,
        "answer": FILLED,
        "problem": FILLED,
        "finish_reason": LOWER,
        "ri": AMOUNT,
        "ri_unit": LOWER,
        **dict.fromkeys(("text_tokens", "completion_tokens", "reasoning_tokens"), AMOUNT),
        "thinking": FILLED,
        "outcome": _OUTCOME,
        **dict.fromkeys(("retries", "timeouts", "reader_version"), AMOUNT),
        "prompt_short": FLAG,
        "model_version": TEXT,
        **AT_TABLE,
        "medium": MEDIUM,
    },
    key=("chair", "turn", "round", "ask", "attempt"),
    may_be_empty=("round",),
)
CHAIRS = Schema(
    "chairs",
    {
        "chair": UPPER,
        "seat": NAME,
        "seat_kind": _KIND_OF_PLAYER,
        "seat_id": LOWER,
        "ending": _STATUS,
        **AT_TABLE,
        "score": NUMBER,
        **dict.fromkeys(("readable_rate", "valid_order_rate"), SHARE),
        **dict.fromkeys(("prompt_tokens", "completion_tokens", "cost", "timeouts"), AMOUNT),
    },
    required=("seat",),
    key=("chair",),
)
PARTICIPANTS = Schema(
    "participants",
    {
        **dict.fromkeys(("participant", "study"), NAME),
        "game": OF_A_SESSION["game"],
        **dict.fromkeys(("pilot", "excluded"), FLAG),
        "status": LOWER,
        "medium": MEDIUM,
        **dict.fromkeys(("condition", "currency", "excluded_because"), TEXT),
        **dict.fromkeys(("fingerprints", "flags"), cells.WORDS),
        **dict.fromkeys(("pay", "seconds", "erased_from_study"), AMOUNT),
    },
    required=("study", "game", "pilot", "status", "excluded"),
    key=("participant",),
    is_of_sessions=False,
)


def merged_schemas(of_games: Iterable[Schema]) -> dict[str, Schema]:
    """A table that no measure reads is among them too, so that `report *.csv` does not stumble over it."""
    found = {schema.name: schema for schema in (SESSIONS, ASKS, PARTICIPANTS, CHAIRS)}
    for schema in of_games:
        first = found.get(schema.name, schema)
        found[schema.name] = replace(first, own=schema.own | first.own)
    return {
        name: replace(
            found.get(name, Schema(name, {})),
            exported=frozenset(table.own_columns),
            game=table.games[0] if table.games and len(table.games) == 1 else None,
        )
        for name, table in all_tables().items()
    }


def column_name(heading: object) -> str:
    return "_".join(str(heading).lower().replace("-", " ").split())


def is_header(columns: Collection[str], schemas: Mapping[str, Schema]) -> bool:
    return len(set(columns) & set(OF_A_SESSION).union(*(each.exported for each in schemas.values()))) >= 3


def recognise(source: str, columns: Collection[str], schemas: Mapping[str, Schema]) -> Schema:
    """The table that has most of these columns."""
    telling = set(columns) - set(OF_A_SESSION)
    name = max(schemas, key=lambda each: len(schemas[each].exported & telling))
    schema = schemas[name]
    if not schema.exported & telling:
        raise UsageError(f"{source} has no column of a {listing(schemas)} table. Make one with `squid-tui export`.")
    unknown = [column for column in columns if column not in schema.exported and not schema.kind(column)]
    if lacking := [f"`{each}`{suggestion(each, unknown)}" for each in schema.needed if each not in columns]:
        raise UsageError(f"{source} looks like a `{name}` table, but has no column {listing(lacking)}.")
    if twice := [column for column in columns if schema.kind(column) and list(columns).count(column) > 1]:
        raise UsageError(f"{source} has two columns named `{twice[0]}`. Remove or rename one.")
    return schema
