"""What the command and the Python API lay over a design, and the runner that they then share."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from math import inf
from pathlib import Path
from typing import Any

from engine.errors import UsageError, quoted
from engine.settings import Setting, whole_number
from squid_tui.experiments.batch import Batch
from squid_tui.experiments.budget import Budget
from squid_tui.experiments.crossing import cross, with_seats
from squid_tui.experiments.design import MAX_REPEATS, TEMPLATES, Design
from squid_tui.experiments.local_executor import LocalExecutor
from squid_tui.experiments.runner import Executor, Notify, Runner
from squid_tui.sessions.agents import Agents, agent_key, loaded_agents
from squid_tui.sessions.seating import SeatResolver
from squid_tui.sessions.toml_files import blaming

MAX_WORKERS = 256
MAX_CONCURRENCY = 1000
CONCURRENCY = 4
MAX_NAME_CHARS = 80


def checked_cost(name: str, given: float | str | None) -> float | None:
    if given is None:
        return None
    with suppress(ValueError):
        if 0 < (cost := float(str(given).strip().removeprefix("$"))) < inf:
            return cost
    raise UsageError(f"{name} cannot be {quoted(str(given))}; use US dollars above 0, such as 2.50.")


@dataclass(frozen=True)
class Options:
    """Numbers may be as typed, and are checked when used. None leaves a thing to the design, or to its default."""

    seats: Sequence[str]
    settings: Mapping[str, Sequence[str]]
    seeds: Sequence[int] | None
    repeats: int | str | None
    population: str | None
    templates: str | None
    concurrency: int | str | None
    max_cost: float | str | None
    max_tokens: int | str | None
    workers: int | str | None
    scheduler: str | None
    name: str | None
    vary: Mapping[str, Sequence[Any]]
    rotate: bool
    retry_failed: bool
    # How a message names an option: as a flag, or as an argument.
    as_flags: bool = False

    def batch(self, design: Design, resolver: SeatResolver, store: Path) -> Batch:
        if design.is_study and design.path:
            from squid_tui.study.twins import check_unchanged

            check_unchanged(design.path, store)
        fixed = {*resolver.params, *([TEMPLATES] if self.templates else [])}
        if both := sorted(fixed & {*self.vary}):
            raise UsageError(f"{both[0]} is given one value and is also varied; leave out one of the two.")
        laid_over = replace(
            with_seats(design, self.seats),
            settings={**design.settings, **self.settings},
            seeds=self.seeds or design.seeds,
            repeats=self._count("repeats", MAX_REPEATS) or design.repeats,
            population=self.population or design.population,
            templates=self.templates or design.templates,
            vary={**{key: values for key, values in design.vary.items() if key not in fixed}, **self.vary},
            rotate=self.rotate or design.rotate,
        )
        # A fault is the file's only if nothing was laid over it.
        with blaming(design.path) if design.path and design.seats and laid_over == design else nullcontext():
            return replace(cross(laid_over, resolver), retry_failed=self.retry_failed)

    def runner(self, batch: Batch, notify: Notify, functions: Agents) -> Runner:
        seated = set(map(agent_key, batch.seats))
        agents = {key: agent for key, agent in {**loaded_agents(), **functions}.items() if key in seated}
        workers = self._count("workers", MAX_WORKERS)
        concurrency = self._count("concurrency", MAX_CONCURRENCY) or CONCURRENCY * (workers or 1)
        budget = Budget(checked_cost(self._name("max_cost"), self.max_cost), self._count("max_tokens", 10**15))
        return Runner(batch, self._executor(workers, agents), budget, concurrency, notify, self._run_name())

    def _name(self, option: str) -> str:
        return f"--{option.replace('_', '-')}" if self.as_flags else option

    def _run_name(self) -> str | None:
        if self.name is None:
            return None
        name = str(self.name).strip()
        if not 0 < len(name) <= MAX_NAME_CHARS or "," in name or not name.isprintable():
            rule = f"use 1 to {MAX_NAME_CHARS} characters on one line, without a comma"
            raise UsageError(f"{self._name('name')} cannot be {quoted(name)}; {rule}.")
        return name

    def _count(self, option: str, most: int) -> int | None:
        if (given := getattr(self, option)) is None:
            return None
        count: int = Setting(self._name(option), None, whole_number(1, most), "").parse(str(given))
        return count

    def _executor(self, workers: int | None, agents: Agents) -> Executor:
        if workers and self.scheduler:
            raise UsageError(
                f"Give {self._name('workers')} for this machine or {self._name('scheduler')} for a cluster, not both."
            )
        if not (workers or self.scheduler):
            return LocalExecutor(agents)
        if find_spec("distributed") is None:
            raise UsageError("Workers need Dask. Install the extra `cluster`, with pip install '.[cluster]'.")
        from squid_tui.experiments.cluster.executor import Cluster

        return Cluster(agents, workers, self.scheduler)
