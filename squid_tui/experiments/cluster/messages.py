"""What a worker and the writer say to each other, through queues on Dask's scheduler."""

import asyncio
from typing import Any, Generic, TypeVar

import msgspec
from distributed import Queue
from msgspec import Struct

from engine.errors import Interruption, SquidError, UsageError
from engine.journal import Entries
from engine.models.failures import SeatDown, SeatSilent
from engine.models.pacing import Usage
from engine.records import SeatSpec, SessionLog
from engine.store.store import StoreError
from squid_tui.experiments.budget import CapReached
from squid_tui.sessions.agent_seat import AgentError

T = TypeVar("T")

_ERRORS = {
    kind.__name__: kind for kind in (UsageError, Interruption, SeatDown, SeatSilent, StoreError, CapReached, AgentError)
}


class Begin(Struct, tag=True):
    """Asks for the session's log, and takes the session from any earlier try of its task."""


class Admit(Struct, tag=True):
    seat: SeatSpec
    expected_tokens: int


class Leave(Struct, tag=True):
    """The call that was admitted on this ticket is over."""

    ticket: int
    usage: Usage


class Append(Struct, tag=True):
    entries: Entries


class Notice(Struct, tag=True):
    text: str


class Ping(Struct, tag=True):
    pass


Body = Begin | Admit | Leave | Append | Notice | Ping


class Letter(Struct):
    # The worker's own queue, which no other process has had.
    sender: str
    ticket: int
    session: str
    body: Body


class Trouble(Struct):
    """An error as data, since its kind tells the runner whether to go on."""

    kind: str
    message: str

    @classmethod
    def of(cls, error: SquidError) -> "Trouble":
        return cls(type(error).__name__, str(error))

    def error(self) -> SquidError:
        return _ERRORS.get(self.kind, Interruption)(self.message)


class Receipt(Struct):
    """With no ticket, it says that the run is over."""

    ticket: int | None
    past: SessionLog | None = None
    trouble: Trouble | None = None


class Mailbox(Generic[T]):
    """One queue. What is sent while an earlier parcel is on its way goes in the next, in order."""

    def __init__(self, queue: Any, item_type: Any) -> None:
        self._queue = queue
        self._decode = msgspec.json.Decoder(list[item_type]).decode
        self._unsent: list[T] = []
        self._sending: asyncio.Task[None] | None = None

    @classmethod
    async def named(cls, name: str, client: Any, item_type: type[T]) -> "Mailbox[T]":
        return cls(await Queue(name, client), item_type)

    def send(self, item: T) -> None:
        self._unsent.append(item)
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send_all())

    async def _send_all(self) -> None:
        while self._unsent:
            parcel, self._unsent = self._unsent, []
            try:
                await self._queue.put(msgspec.json.encode(parcel, enc_hook=list))
            except (OSError, RuntimeError):
                # The scheduler is gone, which both ends learn as they wait to receive.
                return

    async def receive(self, timeout: float | None = None) -> list[T]:
        items: list[T] = self._decode(await self._queue.get(timeout))
        return items

    async def close(self) -> None:
        if self._sending:
            await self._sending
        self._queue.close()
