"""Finds a side's orders for a movement phase, by changing a few units' tasks at a time."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations

from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics.duties import MARGIN, Aims, Piece, Postings
from welfare_diplomacy.policies.tactics.forecast import AnyForecast, Forecast
from welfare_diplomacy.policies.tactics.plans import Judge, Plan, Task
from welfare_diplomacy.rules import Action, Order, Position, Season, Unit, UnitKind, province_of
from welfare_diplomacy.rules.chains import routes_from

# A step weighs one unit's task in one plan.
STEPS = 24_000
_MOST_BACKERS = 3

Whim = Callable[[Unit, str], float]
"""A little worth for a unit's ending in a location, to vary the choice among plans that are nearly as good."""


def manoeuvre(
    situation: Situation, aims: Aims, whim: Whim, forecast: AnyForecast | None = None
) -> dict[str, tuple[Order, ...]]:
    """An order for every unit of each power of the side."""
    position, tuning = situation.position, aims.tuning
    forecast = forecast or Forecast(situation, tuple(aims.roads))
    is_fall = position.phase.season is Season.FALL
    stakes = {province: stake * (1 if is_fall else tuning.spring_stake) for province, stake in aims.stakes.items()}
    pieces = [Piece(power, unit) for power in aims.roads for unit in position.units[power]]
    postings = Postings(aims, pieces, position.phase.season)

    def task(piece: Piece, location: str, fleets: tuple[str, ...] = ()) -> Task:
        to = province_of(location)
        worth = postings.worth(piece, Unit.at(piece.unit.kind, location)) + whim(piece.unit, location)
        worth += aims.prizes.get((piece.power, to), 0) * (1 if is_fall else tuning.spring_prize)
        worth += forecast.staying.get(to, 0) * (tuning.dislodgement + stakes.get(to, 0))
        return Task(to, location, worth, fleets=fleets)

    holds = {piece.unit.province: task(piece, piece.unit.location) for piece in pieces}
    options = {
        piece.unit.province: sorted(
            (holds[piece.unit.province], *(task(piece, *way) for way in _ways(position, aims, piece))),
            key=lambda each: -each.worth,
        )
        for piece in pieces
    }
    plan = _Search(position, Judge(forecast, holds, stakes, tuning.dislodgement), holds, options).best(tuning.passes)
    return {power: tuple(_order(position, plan, unit) for unit in position.units[power]) for power in aims.roads}


def _ways(position: Position, aims: Aims, piece: Piece) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Where a piece may go, and over which of its side's fleets."""
    board, closed = position.board, aims.roads[piece.power].closed
    yield from ((near, ()) for near in board.moves[piece.unit] if province_of(near) not in closed)
    if piece.unit.kind is UnitKind.ARMY:
        origin, linked = piece.unit.province, position.fleets_in_reach.get(piece.unit.province, ())
        fleets = frozenset(sea for sea in linked if position.power_at[sea] in aims.roads)
        for shore, seas in routes_from(board, fleets, origin).items():
            if shore not in closed and shore not in board.reach[piece.unit]:
                for spare in sorted(seas):
                    if shore in routes_from(board, seas - {spare}, origin):
                        seas -= {spare}
                yield shore, tuple(sorted(seas))


class _Search:
    def __init__(self, position: Position, judge: Judge, holds: Plan, options: Mapping[str, list[Task]]) -> None:
        self._judge, self._holds, self._options = judge, holds, options
        self._helpers: dict[str, list[str]] = {}
        for unit in holds:
            for near in position.board.reach[position.unit_at[unit]]:
                if judge.is_contested(near):
                    self._helpers.setdefault(near, []).append(unit)
        self._plan = dict(holds)

    def best(self, passes: int) -> Plan:
        value, steps = self._judge.value(self._plan), 0
        # Every unit's best task comes before any unit's second best, in case the steps run out.
        ranked = [(rank, unit, task) for unit, tasks in self._options.items() for rank, task in enumerate(tasks)]
        ranked.sort(key=lambda each: each[0])
        for _ in range(passes):
            is_improving = False
            for _, unit, task in ranked:
                for plan in self._variations(unit, task):
                    steps += len(plan)
                    if steps > STEPS:
                        return self._plan
                    if (tried := self._judge.value(plan)) > value + MARGIN:
                        self._plan, value, is_improving = plan, tried, True
            if not is_improving:
                break
        return self._plan

    def _variations(self, unit: str, task: Task) -> Iterator[Plan]:
        """The plan with this task in it: alone, and with each small group of supporters."""
        current, holds = self._plan, self._holds
        change = {unit: task} | {sea: holds[sea]._replace(carries=unit) for sea in task.fleets}
        is_new = any(current[each] != part for each, part in change.items())
        helpers = [each for each in self._helpers.get(task.to, ()) if each not in change]
        free = [each for each in helpers if current[each].backs != task.to]
        if not is_new or self._judge.is_contested(task.to) or not self._is_idle(unit, task):
            for count in range(0 if is_new else 1, _MOST_BACKERS + 1):
                for group in combinations(free, count):
                    yield self._changed(current, change | {each: holds[each]._replace(backs=task.to) for each in group})

    def _is_idle(self, unit: str, task: Task) -> bool:
        """A quiet move to a worse place can gain nothing, unless the unit's present task costs something."""
        now = self._plan[unit]
        return task.worth < now.worth and not (self._judge.is_contested(now.to) or now.to in self._plan or now.fleets)

    def _changed(self, current: Plan, change: Plan) -> Plan:
        """Units whose place or fleets the change takes go to the best place left."""
        plan = current | change
        settled = {task.to: unit for unit, task in change.items()}
        while displaced := next(
            (
                unit
                for unit, task in plan.items()
                if settled.get(task.to, unit) != unit
                or (task.fleets and any(plan[s].carries != unit for s in task.fleets))
            ),
            None,
        ):
            taken = {task.to for unit, task in plan.items() if unit != displaced}
            left = [task for task in self._options[displaced] if task.to not in taken and not task.fleets]
            left = [task for task in left if task.to == displaced or plan.get(task.to, task).to != displaced]
            if not left and displaced in settled:
                break
            plan[displaced] = left[0] if left else self._holds[displaced]
            settled[plan[displaced].to] = displaced
        return plan


def _order(position: Position, plan: Plan, unit: Unit) -> Order:
    task = plan[unit.province]
    if task.to != unit.province:
        return Order(Action.MOVE, unit, None, task.location, via_convoy=bool(task.fleets))
    for other, its in plan.items():
        if unit.province in its.fleets:
            return Order(Action.CONVOY, unit, position.unit_at[other], its.to)
        if its.to == task.backs:
            return Order(Action.SUPPORT, unit, position.unit_at[other], None if its.to == other else its.to)
    return Order(Action.HOLD, unit)
