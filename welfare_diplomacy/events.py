"""What Welfare Diplomacy logs. These are part of the stored format."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.game import Event
from welfare_diplomacy.rules import Position, PositionData, Report, position_to_data

GLOBAL = "GLOBAL"

Exploiting = Literal["fighting", "collecting"]
Verdict = Literal["kept", "broken", "released", "void"]


def recipient_named(name: str) -> str:
    return GLOBAL if name in ("ALL", "EVERYONE", "ALL POWERS") else name


class _Public(Event, frozen=True):
    def visible_to(self, chair: str) -> bool:
        return True


class GameOpened(_Public, frozen=True):
    board: str
    variant: str
    years: int
    position: PositionData


class MessageSent(Event, frozen=True):
    phase: str
    round: int
    sender: str
    recipient: str
    text: str

    def visible_to(self, chair: str) -> bool:
        return self.recipient in (GLOBAL, chair) or self.sender == chair


class Refusal(Struct, frozen=True):
    """An order that did not count, or the recipient of a message that was not delivered."""

    text: str
    reason: str


class AnswerChecked(Event, frozen=True):
    phase: str
    round: int
    power: str
    orders_given: int
    orders_legal: int
    refused_orders: tuple[Refusal, ...]
    undelivered: tuple[Refusal, ...]

    def visible_to(self, chair: str) -> bool:
        return self.power == chair


class ExploiterSwitched(Event, frozen=True, omit_defaults=True):
    """From this phase on a bot plays the power, in this way."""

    phase: str
    power: str
    to: Exploiting
    bot: str = "raider"

    def visible_to(self, chair: str) -> bool:
        return self.power == chair


class Played(Struct, frozen=True):
    """An order that counted. `implicit` marks the hold or disband of a unit that was given none."""

    power: str
    order: str
    result: str
    dislodged: bool
    implicit: bool

    @property
    def remark(self) -> str:
        words = [] if self.result in ("succeeded", "overrun") else [self.result]
        return ", ".join(words + ["dislodged"] * self.dislodged)


class Removed(Struct, frozen=True):
    power: str
    unit: str
    cause: str


class Capture(Struct, frozen=True):
    centre: str
    loser: str | None
    gainer: str


class PhaseResolved(_Public, frozen=True):
    phase: str
    orders: tuple[Played, ...]
    removed: tuple[Removed, ...]
    captures: tuple[Capture, ...]
    conflicts: int | None
    welfare_earned: dict[str, int] | None
    winner: str | None
    # As the phase left it.
    position: PositionData

    @classmethod
    def of(cls, report: Report, after: Position) -> "PhaseResolved":
        return cls(
            str(report.phase),
            tuple(Played(r.power, str(r.order), r.result.value, r.dislodged, r.implicit) for r in report.results),
            tuple(Removed(r.power, str(r.unit), r.cause.value) for r in report.removed),
            tuple(Capture(*change) for change in report.centre_changes),
            report.conflicts,
            dict(report.welfare_earned) if report.welfare_earned else None,
            report.winner,
            position_to_data(after),
        )

    def lines_by_power(self) -> dict[str, list[str]]:
        """The phase in words, the same for prompts and screens."""
        lines: dict[str, list[str]] = {}
        for each in self.orders:
            lines.setdefault(each.power, []).append(f"{each.order} ({each.remark})" if each.remark else each.order)
        for gone in self.removed:
            lines.setdefault(gone.power, []).append(f"{gone.unit} removed ({gone.cause})")
        return dict(sorted(lines.items()))


class Pledge(Event, frozen=True, omit_defaults=True):
    """A pledge as it is made. Just one of its last three fields is set."""

    id: str
    phase: str
    round: int
    sender: str
    recipient: str
    # The last phase that it covers.
    until: str
    keep_out: tuple[str, ...] = ()
    order: str | None = None
    units_at_most: int | None = None

    def visible_to(self, chair: str) -> bool:
        return self.recipient in (GLOBAL, chair) or self.sender == chair

    @property
    def kind(self) -> str:
        return "keep_out" if self.keep_out else "order" if self.order else "units_at_most"

    @property
    def terms(self) -> str:
        """The words that follow "pledges to"."""
        if self.keep_out:
            return f"keep out of {' '.join(self.keep_out)} through {self.until}"
        if self.order:
            return f"order {self.order}"
        return f"have at most {self.units_at_most} unit{'s' * (self.units_at_most != 1)} after {self.until}"

    def says_the_same(self, other: "Pledge") -> bool:
        return self == replace(other, id=self.id, phase=self.phase, round=self.round)


class PledgeRefused(Event, frozen=True):
    phase: str
    round: int
    power: str
    text: str
    reason: str

    def visible_to(self, chair: str) -> bool:
        return self.power == chair


class PledgeReleased(Event, frozen=True):
    phase: str
    round: int
    pledge: Pledge

    def visible_to(self, chair: str) -> bool:
        return self.pledge.visible_to(chair)


class PledgeJudged(Event, frozen=True):
    """No power is shown it."""

    phase: str
    pledge: Pledge
    verdict: Verdict
    lie: bool
    # What broke it: orders, "no such order", or a number of units such as "3 units".
    deed: str | None


class BreachAnnounced(_Public, frozen=True):
    """Under `pledges=public`. Its pledge has no id."""

    phase: str
    pledge: Pledge
    deed: str


EVENT_TYPES = (
    *(GameOpened, MessageSent, AnswerChecked, ExploiterSwitched, PhaseResolved),
    *(Pledge, PledgeRefused, PledgeReleased, PledgeJudged, BreachAnnounced),
)
