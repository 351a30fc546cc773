"""Hands a run's sessions to Dask: to workers started here, or to a cluster that is running."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pkgutil import resolve_name
from typing import Any
from uuid import uuid4

import dask.config
import msgspec
from distributed import Client, KilledWorker, LocalCluster
from distributed.client import FutureCancelledError

from engine.errors import Interruption, UsageError, quoted
from engine.journal import Commit
from engine.records import Ending, SeatSpec
from engine.store.store import Store
from squid_tui import __version__
from squid_tui.experiments.budget import Budget
from squid_tui.experiments.cluster import worker
from squid_tui.experiments.cluster.messages import Letter, Mailbox, Trouble
from squid_tui.experiments.cluster.writer import Writer
from squid_tui.experiments.runner import ExecutorDown
from squid_tui.sessions.agents import Agents
from squid_tui.sessions.plans import Plan

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


class Cluster:
    def __init__(self, agents: Agents, workers: int | None, scheduler: str | None) -> None:
        self._agents, self._local_workers, self._scheduler = agents, workers, scheduler
        self._run = f"squid-{uuid4().hex}"
        self._load: Counter[str] = Counter()

    @asynccontextmanager
    async def opened(self, seats: list[SeatSpec], budget: Budget, notify: Callable[[str], None]) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            self._client = await self._connect(stack)
            self._writer = Writer(self._client, budget, notify)
            inbox = await Mailbox.named(self._run, self._client, Letter)
            self._serving = asyncio.create_task(self._writer.serve(inbox))
            try:
                await self._prepare(seats, notify)
                yield
            finally:
                self._serving.cancel()
                await asyncio.gather(self._serving, return_exceptions=True)
                with suppress(OSError, RuntimeError):
                    await self._writer.hang_up()
                    await inbox.close()

    async def _connect(self, stack: AsyncExitStack) -> Any:
        log = logging.getLogger("distributed")
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL + 1)
        # Its profiler samples every waiting session's thread, a hundred times a second.
        stack.enter_context(dask.config.set({"distributed.worker.profile.enabled": False}))
        address = self._scheduler or await stack.enter_async_context(
            LocalCluster(
                n_workers=self._local_workers,
                threads_per_worker=1,
                memory_limit=0,
                # Left to itself, Dask listens on every interface.
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL + 1,
                preload=[worker.__name__],
                asynchronous=True,
            )
        )
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, asynchronous=True, set_as_default=False)
            return await stack.enter_async_context(client)
        except (OSError, ValueError):
            raise UsageError(
                f"No Dask scheduler answers at {quoted(str(address))}. Start one with `dask scheduler`, and give the "
                "address that it prints, such as tcp://HOST:8786."
            ) from None

    async def _prepare(self, seats: list[SeatSpec], notify: Callable[[str], None]) -> None:
        if not await self._workers():
            notify(f"The cluster has no worker yet; waiting up to {_WORKER_SECONDS} s for one.")
            with suppress(TimeoutError):
                await self._client.wait_for_workers(1, _WORKER_SECONDS)
        releases = await self._client.run(resolve_name, "squid_tui:__version__", on_error="return")
        if not releases:
            raise UsageError(f"The cluster has no worker. Start some with `dask worker {self._scheduler}`.")
        for address, release in releases.items():
            if release != __version__:
                raise UsageError(f"The worker at {address} lacks squid-tui {__version__}. Install that release on all.")
        models = msgspec.json.encode(list({seat.endpoint: seat for seat in seats if seat.kind == "model"}.values()))
        await asyncio.gather(*(self._submit(worker.prepare, models, address) for address in releases))

    async def _workers(self) -> list[str]:
        return list(await self._client.nthreads())

    async def play(self, store: Store, plan: Plan, commit: Commit) -> Ending:
        session = msgspec.json.encode((plan.header, plan.condition.record))
        try:
            # Dask takes a worker whose sessions all wait for idle, so it would not spread them.
            address = min(await self._workers(), key=self._load.__getitem__, default="")
        except (OSError, RuntimeError):
            raise _lost() from None
        self._load[address] += 1
        self._writer.lend(plan.header.id, store, commit)
        try:
            ending: Ending = await self._submit(worker.play_task, session, address)
            return ending
        finally:
            self._load[address] -= 1
            self._writer.take_back(plan.header.id)

    async def _submit(self, task: Callable[..., object], argument: bytes, address: str) -> Any:
        if self._serving.done():
            raise _lost()
        place = {"workers": [address], "allow_other_workers": True} if address else {}
        future = self._client.submit(task, self._run, argument, self._agents, pure=False, **place)
        outcome = asyncio.ensure_future(future)
        try:
            await asyncio.wait([outcome, self._serving], return_when=asyncio.FIRST_COMPLETED)
            if not outcome.done():
                raise _lost()
            result = outcome.result()
        except KilledWorker:
            raise Interruption("A session's workers died several times over. See whether they lack memory.") from None
        except FutureCancelledError:
            raise _lost() from None
        finally:
            outcome.cancel()
        if isinstance(result, Trouble):
            raise result.error()
        return result


def _lost() -> ExecutorDown:
    return ExecutorDown("The connection to the Dask scheduler is lost. Every answer that reached this run is saved.")
