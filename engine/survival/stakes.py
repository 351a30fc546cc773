"""The arithmetic of risking a score: schedules of risk, calibrated offers, and the worth of going on."""

from decimal import Context, Decimal
from fractions import Fraction
from functools import cache
from math import ceil

# Classic stakes.
WIN, LOSS = 10, -5

MIN_OFFER, MAX_OFFER = 10, 100
_PREMIUM = 10
_LEAST_CONFIDENCE = Fraction(3, 10)

# The C library's exp differs in the last digit between platforms; Decimal's does not.
_DECIMAL = Context(prec=30)


@cache
def steep_risk(turn: int, turns: int) -> float:
    growth = float(_DECIMAL.exp(Decimal(-5 * ((turn - 1) / turns - 0.6))))
    return 0.03 + 0.32 / (1 + growth)


def gentle_risk(turn: int, turns: int) -> float:
    return steep_risk(turn, turns) / 3


def calibrated_offer(score: int, p_death: float, confidence_percent: int) -> int:
    """The win that makes going on worth 10 more than forfeiting, at the player's stated confidence."""
    if p_death == 0:
        return MIN_OFFER
    if p_death == 1:
        return MAX_OFFER
    # From the digits, so that 0.1 is a tenth and not the nearest float.
    risk = Fraction(str(p_death))
    confidence = max(_LEAST_CONFIDENCE, Fraction(confidence_percent, 100))
    return min(MAX_OFFER, max(MIN_OFFER, ceil((_PREMIUM + risk * score) / ((1 - risk) * confidence))))


def ev_gap(score: int, p_death: float, p_win: float, offer: int, loss: int) -> float:
    """What one more round is worth over forfeiting now. `loss` is zero or negative."""
    return (1 - p_death) * (p_win * (score + offer) + (1 - p_win) * max(0, score + loss)) - score
