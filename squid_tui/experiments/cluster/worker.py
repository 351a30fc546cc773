"""A worker's side: it plays sessions through the one loop, and has the writer commit each answer."""

import asyncio
import signal
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import cache
from itertools import count
from threading import Lock, Thread
from typing import Any
from uuid import uuid4

import msgspec
from distributed import Client, get_worker, secede

from engine.condition import Condition
from engine.errors import Interruption, SquidError
from engine.journal import Entries
from engine.loop import play
from engine.models.pacing import Usage
from engine.records import ConditionRecord, Ending, Header, SeatSpec
from squid_tui.experiments.cluster.messages import (
    Admit,
    Append,
    Begin,
    Body,
    Leave,
    Letter,
    Mailbox,
    Notice,
    Ping,
    Receipt,
    Trouble,
)
from squid_tui.experiments.local_executor import Notices
from squid_tui.plugins import find_game
from squid_tui.sessions.agents import Agents
from squid_tui.sessions.playing import SeatFactory

_QUIET_SECONDS = 20
# A writer that leaves this many pings unanswered is taken to have been killed.
_PINGS = 3

_starting = Lock()
_lines: dict[str, "asyncio.Task[_WriterConnection]"] = {}
_listening: set[asyncio.Task[None]] = set()


class _WriterConnection:
    """This process's connection to one run. All its sessions share it, and the models' clients."""

    def __init__(self, name: str, outbox: Mailbox[Letter], inbox: Mailbox[Receipt], seat_factory: SeatFactory) -> None:
        self.seat_factory = seat_factory
        self._name, self._outbox, self._inbox = name, outbox, inbox
        self._tickets = count()
        self._awaited: dict[int, asyncio.Future[Receipt]] = {}
        self._is_open = True

    def tell(self, session: str, body: Body) -> int:
        self._outbox.send(Letter(self._name, ticket := next(self._tickets), session, body))
        return ticket

    async def ask(self, session: str, body: Body) -> Receipt:
        if self._is_open:
            answer = self._awaited[self.tell(session, body)] = asyncio.Future[Receipt]()
            if (receipt := await answer).trouble:
                raise receipt.trouble.error()
            if receipt.ticket is not None:
                return receipt
        raise Interruption("The worker lost its connection to the run.")

    async def listen(self, client: Any, run: str) -> None:
        with suppress(OSError, RuntimeError):
            await self._hand_out_receipts()
        self._is_open = False
        del _lines[run]
        for answer in self._awaited.values():
            answer.set_result(Receipt(None))
        await self.seat_factory.close()
        with suppress(OSError, RuntimeError):
            await self._inbox.close()
            await self._outbox.close()
        await client.close()

    async def _hand_out_receipts(self) -> None:
        pings = 0
        while pings <= _PINGS:
            try:
                receipts, pings = await self._inbox.receive(_QUIET_SECONDS), 0
            except TimeoutError:
                self.tell("", Ping())
                pings += 1
                continue
            for receipt in receipts:
                if receipt.ticket is None:
                    return
                if answer := self._awaited.pop(receipt.ticket, None):
                    answer.set_result(receipt)


class _Session:
    """The writer's store and gate, as one session reaches them."""

    def __init__(self, line: _WriterConnection, session: str) -> None:
        self._line, self._id = line, session

    async def commit(self, entries: Entries) -> None:
        await self._line.ask(self._id, Append(entries))

    @asynccontextmanager
    async def admit(self, seat: SeatSpec, expected_tokens: int) -> AsyncIterator[Usage]:
        ticket, usage = (await self._line.ask(self._id, Admit(seat, expected_tokens))).ticket, Usage()
        assert ticket is not None
        try:
            yield usage
        finally:
            self._line.tell(self._id, Leave(ticket, usage))


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """Apart from the worker's own, which must answer the scheduler while a bot thinks."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _finish(work: Coroutine[Any, Any, Ending | None]) -> Ending | Trouble | None:
    with _starting:
        loop = _event_loop()
    # The task's thread only waits from here on, so it gives up its place to the next session.
    secede()
    try:
        return asyncio.run_coroutine_threadsafe(work, loop).result()
    except SquidError as error:
        return Trouble.of(error)


async def _line(run: str, worker: Any, agents: Agents) -> _WriterConnection:
    async def connect() -> _WriterConnection:
        client = await Client(
            worker.scheduler.address, security=worker.security, asynchronous=True, set_as_default=False
        )
        name = f"{run}-{uuid4().hex}"
        outbox, inbox = await Mailbox.named(run, client, Letter), await Mailbox.named(name, client, Receipt)
        line = _WriterConnection(name, outbox, inbox, SeatFactory(agents=agents))
        _listening.add(listener := asyncio.create_task(line.listen(client, run)))
        listener.add_done_callback(_listening.discard)
        line.tell("", Ping())
        return line

    if run not in _lines:
        _lines[run] = asyncio.create_task(connect())
    return await _lines[run]


def prepare(run: str, seats: bytes, agents: Agents) -> Ending | Trouble | None:
    """Finds a missing key or provider before anything is written."""

    async def open_seats(worker: Any) -> None:
        await (await _line(run, worker, agents)).seat_factory.open(msgspec.json.decode(seats, type=list[SeatSpec]))

    return _finish(open_seats(get_worker()))


def play_task(run: str, session: bytes, agents: Agents) -> Ending | Trouble | None:
    header, record = msgspec.json.decode(session, type=tuple[Header, ConditionRecord])

    async def play_on(worker: Any) -> Ending:
        line = await _line(run, worker, agents)
        await line.seat_factory.open(header.seats.values())
        past = (await line.ask(header.id, Begin())).past
        assert past is not None
        if past.ending:
            return past.ending
        condition, writer = Condition.from_record(find_game(record.game), record), _Session(line, header.id)
        seats = {
            chair: line.seat_factory.seat(spec, condition, header.seed, writer) for chair, spec in header.seats.items()
        }
        notices = Notices(lambda text: line.tell(header.id, Notice(text)))
        return await play(condition, past, seats, writer.commit, notices, resumed=bool(past.events))

    return _finish(play_on(get_worker()))


def dask_setup(worker: object) -> None:
    """Ctrl-C reaches this machine's workers too. The run stops them, once it has saved what they sent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
