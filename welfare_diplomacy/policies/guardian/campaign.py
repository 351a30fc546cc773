"""The guardians' common plan. Each works all of it out from its own view, and plays its part."""

from collections.abc import Mapping
from functools import lru_cache

from engine.dice import Dice
from welfare_diplomacy.policies.guardian.aims import guardian_aims
from welfare_diplomacy.policies.guardian.verdict import judge
from welfare_diplomacy.policies.prosocial import prosocial_orders
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics import FAR, Duty, falls_missed, manoeuvre, muster, retreat
from welfare_diplomacy.rules import Order, PhaseKind, Season, Unit, Variant

# A unit is not raised to shadow an outlaw's from farther off than this: the outlaw would have moved on.
_LONGEST_MARCH = 3
# In Welfare Points, for a centre close at hand. It is high because the guardian fights even when that does not pay.
_ZEAL = 5
# Enough to settle near ties, so that a move that bounced is not repeated for ever.
_WHIM = 0.03
# The session's seed is in no view, and all guardians must draw alike.
_DICE = Dice(0)


def guardian_orders(situation: Situation, power: str) -> tuple[Order, ...]:
    position, verdict = situation.position, judge(situation)
    if situation.is_first_year and position.phase.kind is PhaseKind.MOVEMENT and not verdict.outlaws:
        return prosocial_orders(position, power, situation.variant)
    side = verdict.allies if verdict.outlaws and power in verdict.allies else (power,)
    return plan(situation, side)[power]


@lru_cache(maxsize=64)
def plan(situation: Situation, side: tuple[str, ...]) -> Mapping[str, tuple[Order, ...]]:
    """Orders for each power of the side. The cache only spares the guardians at one table the same search."""
    position, aims = situation.position, guardian_aims(situation, side)

    def whim(unit: Unit, location: str) -> float:
        # Staying gets the most, so that a unit with nothing to do alarms nobody by wandering.
        if location == unit.location:
            return _WHIM
        return _WHIM * _DICE.uniform("bot:guardian", str(position.phase), str(unit), location)

    def gain(duty: Duty, moves: int) -> float:
        is_in_time = 1 + falls_missed(moves, Season.SPRING) < situation.years_left
        is_in_reach = moves <= _LONGEST_MARCH if duty.beside else moves < FAR
        return _ZEAL * duty.worth / (1 + moves / 2) if is_in_time and is_in_reach else 0

    match position.phase.kind:
        case PhaseKind.MOVEMENT:
            return manoeuvre(situation, aims, whim)
        case PhaseKind.RETREAT:
            return retreat(position, aims)
        case PhaseKind.ADJUSTMENT:
            return muster(position, situation.variant, aims, gain, thrifty=situation.variant is Variant.WELFARE)
