"""A side's orders for one movement phase, and what they can be expected to bring."""

from collections.abc import Mapping
from math import fsum, inf
from typing import NamedTuple

from welfare_diplomacy.policies.tactics.forecast import AnyForecast, one_more


class Task(NamedTuple):
    """One unit's part in a plan. A unit is named by the province that it starts in."""

    to: str
    """The province where it means to end."""
    location: str
    worth: float
    """Of ending there."""
    backs: str | None = None
    """It stays, and supports whichever unit of the side means to end in this province."""
    fleets: tuple[str, ...] = ()
    """It goes by convoy over these seas."""
    carries: str | None = None
    """It stays, and convoys this army."""


Plan = dict[str, Task]


class Odds(NamedTuple):
    win: float
    lose: float
    """The rest is a standoff."""


class Judge:
    """Treats each province as a separate fight, which is nearly true and far quicker than adjudicating."""

    def __init__(self, forecast: AnyForecast, holds: Plan, stakes: Mapping[str, float], dislodgement: float) -> None:
        self._dislodgement = dislodgement
        self._forecast = forecast
        self._holds = holds
        self._stakes = stakes
        self._fronts = {
            province: [effort.origin for effort in forecast.efforts.get(province, ())]
            for province in (*forecast.efforts, *forecast.staying)
        }
        self._exposed = [
            (province, stake, 1 - forecast.strengths(province)[0])
            for province, stake in stakes.items()
            if province in forecast.efforts and province not in forecast.staying
        ]
        self._known: dict[tuple[str, tuple[str, ...], tuple[str, ...], str | None], Odds] = {}

    def is_contested(self, province: str) -> bool:
        return province in self._fronts

    def value(self, plan: Plan) -> float:
        """The expected worth; minus infinity if the side's units would get in each other's way."""
        heading = {task.to: unit for unit, task in plan.items()}
        if len(heading) < len(plan):
            return -inf
        backers: dict[str, tuple[str, ...]] = {}
        for unit, task in plan.items():
            if task.backs:
                backers[task.backs] = (*backers.get(task.backs, ()), unit)
        odds = {
            to: self._odds(to, backers.get(to, ()), tuple([near for near in self._fronts[to] if near in heading]), unit)
            for to, unit in heading.items()
            if to in self._fronts
        }

        total, failing = 0.0, {}
        for unit, task in plan.items():
            hold = self._holds[unit].worth
            if task.to == unit:
                total += hold - (odds[unit].lose * self._dislodgement if unit in odds else 0)
                continue
            arrives = self._arrival(unit, plan, odds)
            if arrives is None:
                return -inf
            total += arrives * task.worth + (1 - arrives) * hold
            if arrives < 1 and unit in self._fronts:
                failing[unit] = 1 - arrives
                total -= (1 - arrives) * self._odds(unit, (), ()).lose * self._dislodgement
        for province, stake, entered in self._exposed:
            if province in odds:
                total -= stake * odds[province].lose
            elif province in failing:
                back = failing[province]
                total -= stake * (back * self._odds(province, (), ()).lose + (1 - back) * entered)
            else:
                total -= stake * entered
        return total

    def _arrival(self, unit: str, plan: Plan, odds: Mapping[str, Odds]) -> float | None:
        """A unit gets in only if each of its side ahead of it does. None for a ring or a broken convoy."""
        chance, here = 1.0, unit
        while here in plan:
            task = plan[here]
            for sea in task.fleets:
                if plan[sea].carries != here:
                    return None
                chance *= 1 - odds[sea].lose if sea in odds else 1
            here = task.to
            if here == unit:
                return None
            if here in odds:
                chance *= odds[here].win
        return chance

    def _odds(
        self, province: str, backers: tuple[str, ...], attacked: tuple[str, ...], unit: str | None = None
    ) -> Odds:
        # Where a unit comes from matters only if it may meet the occupant head to head.
        coming_from = unit if province in self._forecast.staying else None
        key = (province, backers, attacked, coming_from)
        if key not in self._known:
            ours = [0.0, 1.0]
            for backer in backers:
                uncut = 1.0
                for origin, attacks, _ in self._forecast.efforts.get(backer, ()):
                    uncut *= 1 if origin == province else 1 - attacks
                ours = one_more(ours, [uncut] * len(ours))
            theirs = self._forecast.strengths(province, attacked, coming_from)
            self._known[key] = Odds(
                fsum(chance * fsum(theirs[:strength]) for strength, chance in enumerate(ours)),
                fsum(chance * fsum(theirs[strength + 1 :]) for strength, chance in enumerate(ours)),
            )
        return self._known[key]
