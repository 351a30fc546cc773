"""Plays many sessions without a screen, and only those that the store lacks or has unfinished."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engine.asks import AnyAsk
from engine.condition import Condition
from engine.errors import SquidError, UsageError
from engine.models.failures import SeatDown
from engine.records import Ending
from engine.seats import Watcher
from engine.store.store import Store, StoreError
from squid_tui.seating import Seating, seats_id
from squid_tui.sessions import Cast, Plan, enter, play_session

MAX_SESSIONS = 1_000_000
# After this many interrupted sessions in a row, a seat's other sessions are left for a later run.
_PATIENCE = 3


@dataclass(frozen=True)
class Batch:
    cells: Sequence[tuple[Condition, Seating]]
    seeds: Sequence[int]
    repeats: int = 1

    def __post_init__(self) -> None:
        if len(self) > MAX_SESSIONS:
            raise UsageError(f"That makes {len(self):,} sessions, and one run may have {MAX_SESSIONS:,}.")

    def __len__(self) -> int:
        return len(self.cells) * len(self.seeds) * self.repeats

    def __iter__(self) -> Iterator[tuple[int, Plan]]:
        """Cells take turns, so that a provider's drift spreads over all of them."""
        for repeat in range(1, self.repeats + 1):
            for seed in self.seeds:
                for cell, (condition, seating) in enumerate(self.cells):
                    yield cell, Plan.new(condition, seating, seed, repeat)


@dataclass
class CellResult:
    statuses: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    found_in_store: int = 0
    failure: str | None = None

    def add(self, ending: Ending) -> None:
        self.statuses[ending.status] += 1
        self.failure = ending.problem or self.failure
        if ending.score is not None:
            self.scores.append(ending.score)


class Runner(Watcher):
    def __init__(self, batch: Batch, on_session: Callable[[], None], on_notice: Callable[[str], None]) -> None:
        self.batch = batch
        self.results = [CellResult() for _ in batch.cells]
        self._on_session = on_session
        self._on_notice = on_notice
        self._setbacks: Counter[str] = Counter()
        self._problems: set[str] = set()
        self._store_is_down = False

    @property
    def ended(self) -> int:
        return sum(result.statuses.total() for result in self.results)

    def retrying(self, ask: AnyAsk, notice: str) -> None:
        self._on_notice(notice)

    async def run(self, store_path: Path, concurrency: int) -> None:
        cast = Cast()
        try:
            await cast.open(seat for _, seating in self.batch.cells for seat in seating.seats.values())
            with Store(store_path) as store:
                plans = iter(self.batch)
                async with asyncio.TaskGroup() as workers:
                    for _ in range(concurrency):
                        workers.create_task(self._work(plans, store, cast))
        finally:
            await cast.close()

    async def _work(self, plans: Iterator[tuple[int, Plan]], store: Store, cast: Cast) -> None:
        for cell, plan in plans:
            if self._store_is_down:
                return
            seats = seats_id(plan.header.seats)
            try:
                if ending := await asyncio.to_thread(store.run_ending, plan.run_key):
                    self.results[cell].found_in_store += 1
                elif self._setbacks[seats] >= _PATIENCE:
                    continue
                else:
                    ending = await play_session(store, await enter(store, plan, plan.run_key), cast, self)
                    self._setbacks[seats] = 0
            except SquidError as error:
                self._setbacks[seats] += _PATIENCE if isinstance(error, SeatDown) else 1
                self._store_is_down |= isinstance(error, StoreError)
                if str(error) not in self._problems:
                    self._problems.add(str(error))
                    self._on_notice(str(error))
                continue
            self.results[cell].add(ending)
            self._on_session()
