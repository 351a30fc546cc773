"""Seeded bootstrap intervals. Whole participants or seeds are drawn, since their rows are not independent."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

import numpy as np
from scipy.special import ndtr, stdtrit

from squid_tui.reports.measures import Measure, measure, null
from squid_tui.reports.tables.dataset import Array, numbers_of
from squid_tui.reports.tables.sessions import Session

DRAWS = 2000
MIN_UNITS = 3
TOO_FEW = f"An interval needs at least {MIN_UNITS} seeds or participants."
_SEED = 456
_MAX_WEIGHTS = 20_000_000


@lru_cache(maxsize=4)
def _weights(units: int) -> Array:
    """How often each draw holds each unit. The first row is the data as they are."""
    draws = max(200, min(DRAWS, _MAX_WEIGHTS // units))
    picks = np.random.default_rng(_SEED).integers(units, size=(draws, units)) + units * np.arange(draws)[:, None]
    return np.vstack([np.ones(units), np.bincount(picks.ravel(), minlength=draws * units).reshape(draws, units)])


@cache
def _tail(units: int) -> float:
    """Hesterberg's expanded percentile: the plain 2.5% gives far too narrow an interval from five seeds."""
    return float(ndtr(math.sqrt(units / (units - 1)) * stdtrit(units - 1, 0.025)))


@dataclass(frozen=True)
class Draws:
    """A statistic of the data, and then of each draw; NaN where a draw holds none of its rows."""

    values: Array
    sessions: int
    units: int

    def figure(self, reason: str = "The data do not allow it.", **more: Any) -> Measure:
        """`reason` says why there would be no rows."""
        if not self.sessions or not np.isfinite(self.values[0]):
            return null(reason, self.sessions)
        if self.units < MIN_UNITS:
            return measure(self.values[0], n=self.sessions, **more, note=TOO_FEW)
        units = {"units": self.units} if self.units != self.sessions else {}
        drawn = np.sort(self.values[np.isfinite(self.values)])
        place = int(_tail(self.units) * len(drawn))
        return measure(self.values[0], drawn[place], drawn[-1 - place], n=self.sessions, **more, **units)


def combined(function: Callable[..., Array], first: Draws, *others: Draws) -> Draws:
    """A function of statistics from one bootstrap. It counts the first's sessions."""
    with np.errstate(all="ignore"):
        values = function(first.values, *(each.values for each in others))
    return Draws(values, first.sessions, min(each.units for each in (first, *others)))


class Bootstrap:
    def __init__(self, sessions: Sequence[Session], unit: Callable[[Session], Any] = attrgetter("unit")) -> None:
        ordered = sorted(sessions, key=attrgetter("number"))
        codes = {each: code for code, each in enumerate(sorted(set(map(unit, ordered))))}
        self._numbers = numbers_of(ordered)
        self._codes = np.array([codes[unit(each)] for each in ordered], int)
        self._units = max(1, len(codes))

    def mean(self, numbers: Array, values: Array) -> Draws:
        """Over the rows that have a value. `numbers` names each row's session."""
        found = self.means(numbers, values, np.zeros(len(values)))
        return found[0] if found else Draws(np.full(len(_weights(self._units)), np.nan), 0, 0)

    def means(self, numbers: Array, values: Array, by: Array) -> dict[Any, Draws]:
        """A mean for each value of `by`, in its order."""
        filled = ~np.isnan(values)
        if not filled.any():
            return {}
        labels, groups = np.unique(by[filled], return_inverse=True)
        places = self._numbers.searchsorted(numbers[filled])
        cells, size = groups * self._units + self._codes[places], len(labels) * self._units
        sums, counts = (np.bincount(cells, each, size).reshape(-1, self._units) for each in (values[filled], None))
        sessions = np.bincount(np.unique(groups * len(self._numbers) + places) // len(self._numbers))
        weights = _weights(self._units).T
        with np.errstate(invalid="ignore"):
            means = (sums @ weights) / (counts.astype(float) @ weights)
        return {
            label: Draws(means[row], int(sessions[row]), int(np.count_nonzero(counts[row])))
            for row, label in enumerate(labels.tolist())
        }


def point(at: Any, figure: Measure, **more: Any) -> dict[str, Any]:
    """One point of a measure's `curve`."""
    return {"at": at, **{key: figure[key] for key in ("value", "low", "high", "n")}, **more}
