"""Sorts a power's answer into what counts and what does not. Nothing in an answer can end the game."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from welfare_diplomacy.events import Pledge, Refusal, recipient_named
from welfare_diplomacy.pledges.binding import bind
from welfare_diplomacy.rules import MAX_ORDER_LENGTH, Order, PhaseKind, Position, Variant, preview_winter, read_all
from welfare_diplomacy.view import MAX_MESSAGE_CHARS


class CheckedOrders(NamedTuple):
    counting: tuple[Order, ...]
    legal: int
    refused: tuple[Refusal, ...]


def check_orders(
    position: Position, power: str, texts: Sequence[str], variant: Variant, binding: Sequence[Pledge] = ()
) -> CheckedOrders:
    # A new answer was respelt before it was logged, and an old one must be judged as it was then.
    legal, refused = read_all(position, power, texts, variant, respell=False)
    orders, unbound = bind(position, power, variant, [order for _, order in legal], binding)
    if position.phase.kind is PhaseKind.ADJUSTMENT:
        winter = preview_winter(position, power, orders, variant)
        counting, refused = winter.orders, [*refused, *winter.unused]
    else:
        counting = tuple({order.unit: order for order in orders}.values())
    refusals = tuple(Refusal(each.text[:MAX_ORDER_LENGTH], each.reason) for each in refused)
    return CheckedOrders(counting, len(legal), (*refusals, *unbound))


def check_messages(
    letters: Mapping[str, str], others: Sequence[str], recipients: Sequence[str]
) -> tuple[list[tuple[str, str]], tuple[Refusal, ...]]:
    """The (recipient, text) pairs to deliver, and those that are not."""
    delivered, refused = [], []
    for name, text in letters.items():
        recipient = recipient_named(name)
        if recipient in others and recipient not in recipients:
            refused.append(Refusal(name, "You may not write to this power in private, so the message was not sent."))
        elif recipient not in recipients:
            refused.append(Refusal(name[:40], "This is not another power or GLOBAL, so the message was not sent."))
        elif len(text) > MAX_MESSAGE_CHARS:
            refused.append(Refusal(name, f"The message was over {MAX_MESSAGE_CHARS:,} characters, so it was not sent."))
        else:
            delivered.append((recipient, text))
    return delivered, tuple(refused)
