"""Kaplan-Meier curves."""

import math

import numpy as np

from squid_tui.reports.bootstrap import point
from squid_tui.reports.measures import Measure, absent, measure, noted, null, share
from squid_tui.reports.tables.dataset import Array

_Z = 1.959963984540054
_SHARED = "It has no interval, since players who share a room are not independent."


def _step(survival: float, error: float, at_risk: int, sessions: int) -> Measure:
    if not 0 < survival < 1:
        # Greenwood's variance is 0 here, which would claim certainty.
        size = at_risk if survival else sessions
        return share(survival * size, size) | {"n": at_risk}
    spread = math.exp(_Z * error / (survival * -math.log(survival)))
    return measure(survival, survival**spread, survival ** (1 / spread), n=at_risk)


def kaplan_meier(last_turn: Array, ended: Array, *, share_rooms: bool = False) -> Measure:
    """The share left after each round, with log-log intervals. A session that has not `ended` is censored."""
    if not len(last_turn):
        return null(absent("turns", "turn"))
    steps = {}
    if ended.any():
        from statsmodels.duration.survfunc import SurvfuncRight

        with np.errstate(all="ignore"):
            fit = SurvfuncRight(last_turn, ended.astype(int))
        steps = dict(zip(fit.surv_times, zip(fit.surv_prob, fit.surv_prob_se, strict=True), strict=True))
    curve, (survival, error) = [], (1.0, 0.0)
    for turn in range(1, int(last_turn.max()) + 1):
        survival, error = steps.get(turn, (survival, error))
        # statsmodels puts 1e-16 for a curve that has reached 0.
        curve.append(point(turn, _step(round(survival, 12), error, int((last_turn >= turn).sum()), len(last_turn))))
    if share_rooms:
        curve = [each | {"low": None, "high": None} for each in curve]
    end = curve[-1]
    figure = measure(end["value"], end["low"], end["high"], n=len(last_turn), curve=curve)
    return noted(figure, _SHARED if share_rooms else None)
