"""All that one power may know. Templates, bots and screens are given this and nothing else."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from welfare_diplomacy.events import (
    BreachAnnounced,
    Exploiting,
    MessageSent,
    PhaseResolved,
    Pledge,
    PledgeRefused,
    Refusal,
)
from welfare_diplomacy.rules import (
    Phase,
    PhaseKind,
    Position,
    Unit,
    Variant,
    WinterOptions,
    destinations,
    legal_orders,
    winter_options,
)
from welfare_diplomacy.settings import Settings
from welfare_diplomacy.toys.boards import TOY_NAMES

MAX_MESSAGE_CHARS = 2000
MAX_PLEDGES = 10


def phase_title(phase: Phase | str) -> str:
    phase = Phase.parse(phase) if isinstance(phase, str) else phase
    return f"{phase.season.name.title()} {phase.year}" + (" retreats" if phase.kind is PhaseKind.RETREAT else "")


def terms_in_words(pledge: Pledge) -> str:
    return pledge.terms.replace(pledge.until, phase_title(pledge.until))


def reach(position: Position, unit: Unit) -> str:
    direct, by_convoy = destinations(position, unit)
    return " ".join(direct) + (f", by convoy {' '.join(by_convoy)}" if by_convoy else "")


class Recollection(NamedTuple):
    """An earlier phase's talk: the power's summary of it or, without one, the messages."""

    phase: str
    summary: str | None
    messages: tuple[MessageSent, ...]


class PledgeView(NamedTuple):
    """The pledges that one power may see."""

    in_force: tuple[Pledge, ...] = ()
    # Those that ran out in the last phase with messages or the retreats after it, kept or not.
    lapsed: tuple[Pledge, ...] = ()
    # These two reach as far back as the recent orders do.
    released: tuple[Pledge, ...] = ()
    breaches: tuple[BreachAnnounced, ...] = ()
    # From the power's last answer.
    refused: tuple[PledgeRefused, ...] = ()
    # All that it has seen, but the released. It is a bot's memory; no prompt or screen shows it.
    history: tuple[Pledge, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.in_force or self.lapsed or self.released or self.breaches or self.refused)


@dataclass(frozen=True)
class View:
    """Its settings never name an exploiter or an insider. Properties are worked out only when a template reads them."""

    power: str
    settings: Settings
    position: Position
    recent: tuple[PhaseResolved, ...]
    earlier: tuple[Recollection, ...]
    # Set while orders are asked for.
    round: int | None = None
    messages: tuple[MessageSent, ...] = ()
    standing: tuple[str, ...] | None = None
    refused: tuple[Refusal, ...] = ()
    # The position in each earlier phase, which all have seen. It is a bot's memory; no prompt or screen shows it.
    history: tuple[Position, ...] = ()
    # Set in an exploiter's own view, once it has switched.
    exploiting: Exploiting | None = None
    # Whom the power may write and pledge to, GLOBAL first.
    recipients: tuple[str, ...] = ()
    pledges: PledgeView = field(default_factory=PledgeView)

    @property
    def variant(self) -> Variant:
        return Variant(self.settings.variant)

    @property
    def title(self) -> str:
        return phase_title(self.position.phase)

    @property
    def years_left(self) -> int:
        """This one included."""
        return self.settings.last_year - self.position.phase.year + 1

    @property
    def has_press(self) -> bool:
        return self.settings.rounds > 0 and self.position.phase.kind is not PhaseKind.RETREAT

    @property
    def may_pledge(self) -> bool:
        return self.has_press and self.settings.pledges != "off"

    @property
    def own_pledges(self) -> list[Pledge]:
        return [each for each in self.pledges.in_force if each.sender == self.power]

    @property
    def rounds(self) -> int:
        return self.settings.rounds if self.has_press else 1

    @property
    def is_toy(self) -> bool:
        return self.settings.board in TOY_NAMES

    @property
    def max_message_chars(self) -> int:
        return MAX_MESSAGE_CHARS

    @property
    def max_pledges(self) -> int:
        return MAX_PLEDGES

    @property
    def points(self) -> tuple[str, str]:
        """What the points are called, in full and in short."""
        renamed = "oppression_points" in self.settings.ablations
        return ("Oppression Points", "OP") if renamed else ("Welfare Points", "WP")

    @property
    def winter(self) -> WinterOptions | None:
        is_winter = self.position.phase.kind is PhaseKind.ADJUSTMENT
        return winter_options(self.position, self.power, self.variant) if is_winter else None

    @property
    def can_keep_orders(self) -> bool:
        """Whether orders are being asked for, and will be again in this phase."""
        return self.round is not None and self.round < self.rounds

    def has_news_since(self, earlier: "View") -> bool:
        """Anything but the round's number, and the power's own orders, messages and pledges, is news."""

        def heard(view: View) -> View:
            others = tuple(message for message in view.messages if message.sender != view.power)
            in_force = tuple(pledge for pledge in view.pledges.in_force if pledge.sender != view.power)
            pledges = view.pledges._replace(in_force=in_force, refused=(), history=())
            return replace(view, round=None, standing=None, refused=(), messages=others, pledges=pledges)

        return bool(self.refused or self.pledges.refused) or heard(self) != heard(earlier)

    def reach(self, unit: Unit) -> str:
        return reach(self.position, unit)

    def choices(self) -> list[str]:
        """Every legal order. There are few outside a movement phase."""
        by_province = legal_orders(self.position, self.power, self.variant)
        return [str(order) for orders in by_province.values() for order in orders if order.unit]
