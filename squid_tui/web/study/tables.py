"""A study's tables that are being played. Any of a table's people resumes it, so it needs nothing but the store."""

import asyncio
import logging

from engine.condition import Condition
from engine.errors import SquidError
from engine.records import SessionLog
from engine.store.store import Rewritten
from squid_tui.sessions.plans import Plan
from squid_tui.study.records import Records
from squid_tui.study.state import Participant
from squid_tui.study.steps import Seated
from squid_tui.study.tables.parts import shared_log
from squid_tui.web.study.lobby import Lobby
from squid_tui.web.study.shared import Shared
from squid_tui.web.tables.table import LiveTable

TICK_SECONDS = 0.5

log = logging.getLogger(__name__)


class Tables:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self.lobby = Lobby(shared.admission)
        self._open: dict[str, LiveTable] = {}
        self._erasures = self._count_erasures()

    def open(self, participant: Participant, seat: Seated) -> LiveTable | None:
        """None if the session is no more. It raises, once, whatever stopped the table."""
        if (table := self._open.get(seat.session)) and table.is_broken:
            del self._open[seat.session]
            if table.error and not isinstance(table.error, Rewritten):
                raise table.error
        if seat.session not in self._open and (stored := shared_log(self._shared.reader.store, seat)):
            self._open[seat.session] = self._resumed(participant, stored)
        return self._open.get(seat.session)

    def _resumed(self, participant: Participant, stored: SessionLog) -> LiveTable:
        shared, header, rules = self._shared, stored.header, participant.study.file.table
        assert rules
        condition = Condition.from_record(participant.study.game, shared.reader.store.condition(header.fingerprint))
        plan = shared.compiled(Plan(condition, header, is_stored=True))
        gone = [chair for chair, each in header.participants.items() if shared.reader.participant(each).outcome]
        return LiveTable(
            shared.admission.store,
            plan,
            shared.seat_factory,
            rules.answer_seconds,
            stored.attempts,
            (*gone, *header.erased),
        )

    def remove(self, participant: Participant) -> None:
        """Someone who has withdrawn. The others go on."""
        self.lobby.leave(participant.pseudonym)
        for seat in participant.steps_of(Seated):
            # After a restart there may be nobody else to resume it.
            if table := self._open.get(seat.session) or self.open(participant, seat):
                table.remove(seat.chair)

    async def run(self) -> None:
        try:
            while True:
                await asyncio.sleep(TICK_SECONDS)
                try:
                    await self.lobby.tick()
                    await self._drop_old()
                except SquidError as error:
                    log.warning("The lobby could not go on, and will try again. %s", error)
        finally:
            await asyncio.gather(*(table.stop() for table in self._open.values()))
            try:
                await self.lobby.close()
            except SquidError as error:
                log.warning("The lobby's waits will be ended at the next start. %s", error)

    def _count_erasures(self) -> int:
        with self._shared.reader.store.reading() as db:
            return Records(db).erasures()

    async def _drop_old(self) -> None:
        """Forgets tables that have ended, and those that `study erase` has rewritten, which their pages then resume."""
        self._open = {session: table for session, table in self._open.items() if not table.ending}
        if (erasures := self._count_erasures()) != self._erasures:
            self._erasures = erasures
            headers = {header.id: header for header, _ in self._shared.reader.store.sessions(among=list(self._open))}
            for session, table in list(self._open.items()):
                if headers.get(session) != table.plan.header:
                    await table.stop()
