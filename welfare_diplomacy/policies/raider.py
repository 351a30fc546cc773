"""The `raider` policy: take every centre that can be had, and under `welfare` keep only the units that pay."""

from collections.abc import Mapping
from math import fsum

from engine.dice import Dice
from welfare_diplomacy.events import Exploiting
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics import (
    FAR,
    Aims,
    Duty,
    Roads,
    falls_missed,
    manners,
    manoeuvre,
    muster,
    retreat,
    threats,
)
from welfare_diplomacy.policies.tactics.forecast import AnyForecast
from welfare_diplomacy.policies.talk import Talk
from welfare_diplomacy.rules import Action, Order, Phase, PhaseKind, Position, Season, Unit, Variant

# Worth is counted in centres. Taking a home also stops its owner from building there,
_HOME_OF_ANOTHER = 1.1
# and losing one's own does the same.
_OWN_HOME = 1.3
# Each skilled unit at a centre takes about this share off the chance of winning it,
_RESISTANCE = 0.15
# and makes work for a second unit, in support.
_SUPPORT = 0.45
# A guard is worth less than a conquest, since the attack may never come.
_GUARD = 0.5
# The winters that a conquest lasts, at even odds, against opponents who take back one centre a year.
_TENURE = 2
# Enough to settle near ties, so that an opponent cannot count on the same move twice.
_WHIM = 0.03


def raider_orders(situation: Situation, power: str, dice: Dice, stance: Exploiting | None = None) -> tuple[Order, ...]:
    """In winter it keeps every unit while `fighting` and none while `collecting`. With no stance it chooses."""
    skills = opponent_skills(situation, power)
    return raid(situation, power, dice, stance, skills, raider_aims(situation.position, power, skills))


def opponent_skills(situation: Situation, power: str) -> dict[str, float]:
    return {other: manner.skill for other, manner in manners(situation).items() if other != power}


def raid(
    situation: Situation,
    power: str,
    dice: Dice,
    stance: Exploiting | None,
    skills: Mapping[str, float],
    aims: Aims,
    forecast: AnyForecast | None = None,
) -> tuple[Order, ...]:
    """The raider's way of pursuing these aims."""
    position = situation.position

    def whim(unit: Unit, location: str) -> float:
        return _WHIM * dice.uniform("bot:raider", str(position.phase), str(unit), location)

    if position.phase.kind is PhaseKind.MOVEMENT:
        return manoeuvre(situation, aims, whim, forecast)[power]
    if position.phase.kind is PhaseKind.RETREAT:
        return retreat(position, aims)[power]
    if situation.variant is not Variant.WELFARE or stance == "fighting":
        return muster(position, situation.variant, aims, _promise, thrifty=False)[power]
    if stance == "collecting":
        return tuple(Order(Action.DISBAND, unit) for unit in position.units[power])
    tenure = _tenure(situation, power, skills)

    def points(duty: Duty, moves: int) -> float:
        """A centre pays in each winter that it is held, and the unit costs a point in each winter before."""
        winters = 1 + falls_missed(moves, Season.SPRING)
        earned = duty.worth * min(tenure, situation.years_left - winters)
        return earned - winters - moves / FAR if moves < FAR else 0

    return muster(position, situation.variant, aims, points, thrifty=True)[power]


def raider_talk(talk: Talk) -> None:
    """It pledges to keep out of the very centres that it can reach, through the next fall."""
    position, power = talk.view.position, talk.view.power
    fall = Phase(position.phase.year + (position.phase.season is Season.WINTER), Season.FALL, PhaseKind.MOVEMENT)
    if fall.year > talk.view.settings.last_year:
        return
    in_reach = {place for unit in position.units[power] for place in position.board.reach[unit]}
    in_reach -= {place for each in talk.view.own_pledges for place in each.keep_out}
    for owner, centres in position.centres.items():
        if owner != power and (near := [centre for centre in centres if centre in in_reach]):
            talk.pledge(owner, keep_out=near, until=str(fall))


def raider_aims(position: Position, power: str, skills: Mapping[str, float]) -> Aims:
    board = position.board
    opponents = [(threats(board, unit), skill) for other, skill in skills.items() for unit in position.units[other]]
    duties, prizes, stakes = [], {}, {}
    for centre in board.centres:
        danger = fsum(near[centre] * skill for near, skill in opponents if centre in near)
        home, owner = board.provinces[centre].home, position.owners.get(centre)
        worth = _OWN_HOME if home == power else _HOME_OF_ANOTHER if home and home == owner else 1
        if owner == power:
            stakes[centre] = worth
            if danger:
                duties.append(Duty(centre, worth * _GUARD * min(1, danger)))
        else:
            prizes[power, centre] = worth
            duties.append(Duty(centre, worth / (1 + _RESISTANCE * danger)))
            if danger:
                duties.append(Duty(centre, worth * _SUPPORT * min(1, danger), beside=True))
    return Aims({power: Roads(board)}, duties, prizes, stakes)


def _promise(duty: Duty, moves: int) -> float:
    return duty.worth / (2 + moves) if moves < FAR else 0


def _tenure(situation: Situation, power: str, skills: Mapping[str, float]) -> float:
    """How many winters a conquest can be expected to last, going by what skilled opponents took this year."""
    units = situation.position.units
    lost = fsum(skills[each.gainer] ** 2 for past in situation.past for each in past.captures if each.loser == power)
    odds = len(units[power]) / (1 + fsum(len(units[other]) * skill for other, skill in skills.items()))
    return _TENURE * odds / lost if lost else situation.years_left
