"""What the log holds. These are the stored format: add fields with defaults, and never rename one."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from engine.asks import AskKey

SeatKind = Literal["human", "model", "bot"]
Medium = Literal["terminal", "browser"]
Purpose = Literal["data", "practice", "pilot", "demo", "debug"]
Status = Literal["completed", "forfeited", "died", "withdrawn", "failed", "unfinished"]
# Why an attempt gave no answer. An absence is a seat's at a live table, and hands the ask to the stand-in.
Absence = Literal["timed_out", "away", "withdrawn"]
Failure = Literal["unreadable", "cut_off", "refused", Absence]
AttemptOutcome = Literal["read", "declined"] | Failure

# Stands in for the player of an answer that was written into a fork.
DICTATED = "(dictated)"

# Parameters that say how a seat is run. They are never sent, and changing one makes no other seat.
RUNNING_PARAMS = (
    *("timeout", "max_wait", "requests_per_minute", "tokens_per_minute"),
    *("input_price", "output_price", "cached_price"),
)

# Format 1 did not store a failure. These finish reasons are all that it tells of one.
_FORMAT_1_FAILURES: dict[str | None, Failure] = {
    "length": "cut_off",
    "too_long": "cut_off",
    "content_filter": "refused",
    "refusal": "refused",
}


def about(description: str) -> Meta:
    """Says what a field counts. The codebook is made from these."""
    return Meta(description=description)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class ConditionRecord(Struct, frozen=True):
    """The parts of a fingerprint."""

    game: str
    rules_version: int
    settings: dict[str, Any]
    templates: dict[str, str]


class SeatSpec(Struct, frozen=True, omit_defaults=True):
    """A seat, resolved. It names the variable that holds a key, never the key."""

    label: str
    kind: SeatKind
    name: str
    api_base: str | None = None
    api_key_env: str | None = None
    params: dict[str, Any] = {}

    @property
    def identity(self) -> tuple[object, ...]:
        """What decides how the seat plays. What the user calls it does not."""
        return self.kind, self.name, self.api_base, self.playing_params

    @property
    def playing_params(self) -> dict[str, Any]:
        return {key: value for key, value in self.params.items() if key not in RUNNING_PARAMS}

    @property
    def endpoint(self) -> tuple[str | None, ...]:
        """Seats that are equal in this share a client and a rate limit."""
        return self.name, self.api_base, self.api_key_env


class Header(Struct, frozen=True, kw_only=True):
    id: str
    game: str
    fingerprint: str
    settings: dict[str, Any]
    seed: int
    seats: dict[str, SeatSpec]
    player: str
    player_kind: SeatKind
    started_at: str
    release: str
    repeat: int = 1
    purpose: Purpose = "data"
    participant: str | None = None
    session_index: int | None = None
    forked_from: str | None = None
    forked_at: AskKey | None = None
    beside: str | None = None
    # The name of a framing's file, where `settings` says only `custom`.
    framing_file: str | None = None
    # The name of the user's folder of templates, without its path.
    templates_folder: str | None = None
    # The failed session that this one plays again.
    retry_of: str | None = None
    # The bot that answers for an absent seat. Only a live table has one.
    stand_in: SeatSpec | None = None
    # At a study's live table, in place of `participant`: pseudonyms by chair, and the chairs of those since erased.
    participants: dict[str, str] = {}
    erased: tuple[str, ...] = ()

    @property
    def pseudonyms(self) -> list[str]:
        return [self.participant] if self.participant else list(self.participants.values())

    @property
    def player_chairs(self) -> list[str]:
        return [chair for chair, seat in self.seats.items() if seat.label == self.player]


class Ending(Struct, frozen=True):
    status: Status
    score: float | None
    at: str
    problem: str | None = None
    # By chair; None in a failed or withdrawn session, and in format 1.
    scores: dict[str, float] | None = None
    failure: Failure | None = None


class Effort(Struct, frozen=True, kw_only=True, omit_defaults=True):
    seconds: Annotated[
        float | None,
        about(
            "A person: from the ask being drawn to the answer; empty if that spans a resume. "
            "A model: the call itself, without queueing or retry waits."
        ),
    ] = None
    text_tokens: Annotated[
        int | None,
        about("tiktoken `o200k_base` count of a person's typed reasoning, or a model's thinking plus reply."),
    ] = None
    prompt_tokens: Annotated[int | None, about("As the provider reported it.")] = None
    completion_tokens: Annotated[
        int | None, about("As the provider reported it, thinking included, also where only its total has that.")
    ] = None
    reasoning_tokens: Annotated[int | None, about("As the provider reported it; never an estimate.")] = None
    cost: Annotated[
        float | None,
        about("US dollars: the reported tokens at the seat's price, else the provider's figure, else at list price."),
    ] = None
    first_key_seconds: Annotated[
        float | None, about("From the ask being drawn to a person's first key, click or paste.")
    ] = None
    pasted_chars: Annotated[int | None, about("Characters that a person pasted.")] = None
    blurs: Annotated[int | None, about("Times that the terminal or the page reported losing focus during the ask.")] = (
        None
    )
    cached_tokens: Annotated[int | None, about("The prompt tokens that the provider read from its cache.")] = None
    cache_write_tokens: Annotated[int | None, about("The prompt tokens that it wrote to its cache.")] = None


class Exchange(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One model call, as sent and as received."""

    model: str
    # A prompt from the store is put together each time that it is read, so read it once.
    messages: Sequence[dict[str, str]] = []
    params: dict[str, Any]
    reply: str
    thinking: str = ""
    finish_reason: str | None = None
    # Where in `reply` each field's value was read.
    spans: dict[str, tuple[int, int]] = {}
    # The snapshot that answered, as the reply names it.
    model_version: str | None = None
    # The server counted far fewer tokens than were sent. None if it gave no count.
    prompt_short: bool | None = None
    reader_version: int = 1


