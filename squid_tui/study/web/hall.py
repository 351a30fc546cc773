"""A visit from its first message to its last: admission, the wait, the process, and why it ended."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from engine.errors import Interruption, SquidError
from squid_tui.cli.dispatch import complain
from squid_tui.study.admission import Admission, Refused
from squid_tui.study.definition import Study
from squid_tui.study.records import NoSuchParticipant
from squid_tui.study.state import Participant
from squid_tui.study.steps import Troubled
from squid_tui.study.web import notices
from squid_tui.study.web.browser import Browser
from squid_tui.study.web.line import Line
from squid_tui.study.web.notices import Notice
from squid_tui.study.web.process import ParticipantProcess, environment
from squid_tui.web.address import LINK_PARAMETER, PROLIFIC_PARAMETERS

# How long a place is kept for someone whose connection has gone, so that a reload does not cost them it.
HOLD_SECONDS = 20.0
_START_SECONDS = 60
_WARNING_SECONDS = 60


@dataclass
class _Visit:
    # The page's own name for itself, which lasts until it is reloaded.
    page: str | None
    # Set to end the visit from outside, with what to tell the page.
    dismissal: asyncio.Future[Notice | None] = field(default_factory=asyncio.Future)

    def dismiss(self, notice: Notice | None) -> None:
        if not self.dismissal.done():
            self.dismissal.set_result(notice)

    async def dismissed(self) -> Notice | None:
        return await self.dismissal


async def _first_of(*work: Coroutine[Any, Any, Notice | None]) -> Notice | None:
    """The others are cancelled, and have cleared up by the time that it returns."""
    tasks = list(map(asyncio.create_task, work))
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    return next(task for task in tasks if task in done).result()


class Hall:
    def __init__(self, study: Study, admission: Admission) -> None:
        self._study = study
        self._admission = admission
        self._line = Line(study.file.web.max_connections)
        self._visits: dict[str, _Visit] = {}
        # A participant's next process starts only when their last has gone.
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        # Starting takes a core for a second or so. Many at once would slow the keys of all who are playing.
        self._starts = asyncio.Semaphore(os.cpu_count() or 1)

    def close(self) -> None:
        """The pages are told nothing, so they keep trying until the server is back."""
        for visit in self._visits.values():
            visit.dismiss(None)

    async def receive(self, browser: Browser, query: Mapping[str, str]) -> Notice | None:
        """Returns the page's last notice, or None if it should connect again."""
        pseudonym = None
        try:
            participant = await asyncio.to_thread(self._admit, query)
            pseudonym = participant.pseudonym
            return await self._host(participant, browser, _Visit(query.get("page")), is_retry="retry" in query)
        except Refused as refused:
            return notices.refusal(refused, self._study.contact)
        except NoSuchParticipant as erased:
            return Notice("Sorry", str(erased))
        except Exception as error:
            await self._log(pseudonym, str(error) if isinstance(error, SquidError) else repr(error))
            return notices.trouble(self._study.contact, pseudonym)

    def _admit(self, query: Mapping[str, str]) -> Participant:
        if LINK_PARAMETER in query:
            return self._admission.admit_link(query[LINK_PARAMETER].strip())
        return self._admission.admit_prolific(*map(query.get, PROLIFIC_PARAMETERS))

    async def _log(self, pseudonym: str | None, problem: str) -> None:
        complain(f"{pseudonym or 'A visitor'} met an error: {problem}")
        # The store may be the trouble.
        with suppress(SquidError):
            if pseudonym:
                await asyncio.to_thread(self._admission.note, pseudonym, Troubled(problem))

    async def _host(
        self, participant: Participant, browser: Browser, visit: _Visit, *, is_retry: bool
    ) -> Notice | None:
        pseudonym = participant.pseudonym
        if earlier := self._visits.get(pseudonym):
            # A forgotten window that finds its connection again must not take over from the one in use.
            if is_retry and earlier.page != visit.page:
                return notices.ELSEWHERE
            earlier.dismiss(notices.ELSEWHERE)
        if not self._line.has_room_for(pseudonym):
            return notices.CROWDED
        self._visits[pseudonym] = visit
        self._line.join(pseudonym, has_begun=bool(participant.consent))
        may_return = False
        try:
            async with self._turns[pseudonym]:
                try:
                    notice = await _first_of(visit.dismissed(), self._seat(participant, browser), browser.listen())
                finally:
                    if browser.process:
                        await browser.process.stop()
            may_return = notice is None
            return notice
        finally:
            if self._visits.get(pseudonym) is visit:
                del self._visits[pseudonym]
                if may_return:
                    self._line.hold(pseudonym, HOLD_SECONDS)
                else:
                    self._line.leave(pseudonym)

    async def _seat(self, participant: Participant, browser: Browser) -> Notice | None:
        async for ahead in self._line.waiting(participant.pseudonym):
            await browser.tell("notice", notices.waiting(ahead))
        await browser.tell("notice", notices.STARTING)
        variables = environment(participant.study, self._admission.store.path, participant.pseudonym)
        browser.process = process = ParticipantProcess(variables, browser.draw)
        async with self._starts:
            try:
                await asyncio.wait_for(process.start(browser.size.width, browser.size.height), _START_SECONDS)
            except TimeoutError:
                raise Interruption(f"Their process drew nothing in {_START_SECONDS} seconds.") from None
        return await _first_of(self._ending(participant.pseudonym, process), self._idleness(browser))

    async def _ending(self, pseudonym: str, process: ParticipantProcess) -> Notice:
        status = await process.exit_status()
        participant = await asyncio.to_thread(self._admission.participant, pseudonym)
        if participant.has_left:
            return notices.parting(participant, returns_now=True)
        if status or participant.consent:
            raise Interruption(f"Their process ended early, with status {status}.")
        return notices.FULL

    async def _idleness(self, browser: Browser) -> Notice:
        minutes = self._study.file.web.idle_minutes
        warning = min(_WARNING_SECONDS, minutes * 60 / 4)
        while True:
            if not await browser.is_touched_within(minutes * 60 - warning):
                await browser.tell("idle")
                if not await browser.is_touched_within(warning):
                    return notices.idle(minutes)
