"""The trained priorities: how much more or less than to the raider each centre is worth, and each risk."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from math import floor, fsum, ldexp
from operator import mul

from welfare_diplomacy.policies.learned.weights import ONE
from welfare_diplomacy.policies.tactics import FAR, Aims, Duty, Tuning, threats
from welfare_diplomacy.rules import Board, Position, Unit, UnitKind

_CENTRE_FEATURES = ("home", "danger", "cover", "owner", "neighbours")
PRIORITIES = (
    *(f"take_{name}" for name in _CENTRE_FEATURES),
    *("keep_home", "keep_danger", "keep_neighbours", "march_danger", "march_cover"),
    *("march", "support", "guard", "stake"),
    *("haste", "nearness", "pull_of_the_rest", "spring_prize", "spring_stake", "dislodgement"),
)
_RAIDER = Tuning()
# Fewer than the raider makes, which pays for the time that the forecast takes.
_PASSES = 1


def reweighed(aims: Aims, position: Position, power: str, priorities: Mapping[str, int]) -> Aims:
    def factor(name: str) -> float:
        return _power_of_two(priorities.get(name, 0) / ONE)

    def by_features(prefix: str, centre: str) -> float:
        return _power_of_two(fsum(map(mul, slopes[prefix], features[centre])) / ONE)

    def duty_factor(duty: Duty) -> float:
        if duty.province in aims.stakes:
            return factor("guard")
        return factor("support" if duty.beside else "march") * by_features("march", duty.province)

    features = _centre_features(position, power)
    slopes = {
        prefix: [priorities.get(f"{prefix}_{name}", 0) for name in _CENTRE_FEATURES]
        for prefix in ("take", "keep", "march")
    }
    worth = {centre: by_features("keep" if centre in aims.stakes else "take", centre) for centre in features}
    return Aims(
        aims.roads,
        [
            Duty(duty.province, duty.worth * worth[duty.province] * duty_factor(duty), duty.beside)
            for duty in aims.duties
        ],
        {key: prize * worth[key[1]] for key, prize in aims.prizes.items()},
        {centre: stake * worth[centre] * factor("stake") for centre, stake in aims.stakes.items()},
        Tuning(
            _decay(0.6, factor("haste")),
            _decay(0.9, factor("nearness")),
            _RAIDER.pull_of_the_rest * factor("pull_of_the_rest"),
            _RAIDER.spring_prize * factor("spring_prize"),
            _RAIDER.spring_stake * factor("spring_stake"),
            _RAIDER.dislodgement * factor("dislodgement"),
            _PASSES,
        ),
    )


def _centre_features(position: Position, power: str) -> dict[str, tuple[float, ...]]:
    """In the order of `_CENTRE_FEATURES`. Each runs from about −1 to 1."""
    board, owners = position.board, position.owners
    danger, cover = defaultdict[str, float](float), defaultdict[str, float](float)
    for other, units in position.units.items():
        totals = cover if other == power else danger
        for unit in units:
            for province, threat in threats(board, unit).items():
                totals[province] += threat
    features: dict[str, tuple[float, ...]] = {}
    for centre, neighbours in _neighbours(board).items():
        owned = len(position.centres[owners[centre]]) if centre in owners else 0
        features[centre] = (
            float(board.provinces[centre].home == power),
            min(danger[centre], 4) / 2 - 1,
            min(cover[centre], 2) - 1,
            min(owned, 10) / 5 - 1,
            2 * sum(owners.get(near) == power for near in neighbours) / len(neighbours) - 1,
        )
    return features


@lru_cache(maxsize=16)
def _neighbours(board: Board) -> dict[str, list[str]]:
    """The centres within a year's march of each centre, itself included."""
    return {
        centre: [near for near in board.centres if near in threats(board, Unit.at(UnitKind.ARMY, centre))]
        for centre in board.centres
    }


def _power_of_two(exponent: float) -> float:
    """A straight line between whole powers, since `**` may round differently on another machine."""
    return ldexp(1 + exponent - floor(exponent), floor(exponent))


def _decay(share: float, haste: float) -> tuple[float, ...]:
    """The powers of a share, whose odds have been divided by `haste`."""
    return tuple(accumulate([share / (share + (1 - share) * haste)] * FAR, mul, initial=1.0))
