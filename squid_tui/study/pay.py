"""Money, in exact decimals."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

from squid_tui.sessions.languages import translations
from squid_tui.study.definition import FOLDER
from squid_tui.study.file import Pay, StudyFile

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


def incentive(file: StudyFile) -> str:
    """The cap is for each game, so that a person's second game is worth what a model is told.

    This sentence is part of a study's fingerprints, so neither it nor a translation of it may change.
    """
    pay, _ = file.pay, translations(file.study.language, FOLDER).gettext
    if not pay.per_point:
        return ""
    sentence = _("Each point of your final score in this game earns a bonus of %(rate)s, up to %(cap)s.")
    return sentence % {"rate": money(pay.per_point, pay), "cap": money(pay.cap or 0, pay)}


def bonus(pay: Pay, scores: Iterable[float]) -> Decimal:
    earned = [exact(max(0, score)) * exact(pay.per_point) for score in scores]
    return sum((in_cents(each if pay.cap is None else min(each, exact(pay.cap))) for each in earned), Decimal(0))
