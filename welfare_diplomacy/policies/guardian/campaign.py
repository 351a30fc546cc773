"""The guardians' common plan. Each works all of it out from its own view, and plays its part."""

from collections.abc import Mapping
from functools import lru_cache
from math import fsum

from engine.dice import Dice
from welfare_diplomacy.policies.guardian.verdict import Verdict, can_return, judge
from welfare_diplomacy.policies.guardian.titles import quota
from welfare_diplomacy.policies.prosocial import prosocial_orders
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics import FAR, Aims, Duty, Roads, falls_missed, manoeuvre, muster, retreat
from welfare_diplomacy.rules import Order, PhaseKind, Season, Unit, Variant

_HOME = 1.3
_IN_TRUST = 0.7
_MARK = 0.6
_GUARD = 0.6
_THREAT = (1.0, 0.6, 0.3)
_WHIM = 0.03
_MARKS = 1
_LOSS = -100
_MARCH = 4
_GUARD_FROM = 0.0
_STAKE = 1.0
_SUPPORTERS = 1
# The session's seed is in no view, and all guardians must draw alike.
_DICE = Dice(0)


def guardian_orders(situation: Situation, power: str) -> tuple[Order, ...]:
    position, verdict = situation.position, _judge(situation)
    is_first_year = situation.years_left == situation.years
    if is_first_year and position.phase.kind is PhaseKind.MOVEMENT and not verdict.outlaws:
        return prosocial_orders(position, power, situation.variant)
    side = verdict.allies if verdict.outlaws and power in verdict.allies else (power,)
    return _plan(situation, side)[power]


_judge = lru_cache(maxsize=16)(judge)


@lru_cache(maxsize=64)
def _plan(situation: Situation, side: tuple[str, ...]) -> Mapping[str, tuple[Order, ...]]:
    position, aims = situation.position, _aims(situation, _judge(situation), side)

    def whim(unit: Unit, location: str) -> float:
        return _WHIM * _DICE.uniform("bot:guardian", str(position.phase), str(unit), location)

    def gain(duty: Duty, moves: int) -> float:
        in_time = 1 + falls_missed(moves, Season.SPRING) < situation.years_left
        is_near = moves <= _MARCH if duty.beside else moves < FAR
        return 10 * duty.worth / (2 + moves) if in_time and is_near else 0

    match position.phase.kind:
        case PhaseKind.MOVEMENT:
            return manoeuvre(situation, aims, whim)
        case PhaseKind.RETREAT:
            return retreat(position, aims)
        case PhaseKind.ADJUSTMENT:
            return muster(position, situation.variant, aims, gain, thrifty=situation.variant is Variant.WELFARE)


def _aims(situation: Situation, verdict: Verdict, side: tuple[str, ...]) -> Aims:
    position = situation.position
    board, owners, title = position.board, position.owners, verdict.titles
    outlaws = [power for power in verdict.outlaws if power not in side]
    foes = [unit for power in outlaws for unit in position.units[power]]
    open_roads = Roads(board)
    duties, prizes, stakes = [], {}, {}
    closed: dict[str, set[str]] = {power: set() for power in side}
    for centre in board.centres:
        owner, rightful = owners.get(centre), title.get(centre)
        worth = _HOME if board.provinces[centre].home else 1
        threat = fsum(
            _THREAT[moves] for unit in foes if (moves := open_roads.moves(unit).get(centre, FAR)) < len(_THREAT)
        )
        is_stolen = owner in outlaws and owner != rightful
        for power in side:
            if power not in (owner, rightful) and not is_stolen:
                closed[power].add(centre)
        if owner in side:
            stakes[centre] = worth * _STAKE
            if threat > _GUARD_FROM and position.phase.kind is not PhaseKind.ADJUSTMENT:
                duties.append(Duty(centre, _GUARD * min(1, threat), beside=True))
        returns = rightful in side and owner != rightful and can_return(position, rightful)
        if returns:
            prizes[rightful, centre] = worth if is_stolen or not owner else worth * 0.5
            duties.append(Duty(centre, prizes[rightful, centre], powers=(rightful,)))
        if is_stolen and (rightful in side or not can_return(position, rightful)):
            trustees = tuple(
                p for p in side if p != rightful and (foes or verdict.profits[p] + 1 < verdict.profits[owner])
            )
            prizes |= {(power, centre): worth * _IN_TRUST for power in trustees}
            if not returns:
                duties.append(Duty(centre, worth * _IN_TRUST, powers=trustees))
    for unit in foes:
        o = position.power_at[unit.province]
        if (
            position.welfare_points[o]
            + len(position.centres[o]) * situation.years_left
            - quota(board, o) * situation.years
            < _LOSS
        ):
            continue
        if any(open_roads.moves(unit).get(c, FAR) <= 2 for c in board.centres if title.get(c) in side):
            duties += [Duty(unit.province, _MARK, beside=True)] * _MARKS
    return Aims({power: Roads(board, frozenset(closed[power])) for power in side}, duties, prizes, stakes)
