"""The `disarm-K` policy: what it does in peace, and whom it counts as having broken the peace."""

from typing import NamedTuple

from welfare_diplomacy.rules import Action, Board, Order, PhaseKind, Position
from welfare_diplomacy.toys.boards import gates, rivals
from welfare_diplomacy.toys.punishment import punishing_orders

Outlaws = frozenset[str]


class Pact(NamedTuple):
    """Each power takes its neutral, keeps one army, and disbands it in the winter of `disarm_year`."""

    disarm_year: int
    last_year: int
    # Whose a shared neutral is; by default the first of its rivals.
    favoured: str | None = None

    def share(self, board: Board, power: str) -> tuple[str, ...]:
        """The power's home, then its neutral if it is due one."""
        (home,), claimants = board.homes[power], rivals(board)
        yields = power in claimants and power != (self.favoured or claimants[0])
        return (home,) if yields else (home, gates(board)[home])

    def judge(self, outlaws: Outlaws, before: Position, after: Position) -> Outlaws:
        """The outlaws once a phase has been played. Nobody is ever forgiven."""
        if outlaws:
            return outlaws | _thieves(outlaws, before, after)
        due = int(before.phase.year < self.disarm_year)
        return frozenset(
            power
            for power, units in after.units.items()
            if any(unit.province not in self.share(after.board, power) for unit in units)
            or (before.phase.kind is PhaseKind.ADJUSTMENT and len(units) != due)
        )

    def orders(self, position: Position, outlaws: Outlaws) -> dict[str, list[Order]]:
        """For every power but the outlaws. Each bot works out all of it, and gives its own part."""
        lawful = [power for power in position.board.powers if power not in outlaws]
        is_at_war = _are_at_large(outlaws, position)
        if position.phase.kind is PhaseKind.ADJUSTMENT and not (is_at_war and position.phase.year < self.last_year):
            disarms = outlaws or position.phase.year >= self.disarm_year
            return {p: [Order(Action.DISBAND, unit) for unit in position.units[p] if disarms] for p in lawful}
        if is_at_war:
            return punishing_orders(position, lawful)
        return {power: self._settle(position, power) for power in lawful}

    def _settle(self, position: Position, power: str) -> list[Order]:
        goal = self.share(position.board, power)[-1]
        return [
            Order(Action.HOLD, unit)
            if goal in position.owners or goal in position.unit_at
            else Order(Action.MOVE, unit, None, goal)
            for unit in position.units[power]
        ]


def _are_at_large(outlaws: Outlaws, position: Position) -> bool:
    return any(position.centres[power] for power in outlaws)


def _thieves(outlaws: Outlaws, before: Position, after: Position) -> Outlaws:
    """Those who took a centre from a power that kept the pact. While a war lasts, neutrals are fair game."""
    guarded = gates(before.board) if _are_at_large(outlaws, before) else before.board.centres
    robbed = (centre for centre in guarded if before.owners.get(centre) not in (None, after.owners.get(centre)))
    return frozenset(after.owners[centre] for centre in robbed if before.owners[centre] not in outlaws)
