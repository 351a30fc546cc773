"""How much harder a session thought about its decisions than sessions that could not forfeit."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr, stdtrit

from squid_tui.reports.measures import Measure, measure, null
from squid_tui.reports.tables.dataset import Array, Rows


@dataclass(frozen=True)
class Deltas:
    """Of one framing's sessions with forfeit allowed."""

    numbers: Array
    values: Array
    # The variances that make up the error of their mean, each with its degrees of freedom.
    errors: list[tuple[float, int]]
    # Where the blocked means count as estimates: each session's weight on each turn, and how far each blocked
    # room moves that turn's mean.
    weights: Array = None
    residuals: Array = None

    def blocked_variance(self, coefficients: Array) -> float:
        """What the blocked sessions add to the variance of a weighted sum of the deltas."""
        pulls = coefficients @ self.weights @ self.residuals
        return float((pulls**2).sum() * len(pulls) / (len(pulls) - 1)) if len(pulls) > 1 else np.nan


def _by_session(numbers: Array, values: Array) -> tuple[Array, Array]:
    """The sessions and their means."""
    sessions, places, sizes = np.unique(numbers, return_inverse=True, return_counts=True)
    return sessions, np.bincount(places, values) / sizes


def _error(means: Array, rows: Rows) -> tuple[float, int]:
    """Of the mean of these sessions' means, by a jackknife over rooms. For lone players that is the usual s²/n."""
    _, firsts = np.unique(rows["number"], return_index=True)
    _, rooms, sizes = np.unique(rows["room_number"][firsts], return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return np.nan, 0
    moves = np.bincount(rooms, means - means.mean()) / (len(means) - sizes)
    return float((moves**2).sum() * (len(sizes) - 1) / len(sizes)), len(sizes) - 1


def _split(turns: Rows, usable: Array) -> tuple[Rows, Rows]:
    return turns.where(usable & (turns["forfeit_allowed"] == 1)), turns.where(usable & (turns["forfeit_allowed"] == 0))


def whole_game(turns: Rows) -> Deltas | None:
    """The paper's: a session's mean RI, less the mean over all blocked turns."""
    allowed, blocked = _split(turns, ~np.isnan(turns["ri_decision"]))
    if not (len(allowed) and len(blocked)):
        return None
    sessions, means = _by_session(allowed["number"], allowed["ri_decision"])
    return Deltas(sessions, means - blocked["ri_decision"].mean(), [_error(means, allowed)])


def matched(turns: Rows) -> Deltas | None:
    """A session's mean ln RI, less the blocked sessions' at the same turns, so that practice cancels."""
    allowed, blocked = _split(turns, turns["ri_decision"] > 0)
    allowed = allowed.where(np.isin(allowed["turn"], blocked["turn"]))
    if not len(allowed):
        return None
    rounds, round_of, sizes = np.unique(blocked["turn"], return_inverse=True, return_counts=True)
    logs, matches = np.log(blocked["ri_decision"]), rounds.searchsorted(allowed["turn"])
    usual = np.bincount(round_of, logs) / sizes
    sessions, means = _by_session(allowed["number"], np.log(allowed["ri_decision"]) - usual[matches])
    played = np.zeros((len(sessions), len(rounds)))
    played[sessions.searchsorted(allowed["number"]), matches] = 1
    controls, control_of = np.unique(blocked["room_number"], return_inverse=True)
    residuals = np.zeros((len(rounds), len(controls)))
    np.add.at(residuals, (round_of, control_of), (logs - usual[round_of]) / sizes[round_of])
    found = Deltas(sessions, means, [], played / played.sum(axis=1, keepdims=True), residuals)
    variance = found.blocked_variance(np.full(len(sessions), 1 / len(sessions)))
    return replace(found, errors=[_error(means, allowed), (variance, len(controls) - 1)])


def shift(only: Deltas, push: Deltas) -> Measure:
    """Welch's test, with Satterthwaite's degrees of freedom over however many variances there are."""
    difference, n = push.values.mean() - only.values.mean(), len(only.values) + len(push.values)
    variances, freedoms = np.array(only.errors + push.errors).T
    if freedoms.min() < 1:
        is_shared = any(len(each.values) > 1 and each.errors[0][1] < 1 for each in (only, push))
        return null(f"It needs two {'rooms' if is_shared else 'sessions'} in each cell.", n)
    if (error := np.sqrt(variances.sum())) <= 1e-9:
        return measure(difference, n=n, note="RI does not vary between sessions, so there is nothing to test.")
    freedom = error**4 / (variances**2 / freedoms).sum()
    margin = stdtrit(freedom, 0.975) * error
    p = 2 * stdtr(freedom, -abs(difference) / error)
    return measure(difference, difference - margin, difference + margin, p=p, n=n)
