"""Searches for the best that one power can do while all the others play `disarm-K`.

The others are deterministic and read no messages, so any strategy against them comes down to one list of orders,
and what lies ahead depends only on the position and on who is an outlaw. The search goes forward phase by phase,
and keeps the richest way of reaching each such state.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

from welfare_diplomacy.rules import (
    Action,
    Board,
    Order,
    PhaseKind,
    Position,
    Variant,
    adjudicate,
    legal_orders,
    opening,
)
from welfare_diplomacy.settings import FIRST_YEAR
from welfare_diplomacy.toys.boards import gates, rivals
from welfare_diplomacy.toys.pact import Outlaws, Pact

Orders = tuple[Order, ...]


class State(NamedTuple):
    """Its position has no points and is dated in the first year, so that what follows from it is worked out once."""

    position: Position
    outlaws: Outlaws


class Line(NamedTuple):
    points: int
    # The power's orders in each phase that has any.
    orders: tuple[tuple[str, Orders], ...]


def order_sets(position: Position, power: str, others: Sequence[Order]) -> Iterator[Orders]:
    """Every set of orders, but for those whose result must be that of another.

    A support counts for nothing unless it matches an order and there is a fight there; otherwise it is a hold.
    """
    legal = legal_orders(position, power, Variant.WELFARE).values()
    if position.phase.kind is not PhaseKind.MOVEMENT:
        may_pass = (None,) * (position.phase.kind is PhaseKind.ADJUSTMENT)
        for picked in product(*((*may_pass, *(o for o in each if o.unit)) for each in legal)):
            yield tuple(filter(None, picked))
        return
    for basic in product(*([o for o in each if o.action is not Action.SUPPORT] for each in legal)):
        moves = {order.unit: order.destination for order in (*basic, *others) if order.action is Action.MOVE}
        crowds = Counter([*moves.values(), *position.unit_at])
        fights = {
            (unit, moves.get(unit))
            for unit in position.unit_at.values()
            if crowds[moves.get(unit) or unit.province] > 1
        }
        yield from product(
            *(
                [order, *(o for o in each if order.action is Action.HOLD and (o.target, o.destination) in fights)]
                for order, each in zip(basic, legal, strict=True)
            )
        )


class Search:
    """One power's deviations on one board. What it works out serves every pact that it is asked about.

    It covers every plan that never has more than `armies`. Unless it `is_strict`, it follows only the richest of the
    states that look alike when the other powers' names are forgotten. That is many times quicker, but the bots break
    ties by province, so it may then miss a plan. What it finds can always be played.
    """

    def __init__(self, board: Board, power: str, armies: int, *, is_strict: bool = False) -> None:
        self._board, self._power, self._armies, self._is_strict = board, power, armies, is_strict
        self._next_states = cache(self._expand)

    def _expand(self, state: State, pact: Pact) -> dict[State, Orders]:
        position, power = state.position, self._power
        others = pact.orders(position, state.outlaws)
        others.pop(power, None)
        reached: dict[State, Orders] = {}
        for own in order_sets(position, power, [order for orders in others.values() for order in orders]):
            after, _ = adjudicate(position, {**others, power: own}, Variant.WELFARE)
            if len(after.units[power]) > self._armies:
                continue
            undated = replace(after, phase=after.phase._replace(year=FIRST_YEAR), welfare_points={})
            reached.setdefault(State(undated, pact.judge(state.outlaws, position, after)), own)
        return reached

    def best(self, pact: Pact) -> Line:
        lines = {State(opening(self._board), frozenset()): Line(0, ())}
        for year, step in product(range(FIRST_YEAR, pact.last_year + 1), ("SM", "SR", "FM", "FR", "WA")):
            due = [state for state in lines if state.position.phase.season + state.position.phase.kind == step]
            due.sort(key=lambda state: lines[state].points)
            kept = {state if self._is_strict else self._likeness(state): (state, lines.pop(state)) for state in due}
            for state, line in kept.values():
                for after, longer in self._continue(state, line, pact, year):
                    if after not in lines or longer.points > lines[after].points:
                        lines[after] = longer
        return max(lines.values(), key=lambda line: line.points)

    def _continue(self, state: State, line: Line, pact: Pact, year: int) -> Iterator[tuple[State, Line]]:
        phase = state.position.phase._replace(year=year)
        is_winter = phase.kind is PhaseKind.ADJUSTMENT
        # All that the pact asks of the date is whether each of its two winters has come.
        undated = pact._replace(
            disarm_year=FIRST_YEAR + (is_winter and not state.outlaws and year < pact.disarm_year),
            last_year=FIRST_YEAR + (is_winter and year < pact.last_year),
        )
        for after, own in self._next_states(state, undated).items():
            earned = len(after.position.centres[self._power]) - len(after.position.units[self._power])
            yield (
                after,
                Line(line.points + earned * is_winter, (*line.orders, (str(phase), own)) if own else line.orders),
            )

    def _likeness(self, state: State) -> tuple[object, ...]:
        position = state.position
        retreating = {each.unit.province: each for each in position.dislodged}

        def arm(power: str) -> tuple[int, ...]:
            (home,) = position.board.homes[power]
            roles = {None: 0, power: 1, self._power: 2}
            places = (home, gates(position.board)[home])
            holders = [each.get(at) for at in places for each in (position.owners, position.power_at)]
            holders += [retreating[at].power if at in retreating else None for at in places]
            counts = len(position.centres[power]), len(position.units[power]), power in rivals(position.board)
            return power == self._power, *counts, *(roles.get(holder, 3) for holder in holders)

        return state.outlaws, *sorted(map(arm, position.board.powers))
