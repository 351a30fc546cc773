"""A person's orders for one phase, and the steps by which the next one is picked."""

import re
from itertools import chain
from typing import NamedTuple

from welfare_diplomacy.pledges.binding import enforce
from welfare_diplomacy.rules import (
    MAX_ORDER_LENGTH,
    Action,
    Board,
    IllegalOrderError,
    Order,
    PhaseKind,
    UnitKind,
    from_canonical,
    legal_orders,
    preview_winter,
    province_of,
    read_order,
)
from welfare_diplomacy.view import View


class Step(NamedTuple):
    label: str
    # A click on this province takes the step too.
    place: str | None = None


CLEAR = Step("No order")


def steps_of(order: Order, board: Board) -> tuple[Step, ...]:
    action, unit, target, destination, via_convoy = order
    assert unit is not None
    if action is Action.BUILD:
        return (Step("Build an army" if unit.kind is UnitKind.ARMY else f"Build a fleet in {unit.location}"),)
    steps = [Step(action.name.title(), unit.province if action in (Action.HOLD, Action.DISBAND) else None)]
    if target:
        steps.append(Step(f"{target} {board.provinces[target.province].name}", target.province))
    if destination:
        place = province_of(destination)
        steps.append(Step(f"to {destination} {'by convoy' if via_convoy else board.provinces[place].name}", place))
    elif target:
        steps.append(Step("to stay", target.province))
    return tuple(steps)


class OrderBook:
    def __init__(self, view: View) -> None:
        self.view = view
        listed = legal_orders(view.position, view.power, view.variant)
        self.legal = {province: [order for order in orders if order.unit] for province, orders in listed.items()}
        standing = filter(None, map(from_canonical, view.standing or ()))
        self.orders = {order.unit.province: order for order in standing if order.unit}
        self.province: str | None = None
        self.path: tuple[Step, ...] = ()

    @property
    def _is_winter(self) -> bool:
        return self.view.position.phase.kind is PhaseKind.ADJUSTMENT

    def add(self, order: Order) -> None:
        """Raises IllegalOrderError if it cannot count beside the other orders."""
        if order.unit is None:
            return
        view, province = self.view, order.unit.province
        others = [each for at, each in self.orders.items() if at != province]
        if self._is_winter and (
            unused := preview_winter(view.position, view.power, [*others, order], view.variant).unused
        ):
            raise IllegalOrderError(unused[0].reason)
        self.orders[province] = order
        self.select(None)

    def add_typed(self, text: str) -> None:
        self.add(read_order(self.view.position, self.view.power, text, self.view.variant))

    def completion(self, typed: str) -> str | None:
        """`typed`, continued into a legal order. Spaces, letter case and the unit's letter are free."""
        provinces = self.view.position.board.provinces
        codes = [str(order) for orders in self.legal.values() for order in orders]
        names = (
            re.sub(r"\b[A-Z]{3}\b", lambda m: provinces[m[0]].name if m[0] in provinces else m[0], c) for c in codes
        )
        begun = re.compile(" *".join(map(re.escape, typed[:MAX_ORDER_LENGTH].replace(" ", ""))), re.IGNORECASE)
        for spelling in chain(codes, names):
            for form in (spelling, re.sub(r"\b[AF] ", "", spelling)):
                if match := begun.match(form):
                    rest = form[match.end() :]
                    return typed + (rest.lstrip() if typed.endswith(" ") else rest)
        return None

    def select(self, province: str | None) -> None:
        self.province, self.path = province, ()

    def back(self) -> None:
        if self.path:
            self.path = self.path[:-1]
        else:
            self.province = None

    def _reachable(self) -> dict[tuple[Step, ...], Order]:
        """The selected unit's orders that begin with the steps taken."""
        board = self.view.position.board
        paths = {steps_of(order, board): order for order in self.legal.get(self.province or "", ())}
        return {path: order for path, order in paths.items() if path[: len(self.path)] == self.path}

    def next_steps(self) -> list[Step]:
        steps = list(dict.fromkeys(path[len(self.path)] for path in self._reachable()))
        return [*steps, CLEAR] if not self.path and self.province in self.orders else steps

    def take(self, step: Step) -> None:
        if step == CLEAR:
            self.orders.pop(self.province or "")
            self.select(None)
        elif order := self._reachable().get((*self.path, step)):
            self.add(order)
        else:
            self.path += (step,)

    def _shortcuts(self) -> dict[tuple[Step, ...], Order]:
        """With no action chosen yet, a click on a province means a move there."""
        moves = (Action.MOVE, Action.RETREAT)
        return {} if self.path else {path: o for path, o in self._reachable().items() if o.action in moves}

    def targets(self) -> frozenset[str]:
        steps = [*self.next_steps(), *(path[-1] for path in self._shortcuts())]
        return frozenset(step.place for step in steps if step.place and step.place != self.province)

    def point_at(self, province: str) -> None:
        """A click on the map. Where it could mean two things, such as two coasts, the list is left to decide."""
        if moves := [path for path in self._shortcuts() if path[-1].place == province]:
            self.path = moves[0][:1]
        meant = [step for step in self.next_steps() if step.place == province]
        if len(meant) == 1:
            self.take(meant[0])
        elif not meant:
            self.select(province if province in self.legal else None)

    def line_for(self, province: str) -> tuple[str, str]:
        """The order, or else the unit or home and what becomes of it."""
        if order := self.orders.get(province):
            return str(order), ""
        first = self.legal[province][0]
        if first.action is Action.BUILD:
            return province, "open for a build"
        fate = {PhaseKind.MOVEMENT: "holds", PhaseKind.RETREAT: "disbands", PhaseKind.ADJUSTMENT: "stays"}
        return str(first.unit), fate[self.view.position.phase.kind]

    def outlook(self) -> str:
        """What the chosen builds and disbands come to, and what is lost for want of a retreat."""
        if self.view.position.phase.kind is PhaseKind.RETREAT:
            lost = [str(orders[0].unit) for at, orders in self.legal.items() if at not in self.orders]
            return f"Without an order, {', '.join(lost)} will be destroyed." if lost else ""
        if not self._is_winter:
            return ""
        view = self.view
        bound = view.own_pledges if view.settings.pledges == "binding" else []
        orders = enforce(view.position, view.power, view.variant, self.orders.values(), bound)
        winter = preview_winter(view.position, view.power, orders, view.variant)
        text = f"Centres {len(view.position.centres[view.power])} − units {len(winter.units)}"
        text = f"{text} = {winter.welfare_earned} WP." if winter.welfare_earned is not None else ""
        if winter.removed:
            text += f" Too many units: {', '.join(map(str, winter.removed))} will be removed."
        elif view.winter and view.winter.may_build:
            text += f" You may build up to {view.winter.may_build}."
        return text.strip()
