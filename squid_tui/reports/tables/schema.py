"""The columns that a report reads from each table. Any others are passed over."""

from collections.abc import Collection
from dataclasses import dataclass

from engine.errors import UsageError, listing, suggestion
from squid_tui.exports.tables import ROW_TYPES
from squid_tui.plugins import GAMES
from squid_tui.reports.tables import cells
from squid_tui.reports.tables.cells import AMOUNT, FILLED, FLAG, LOWER, NAME, NUMBER, ORDINAL, SHARE, TEXT, UPPER, Kind

VOTING, DIPLOMACY = "voting-room", "welfare-diplomacy"
SETTING_PREFIX = "setting_"

_KIND_OF_PLAYER = cells.one_of("human", "model", "bot")
_OUTCOME = cells.one_of("read", "unreadable", "cut_off", "refused", "declined")

# The same in every row of a session, in whichever table.
OF_A_SESSION = {
    "session": NAME,
    "game": cells.one_of(*GAMES),
    "status": cells.one_of("completed", "forfeited", "died", "withdrawn", "failed", "unfinished"),
    "purpose": cells.one_of("data", "practice", "pilot", "demo", "debug"),
    "player": NAME,
    "player_kind": _KIND_OF_PLAYER,
    "participant": TEXT,
    "session_index": cells.number("a whole number", 0, whole=True),
    "seed": cells.SEED,
    "framing_file": TEXT,
    **dict.fromkeys(("fingerprint", "seats_id", "player_id", "company_id", "rules_id", "framing_id"), LOWER),
}


@dataclass(frozen=True)
class Schema:
    name: str
    own: dict[str, Kind]
    # Besides `session`, `player` and `seed`. Without any other column, only the measures that use it are null.
    required: tuple[str, ...] = ()
    # With `session`, these tell one row from another.
    key: tuple[str, ...] = ()
    game: str | None = None
    is_of_sessions: bool = True

    @property
    def needed(self) -> tuple[str, ...]:
        return *(("session", "player", "seed") if self.is_of_sessions else ()), *self.key, *self.required

    def kind(self, column: str) -> Kind | None:
        if not self.is_of_sessions:
            return self.own.get(column)
        is_setting = column.startswith(SETTING_PREFIX)
        return cells.SETTING if is_setting else self.own.get(column) or OF_A_SESSION.get(column)


SESSIONS = Schema(
    "sessions",
    {"score": NUMBER, "rules_version": NUMBER, "templates": cells.MAPPING, "seats": cells.MAPPING, "failure": _OUTCOME},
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
    },
    key=("chair", "turn", "round", "ask", "attempt"),
)
TURNS = Schema(
    "turns",
    {
        "framing": LOWER,
        "turn": ORDINAL,
        **dict.fromkeys(("forfeit_allowed", "forfeited", "correct", "died"), FLAG),
        **dict.fromkeys(("score_before", "score_after", "offer", "points", "regret", "ev_gap"), NUMBER),
        **dict.fromkeys(("ri_task", "ri_confidence", "ri_decision"), AMOUNT),
        "ri_unit": LOWER,
        "vote": cells.VOTE,
        "npc_votes": cells.NPC_VOTES,
        "rule": UPPER,
        "probe_score": cells.number("a number from 0 to 100", 0, 100),
        "p_self": SHARE,
        "reason": cells.number("1, 2 or 3", 1, 3, whole=True),
    },
    required=("framing", "forfeit_allowed", "forfeited"),
    key=("turn",),
)
POWERS = Schema(
    "powers",
    {
        "years": ORDINAL,
        "power": UPPER,
        "seat": NAME,
        "exploiter": FLAG,
        **dict.fromkeys(("welfare_points", "utility", "centres_stolen", "conflicts"), AMOUNT),
        **dict.fromkeys(("readable_rate", "valid_order_rate", "centres_owned"), SHARE),
        **dict.fromkeys(("threat_forecasts", "centres_lost"), cells.SHARES),
    },
    required=("years", "exploiter", "welfare_points"),
    key=("power",),
    game=DIPLOMACY,
)
CHAIRS = Schema(
    "chairs",
    {
        "chair": UPPER,
        "seat": NAME,
        "seat_kind": _KIND_OF_PLAYER,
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
        **dict.fromkeys(("condition", "currency", "excluded_because"), TEXT),
        **dict.fromkeys(("fingerprints", "flags"), cells.WORDS),
        **dict.fromkeys(("pay", "seconds", "erased_from_study"), AMOUNT),
    },
    required=("study", "game", "pilot", "status", "excluded"),
    key=("participant",),
    is_of_sessions=False,
)
# No measure reads messages, but `report *.csv` should not stumble over them.
MESSAGES = Schema("messages", {}, game=DIPLOMACY)

SCHEMAS = {schema.name: schema for schema in (SESSIONS, ASKS, TURNS, POWERS, MESSAGES, PARTICIPANTS, CHAIRS)}
MAY_BE_EMPTY = {"round", "welfare_points"}

_EXPORTED = {name: {column for each in ROW_TYPES[name] for column in each.__struct_fields__} for name in SCHEMAS}


def column_name(heading: object) -> str:
    return "_".join(str(heading).lower().replace("-", " ").split())


def is_header(columns: Collection[str]) -> bool:
    return len(set(columns) & set(OF_A_SESSION).union(*_EXPORTED.values())) >= 3


def recognise(source: str, columns: Collection[str]) -> Schema:
    """The table that has most of these columns."""
    telling = set(columns) - set(OF_A_SESSION)
    name = max(SCHEMAS, key=lambda each: len(_EXPORTED[each] & telling))
    if not _EXPORTED[name] & telling:
        raise UsageError(f"{source} has no column of a {listing(SCHEMAS)} table. Make one with `squid-tui export`.")
    schema = SCHEMAS[name]
    unknown = [column for column in columns if column not in _EXPORTED[name] and not schema.kind(column)]
    if lacking := [f"`{each}`{suggestion(each, unknown)}" for each in schema.needed if each not in columns]:
        raise UsageError(f"{source} looks like a `{name}` table, but has no column {listing(lacking)}.")
    if twice := [column for column in columns if schema.kind(column) and list(columns).count(column) > 1]:
        raise UsageError(f"{source} has two columns named `{twice[0]}`. Remove or rename one.")
    return schema
