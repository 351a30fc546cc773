"""What the store holds of a participant outside their games. These are the stored format."""

from typing import Literal

import msgspec
from msgspec import Struct, field

from engine.records import Status, now
from squid_tui.study.slots import AssignedGame

Entrance = Literal["lab", "link", "prolific"]
Device = Literal["phone", "tablet", "computer"]
Outcome = Literal["completed", "withdrawn", "screened_out", "declined", "released"]


class _Step(Struct, frozen=True, tag=True, kw_only=True):
    at: str = field(default_factory=now)


class Arrived(_Step, frozen=True):
    entrance: Entrance


class Opened(_Step, frozen=True):
    """They came in a browser, and not in the one that they had used before."""

    device: Device
    # Of the secret in that browser's cookie. Someone with a link has the link's instead.
    key_hash: str | None = None


class Consented(_Step, frozen=True):
    # The version of the study that they agreed to, which is theirs to the end.
    terms: int
    slot: int
    assigned_games: list[AssignedGame] = field(name="sittings")


class Passed(_Step, frozen=True):
    """They went on from a page, and answered its question if it had one."""

    page: str
    answer: str | float | None = None


class Queued(_Step, frozen=True):
    """They entered the lobby for a game. The wait ends when they are dequeued or seated, or their part ends."""

    part: str


class StillQueued(_Step, frozen=True):
    """Noted now and then during a wait, so that it has a known end if the server is killed."""


class Dequeued(_Step, frozen=True):
    """They were no longer there, or the server was not."""


class Seated(_Step, frozen=True):
    part: str
    session: str
    chair: str
    # The table's, in place of the one that they were given at consent.
    seed: int


class LeftTable(_Step, frozen=True):
    """Their own game is over, though others may play on."""

    part: str
    status: Status
    score: float | None
    # Set if a stand-in played some of it: the part of the score that earns a bonus.
    paid_score: float | None = None


class Ended(_Step, frozen=True):
    outcome: Outcome


class Left(_Step, frozen=True):
    """They have seen their code, and their link is spent."""


class Troubled(_Step, frozen=True):
    problem: str


class Reviewed(_Step, frozen=True):
    """The researcher's latest word on them."""

    excluded_because: str | None


Step = (
    Arrived
    | Opened
    | Consented
    | Passed
    | Ended
    | Left
    | Troubled
    | Reviewed
    | Queued
    | StillQueued
    | Dequeued
    | Seated
    | LeftTable
)

decode_step = msgspec.json.Decoder(Step).decode
