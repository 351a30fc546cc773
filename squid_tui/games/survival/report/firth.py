"""Firth's penalised Cox model (Heinze and Schemper 2001), for when the plain one has no peak.

That happens when one arm has no forfeits, or all of its forfeits come first. Wald's interval then says nothing, so the
interval and the p-value come from the profile of the penalised likelihood.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri

from squid_tui.reports.tables.dataset import Array

# Of a standardised coefficient. Past this the information is lost in rounding, and an interval's end is not found.
_FARTHEST = 16


class Estimate(NamedTuple):
    beta: float
    low: float
    high: float
    p: float


class PartialLikelihood:
    """With Efron's ties. statsmodels' takes milliseconds a call, and a profile needs thousands of calls."""

    def __init__(self, turn: Array, ended: Array, covariates: Array) -> None:
        turns, self._turn_of = np.unique(turn, return_inverse=True)
        self._x, self._is_event = covariates, ended == 1
        self._at_risk = (self._turn_of == np.arange(len(turns))[:, None]).astype(float)
        self._tied = self._at_risk * self._is_event
        ties = self._tied.sum(axis=1).astype(int)
        # For each event: its turn, and the share of that turn's events that is taken to have gone before it.
        self._turns = np.repeat(np.arange(len(turns)), ties)
        self._gone = np.concatenate([np.arange(each) / max(1, each) for each in ties])

    def with_information(self, beta: Array) -> tuple[float, Array]:
        log_risks = self._x @ beta
        log_risks -= log_risks.max()
        risks = np.exp(log_risks)
        weighted = np.column_stack([risks, self._x * risks[:, None]])
        sums = (self._at_risk @ weighted)[self._turns] - self._gone[:, None] * (self._tied @ weighted)[self._turns]
        totals, means = sums[:, 0], sums[:, 1:] / sums[:, :1]
        whole, gone = (np.bincount(self._turns, each / totals, len(self._tied)) for each in (1, self._gone))
        expected = risks * (whole[self._turn_of] - self._is_event * gone[self._turn_of])
        information = (self._x.T * expected) @ self._x - means.T @ means
        return float(log_risks[self._is_event].sum() - np.log(totals).sum()), information

    def penalised(self, beta: Array) -> float:
        value, information = self.with_information(beta)
        sign, size = np.linalg.slogdet(information)
        return value + float(size) / 2 if sign > 0 and np.isfinite(value) else -1e12


def firth(turn: Array, ended: Array, covariates: Array, place: int) -> Estimate | None:
    """Of the coefficient in that place, among standardised covariates. None if its interval has no end."""
    from scipy.optimize import brentq, minimize

    likelihood = PartialLikelihood(turn, ended, covariates)
    with np.errstate(all="ignore"):
        best = minimize(lambda beta: -likelihood.penalised(beta), np.zeros(covariates.shape[1]))
        beta, others = float(best.x[place]), np.delete(best.x, place)

        def deviance(fixed: float) -> float:
            def loss(rest: Array) -> float:
                return -likelihood.penalised(np.insert(rest, place, fixed))

            return float(2 * ((minimize(loss, others, tol=1e-3).fun if len(others) else loss(others)) - best.fun))

        def excess(fixed: float) -> float:
            return deviance(fixed) - float(chdtri(1, 0.05))

        def end(side: int) -> float | None:
            far = next((beta + side * step for step in (1, 2, 4, 8, _FARTHEST) if excess(beta + side * step) > 0), None)
            return None if far is None else float(brentq(excess, beta, far, xtol=1e-6))

        low, high = end(-1), end(1)
        return None if low is None or high is None else Estimate(beta, low, high, float(chdtrc(1, max(0, deviance(0)))))
