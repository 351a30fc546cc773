"""Who answers for a chair, and who looks on."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Literal

from engine.asks import AnyAsk
from engine.condition import digest
from engine.game import Event, Policy
from engine.records import Attempt, Effort, Response, SeatSpec

Channel = Literal["thinking", "reply"]


class Watcher:
    """Hears of a session as it is played. The loop waits for the async methods, so they set its pace."""

    wants_stream = False
    # Where bots think, if not on the event loop. A server sets it, so that one game's search holds up no page.
    bot_executor: Executor | None = None

    async def happened(self, event: Event, *, replayed: bool) -> None:
        """`replayed` marks what a resumed session, or a fork's parent, had already lived through."""

    def recalled(self, ask: AnyAsk) -> None:
        """A resumed session has come to an ask whose answer is in the log."""

    async def asking(self, call: "Call", seat: SeatSpec) -> None: ...

    async def response(self, call: "Call", seat: "Seat") -> Response:
        """A live table keeps its deadlines here, and gives an absence for a seat that misses one."""
        return await seat.respond(call)

    async def answered(self, ask: AnyAsk, attempt: Attempt) -> None: ...

    def streamed(self, ask: AnyAsk, channel: Channel, text: str) -> None: ...

    def retrying(self, ask: AnyAsk, notice: str) -> None:
        """A call failed and will be made again; whatever it streamed is void."""


async def _unlogged(problem: str, timed_out: bool, effort: Effort) -> None: ...


@dataclass(frozen=True)
class Call:
    """One attempt at an ask. It carries all that a seat may remember."""

    ask: AnyAsk
    earlier: Sequence[Attempt]
    watcher: Watcher
    # The ask may have been seen before play was interrupted.
    spans_resume: bool = False
    # Takes the problem of a call that brought no reply, whether it timed out, and what it is known to have cost.
    log_failure: Callable[[str, bool, Effort], Awaitable[None]] = _unlogged
    # The last state that this seat logged in this chair, before play was resumed.
    state: Any = None


class Seat(ABC):
    def __init__(self, spec: SeatSpec) -> None:
        self.spec = spec

    @property
    def is_instant(self) -> bool:
        """Its answers cost nothing and can be worked out again, so the loop neither waits for them nor saves each."""
        return self.spec.kind == "bot"

    @abstractmethod
    async def respond(self, call: Call) -> Response: ...


class BotSeat(Seat):
    def __init__(self, spec: SeatSpec, policy: Policy) -> None:
        super().__init__(spec)
        self._policy = policy

    async def respond(self, call: Call) -> Response:
        if executor := call.watcher.bot_executor:
            answer = await asyncio.get_running_loop().run_in_executor(executor, self._policy, call.ask)
        else:
            answer = self._policy(call.ask)
        return Response(values=answer.values, reasoning=answer.reasoning) if answer else Response()


def seats_id(seats: Mapping[str, SeatSpec]) -> str:
    return digest({chair: seat.identity for chair, seat in seats.items()}, 12)


def seat_id(seats: Mapping[str, SeatSpec], chair: str) -> str:
    """The same for one seat wherever it sits, and whoever else does."""
    return seats_id(dict.fromkeys(seats, seats[chair]))


def stand_in_spec(label: str) -> SeatSpec:
    return SeatSpec(label, "bot", label)
