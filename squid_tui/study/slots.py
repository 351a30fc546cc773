"""A study's slots. Each is a list of games; together they balance conditions, their order, and seeds."""

import secrets
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from squid_tui.study.definition import Study


class AssignedGame(NamedTuple):
    condition: str
    seed: int


def williams_square(size: int) -> list[list[int]]:
    """Orders in which each item takes each place, and follows each other item, equally often (Williams, 1949)."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]
    rows = [[(item + shift) % size for item in first] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 and size > 1 else rows


def arms(study: Study) -> list[list[str]]:
    """The orders of conditions that a participant may be given."""
    names = list(study.conditions)
    if study.file.study.design == "between":
        return [[name] for name in names]
    return [[names[item] for item in row] for row in williams_square(len(names))]


def assigned_games(study: Study, slot: int) -> list[AssignedGame]:
    """One slot of each arm makes a block, and a block shares its seeds, so every condition meets the same ones."""
    orders, seeds = arms(study), study.seeds
    block, arm = divmod(slot // study.table_size, len(orders))
    order, stride = orders[arm], len(seeds) // study.sessions
    return [
        AssignedGame(order[place % len(order)], seeds[(block + place * stride) % len(seeds)])
        for place in range(study.sessions)
    ]


def next_slot(study: Study, held: Sequence[int], *, pilot: bool) -> int | None:
    """The first free slot of the emptiest arm. Ties go by lot, so that nobody can foresee an assignment.

    With tables, an arm takes a whole table's people in a row, so that those who come together meet in one lobby.
    """
    count, size = len(arms(study)), study.table_size
    filled = Counter(slot // size % count for slot in held)
    places = max(held, default=0) + (count + 1) * size if pilot else study.file.study.participants

    def rank(slot: int) -> tuple[int, ...]:
        block, arm = divmod(slot // size, count)
        return filled[arm] % size == 0, filled[arm], block, slot % size

    ranks = {slot: rank(slot) for slot in set(range(places)) - set(held)}
    best = min(ranks.values(), default=None)
    return secrets.choice([slot for slot, each in ranks.items() if each == best]) if best else None
