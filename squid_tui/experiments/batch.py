"""The sessions that a design asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from engine.condition import Condition
from engine.errors import UsageError
from engine.records import SeatSpec
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.seating import Seating

MAX_SESSIONS = 1_000_000


class Cell(NamedTuple):
    condition: Condition
    seating: Seating
    seeds: Sequence[int]

    @property
    def player_chairs(self) -> list[str]:
        return [chair for chair, seat in self.seating.seats.items() if seat.label == self.seating.player.label]

    @property
    def models(self) -> list[SeatSpec]:
        return [seat for seat in self.seating.seats.values() if seat.kind == "model"]


def check_size(sessions: int) -> None:
    if sessions > MAX_SESSIONS:
        raise UsageError(f"That makes {sessions:,} sessions, and one run may have {MAX_SESSIONS:,}.")


@dataclass(frozen=True)
class Batch:
    cells: Sequence[Cell]
    repeats: int = 1
    # Whether a session that had failed when the run began is played again.
    retry_failed: bool = False

    def __post_init__(self) -> None:
        check_size(len(self))

    def __len__(self) -> int:
        return sum(len(cell.seeds) for cell in self.cells) * self.repeats

    @property
    def seats(self) -> list[SeatSpec]:
        return [seat for cell in self.cells for seat in cell.seating.seats.values()]

    def plans(self, places: Sequence[int]) -> Iterator[tuple[int, Plan]]:
        """The sessions of these cells. Cells take turns, so that a provider's drift spreads over all of them."""
        for repeat in range(1, self.repeats + 1):
            for seeds in zip_longest(*(self.cells[place].seeds for place in places)):
                for place, seed in zip(places, seeds, strict=True):
                    if seed is not None:
                        yield place, Plan.new(self.cells[place].condition, self.cells[place].seating, seed, repeat)
