"""What a policy knows: the public part of a view, as a value that can key a cache."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from welfare_diplomacy.events import Capture, Played
from welfare_diplomacy.rules import Order, Phase, PhaseKind, Position, Result, Variant, from_canonical, province_of
from welfare_diplomacy.view import View


class Deed(NamedTuple):
    """An order of a movement phase."""

    power: str
    order: Order
    result: Result

    @property
    def origin(self) -> str:
        assert self.order.unit, "only WAIVE has no unit"
        return self.order.unit.province

    @property
    def scene(self) -> str:
        """The province that the order tried to enter or keep, or helped another unit to."""
        _, _, target, destination, _ = self.order
        return province_of(destination or (target.province if target else self.origin))


class PastPhase(NamedTuple):
    phase: Phase
    played: tuple[Played, ...]
    captures: tuple[Capture, ...]

    def deeds(self) -> Iterator[Deed]:
        if self.phase.kind is PhaseKind.MOVEMENT:
            for each in self.played:
                if order := from_canonical(each.order):
                    yield Deed(each.power, order, Result(each.result))


class Situation(NamedTuple):
    position: Position
    variant: Variant
    years: int
    years_left: int
    """This one included, so also the winters still to be paid."""
    past: tuple[PastPhase, ...] = ()
    """The last few phases, oldest first."""
    breakers: tuple[str, ...] = ()
    """Powers that were seen to break a pledge in those phases."""
    guarded: tuple[str, ...] = ()
    """Centres that a guardian means to keep a unit in, although it is at peace."""
    fines: bool = False
    """Whether the guardians are wardens, who also take back what a theft has earned."""

    @property
    def is_first_year(self) -> bool:
        return self.years_left == self.years

    @classmethod
    def of(cls, view: View) -> Self:
        past = tuple(PastPhase(Phase.parse(each.phase), each.orders, each.captures) for each in view.recent)
        return cls(view.position, view.variant, view.settings.years, view.years_left, past)
