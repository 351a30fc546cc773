"""What all of a study's visitors share: the store, the seats, and what is slow to work out."""

import asyncio
from dataclasses import replace
from pathlib import Path

from engine.asks import AnyAsk
from engine.condition import Condition
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory
from squid_tui.study.admission import Admission
from squid_tui.study.definition import FOLDER, Study
from squid_tui.study.dry_run import asks_faced
from squid_tui.web.live import WebSeat
from squid_tui.web.pages import Pages
from squid_tui.web.writer import Writer


def study_pages(study: Study) -> Pages:
    return Pages(study.file.study.language, (Path(__file__).parent, FOLDER))


class Shared:
    def __init__(self, admission: Admission, reader: Admission) -> None:
        # It writes, and so is called through `write`.
        self.admission = admission
        self.write = Writer(admission.store)
        # It has a connection of its own, which waits for no write, and so is called on the event loop.
        self.reader = reader
        self.seat_factory = SeatFactory(WebSeat)
        self._conditions: dict[str, Condition] = {}
        self._first_asks: dict[tuple[str, int, str], asyncio.Future[list[AnyAsk]]] = {}

    def compiled(self, plan: Plan) -> Plan:
        """The same plan, with templates that are compiled once for everyone who plays that game."""
        return replace(plan, condition=self._conditions.setdefault(plan.header.fingerprint, plan.condition))

    async def first_ask(self, plan: Plan) -> AnyAsk:
        """For its brief. Bots may have to move before it, so it is worked out in a thread."""
        key = plan.header.fingerprint, plan.header.seed, plan.people[0]
        if key not in self._first_asks:
            rehearsal = asks_faced(self.compiled(plan), limit=1)
            self._first_asks[key] = asyncio.ensure_future(asyncio.to_thread(asyncio.run, rehearsal))
        return (await asyncio.shield(self._first_asks[key]))[0]
