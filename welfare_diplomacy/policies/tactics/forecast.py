"""Guesses how hard the other side will fight for each province, from how it has been playing."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import fsum
from typing import NamedTuple, Protocol

from welfare_diplomacy.policies.situation import Deed, Situation
from welfare_diplomacy.rules import Action, Result, Season, Unit

# How much more a skilled player cares for a province than for an empty one that is no centre.
_DRAW_OF_A_CENTRE = {Season.SPRING: 4.0, Season.FALL: 10.0}
_DRAW_OF_A_UNIT = 1.0
# What a power last tried from a province, it often tries again.
_DRAW_OF_HABIT = 2.0
# A centre at stake keeps the unit in it more strongly than it draws one from next door.
_ROOTEDNESS = 2
# Each time that a unit has stood its ground, this much is left of the hope that it will leave by itself.
_AFTER_A_STAND = 0.15


class Manner(NamedTuple):
    """A power's recent orders, as shares."""

    moving: float
    helping: float
    skill: float
    """How far its units work together: supports that matched an order, against those that did not."""


# A power is taken for a fair player until it shows otherwise. The guess counts for as much as two orders.
_GUESS = Manner(moving=0.6, helping=0.3, skill=0.8)
_GUESS_WEIGHT = 2
# Random play matches a support now and then, but a good player's is hardly ever void.
_VOID_WEIGHT = 3


def manners(situation: Situation) -> dict[str, Manner]:
    deeds = [deed for past in situation.past for deed in past.deeds()]
    return {power: _manner([deed for deed in deeds if deed.power == power]) for power in situation.position.units}


def _manner(deeds: Sequence[Deed]) -> Manner:
    moves = sum(deed.order.action is Action.MOVE for deed in deeds)
    void = sum(deed.result is Result.VOID for deed in deeds)
    helps = sum(deed.order.target is not None for deed in deeds) - void
    return Manner(
        moving=(moves + _GUESS.moving * _GUESS_WEIGHT) / (len(deeds) + _GUESS_WEIGHT),
        helping=(helps + _GUESS.helping * _GUESS_WEIGHT) / (len(deeds) + _GUESS_WEIGHT),
        skill=(helps + _GUESS.skill * _GUESS_WEIGHT) / (helps + _VOID_WEIGHT * void + _GUESS_WEIGHT),
    )


def _stands(deeds: Sequence[Deed]) -> list[tuple[str, str]]:
    """The power and province of each unit that stayed where it was, and turned an attack back."""
    bounced = {deed.scene for deed in deeds if deed.result is Result.BOUNCED}
    return [(d.power, d.origin) for d in deeds if d.order.action is not Action.MOVE and d.origin in bounced]


class Effort(NamedTuple):
    """One unit's chances of adding to the strength in a province next to it."""

    origin: str
    alone: float
    behind_another: float


class AnyForecast(Protocol):
    staying: dict[str, float]
    """An opponent's province to the chance that it stays there."""
    efforts: dict[str, list[Effort]]
    """A province to the opponents next to it."""

    def strengths(self, province: str, attacked: Collection[str] = (), coming_from: str | None = None) -> list[float]:
        """The chance of each strength, from 0, that opponents bring to a province. The attacked give no support."""


class Forecast:
    """By rules of thumb, which take no account of battles head to head."""

    def __init__(self, situation: Situation, side: Collection[str]) -> None:
        position = self._position = situation.position
        self._side = side
        self._habits = {deed.origin: deed for past in situation.past for deed in past.deeds()}
        self._stands = Counter(stand for past in situation.past for stand in _stands(list(past.deeds())))
        reach = position.board.reach
        self._in_reach = {near for power in side for unit in position.units[power] for near in reach[unit]}
        self.staying: dict[str, float] = {}
        self.efforts: dict[str, list[Effort]] = {}
        for power, manner in manners(situation).items():
            if power not in side:
                for unit in position.units[power]:
                    self._foresee(power, unit, manner)

    def _foresee(self, power: str, unit: Unit, manner: Manner) -> None:
        here = unit.province
        draws = {near: self._draw(power, near, manner) for near in sorted(self._position.board.reach[unit])}
        habit = self._habits.get(here)
        if habit and habit.power == power and habit.scene in draws:
            draws[habit.scene] *= 1 + _DRAW_OF_HABIT * manner.skill
        total = fsum(draws.values())
        moving = manner.moving * total / (total + _ROOTEDNESS * (self._draw(power, here, manner) - 1))
        moving *= _AFTER_A_STAND ** self._stands[power, here]
        self.staying[here] = 1 - moving
        for near, draw in draws.items():
            share = draw / total
            effort = Effort(here, moving * share, (moving + manner.helping) * manner.skill * share)
            self.efforts.setdefault(near, []).append(effort)

    def _draw(self, power: str, province: str, manner: Manner) -> float:
        position = self._position
        is_at_stake = position.board.provinces[province].is_centre and (
            position.owners.get(province) != power or province in self._in_reach
        )
        centre = _DRAW_OF_A_CENTRE[position.phase.season] * is_at_stake
        return 1 + manner.skill * (centre + _DRAW_OF_A_UNIT * (position.power_at.get(province) in self._side))

    def strengths(self, province: str, attacked: Collection[str] = (), coming_from: str | None = None) -> list[float]:
        staying = self.staying.get(province, 0.0)
        chances = [1 - staying, staying]
        for origin, alone, behind_another in self.efforts.get(province, ()):
            joins = [alone, *[0.0 if origin in attacked else behind_another] * (len(chances) - 1)]
            chances = one_more(chances, joins)
        return chances


def one_more(chances: Sequence[float], joins: Sequence[float]) -> list[float]:
    """The chances of each strength once another unit has joined in, with its own chance at each strength."""
    after = [*chances, 0.0]
    for strength, (chance, join) in enumerate(zip(chances, joins, strict=True)):
        after[strength] -= chance * join
        after[strength + 1] += chance * join
    return after
