"""Sorts the orders that one power hands in."""

from collections.abc import Iterable
from typing import NamedTuple

from welfare_diplomacy.rules.legal_movement import movement_orders
from welfare_diplomacy.rules.orders import MAX_ORDER_LENGTH, IllegalOrderError, Order, from_canonical
from welfare_diplomacy.rules.phases import PhaseKind, Variant
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.reading import read_order
from welfare_diplomacy.rules.report import OrderCount, Rejection


class Submission(NamedTuple):
    legal: list[tuple[str, Order]]
    """Each text with its reading, as given."""
    illegal: list[Rejection]

    @property
    def order_count(self) -> OrderCount:
        return OrderCount(len(self.legal) + len(self.illegal), len(self.legal))


def read_all(
    position: Position, power: str, orders: Iterable[str | Order], variant: Variant, *, respell: bool = True
) -> Submission:
    if isinstance(orders, (str, Order)):
        raise TypeError(f"The orders of {power} must be a list, not a single order.")
    listed = movement_orders(position)[power] if position.phase.kind is PhaseKind.MOVEMENT else {}
    legal, illegal = [], []
    # An Order is read from its spelling too, since nothing says it was made for this position.
    for text in map(str, orders):
        # Most orders are copied from the list of legal ones, and finding them there is quicker than checking.
        order = from_canonical(text) if len(text) <= MAX_ORDER_LENGTH else None
        try:
            if not (order and order.unit and order in listed.get(order.unit.province, ())):
                order = read_order(position, power, text, variant, respell=respell)
            legal.append((text, order))
        except IllegalOrderError as error:
            illegal.append(Rejection(power, text, str(error)))
    return Submission(legal, illegal)


def last_orders(submissions: dict[str, Submission]) -> tuple[dict[str, Order], list[Rejection]]:
    """Each unit's last legal order by its province, and the orders that those replaced."""
    orders: dict[str, Order] = {}
    texts: dict[str, str] = {}
    replaced = []
    for power, submission in submissions.items():
        for text, order in submission.legal:
            assert order.unit, "WAIVE is legal only in winter"
            province = order.unit.province
            if province in orders:
                replaced.append(Rejection(power, texts[province], "A later order for this unit replaced it."))
            orders[province], texts[province] = order, text
    return orders, replaced
