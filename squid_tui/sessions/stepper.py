"""The one loop, turned inside out: the caller reads the open asks and gives their answers.

The loop is a coroutine. The stepper runs it by hand, with no event loop, until a seat of the caller's must answer.
"""

import os
from collections.abc import Coroutine, Generator, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import coroutine
from typing import Any, Self

from msgspec.structs import replace

from engine.asks import AnyAsk, AskKey
from engine.condition import Condition
from engine.errors import UsageError, quoted
from engine.game import Event
from engine.journal import Entries
from engine.loop import play
from engine.records import Ending, Response, SeatSpec, SessionLog
from engine.seats import Call, Seat, Watcher
from engine.settings import find_setting
from engine.store.store import Store
from squid_tui.plugins import find_game
from squid_tui.sessions.agent_seat import response_of
from squid_tui.sessions.agents import STEPPER, is_agent_name
from squid_tui.sessions.plans import Plan, fresh_seed
from squid_tui.sessions.playing import SeatFactory
from squid_tui.sessions.seating import Seating, SeatResolver
from squid_tui.sessions.seeds import parse_seed


@coroutine
def _pause(out: Any) -> Generator[Any, Any, Any]:
    """Hands `out` to whoever runs this coroutine, and returns what they send back."""
    return (yield out)


class _CallersSeat(Seat):
    is_instant = False

    async def respond(self, call: Call) -> Response:
        response: Response = await _pause(call)
        return response


async def _in_callers_order(settling: Iterable[Coroutine[Any, Any, None]]) -> None:
    """Begins each ask of a batch, then goes on with whichever the caller answers."""
    waiting = {}
    for each in settling:
        call = each.send(None)
        waiting[call.ask.key] = call, each
    while waiting:
        key, response = await _pause([call for call, _ in waiting.values()])
        each = waiting[key][1]
        try:
            # A model whose reply could not be read is asked again.
            waiting[key] = each.send(response), each
        except StopIteration:
            del waiting[key]


class _Events(Watcher):
    def __init__(self) -> None:
        self.all: list[Event] = []

    async def happened(self, event: Event, *, replayed: bool) -> None:
        self.all.append(event)


class SteppedSession:
    """One session, in which the caller answers for the plan's player and the game's bots for any other chair."""

    def __init__(self, plan: Plan, store: Store | None = None) -> None:
        condition, header = plan.condition, plan.header
        self.plan, self.log, self._store, self._events = plan, SessionLog(header), store, _Events()
        self.events = self._events.all
        self.calls: list[Call] = []
        seats = {
            chair: _CallersSeat(spec)
            if spec.label == header.player
            else SeatFactory().seat(spec, condition, header.seed)
            for chair, spec in header.seats.items()
        }
        if store:
            store.create(header, condition.record)
        self._loop = play(condition, SessionLog(header), seats, self._commit, self._events, together=_in_callers_order)
        self._advance(None)

    def respond(self, key: AskKey, response: Response) -> None:
        self._advance((key, response))

    def _advance(self, sent: tuple[AskKey, Response] | None) -> None:
        self.calls = []
        with suppress(StopIteration):
            self.calls = self._loop.send(sent)

    async def _commit(self, entries: Entries) -> None:
        if self._store:
            self._store.append(self.log.header.id, entries)
        self.log.attempts.extend(entries.attempts)
        self.log.events.extend(event for _, event in entries.events)
        if entries.ending:
            self.log = replace(self.log, ending=entries.ending)


def stepper_seat(name: str) -> SeatSpec:
    if not is_agent_name(name):
        raise UsageError("A stepper's name is letters, digits, dots and dashes.")
    return SeatSpec(STEPPER + name, "bot", STEPPER + name)


def typed_condition(game: str, settings: Mapping[str, Any]) -> Condition:
    rules = find_game(game)
    typed = {find_setting(rules.settings_type, key).key: str(value) for key, value in settings.items()}
    return Condition.from_typed(rules, typed)


def among_bots(condition: Condition, own: SeatSpec, bots: Mapping[str, str]) -> Seating:
    """`own` takes each chair that is not given to a bot."""
    typed = [f"{chair}={who}" for chair, who in bots.items()]
    for who in map(str, bots.values()):
        if not who.strip().lower().startswith("bot:"):
            raise UsageError(f"The other chairs take the game's bots, such as bot:random, and not {quoted(who)}.")
    (seating,) = SeatResolver(condition.game).seatings(typed, condition.chairs, "human")
    seats = {chair: own if seat.kind == "human" else seat for chair, seat in seating.seats.items()}
    if own not in seats.values():
        raise UsageError("Every chair has a bot; leave at least one for yourself.")
    return Seating(seats, own)


class Stepper:
    """Plays any game one answer at a time. Your code keeps the loop: `reset`, then `answer` while there are `asks`.

    `chairs` gives chairs to the game's bots, and the rest are yours. With `db`, every answer is stored as it is given,
    as the player `stepper:NAME`.
    """

    def __init__(
        self,
        game: str,
        *,
        chairs: Mapping[str, str] | None = None,
        db: str | os.PathLike[str] | None = None,
        name: str = "agent",
    ) -> None:
        self._game, self._bots = find_game(game).name, dict(chairs or {})
        self._seat = stepper_seat(name)
        self._path = None if db is None else Path(db).expanduser()
        self._store: Store | None = None
        self._session: SteppedSession | None = None
        # The last settings, and what they came to. Reading a condition's templates takes as long as a short game.
        self._prepared: tuple[dict[str, str], Condition, Seating] | None = None

    def reset(self, settings: Mapping[str, Any] | None = None, seed: int | None = None) -> list[AnyAsk]:
        """Begins a session, and returns its first asks. A session that was under way stays unfinished."""
        typed = {key: str(value) for key, value in (settings or {}).items()}
        if self._prepared is None or self._prepared[0] != typed:
            condition = typed_condition(self._game, typed)
            self._prepared = typed, condition, among_bots(condition, self._seat, self._bots)
        plan = Plan.new(*self._prepared[1:], fresh_seed() if seed is None else parse_seed(str(seed)))
        if self._path and not self._store:
            self._store = Store(self._path)
        self._session = SteppedSession(plan, self._store)
        return self.asks

    @property
    def asks(self) -> list[AnyAsk]:
        """The open asks, which may be answered in any order. There are none once the session is over."""
        return [call.ask for call in self._session.calls] if self._session else []

    def answer(self, ask: AnyAsk, values: Mapping[str, Any] | None) -> list[AnyAsk]:
        """Takes what an agent would return, and returns the asks that are then open. An error changes nothing."""
        if self._session is None or all(ask is not call.ask for call in self._session.calls):
            raise UsageError("That ask is not open. Answer one of `asks`, or call `reset` if there are none.")
        self._session.respond(ask.key, response_of(values, ask, self._seat.label))
        return self.asks

    @property
    def events(self) -> list[Event]:
        """All that has happened, hidden things too. A chair may know only an event that is `visible_to` it."""
        return list(self._session.events) if self._session else []

    @property
    def ending(self) -> Ending | None:
        """Once the session is over: its `status`, your `score`, and the `scores` of all chairs."""
        return self._session.log.ending if self._session else None

    @property
    def session(self) -> str | None:
        """The session's id."""
        return self._session.log.header.id if self._session else None

    def close(self) -> None:
        if self._store:
            self._store.close()
        self._store = self._session = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
