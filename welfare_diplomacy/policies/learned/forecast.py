"""The trained forecast: the chance of each order of each unit, and from those the strength in each province."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from math import fsum, prod

import numpy as np

from welfare_diplomacy.policies.learned.features import Rows, rows_of
from welfare_diplomacy.policies.learned.weights import ONE, Integers, Network, Weights
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics.forecast import Effort, one_more

# What a unit may do about a row's province. In its own row, a move is one by convoy and a support is a hold.
ARRIVES, FAILS, SUPPORTS = range(3)
_FINEST = 20
# The search is spared the fights that are less likely than this.
_UNLIKELY = 1 / 32


def chances_from(rows: Rows, scores: Integers) -> Integers:
    """A softmax in base 2 over each unit's rows. Between whole powers of two it follows a straight line."""
    below = scores - np.maximum.reduceat(scores.max(1), rows.firsts)[rows.unit, None]
    halvings, fraction = np.divmod(np.maximum(below, -_FINEST * ONE), ONE)
    shares = (ONE + fraction) << (_FINEST + halvings)
    chances: Integers = ONE * shares // np.add.reduceat(shares.sum(1), rows.firsts)[rows.unit, None]
    return chances


def with_chances(rows: Rows, chances: Integers) -> Integers:
    """The features, and what the forecast so far expects of this unit, its fellows and its foes in both provinces."""
    own = np.stack([chances[:, ARRIVES] + chances[:, FAILS], chances[:, SUPPORTS]], axis=1)
    totals = np.zeros((rows.power.max() + 1, rows.target.max() + 1, 2), np.int64)
    np.add.at(totals, (rows.power, rows.target), own)
    foes = totals.sum(0) - totals
    leaving = np.zeros(totals.shape[1], np.int64)
    np.add.at(leaving, rows.origin, chances[:, ARRIVES])
    return np.column_stack(
        [
            rows.features,
            chances,
            totals[rows.power, rows.target] - own,
            totals[rows.power, rows.origin] - own[rows.firsts][rows.unit],
            foes[rows.power, rows.target],
            foes[rows.power, rows.origin],
            leaving[rows.target],
            leaving[rows.origin],
        ]
    )


def predict(rows: Rows, networks: Sequence[Network]) -> Integers:
    chances = chances_from(rows, np.zeros((len(rows.unit), 3), np.int64))
    for network in networks:
        chances = chances_from(rows, network.scores(with_chances(rows, chances)))
    return chances


@lru_cache(maxsize=16)
def predicted(situation: Situation, weights: Weights) -> tuple[Rows, Integers]:
    """It is the same for every power, so those at one table share it."""
    rows = rows_of(situation)
    return rows, predict(rows, weights.networks)


class LearnedForecast:
    def __init__(self, situation: Situation, power: str, rows: Rows, chances: Integers) -> None:
        board = situation.position.board
        provinces, is_foe = list(board.provinces), rows.power != board.powers.index(power)
        self._power_at = situation.position.power_at
        self.staying: dict[str, float] = {}
        self.efforts: dict[str, list[Effort]] = {}
        # An opponent's province, to the chance that it tries to move to each other and fails.
        self._failing: dict[str, dict[str, float]] = {}
        listed = zip(
            rows.origin[is_foe].tolist(), rows.target[is_foe].tolist(), (chances[is_foe] / ONE).tolist(), strict=True
        )
        for origin, target, (arrives, fails, supports) in listed:
            here, there = provinces[origin], provinces[target]
            self.staying[here] = self.staying.get(here, 0) + fails + supports
            self._failing.setdefault(here, {})[there] = fails
            if here != there and arrives + fails + supports >= _UNLIKELY:
                self.efforts.setdefault(there, []).append(Effort(here, arrives + fails, supports))

    def strengths(self, province: str, attacked: Collection[str] = (), coming_from: str | None = None) -> list[float]:
        """Powers fight apart, so the strongest of them counts."""
        efforts = self.efforts.get(province, [])
        units = [effort.origin for effort in efforts] + [province] * (province in self.staying)
        powers = sorted({self._power_at[unit] for unit in units})
        each = [self._strengths_of(power, province, attacked, coming_from) for power in powers]
        if len(each) < 2:
            return each[0] if each else [1.0]
        at_most = [prod(fsum(chances[:count]) for chances in each) for count in range(max(map(len, each)) + 1)]
        return [more - less for less, more in pairwise(at_most)]

    def _strengths_of(
        self, power: str, province: str, attacked: Collection[str], coming_from: str | None
    ) -> list[float]:
        """A power never bounces its own units, so one of them at most leads in a province, and others may back it."""
        efforts = self._efforts_of(power, province)
        leaders = [(effort.origin, effort.alone) for effort in efforts]
        cases: list[tuple[float, list[float]]] = []
        if province in self.staying and self._power_at[province] == power:
            failing = self._failing[province]
            leaders.append((province, self.staying[province] - fsum(failing.values())))
            # A unit that tried to leave has no support, but against the unit that it went for.
            cases.append((fsum(chance for to, chance in failing.items() if to != coming_from), [0.0, 1.0]))
            if coming_from in failing:
                against = self._efforts_of(power, coming_from)
                charge = fsum(effort.alone for effort in against if effort.origin == province)
                cases.append((charge, _backed(province, against, fsum(each.alone for each in against), attacked)))
        led = fsum(chance for _, chance in leaders)
        cases += [(chance, _backed(leader, efforts, led, attacked)) for leader, chance in leaders if chance]
        total = fsum(chance for chance, _ in cases)
        chances = [max(0.0, 1 - total)] + [0.0] * max((len(case) - 1 for _, case in cases), default=0)
        for chance, case in cases:
            for strength, share in enumerate(case):
                chances[strength] += share * chance / max(1.0, total)
        return chances

    def _efforts_of(self, power: str, province: str) -> list[Effort]:
        return [effort for effort in self.efforts.get(province, ()) if self._power_at[effort.origin] == power]


def _backed(leader: str, efforts: Sequence[Effort], led: float, attacked: Collection[str]) -> list[float]:
    """The chance of each strength, given this leader. `led` is the chance that there is any."""
    chances = [0.0, 1.0]
    for origin, leads, supports in efforts:
        if supports and origin != leader and origin not in attacked:
            chances = one_more(chances, [supports / max(supports, led - leads)] * len(chances))
    return chances
