"""Starts and continues sessions: the one way into the engine's loop, for screens and batches alike."""

import asyncio
import dataclasses
import secrets
import string
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import msgspec

from engine.condition import Condition, digest
from engine.dice import Dice
from engine.errors import UsageError
from engine.journal import Commit
from engine.loop import play
from engine.models.client import Client
from engine.models.connect import open_client
from engine.models.failures import Health
from engine.models.pacing import Gate, Pacer
from engine.records import Attempt, Ending, Header, Purpose, SeatSpec, SessionLog, now
from engine.seats import BotSeat, Seat, Watcher
from engine.store.store import Store
from squid_tui import __version__
from squid_tui.config import load_keys
from squid_tui.function_seats import FUNCTION, FunctionSeat, SeatFunction
from squid_tui.games import find_game
from squid_tui.seating import Seating, seats_id

# Letters alone, so that no spreadsheet takes an id for a number, and no vowels, so that it spells nothing.
_ID_LETTERS = [letter for letter in string.ascii_lowercase if letter not in "aeiouy"]


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)


@dataclass(frozen=True)
class Plan:
    """A session to be played: a new one, or one that is in the store already."""

    condition: Condition
    header: Header
    is_stored: bool = False
    # What a new fork begins with.
    past: tuple[Attempt, ...] = ()
    # The session that is played beside this one, while that is unfinished.
    twin: "Plan | None" = None

    @classmethod
    def new(
        cls, condition: Condition, seating: Seating, seed: int, repeat: int = 1, purpose: Purpose = "data"
    ) -> "Plan":
        condition.game.check_seats(condition.settings, seating.seats.values())
        header = Header(
            id="".join(secrets.choice(_ID_LETTERS) for _ in range(12)),
            game=condition.game.name,
            fingerprint=condition.fingerprint,
            settings=dataclasses.asdict(condition.settings),
            seed=seed,
            repeat=repeat,
            purpose=purpose,
            seats=seating.seats,
            player=seating.player.label,
            player_kind=seating.player.kind,
            started_at=now(),
            release=__version__,
        )
        return cls(condition, header)

    @classmethod
    def resuming(cls, store: Store, session: str) -> "Plan":
        log = store.load(session)
        if log.ending:
            raise UsageError(f"Session {session} has ended ({log.status}), so there is nothing to resume.")
        if log.header.participant:
            raise UsageError(f"Session {session} is a participant's. They go on by their link, or in `study lab`.")
        condition = Condition.from_record(find_game(log.header.game), store.condition(log.header.fingerprint))
        plan = cls(condition, log.header, is_stored=True)
        other = store.load(log.header.beside) if log.header.beside else None
        return plan.beside(cls(condition, other.header, is_stored=True)) if other and not other.ending else plan

    def beside(self, other: "Plan") -> "Plan":
        """The two as a pair. The screen is a person's, if only one of them has one."""
        first, second = (other, self) if other.people and not self.people else (self, other)
        return dataclasses.replace(first, twin=second)

    def with_header(self, **changes: object) -> "Plan":
        return dataclasses.replace(self, header=msgspec.structs.replace(self.header, **changes))

    @property
    def seating(self) -> Seating:
        return Seating(self.header.seats, self.header.seats[self.header.player_chairs[0]])

    @property
    def run_key(self) -> str:
        """How `run` knows a session again."""
        header = self.header
        return digest((header.fingerprint, header.seed, header.repeat, seats_id(header.seats)), 32)

    @property
    def people(self) -> list[str]:
        return [chair for chair, seat in self.header.seats.items() if seat.kind == "human"]


class Cast:
    """Turns resolved seats into live ones. Each model's client is opened once and shared."""

    def __init__(
        self,
        human_seat: Callable[[SeatSpec], Seat] | None = None,
        gate: Gate | None = None,
        functions: Mapping[str, SeatFunction] | None = None,
    ) -> None:
        self._human_seat = human_seat
        self._gate = gate or Pacer()
        self._functions = functions or {}
        self._clients: dict[tuple[str | None, ...], Client] = {}
        self._health: dict[tuple[str | None, ...], Health] = defaultdict(Health)
        self._opening = asyncio.Lock()

    async def open(self, seats: Iterable[SeatSpec]) -> None:
        """A missing key or provider is found here, before anything is written."""
        async with self._opening:
            for spec in seats:
                if spec.kind == "model" and spec.endpoint not in self._clients:
                    load_keys()
                    self._clients[spec.endpoint] = await open_client(spec)
                elif spec.kind == "bot" and spec.name.startswith(FUNCTION) and spec.name not in self._functions:
                    raise UsageError(f"{spec.label} is a Python function; only `squid_tui.run` can seat it.")

    async def close(self) -> None:
        while self._clients:
            await self._clients.popitem()[1].close()

    def seat(self, spec: SeatSpec, condition: Condition, seed: int, gate: Gate | None = None) -> Seat:
        if spec.kind == "bot" and spec.name in self._functions:
            return FunctionSeat(spec, self._functions[spec.name])
        if spec.kind == "bot":
            return BotSeat(spec, condition.game.bots[spec.name].policy(condition.settings, Dice(seed)))
        if spec.kind == "model":
            from engine.models.seat import ModelSeat

            return ModelSeat(spec, self._clients[spec.endpoint], gate or self._gate, self._health[spec.endpoint])
        assert self._human_seat, "only a screen can seat a person"
        return self._human_seat(spec)


async def enter(store: Store, plan: Plan, run_key: str | None = None) -> Plan:
    """Puts a new session into the store. With a `run_key`, one that is there already takes its place."""
    if plan.is_stored:
        return plan
    session = await asyncio.to_thread(store.create, plan.header, plan.condition.record, run_key, plan.past)
    if session == plan.header.id:
        return plan
    return Plan(plan.condition, (await asyncio.to_thread(store.load, session)).header, is_stored=True)


async def play_session(
    store: Store, plan: Plan, cast: Cast, watcher: Watcher | None = None, commit: Commit | None = None
) -> Ending:
    """Plays a session that `enter` has put into the store. A `commit` must pass all that it gets to the store's."""
    header = plan.header
    past = await asyncio.to_thread(store.load, header.id) if plan.is_stored else SessionLog(header, list(plan.past))
    if past.ending:
        return past.ending
    seats = {chair: cast.seat(spec, plan.condition, header.seed) for chair, spec in header.seats.items()}
    commit = commit or store.committer(header.id)
    return await play(plan.condition, past, seats, commit, watcher, resumed=plan.is_stored and bool(past.events))
