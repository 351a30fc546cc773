"""The pledges that a person means to send with their orders, checked as the rules will check them."""

from collections.abc import Iterable
from typing import Any

from welfare_diplomacy.events import Pledge
from welfare_diplomacy.pledges.binding import bind, contradiction
from welfare_diplomacy.pledges.reading import IllegalPledgeError, as_item, read_pledge, winter_of
from welfare_diplomacy.rules import Order, Phase, PhaseKind, Season, steps_to
from welfare_diplomacy.view import MAX_PLEDGES, View


class PledgeDrafts:
    def __init__(self, view: View) -> None:
        self.view = view
        self.pledges: list[Pledge] = []
        self.releases: list[Pledge] = []

    @property
    def items(self) -> list[dict[str, Any]]:
        """The value of the `pledges` field."""
        return [*({"release": each.id} for each in self.releases), *map(as_item, self.pledges)]

    @property
    def binding(self) -> list[Pledge]:
        return [*self.view.own_pledges, *self.pledges] if self.view.settings.pledges == "binding" else []

    def add(self, item: dict[str, Any]) -> None:
        """Raises IllegalPledgeError if the rules would refuse it."""
        view = self.view
        pledge = read_pledge(item, view.position, view.settings, view.power, view.recipients, view.round or 1)
        if pledge in self.pledges:
            return
        if len(self.pledges) == MAX_PLEDGES:
            raise IllegalPledgeError(f"An answer can hold at most {MAX_PLEDGES} pledges.")
        if self.binding and (reason := contradiction(view.position, view.variant, pledge, self.binding)):
            raise IllegalPledgeError(reason)
        self.pledges.append(pledge)

    def objection(self, orders: Iterable[Order]) -> str | None:
        """Why the rules would refuse one of these orders. Unless pledges bind, a model gets no warning either."""
        view = self.view
        refused = bind(view.position, view.power, view.variant, orders, self.binding).refused
        return f"{refused[0].text}: {refused[0].reason}" if refused else None

    def releasable(self) -> list[Pledge]:
        return [each for each in self.view.pledges.in_force if each.recipient == self.view.power]

    @property
    def most_units(self) -> int:
        """The highest limit worth offering."""
        position, power = self.view.position, self.view.power
        return max(len(position.units[power]), len(position.centres[power]))

    def provinces(self) -> list[str]:
        """All, those nearest to the power's units first."""
        position, power = self.view.position, self.view.power
        own = tuple(unit.province for unit in position.units[power]) or position.board.homes[power]
        steps = steps_to(position.board, own)
        return sorted(position.board.provinces, key=lambda code: (code in own, steps.get(code, 0), code))

    def ends(self) -> list[Phase]:
        """The phases through which it could pledge to keep out. Each covers the retreats before it."""
        now = self.view.position.phase
        phases = (
            phase
            for year in range(now.year, self.view.settings.last_year + 1)
            for phase in (
                *(Phase(year, each, PhaseKind.MOVEMENT) for each in (Season.SPRING, Season.FALL)),
                winter_of(year),
            )
        )
        return [each for each in phases if each.rank >= now.rank + (now.season is Season.WINTER)]
