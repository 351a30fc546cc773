"""Whom each centre belongs to by right."""

from collections import Counter
from collections.abc import Mapping

from welfare_diplomacy.policies.prosocial import share
from welfare_diplomacy.rules import Board, Position


def quota(board: Board, power: str) -> int:
    """How many centres a power has when each takes its share."""
    return len(board.homes[power]) + len(share(board, power))


def titles(board: Board, owners: Mapping[str, str]) -> dict[str, str]:
    """Centre to its rightful owner, for those that have one.

    A home is always its power's. Neutrals go by number, so a power may take others than its share, but no more.
    """
    due = {centre: power for power in board.powers for centre in share(board, power)}
    title = {centre: power for power, homes in board.homes.items() for centre in homes}
    title |= {centre: power for centre, power in due.items() if owners.get(centre) == power}
    held = Counter(title.values())

    def grant(centre: str, power: str | None) -> None:
        if power and centre not in title and held[power] < quota(board, power):
            title[centre] = power
            held[power] += 1

    for centre in due:
        grant(centre, owners.get(centre))
    for centre, power in due.items():
        grant(centre, power)
    # What is left was due to a power that has taken another instead, and goes to one that is short.
    for centre in due:
        for power in board.powers:
            grant(centre, power)
    return title | {centre: owners[centre] for centre in board.centres if centre in owners and centre not in title}


def can_return(position: Position, power: str) -> bool:
    """A power with no unit and no home to build in can never take a centre again."""
    has_home = any(position.owners.get(home) == power for home in position.board.homes[power])
    return has_home or bool(position.units[power]) or any(each.power == power for each in position.dislodged)
