"""The `raider` policy: take every centre that can be had, and under `welfare` keep only the units that pay."""

from math import fsum
from typing import Literal

from engine.dice import Dice
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics import (
    FAR,
    Aims,
    Duty,
    Forecast,
    Roads,
    falls_missed,
    manoeuvre,
    muster,
    retreat,
)
from welfare_diplomacy.rules import Action, Order, PhaseKind, Season, Unit, Variant

Stance = Literal["fighting", "collecting"] | None
"""Whether to keep every unit or none; None leaves it to the raider."""

# Worth is counted in centres. Taking a home centre also stops its owner from building there,
_HOME_OF_ANOTHER = 1.1
# and losing one's own does the same.
_OWN_HOME = 1.3
# How much of a threat an opponent's unit is to a centre, by the moves between them.
_THREAT = (1.0, 0.6, 0.3)
# Each unit of threat takes this much off the chance of winning a centre.
_RESISTANCE = 0.4
_SUPPORT = 0.45
_GUARD = 0.7
# Enough to settle near ties, so that an opponent cannot count on the same move twice.
_WHIM = 0.03


def raider_orders(situation: Situation, power: str, dice: Dice, stance: Stance = None) -> tuple[Order, ...]:
    position = situation.position
    if position.phase.kind is PhaseKind.ADJUSTMENT:
        return _winter(situation, power, stance)
    if position.phase.kind is PhaseKind.RETREAT:
        return retreat(position, _aims(situation, power))[power]

    def whim(unit: Unit, location: str) -> float:
        return _WHIM * dice.uniform("bot:raider", str(position.phase), str(unit), location)

    return manoeuvre(situation, _aims(situation, power), whim)[power]


def _aims(situation: Situation, power: str) -> Aims:
    position = situation.position
    board, roads = position.board, Roads(position.board)
    manners = Forecast(situation, (power,)).manners
    duties, prizes, stakes = [], {}, {}
    for centre in board.centres:
        threat = fsum(
            _THREAT[moves] * manner.skill
            for other, manner in manners.items()
            for unit in position.units[other]
            if (moves := roads.moves(unit).get(centre, FAR)) < len(_THREAT)
        )
        home, owner = board.provinces[centre].home, position.owners.get(centre)
        worth = _OWN_HOME if home == power else _HOME_OF_ANOTHER if home and home == owner else 1
        if owner == power:
            stakes[centre] = worth
            if threat:
                duties.append(Duty(centre, worth * _GUARD * min(1, threat)))
        else:
            prizes[power, centre] = worth
            duties.append(Duty(centre, worth / (1 + _RESISTANCE * threat)))
            if threat:
                duties.append(Duty(centre, worth * _SUPPORT * min(1, threat), beside=True))
    return Aims({power: roads}, duties, prizes, stakes)


def _winter(situation: Situation, power: str, stance: Stance) -> tuple[Order, ...]:
    position, is_welfare = situation.position, situation.variant is Variant.WELFARE
    if is_welfare and stance == "collecting":
        return tuple(Order(Action.DISBAND, unit) for unit in position.units[power])
    thrifty = is_welfare and stance is None

    def points(duty: Duty, moves: int) -> float:
        """A centre pays in each winter after it is won, and the unit costs a point in each winter before."""
        winters = 1 + falls_missed(moves, Season.SPRING)
        return duty.worth * max(0, situation.years_left - winters) - winters - moves / FAR

    def promise(duty: Duty, moves: int) -> float:
        return duty.worth * (moves < FAR) / (2 + moves)

    aims = _aims(situation, power)
    return muster(position, situation.variant, aims, points if thrifty else promise, thrifty=thrifty)[power]
