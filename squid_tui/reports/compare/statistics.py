"""Means and differences of independent units, each with an interval and a p-value that agree with each other.

Numbers get Student's or Welch's t. Yes-or-no values get score tests, which still work when a group is all 0 or all 1.
"""

from collections.abc import Callable, Sequence
from math import acos, comb, copysign, cos, fsum, pi, sqrt
from statistics import fmean
from typing import NamedTuple

from scipy.special import ndtr, ndtri, stdtr, stdtrit

TOO_FEW = "An interval needs at least two units in each group."
NO_SPREAD = "The values do not vary, so there is no interval."
# A spread this small beside the values is only rounding.
_ROUNDING = 1e-12


class Estimate(NamedTuple):
    value: float
    low: float | None = None
    high: float | None = None
    p: float | None = None
    method: str | None = None
    note: str | None = None


def _variance_of_mean(values: Sequence[float]) -> float:
    centre = fmean(values)
    found = fsum((each - centre) ** 2 for each in values) / (len(values) - 1) / len(values)
    return found if sqrt(found) > _ROUNDING * max(map(abs, values)) else 0.0


def _t(value: float, variance: float, freedom: float, alpha: float, method: str) -> Estimate:
    margin = float(stdtrit(freedom, 1 - alpha / 2)) * sqrt(variance)
    p = 2 * float(stdtr(freedom, -abs(value) / sqrt(variance)))
    return Estimate(value, value - margin, value + margin, p, method)


def _score_interval(value: float, variance_at: Callable[[float], float], alpha: float, lowest: float) -> list[float]:
    """Every true value, up to 1, that the test does not reject. `variance_at` supposes one of them."""
    critical = float(ndtri(1 - alpha / 2))

    def bound(outside: float) -> float:
        inside = value
        for _ in range(40):
            middle = (inside + outside) / 2
            if (value - middle) ** 2 <= critical**2 * variance_at(middle):
                inside = middle
            else:
                outside = middle
        return inside

    return [bound(lowest), bound(1)]


def _score(value: float, variance_at: Callable[[float], float], alpha: float, method: str) -> Estimate:
    low, high = _score_interval(value, variance_at, alpha, -1)
    p = 2 * float(ndtr(-abs(value) / sqrt(variance_at(0)))) if value else 1.0
    return Estimate(value, low, high, p, method)


def _are_flags(*groups: Sequence[float]) -> bool:
    return all(each in (0, 1) for values in groups for each in values)


def group_mean(values: Sequence[float], *, is_share: bool, alpha: float = 0.05) -> Estimate:
    """`is_share` says that each row was 0 or 1, so that a unit's mean lies between them."""
    value, n = fmean(values), len(values)
    if n < 2:
        return Estimate(value, note=TOO_FEW)
    if is_share and _are_flags(values):
        low, high = _score_interval(value, lambda share: share * (1 - share) / n, alpha, 0)
        return Estimate(value, low, high, method="Wilson")
    if not (variance := _variance_of_mean(values)):
        return Estimate(value, note=NO_SPREAD)
    found = _t(value, variance, n - 1, alpha, "t")._replace(p=None)
    return _within(found, 0) if is_share else found


def _within(found: Estimate, lowest: float) -> Estimate:
    assert found.low is not None
    assert found.high is not None
    return found._replace(low=max(lowest, found.low), high=min(1.0, found.high))


def paired_difference(a: Sequence[float], b: Sequence[float], *, is_share: bool, alpha: float) -> Estimate:
    differences = [second - first for first, second in zip(a, b, strict=True)]
    value, n = fmean(differences), len(differences)
    if is_share and _are_flags(a, b):
        gains, losses = differences.count(1), differences.count(-1)

        def variance_at(difference: float) -> float:
            """Tango (1998): the chance of a loss is the likeliest one under this difference."""
            linear = -gains - losses + (2 * n - gains + losses) * difference
            loss = (sqrt(max(0, linear**2 + 8 * n * losses * difference * (1 - difference))) - linear) / (4 * n)
            return (2 * loss + difference * (1 - difference)) / n

        return _score(value, variance_at, alpha, "McNemar's test, Tango's interval")
    if not (variance := _variance_of_mean(differences)):
        return Estimate(value, p=min(1.0, 2 * 0.5**n) if value else 1.0, method="sign test", note=NO_SPREAD)
    found = _t(value, variance, n - 1, alpha, "paired t-test")
    return _within(found, -1) if is_share else found


def _likeliest_share(a: float, b: float, ratio: float, difference: float) -> float:
    """Of the second group, if it truly exceeds the first by `difference`. `ratio` is the first's size over its own.

    It is a root of a cubic (Farrington and Manning, 1990).
    """
    cubic = 1 + ratio
    square = -(1 + ratio + b + ratio * a + difference * (ratio + 2)) / (3 * cubic)
    linear = (difference**2 + difference * (2 * b + ratio + 1) + b + ratio * a) / cubic
    v = square**3 - square * linear / 2 - b * difference * (1 + difference) / (2 * cubic)
    u = copysign(sqrt(max(0, square**2 - linear / 3)), v)
    return 2 * u * cos((pi + acos(max(-1, min(1, v / u**3)))) / 3) - square if u else -square


def unpaired_difference(a: Sequence[float], b: Sequence[float], *, is_share: bool, alpha: float) -> Estimate:
    first, second, m, n = fmean(a), fmean(b), len(a), len(b)
    value = second - first
    if min(m, n) < 2:
        return Estimate(value, note=TOO_FEW)
    if is_share and _are_flags(a, b):

        def variance_at(difference: float) -> float:
            theirs = _likeliest_share(first, second, m / n, difference)
            ours = theirs - difference
            return (ours * (1 - ours) / m + theirs * (1 - theirs) / n) * (m + n) / (m + n - 1)

        return _score(value, variance_at, alpha, "Miettinen and Nurminen's score test")
    ours, theirs = _variance_of_mean(a), _variance_of_mean(b)
    if not ours + theirs:
        p = min(1.0, 2 / comb(m + n, n)) if abs(value) > _ROUNDING * abs(first) else 1.0
        return Estimate(value, p=p, method="permutation test", note=NO_SPREAD)
    freedom = (ours + theirs) ** 2 / (ours**2 / (m - 1) + theirs**2 / (n - 1))
    found = _t(value, ours + theirs, freedom, alpha, "Welch's t-test")
    return _within(found, -1) if is_share else found
