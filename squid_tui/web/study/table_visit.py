"""The pages of a participant whose games are shared: as anyone's, with a lobby and a table in place of each game."""

import asyncio
from typing import Any

from aiohttp import web

from squid_tui.study.flow import AtTable, Stop
from squid_tui.study.pay import money
from squid_tui.study.state import Participant
from squid_tui.study.steps import Seated
from squid_tui.study.tables.parts import leaving_step
from squid_tui.web.chair_page import ChairPage
from squid_tui.web.forms import Form
from squid_tui.web.live import LiveSession
from squid_tui.web.site import see_other
from squid_tui.web.study.shared import Shared, study_pages
from squid_tui.web.study.tables import Tables
from squid_tui.web.study.visit import Visit, page_name
from squid_tui.web.tables.page import FOLDER, TablePage
from squid_tui.web.tables.table import LiveTable


def _seat(participant: Participant, table: LiveTable) -> Seated:
    return next(each for each in participant.steps_of(Seated) if each.session == table.plan.header.id)


class TableVisit(Visit):
    def __init__(self, shared: Shared, tables: Tables) -> None:
        super().__init__(shared)
        self._tables = tables

    async def close_session(self) -> None:
        if isinstance(self.session, LiveTable):
            # The table is the others' too.
            self.session = None
        await super().close_session()

    async def post(self, participant: Participant, form: Form) -> web.Response:
        participant, table = await self._place(participant)
        if isinstance(table, LiveTable):
            seat, page = _seat(participant, table), self._table_page(participant, table)
            if page.takes(form):
                return await page.post(form)
            if table.is_over_for(seat.chair):
                if form.get("_page") == page_name(participant, seat.session):
                    await self._leave_table(participant, seat, table)
                return see_other()
        return await super().post(participant, form)

    async def wait(self, participant: Participant, request: web.Request) -> web.Response | None:
        if "lobby" not in request.query:
            return await super().wait(participant, request)
        state = await self._tables.lobby.wait(participant.pseudonym, request)
        if request.headers.get("Accept") != "application/json":
            return see_other()
        if state:
            return web.json_response({"changed": False, **state._asdict()})
        games = self._shared.reader.participant(participant.pseudonym).games
        return web.json_response({"changed": True, "seated": any(not game.ending for game in games)})

    async def withdraw(self, participant: Participant) -> None:
        await super().withdraw(participant)
        # They may have been seated meanwhile.
        self._tables.remove(self._shared.reader.participant(participant.pseudonym))

    async def _leave_table(self, participant: Participant, seat: Seated, table: LiveTable | None) -> None:
        ended, admission = table.ended.get(seat.chair) if table else None, self._admission
        step = await asyncio.to_thread(leaving_step, admission.store, participant, seat, ended)
        await asyncio.to_thread(admission.note, participant.pseudonym, step)
        await self.close_session()

    async def _place(self, participant: Participant) -> tuple[Participant, Stop | LiveSession]:
        if isinstance(self.session, LiveTable) and self.session.is_broken:
            self.session = None
        participant, stop = await super()._place(participant)
        if not isinstance(stop, AtTable):
            return participant, stop
        if seat := participant.seat_in(stop.part):
            self.session = self._tables.open(participant, seat)
            if self.session is None:
                await self._leave_table(participant, seat, None)
        else:
            await self._tables.lobby.join(participant, stop)
            if self._tables.lobby.state(participant.pseudonym):
                return participant, stop
        return await self._place(self._shared.reader.participant(participant.pseudonym))

    def _chair(self, participant: Participant, session: LiveSession) -> str:
        return (
            _seat(participant, session).chair
            if isinstance(session, LiveTable)
            else super()._chair(participant, session)
        )

    def _table_page(self, participant: Participant, table: LiveTable) -> TablePage:
        pages, chair = study_pages(participant.study), self._chair(participant, table)
        return TablePage(pages, table, chair, **self._game_frame(participant, table))

    def _chair_page(self, participant: Participant, session: LiveSession) -> ChairPage:
        if isinstance(session, LiveTable):
            return self._table_page(participant, session)
        return super()._chair_page(participant, session)

    async def _render(self, participant: Participant, stop: Stop, **given: Any) -> web.Response:
        if not isinstance(stop, AtTable):
            return await super()._render(participant, stop, **given)
        file, pages = participant.study.file, study_pages(participant.study).with_folders(FOLDER)
        if not (file.table and (state := self._tables.lobby.state(participant.pseudonym))):
            return see_other()
        return pages.respond(
            "lobby.html",
            title=pages.gettext("Waiting for other people"),
            lobby=state,
            people=file.table.people,
            rate=file.table.waiting_pay and money(file.table.waiting_pay, file.pay),
            **self._frame(participant),
        )
