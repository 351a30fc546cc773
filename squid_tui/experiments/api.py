"""`squid_tui.run`: the `run` command for Python."""

import asyncio
import os
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from engine.errors import UsageError
from engine.models.failures import WARNING
from engine.records import SeatSpec
from squid_tui.experiments.design import find_design, seed_values, setting_values, varied_values
from squid_tui.experiments.options import Options
from squid_tui.experiments.runner import Runner
from squid_tui.sessions.agents import Function, agent_key
from squid_tui.sessions.config import store_path
from squid_tui.sessions.seating import SeatResolver

Who = str | Function


@dataclass(frozen=True)
class RunResult:
    """How a run's sessions stand, and what this call spent on them."""

    played: int
    already_stored: int
    unfinished: int
    # Ended sessions by status, those already stored included.
    statuses: dict[str, int]
    calls: int
    tokens: int
    # US dollars; None if any call had no known price.
    cost: float | None
    problems: list[str]


@dataclass(frozen=True)
class _Resolver(SeatResolver):
    functions: Mapping[str, SeatSpec] = field(default_factory=dict)

    def resolve(self, who: str) -> SeatSpec:
        return self.functions.get(who) or super().resolve(who)


def run(
    design: str | os.PathLike[str],
    seats: Who | Sequence[Who] = (),
    *,
    chairs: Mapping[str, Who] | None = None,
    settings: Mapping[str, Any] | None = None,
    seeds: int | str | Iterable[int] | None = None,
    repeats: int | None = None,
    population: Who | None = None,
    templates: str | os.PathLike[str] | None = None,
    api_base: str | None = None,
    params: Mapping[str, Any] | None = None,
    db: str | os.PathLike[str] | None = None,
    concurrency: int | None = None,
    max_cost: float | None = None,
    max_tokens: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    name: str | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    rotate: bool = False,
    retry_failed: bool = False,
) -> RunResult:
    """Plays what the store lacks of a game, a built-in design or a design file, as `squid-tui run` does.

    It returns when the run is over, also inside a running event loop, and warns if sessions are left unfinished.
    """
    functions: dict[str, Function] = {}

    def named(who: Who) -> str:
        if isinstance(who, str):
            return who
        if not isinstance(who, Function):
            raise UsageError("A seat is a text such as 'bot:random', or squid_tui.Function(name, function).")
        if functions.setdefault(who.spec.name, who) != who:
            raise UsageError(f"Two functions are named {who.name}; give each its own name.")
        return who.spec.name

    plain = seats if isinstance(seats, Sequence) and not isinstance(seats, str) else [seats]
    found = find_design(os.fspath(design))
    options = Options(
        seats=[*map(named, plain), *(f"{chair}={named(who)}" for chair, who in (chairs or {}).items())],
        settings=setting_values(found.game, settings or {}),
        seeds=None if seeds is None else seed_values(seeds),
        repeats=repeats,
        population=None if population is None else named(population),
        templates=None if templates is None else os.fspath(templates),
        concurrency=concurrency,
        max_cost=max_cost,
        max_tokens=max_tokens,
        workers=workers,
        scheduler=scheduler,
        name=name,
        vary=varied_values(vary or {}),
        rotate=rotate,
        retry_failed=retry_failed,
    )
    specs = {name: each.spec for name, each in functions.items()}
    batch = options.batch(found, _Resolver(found.game, api_base, params or {}, specs), store_path(db))
    notices: dict[str, None] = {}
    runner = options.runner(batch, notices.setdefault, {agent_key(each.spec): each for each in functions.values()})
    _run_apart(runner, store_path(db))
    for notice in notices:
        if notice.startswith(WARNING):
            warnings.warn(notice.removeprefix(WARNING), stacklevel=2)
    if runner.left:
        warnings.warn(f"{runner.left:,} sessions are left unfinished. {' '.join(runner.problems[:3])}", stacklevel=2)
    budget = runner.budget
    return RunResult(
        played=runner.played,
        already_stored=runner.found,
        unfinished=runner.left,
        statuses=dict(sum((result.statuses for result in runner.results), Counter[str]())),
        calls=budget.calls,
        tokens=budget.tokens,
        cost=None if budget.unpriced_calls else budget.cost,
        problems=runner.problems,
    )


def _run_apart(runner: Runner, store: Path) -> None:
    """In a thread and loop of its own, since a notebook's loop is running and waits for this call."""
    stop = Event()

    async def until_stopped() -> None:
        running = asyncio.create_task(runner.run(store))
        while not (running.done() or stop.is_set()):
            await asyncio.wait([running], timeout=0.1)
        running.cancel()
        await running

    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(asyncio.run, until_stopped()).result()
        finally:
            stop.set()
