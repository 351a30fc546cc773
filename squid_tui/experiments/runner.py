"""Plays many sessions without a screen, and only those that the store lacks or has unfinished."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Protocol

from msgspec.structs import replace

from engine.errors import Interruption, SquidError, UsageError
from engine.journal import Commit
from engine.models.failures import WARNING, SeatDown, SeatSilent
from engine.records import Ending, Failure, SeatSpec
from engine.seats import seats_id
from engine.store.marks import discard_reasons, name_sessions
from engine.store.search_index import update_index
from engine.store.store import Store, StoreError
from squid_tui.experiments.batch import Batch
from squid_tui.experiments.budget import Budget, CapReached
from squid_tui.experiments.claims import Claims
from squid_tui.experiments.progress import RunProgress
from squid_tui.experiments.retries import stored_plays
from squid_tui.sessions.agent_seat import AgentError
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import enter

# After this many interrupted sessions in a row, the rest of their cell, or of their seat, is left for a later run.
_PATIENCE = 3
_POLL_SECONDS = 0.5
# Sessions that start together stay in step, and each call then waits while all the others are prepared and read.
_STAGGER_SECONDS = 0.015

Job = tuple[int, Plan]
Notify = Callable[[str], None]


class ExecutorDown(Interruption):
    """No session can be played there any more."""


class Executor(Protocol):
    """Where sessions are played: this process, or a cluster."""

    def opened(self, seats: list[SeatSpec], budget: Budget, notify: Notify) -> AbstractAsyncContextManager[object]: ...

    async def play(self, store: Store, plan: Plan, commit: Commit) -> Ending: ...


@dataclass
class CellResult:
    # The player's. A session that is found in the store may have been played for another seat at its table.
    chairs: list[str]
    statuses: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    # The first problem of each kind that failed a session.
    failures: dict[Failure | None, str] = field(default_factory=dict)

    def add(self, ending: Ending) -> None:
        self.statuses[ending.status] += 1
        if ending.status == "failed":
            self.failures.setdefault(ending.failure, ending.problem or "")
        score = fmean(ending.scores[chair] for chair in self.chairs) if ending.scores else ending.score
        if score is not None:
            self.scores.append(score)


def _is_filed_elsewhere(store: Store, session: str, plan: Plan) -> bool:
    chairs = plan.header.player_chairs
    if len(chairs) == len(plan.header.seats):
        return False
    return any(header.player_chairs != chairs for header, _ in store.sessions(among=[session]))


class Runner:
    def __init__(
        self,
        batch: Batch,
        executor: Executor,
        budget: Budget,
        concurrency: int,
        notify: Notify,
        name: str | None = None,
    ) -> None:
        self.batch, self.budget, self.name = batch, budget, name
        self.results = [CellResult(cell.player_chairs) for cell in batch.cells]
        self.played = self.found = 0
        # How many failed sessions it set out to play again.
        self.retries = 0
        # The ids of all that it has played or found.
        self.sessions: set[str] = set()
        # What left sessions unfinished, each said once.
        self.problems: list[str] = []
        self._executor, self._concurrency, self._notify = executor, concurrency, notify
        # By a cell's place, and by the id of a table's seats.
        self._setbacks: Counter[int | str] = Counter()
        self._interrupted: dict[str, list[Job]] = defaultdict(list)
        self._second_tries: list[Job] = []
        self._elsewhere: list[Job] = []
        self._has_stopped = False
        self._progress = RunProgress()

    @property
    def left(self) -> int:
        return len(self.batch) - self.played - self.found

    @property
    def seconds_left(self) -> float | None:
        return self._progress.seconds_for(self.left)

    async def run(self, store_path: Path) -> None:
        await asyncio.to_thread(self.budget.check_prices, self.batch.seats)
        async with self._executor.opened(self.batch.seats, self.budget, self._notify):
            with Store(store_path) as store:
                claims = Claims(store_path)
                try:
                    await self._play_all(store, claims)
                finally:
                    claims.tidy()
                if self.budget.calls:
                    # It only makes `list --search` quicker, which also does this if need be.
                    with suppress(SquidError):
                        await asyncio.to_thread(update_index, store, self.sessions)

    async def _play_all(self, store: Store, claims: Claims) -> None:
        instead = await asyncio.to_thread(self._count_stored, store)
        # Bots first: a table of them never waits, and would hold up the clock of a call in flight.
        for has_models in (False, True):
            places = [place for place, cell in enumerate(self.batch.cells) if bool(cell.models) == has_models]
            self._progress = RunProgress()
            missing = ((cell, instead.get(plan.run_key, plan)) for cell, plan in self.batch.plans(places))
            stagger = min(_STAGGER_SECONDS, 1 / self._concurrency) if has_models and places else 0
            await self._play_each(((cell, plan) for cell, plan in missing if plan), store, claims, stagger)
        # A session that met passing trouble gets a second try, if its seat has finished another since.
        await self._play_each(self._second_tries.copy(), store, claims)
        if self._elsewhere and not self._has_stopped:
            self._notify(f"Waiting for {len(self._elsewhere):,} sessions that another run has taken.")
        while self._elsewhere and not self._has_stopped:
            waiting, self._elsewhere = self._elsewhere, []
            await asyncio.sleep(_POLL_SECONDS)
            await self._play_each(waiting, store, claims)

    def _count_stored(self, store: Store) -> dict[str, Plan | None]:
        """By the run key of each session that has ended: its retry if one is due, else None."""
        instead: dict[str, Plan | None] = {}
        stored, filed_elsewhere = [], 0
        for cell, plan in self.batch.plans(range(len(self.batch.cells))):
            sessions, result = stored_plays(store, plan, retry_failed=self.batch.retry_failed)
            stored += sessions
            if isinstance(result, Ending):
                instead[plan.run_key] = None
                if _is_filed_elsewhere(store, sessions[0], plan):
                    # Format 1 kept only that other seat's score.
                    result, filed_elsewhere = replace(result, score=None), filed_elsewhere + 1
                self.results[cell].add(result)
                self.found += 1
            elif sessions:
                instead[plan.run_key] = result
                self.retries += 1
        self._label(store, stored)
        if filed_elsewhere:
            self._notify(
                f"{WARNING}{filed_elsewhere:,} of these sessions were played before, with another seat as their "
                "`player`. Reports file them under that seat; `compare --by seat` counts every chair."
            )
        if discarded := len(discard_reasons(store).keys() & stored):
            undo = "`squid-tui store discard --undo` brings them back"
            self._notify(f"{WARNING}{discarded:,} of these sessions are discarded, and count in no figure; {undo}.")
        return instead

    def _label(self, store: Store, sessions: Collection[str]) -> None:
        self.sessions.update(sessions)
        if self.name and sessions:
            name_sessions(store, self.name, sessions)

    async def _play_each(self, jobs: Iterable[Job], store: Store, claims: Claims, stagger: float = 0) -> None:
        queue = iter(jobs)
        try:
            async with asyncio.TaskGroup() as workers:
                for place in range(self._concurrency):
                    workers.create_task(self._work(queue, store, claims, place * stagger))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def _work(self, jobs: Iterator[Job], store: Store, claims: Claims, delay: float) -> None:
        await asyncio.sleep(delay)
        for cell, plan in jobs:
            if self._has_stopped:
                return
            if max(self._setbacks[cell], self._setbacks[seats := seats_id(plan.header.seats)]) >= _PATIENCE:
                continue
            try:
                if self.budget.reached and self.batch.cells[cell].models:
                    raise CapReached(self.budget.reached)
                if claims.take(plan.run_key):
                    self.results[cell].add(await self._play(plan, store, claims))
                    self._setbacks[cell] = self._setbacks[seats] = 0
                    self._second_tries += self._interrupted.pop(seats, [])
                else:
                    self._elsewhere.append((cell, plan))
            except SquidError as error:
                blamed = seats if isinstance(error, SeatDown | SeatSilent) else cell
                if not isinstance(error, AgentError):
                    self._setbacks[blamed] += _PATIENCE if isinstance(error, SeatDown | UsageError) else 1
                    self._interrupted[seats].append((cell, plan))
                self._has_stopped |= isinstance(error, StoreError | CapReached | ExecutorDown)
                if str(error) not in self.problems:
                    self.problems.append(str(error))
                    self._notify(str(error))

    async def _play(self, plan: Plan, store: Store, claims: Claims) -> Ending:
        ending, run_key = None, plan.run_key
        try:
            entered = await enter(store, plan, run_key)
            stored = entered.header
            # On a second try it is this run's own plan that the store has.
            is_new = not entered.is_stored and stored.id not in self.sessions
            self.sessions.add(stored.id)
            if self.name:
                await asyncio.to_thread(self._label, store, [stored.id])
            # Another run may have finished it since this one began.
            if not is_new and (ended := await asyncio.to_thread(store.ended_run, run_key)):
                self.found, ending = self.found + 1, ended[1]
                return ending
            # It goes on under this command's keys, limits and prices, and the labels that it began with.
            seats = {chair: replace(seat, label=stored.seats[chair].label) for chair, seat in plan.header.seats.items()}
            plan = Plan(plan.condition, replace(stored, seats=seats), is_stored=not is_new)
            commit = self._progress.watching(plan, store.committer(stored.id), is_new=is_new)
            ending = await self._executor.play(store, plan, commit)
            self.played += 1
            return ending
        finally:
            claims.release(run_key, has_ended=ending is not None)