class Response(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a seat gives back. With no values it has a failure and a problem, or else it is declined."""

    values: dict[str, Any] | None = None
    reasoning: str = ""
    problem: str | None = None
    failure: Failure | None = None
    effort: Effort = Effort()
    exchange: Exchange | None = None
    # Only a browser's seat sets it. `Attempt.person_medium` gives it for every person.
    medium: Medium | None = None
    # What a user's agent wants back on a resume, as JSON.
    state: Any = None
    # A person let an earlier answer stand, and never saw this ask.
    kept: bool = False


class Attempt(Response, frozen=True, kw_only=True, omit_defaults=True):
    key: AskKey
    number: int
    player: str
    player_kind: SeatKind
    at: str
    # A fork's copy of its parent's attempt. It has no effort, which stays the parent's.
    inherited: bool = False
    # A model's failed calls before this attempt, and how many of those timed out.
    retries: int | None = None
    timeouts: int | None = None

    @property
    def outcome(self) -> AttemptOutcome | None:
        """None where format 1 cannot tell: it logged a refusal, or a failed call, as an unreadable reply."""
        if self.problem is None:
            return "declined" if self.values is None else "read"
        return self.failure or _FORMAT_1_FAILURES.get(self.exchange.finish_reason if self.exchange else None)

    @property
    def person_medium(self) -> Medium | None:
        """Where a person answered. The first release's browser page streamed a terminal, and counts as one."""
        if self.player_kind != "human" or self.is_dictated:
            return None
        # An ask for models only is declined unseen, with no effort.
        return self.medium or (None if self.values is None and self.effort == Effort() else "terminal")

    @property
    def is_absence(self) -> bool:
        return self.failure in get_args(Absence)

    @property
    def is_dictated(self) -> bool:
        return self.player == DICTATED


class FailedCall(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A call that brought no reply, and so used none of the model's attempts."""

    key: AskKey
    # The number of the attempt that it was made for.
    attempt: int
    at: str
    problem: str
    timed_out: bool = False
    # What the provider counted, if it did.
    effort: Effort = Effort()


class SessionLog(Struct, frozen=True):
    """One session, whole. Events stay encoded until a game's types are at hand."""

    header: Header
    attempts: list[Attempt] = []
    events: list[str] = []
    ending: Ending | None = None
    interruption: str | None = None
    failed_calls: list[FailedCall] = []

    @property
    def status(self) -> Status:
        return self.ending.status if self.ending else "unfinished"

    @property
    def failure(self) -> AttemptOutcome | None:
        """The outcome of the attempt that failed the session."""
        if self.ending is None or self.ending.status != "failed":
            return None
        return self.ending.failure or next((each.outcome for each in reversed(self.attempts) if each.problem), None)
