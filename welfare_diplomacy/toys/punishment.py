"""How the powers that kept the pact take an outlaw's centres, as one army.

Homes touch only their neutrals, so whoever fills the neutrals has shut every outlaw in.
"""

from collections.abc import Sequence

from welfare_diplomacy.rules import Action, Order, PhaseKind, Position, Unit, UnitKind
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
        # By neutral, a unit that can step out into it. One that is capturing a home stays there.
        self._rear = {gate: at for at, gate in self._gates.items() if at in self._ours and at not in self._wanted}
        self._idle = [at for at in self._neutrals if at in self._ours]
        self._plan = {at: Order(Action.HOLD, unit) for at, unit in self._ours.items()}
        # By province, the unit that is moving there.
        self._movers: dict[str, Unit] = {}

    def orders(self) -> dict[str, Order]:
        gaps = sorted((at for at in self._neutrals if at not in self._ours), key=self._urgency)
        for gap in gaps:
            if gap in self._rear:
                self._move(self._rear[gap], gap)
        if held := [gap for gap in gaps if gap in self._enemies]:
            self._dislodge(held)
            self._defend()
        else:
            self._enter_homes()
        for gap in gaps:
            if gap not in self._movers and gap not in held and self._is_key(gap):
                self._advance(gap, must_be_followed=bool(held))
        if attacks := [gap for gap in gaps if gap in self._movers]:
            self._support(attacks[0], len(self._idle))
        for gate, at in self._rear.items():
            if self._stays(gate):
                self._plan[at] = Order(Action.SUPPORT, self._ours[at], self._ours[gate])
        return self._plan

    def _urgency(self, gap: str) -> tuple[bool, bool]:
        """First those that would let a unit out of its home, then those that lead to an outlaw's."""
        return gap not in self._rear, all(self._gates.get(centre) != gap for centre in self._wanted)

    def _is_key(self, neutral: str) -> bool:
        """Whether an outlaw owns it or a home behind it."""
        return any(neutral == self._gates.get(centre, centre) for centre in self._wanted)

    def _stays(self, at: str) -> bool:
        return at in self._ours and self._plan[at].action is not Action.MOVE

    def _dislodge(self, held: Sequence[str]) -> None:
        for gap in held:
            if gap not in self._movers and len(self._idle) > 1:
                self._advance(gap, must_be_followed=False)
            # Each other enemy in the neutrals can cancel one support, so this many cannot fail.
            self._support(gap, len(held))

    def _defend(self) -> None:
        """A unit with none behind it would be the easiest to dislodge."""
        for at in self._neutrals:
            helpers = [each for each in self._idle if each != at]
            if helpers and self._stays(at) and at not in self._rear:
                self._idle.remove(helpers[0])
                self._plan[helpers[0]] = Order(Action.SUPPORT, self._ours[helpers[0]], self._ours[at])

    def _enter_homes(self) -> None:
        for home, gate in self._gates.items():
            if home in self._wanted and home not in self._position.unit_at and gate in self._idle:
                self._lead(gate, home)
                if gate in self._wanted and gate not in self._movers:
                    self._advance(gate, must_be_followed=False)

    def _advance(self, to: str, *, must_be_followed: bool) -> None:
        """Sends a unit of the front, if one can be spared. One with none behind it leaves a gap."""
        followed = [at for at in self._idle if at in self._rear]
        others = [at for at in self._idle if not (must_be_followed or self._is_key(at))]
        if followed or others:
            self._lead((followed or others)[0], to)

    def _lead(self, at: str, to: str) -> None:
        self._idle.remove(at)
        self._move(at, to)
        if at in self._rear:
            self._move(self._rear[at], at)

    def _move(self, at: str, to: str) -> None:
        self._plan[at] = Order(Action.MOVE, self._ours[at], None, to)
        self._movers[to] = self._ours[at]

    def _support(self, to: str, count: int) -> None:
        if to in self._movers:
            for at in sorted(self._idle, key=lambda each: each in self._rear)[:count]:
                self._idle.remove(at)
                self._plan[at] = Order(Action.SUPPORT, self._ours[at], self._movers[to], to)
