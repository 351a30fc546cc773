"""Guesses how hard the other side will fight for each province, from how it has been playing."""

from collections.abc import Collection, Sequence
from math import fsum
from typing import NamedTuple

from welfare_diplomacy.policies.situation import Deed, Situation
from welfare_diplomacy.rules import Action, Result, Season, Unit

# How much more a skilled player cares for a province than for an empty one that is no centre.
_DRAW_OF_A_CENTRE = {Season.SPRING: 4.0, Season.FALL: 10.0}
_DRAW_OF_A_UNIT = 1.0
# An order that left its unit where it was is often given again.
_DRAW_OF_HABIT = 2.0


class Manner(NamedTuple):
    """A power's recent orders, as shares. Each starts from a guess worth a few orders."""

    moving: float
    helping: float
    skill: float
    """How far its units work together: supports that matched an order, against those that did not."""


def _manner(deeds: Sequence[Deed]) -> Manner:
    moves = sum(deed.order.action is Action.MOVE for deed in deeds)
    void = sum(deed.result is Result.VOID for deed in deeds)
    helps = sum(deed.order.target is not None for deed in deeds) - void
    return Manner(
        moving=(moves + 1.2) / (len(deeds) + 2),
        helping=(helps + 0.6) / (len(deeds) + 2),
        skill=(helps + 1.6) / (helps + 3 * void + 2),
    )


class _Effort(NamedTuple):
    """One unit's chances of adding to the strength in a province next to it."""

    origin: str
    alone: float
    behind_another: float


class Forecast:
    def __init__(self, situation: Situation, side: Collection[str]) -> None:
        position = self._position = situation.position
        phases = [list(past.deeds()) for past in situation.past]
        deeds = [deed for phase in phases for deed in phase]
        self._side = side
        self._habits = {deed.origin: deed for deed in next(filter(None, reversed(phases)), [])}
        self._in_reach = {
            near for power in side for unit in position.units[power] for near in position.board.reach[unit]
        }
        self.manners = {
            power: _manner([deed for deed in deeds if deed.power == power])
            for power in position.board.powers
            if power not in side
        }
        self.staying: dict[str, float] = {}
        """An opponent's province to the chance that it stays there."""
        self.efforts: dict[str, list[_Effort]] = {}
        if position.phase.season in _DRAW_OF_A_CENTRE:
            for power, manner in self.manners.items():
                for unit in position.units[power]:
                    self._foresee(power, unit, manner)

    def _foresee(self, power: str, unit: Unit, manner: Manner) -> None:
        here = unit.province
        draws = {near: self._draw(power, near, manner) for near in sorted(self._position.board.reach[unit])}
        habit = self._habits.get(here)
        if habit and habit.power == power and habit.scene in draws:
            draws[habit.scene] *= 1 + _DRAW_OF_HABIT * manner.skill
        total = fsum(draws.values())
        tie = self._draw(power, here, manner) - 1
        moving = manner.moving * total / (total + 2 * tie)
        self.staying[here] = 1 - moving
        for near, draw in draws.items():
            share = draw / total
            effort = _Effort(here, moving * share, (moving + manner.helping) * manner.skill * share)
            self.efforts.setdefault(near, []).append(effort)

    def _draw(self, power: str, province: str, manner: Manner) -> float:
        position = self._position
        is_at_stake = position.board.provinces[province].is_centre and (
            position.owners.get(province) != power or province in self._in_reach
        )
        centre = _DRAW_OF_A_CENTRE[position.phase.season] * is_at_stake
        return 1 + manner.skill * (centre + _DRAW_OF_A_UNIT * (position.power_at.get(province) in self._side))

    def strengths(self, province: str, attacked: Collection[str] = ()) -> list[float]:
        """The chance of each strength, from 0, that opponents bring to a province. The attacked give no support."""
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
