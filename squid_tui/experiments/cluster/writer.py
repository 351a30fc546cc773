"""The run's side: the only process that touches the store, and the keeper of limits and caps for all workers."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import asdict

from engine.errors import Interruption, SquidError
from engine.journal import Commit
from engine.models.pacing import Gate, Usage
from engine.store.store import Store
from squid_tui.experiments.cluster.messages import (
    Admit,
    Append,
    Begin,
    Leave,
    Letter,
    Mailbox,
    Notice,
    Receipt,
    Trouble,
)


@dataclass
class _Open:
    """A session that is out on a worker."""

    store: Store
    commit: Commit
    holder: str | None = None
    # Commits and loads take turns, so that a task run again sees all that the last try sent.
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    calls: dict[int, asyncio.Future[Usage]] = field(default_factory=dict)

    def pass_to(self, holder: str | None) -> None:
        self.holder = holder
        while self.calls:
            self.calls.popitem()[1].set_result(Usage())


class Writer:
    def __init__(self, client: Any, gate: Gate, notify: Callable[[str], None]) -> None:
        self._client, self._gate, self._notify = client, gate, notify
        self._sessions: dict[str, _Open] = {}
        self._workers: dict[str, Mailbox[Receipt]] = {}

    def lend(self, session: str, store: Store, commit: Commit) -> None:
        self._sessions[session] = _Open(store, commit)

    def take_back(self, session: str) -> None:
        self._sessions.pop(session).pass_to(None)

    async def serve(self, inbox: Mailbox[Letter]) -> None:
        async with asyncio.TaskGroup() as replies:
            while True:
                for letter in await inbox.receive():
                    if letter.sender not in self._workers:
                        self._workers[letter.sender] = await Mailbox.named(letter.sender, self._client, Receipt)
                    replies.create_task(self._reply(letter))

    async def hang_up(self) -> None:
        for worker in self._workers.values():
            worker.send(Receipt(None))
            await worker.close()

    async def _reply(self, letter: Letter) -> None:
        worker, receipt = self._workers[letter.sender], Receipt(letter.ticket)
        try:
            match letter.body:
                case Begin():
                    session = self._open(letter)
                    session.pass_to(letter.sender)
                    async with session.turn:
                        receipt.past = await asyncio.to_thread(session.store.load, letter.session)
                case Append(entries):
                    session = self._open(letter)
                    async with session.turn:
                        await session.commit(entries)
                case Admit() as request:
                    await self._admit(letter, request)
                    return
                case Leave(ticket, usage):
                    self._open(letter).calls.pop(ticket).set_result(usage)
                case Notice(text):
                    self._notify(text)
        except SquidError as error:
            receipt.trouble = Trouble.of(error)
        worker.send(receipt)

    async def _admit(self, letter: Letter, request: Admit) -> None:
        async with self._gate.admit(request.seat, request.expected_tokens) as usage:
            self._open(letter).calls[letter.ticket] = over = asyncio.get_running_loop().create_future()
            self._workers[letter.sender].send(Receipt(letter.ticket))
            # Shielded, so that the future can still be settled after the run is cancelled.
            for name, value in asdict(await asyncio.shield(over)).items():
                setattr(usage, name, value)

    def _open(self, letter: Letter) -> _Open:
        """A worker that was given up for dead may still write, and is refused."""
        session = self._sessions.get(letter.session)
        if session is None or not (isinstance(letter.body, Begin) or session.holder == letter.sender):
            raise Interruption(f"Session {letter.session} is no longer this worker's.")
        return session
