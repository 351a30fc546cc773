"""Starts and continues sessions: the one way into the engine's loop, for screens and batches alike."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable

from engine.condition import Condition
from engine.dice import Dice
from engine.journal import Commit
from engine.loop import play
from engine.models.client import Client
from engine.models.connect import open_client
from engine.models.failures import Health
from engine.models.pacing import Gate, Pacer
from engine.records import Ending, SeatSpec, SessionLog
from engine.seats import BotSeat, Seat, Watcher
from engine.store.store import Store
from squid_tui.sessions.agent_seat import AgentSeat
from squid_tui.sessions.agents import INSPECT, Agent, Agents, agent_key, is_agent, loaded_agents, not_supplied
from squid_tui.sessions.config import load_keys
from squid_tui.sessions.plans import Plan


class SeatFactory:
    """Turns resolved seats into live ones. Each model's client is opened once and shared."""

    def __init__(
        self,
        human_seat: Callable[[SeatSpec], Seat] | None = None,
        gate: Gate | None = None,
        agents: Agents | None = None,
    ) -> None:
        self._human_seat = human_seat
        self._gate = gate or Pacer()
        self._agents = agents or {}
        self._clients: dict[tuple[str | None, ...], Client] = {}
        self._health: dict[tuple[str | None, ...], Health] = defaultdict(Health)
        self._opening = asyncio.Lock()

    async def open(self, seats: Iterable[SeatSpec]) -> None:
        """A missing key or provider is found here, before anything is written."""
        async with self._opening:
            for spec in seats:
                if spec.name.startswith(INSPECT):
                    raise not_supplied(spec)
                if spec.kind == "model" and spec.endpoint not in self._clients:
                    load_keys()
                    self._clients[spec.endpoint] = await open_client(spec)
                elif is_agent(spec):
                    self._agent(spec)

    def _agent(self, spec: SeatSpec) -> Agent:
        if agent := self._agents.get(agent_key(spec)) or loaded_agents().get(agent_key(spec)):
            return agent
        raise not_supplied(spec)

    async def close(self) -> None:
        while self._clients:
            await self._clients.popitem()[1].close()

    def seat(self, spec: SeatSpec, condition: Condition, seed: int, gate: Gate | None = None) -> Seat:
        if is_agent(spec):
            return AgentSeat(spec, self._agent(spec), gate or self._gate)
        if spec.kind == "bot":
            return BotSeat(spec, condition.game.bots[spec.name].policy(condition.settings, Dice(seed)))
        if spec.kind == "model":
            return self.model_seat(spec, gate)
        assert self._human_seat, "only a screen can seat a person"
        return self._human_seat(spec)

    def model_seat(self, spec: SeatSpec, gate: Gate | None = None) -> Seat:
        from engine.models.seat import ModelSeat

        return ModelSeat(spec, self._clients[spec.endpoint], gate or self._gate, self._health[spec.endpoint])


async def enter(store: Store, plan: Plan, run_key: str | None = None) -> Plan:
    """Puts a new session into the store. With a `run_key`, one that is there already takes its place."""
    if plan.is_stored:
        return plan
    session = await asyncio.to_thread(store.create, plan.header, plan.condition.record, run_key, plan.past)
    if session == plan.header.id:
        return plan
    return Plan(plan.condition, (await asyncio.to_thread(store.load, session)).header, is_stored=True)


async def play_session(
    store: Store, plan: Plan, seat_factory: SeatFactory, watcher: Watcher | None = None, commit: Commit | None = None
) -> Ending:
    """Plays a session that `enter` has put into the store. A `commit` must pass all that it gets to the store's."""
    header = plan.header
    past = await asyncio.to_thread(store.load, header.id) if plan.is_stored else SessionLog(header, list(plan.past))
    if past.ending:
        return past.ending
    seats = {chair: seat_factory.seat(spec, plan.condition, header.seed) for chair, spec in header.seats.items()}
    commit = commit or store.committer(header.id, len(past.header.erased))
    return await play(plan.condition, past, seats, commit, watcher, resumed=plan.is_stored and bool(past.events))
