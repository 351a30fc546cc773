"""How the powers that kept the pact take an outlaw's centres, as one army.

Homes touch only their neutrals, so whoever fills the neutrals has shut every outlaw in.
"""

from collections.abc import Sequence
from itertools import cycle

from welfare_diplomacy.rules import Action, Order, PhaseKind, Position, Season, Unit, UnitKind
from welfare_diplomacy.toys.boards import gates


def punishing_orders(position: Position, lawful: Sequence[str]) -> dict[str, list[Order]]:
    if position.phase.kind is PhaseKind.ADJUSTMENT:
        return {power: _builds(position, power) for power in lawful}
    if position.phase.kind is PhaseKind.RETREAT:
        return _retreats(position, lawful)
    plan = _Campaign(position, lawful).orders()
    return {power: [plan[unit.province] for unit in position.units[power]] for power in lawful}


def _builds(position: Position, power: str) -> list[Order]:
    (home,), centres = position.board.homes[power], position.centres[power]
    may_build = home in centres and home not in position.unit_at and len(position.units[power]) < len(centres)
    return [Order(Action.BUILD, Unit.at(UnitKind.ARMY, home))] * may_build


def _retreats(position: Position, lawful: Sequence[str]) -> dict[str, list[Order]]:
    """To a neutral if one is free, and never to the home of another that kept the pact."""
    homes, taken = gates(position.board), set()
    orders: dict[str, list[Order]] = {power: [] for power in lawful}
    for power, unit, retreats in position.dislodged:
        if power not in orders:
            continue
        allies = set(lawful) - {power}
        free = [to for to in retreats if to not in taken and not (to in homes and position.owners[to] in allies)]
        refuge = min(free, key=lambda to: (to in homes, position.owners.get(to) in lawful), default=None)
        taken.add(refuge)
        orders[power].append(Order(Action.RETREAT, unit, None, refuge) if refuge else Order(Action.DISBAND, unit))
    return orders


class _Campaign:
    """One movement phase. Units in neutrals are the front, and those in homes the rear."""

    def __init__(self, position: Position, lawful: Sequence[str]) -> None:
        self._position, self._gates = position, gates(position.board)
        self._ours = {unit.province: unit for power in lawful for unit in position.units[power]}
        self._neutrals = [centre for centre in position.board.centres if centre not in self._gates]
        self._wanted = {centre for centre, owner in position.owners.items() if owner not in lawful}
        self._enemies = position.unit_at.keys() - self._ours.keys()
        self._idle = [at for at in self._neutrals if at in self._ours]
        # By neutral, a unit that can step out into it. One that is capturing a home stays there.
        self._rear = {gate: at for at, gate in self._gates.items() if at in self._ours and at not in self._wanted}
        # Where to, and from where.
        self._moves: dict[str, str] = {}

    def orders(self) -> dict[str, Order]:
        is_contested = not self._enemies.isdisjoint(self._neutrals)
        self._enter_homes(is_contested)
        self._fill_neutrals(is_contested)
        plan = {at: Order(Action.HOLD, unit) for at, unit in self._ours.items()}
        for to, at in self._moves.items():
            plan[at] = Order(Action.MOVE, self._ours[at], None, to)
        for gate, at in self._rear.items():
            if gate in self._idle:
                plan[at] = Order(Action.SUPPORT, self._ours[at], self._ours[gate])
        attacks = sorted((to for to in self._moves if to in self._neutrals), key=self._urgency)
        for at, to in zip(self._idle, cycle(attacks[:FOCUS]), strict=False):
            plan[at] = Order(Action.SUPPORT, self._ours[at], self._ours[self._moves[to]], to)
        return plan

    def _urgency(self, neutral: str) -> tuple[bool, ...]:
        behind = [home for home, gate in self._gates.items() if gate == neutral]
        f = (neutral in self._ours, neutral in self._enemies, neutral in self._wanted, not self._wanted.isdisjoint(behind), not self._enemies.isdisjoint(behind), neutral in self._rear)
        return (f[0], *(f[abs(i)] == (i < 0) for i in RANK))

    def _advance(self, at: str, to: str) -> None:
        self._idle.remove(at)
        self._moves[to] = at
        if at in self._rear:
            self._moves[at] = self._rear[at]

    def _enter_homes(self, is_contested: bool) -> None:
        for home, gate in self._gates.items():
            is_open = home in self._wanted and home not in self._position.unit_at
            if is_open and gate in self._idle and (not is_contested or (ENTER and self._position.phase.season is Season.FALL)):
                self._advance(gate, home)

    def _fill_neutrals(self, is_contested: bool) -> None:
        for to in sorted((at for at in self._neutrals if at not in self._ours), key=self._urgency):
            if to in self._rear:
                self._moves[to] = self._rear[to]
                continue
            # A unit with none to follow it leaves a gap, and so goes only where no enemy can use one.
            spare = [at for at in self._idle if at in self._rear] or [
                at for at in self._idle if len(self._idle) > BOLD * is_contested and not self._is_key(at)
            ]
            if spare and (self._is_key(to) or to in self._enemies):
                self._advance(spare[0], to)

    def _is_key(self, neutral: str) -> bool:
        """Whether an outlaw owns it or a home behind it."""
        return any(neutral == self._gates.get(centre, centre) for centre in self._wanted)


FOCUS, ENTER, BOLD, RANK = 1, True, 2, (1, 2)
