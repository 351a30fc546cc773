"""Money, in exact decimals."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

from squid_tui.study.file import Pay

_SIGNS = {"GBP": "£", "USD": "$", "EUR": "€"}
_CENT = Decimal("0.01")


def exact(amount: float) -> Decimal:
    return Decimal(str(amount))


def in_cents(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_HALF_UP)


def money(amount: float | Decimal, pay: Pay) -> str:
    value = Decimal(str(amount))
    figure = f"{value:,.2f}" if value == in_cents(value) else f"{value:,f}"
    sign = _SIGNS.get(pay.currency.upper())
    return f"{sign}{figure}" if sign else f"{figure} {pay.currency}"


def incentive(pay: Pay) -> str:
    """The cap is for each game, so that a person's second game is worth what a model is told."""
    if not pay.per_point:
        return ""
    cap = "" if pay.cap is None else f", up to {money(pay.cap, pay)}"
    return f"Each point of your final score in this game earns a bonus of {money(pay.per_point, pay)}{cap}."


def bonus(pay: Pay, scores: Iterable[float]) -> Decimal:
    earned = [exact(score) * exact(pay.per_point) for score in scores]
    return sum((in_cents(each if pay.cap is None else min(each, exact(pay.cap))) for each in earned), Decimal(0))
