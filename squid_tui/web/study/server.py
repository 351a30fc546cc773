"""The routes of a study: its one page, the page for withdrawing, and the request that waits."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from time import monotonic
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from engine.errors import SquidError, described
from engine.store.store import Store
from squid_tui.study import texts
from squid_tui.study.admission import Admission, Refused, refusal_text
from squid_tui.study.records import NoSuchParticipant
from squid_tui.study.state import Participant
from squid_tui.study.steps import Troubled
from squid_tui.study.tables.waits import close_open_waits
from squid_tui.web.address import Address
from squid_tui.web.board import board_folders, web_board_type
from squid_tui.web.forms import read_form
from squid_tui.web.site import WAIT_SECONDS, after_waiting, make_site, see_other
from squid_tui.web.study.capacity import Capacity, QueueFull
from squid_tui.web.study.entrance import Entrance
from squid_tui.web.study.shared import Shared, study_pages
from squid_tui.web.study.table_visit import TableVisit
from squid_tui.web.study.tables import Tables
from squid_tui.web.study.visit import Visit, can_withdraw, page_name

_QUEUE_SECONDS = 2.0
_SWEEP_SECONDS = 30.0

log = logging.getLogger(__name__)

ParticipantHandler = Callable[[web.Request, Participant], Awaitable[web.Response]]


class StudyServer:
    def __init__(self, admission: Admission, address: Address, keys: Path | None = None) -> None:
        """`keys` is the file by which Prolific's signatures are checked."""
        study = self._study = admission.study
        reader = Admission(Store(admission.store.path, write=False), study.name)
        self._shared = Shared(admission, reader)
        self._entrance = Entrance(self._shared, address, keys)
        self._capacity = Capacity(study.file.web.max_connections, study.file.web.idle_minutes * 60)
        self._pages = study_pages(study)
        self._tables = Tables(self._shared)
        self._visits: dict[str, Visit] = {}
        self.site = make_site(self._pages, address)
        self.site.cleanup_ctx.append(self._running)
        for method, path, handler in (
            ("GET", "/", self._show),
            ("POST", "/", self._post),
            ("GET", "/wait", self._wait),
            ("GET", "/withdraw", self._show_withdrawal),
            ("POST", "/withdraw", self._withdraw),
        ):
            self.site.router.add_route(method, path, self._for_participant(handler))

    def warm_up(self) -> None:
        self._pages.compile_all()
        self._pages.with_folders(*board_folders(web_board_type(self._study.game.name))).compile_all()

    async def _running(self, _: web.Application) -> AsyncIterator[None]:
        if self._study.file.table:
            await asyncio.to_thread(close_open_waits, self._shared.admission)
        sweeping = asyncio.create_task(self._sweep())
        seating = asyncio.create_task(self._tables.run())
        yield
        sweeping.cancel()
        seating.cancel()
        await asyncio.wait([seating])
        await asyncio.gather(*(visit.close_session() for visit in self._visits.values()))
        await self._shared.seat_factory.close()
        self._shared.reader.store.close()

    async def _sweep(self) -> None:
        """Frees the games of those who have gone quiet. The store has all that is needed to resume them."""
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            for pseudonym, visit in list(self._visits.items()):
                if visit.session and not self._capacity.is_active(pseudonym):
                    async with visit.lock:
                        await visit.close_session()

    def _visit(self, pseudonym: str) -> Visit:
        if pseudonym not in self._visits:
            is_shared = self._shared.reader.participant(pseudonym).study.file.table
            self._visits[pseudonym] = TableVisit(self._shared, self._tables) if is_shared else Visit(self._shared)
        return self._visits[pseudonym]

    def _for_participant(self, handler: ParticipantHandler) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            participant, _ = None, self._pages.gettext
            try:
                if request.method == "GET" and self._entrance.is_link(request):
                    return await self._entrance.open_link(request)
                pseudonym = self._entrance.pseudonym(request)
                # A slow upload must not hold the lock, and neither must a request that waits.
                await request.read()
                async with nullcontext() if request.path == "/wait" else self._visit(pseudonym).lock:
                    participant = self._shared.reader.participant(pseudonym)
                    return await handler(request, participant)
            except Refused as refused:
                return self._refusal(request, refused, participant)
            except NoSuchParticipant:
                return self._notice(_("Sorry"), _("This study holds no data of yours. It has been erased."), status=410)
            except QueueFull:
                text = _("Please try again in a few minutes. Your link will still work.")
                return self._notice(_("The study is very busy"), text, status=503, button=_("Try again"))
            except (web.HTTPException, ConnectionError):
                raise
            except Exception as error:
                return await self._apologise(participant, error)

        return handle

    def _ahead_of(self, participant: Participant) -> int | None:
        if participant.outcome:
            self._capacity.leave(participant.pseudonym)
            return None
        return self._capacity.ahead_of(participant.pseudonym, has_begun=bool(participant.consent))

    async def _show(self, request: web.Request, participant: Participant) -> web.Response:
        _ = self._pages.gettext
        if not participant.entrance:
            return self._pages.respond("welcome.html", title=_("Welcome"), page_name=page_name(participant, "welcome"))
        await self._entrance.note_device(request, participant)
        if (ahead := self._ahead_of(participant)) is None:
            return await self._visit(participant.pseudonym).show(participant)
        return self._pages.respond(
            "queue.html",
            title=_("Thank you for waiting"),
            ahead=ahead,
            is_waiting=True,
            wait_url=f"wait?ahead={ahead}",
            can_withdraw=True,
        )

    async def _post(self, request: web.Request, participant: Participant) -> web.Response:
        """An answer is taken also from someone who has lost their place by idling. They queue for the next page."""
        form = await read_form(request)
        if participant.entrance:
            return await self._visit(participant.pseudonym).post(participant, form)
        if form.get("_page") == page_name(participant, "welcome"):
            await self._entrance.begin(request)
        return see_other()

    async def _wait(self, request: web.Request, participant: Participant) -> web.Response:
        if not participant.entrance:
            return after_waiting(request, True)
        if (ahead := self._ahead_of(participant)) is None:
            is_waiting = request.query.keys() & {"after", "lobby"}
            in_game = is_waiting and await self._visit(participant.pseudonym).wait(participant, request)
            return in_game if isinstance(in_game, web.Response) else after_waiting(request, True)
        deadline, shown = monotonic() + WAIT_SECONDS, request.query.get("ahead")
        while str(ahead) == shown and monotonic() < deadline:
            await asyncio.sleep(_QUEUE_SECONDS)
            ahead = self._ahead_of(participant)
        return after_waiting(request, str(ahead) != shown)

    async def _show_withdrawal(self, request: web.Request, participant: Participant) -> web.Response:
        if not (participant.entrance and can_withdraw(participant)):
            return see_other()
        pages = study_pages(participant.study)
        _ = pages.gettext
        return pages.respond(
            "withdraw.html",
            title=_("Withdraw from the study?") if participant.consent else _("Leave without taking part?"),
            text=texts.withdrawal(participant),
            has_consented=bool(participant.consent),
            page_name=page_name(participant, ("withdraw", bool(participant.consent))),
        )

    async def _withdraw(self, request: web.Request, participant: Participant) -> web.Response:
        is_current = (await read_form(request)).get("_page") == page_name(
            participant, ("withdraw", bool(participant.consent))
        )
        if is_current and participant.entrance and can_withdraw(participant):
            await self._visit(participant.pseudonym).withdraw(participant)
        return see_other()

    def _notice(self, title: str, text: str, **context: Any) -> web.Response:
        return self._pages.respond("notice.html", layout="study.html", title=title, text=text, **context)

    def _refusal(self, request: web.Request, refused: Refused, participant: Participant | None) -> web.Response:
        _ = self._pages.gettext
        text = refusal_text(refused.reason, _)
        if refused.reason == "full":
            if participant is None or participant.entrance == "prolific":
                text += " " + _("Please return your submission on Prolific.")
            if participant:
                self._capacity.leave(participant.pseudonym)
            return self._notice(_("Sorry"), text, button=participant and _("Try again"))
        if self._entrance.is_link(request) and self._entrance.is_flooded():
            return web.Response(status=429, text=text, headers={"Retry-After": "60"})
        text += "\n\n" + _("If you need help, contact %(contact)s.") % {"contact": self._study.contact}
        return self._notice(_("This link does not open the study"), text, status=403)

    async def _apologise(self, participant: Participant | None, error: Exception) -> web.Response:
        _, pseudonym, problem = self._pages.gettext, participant and participant.pseudonym, described(error)
        log.warning("%s met an error: %s", pseudonym or "A visitor", problem)
        if participant:
            await self._visit(participant.pseudonym).close_session()
            # The store may be the trouble.
            with suppress(SquidError):
                await self._shared.write(self._shared.admission.note, participant.pseudonym, Troubled(problem))
        return self._notice(
            _("Sorry"),
            texts.trouble(self._study, participant.pseudonym if participant else None),
            status=500,
            button=_("Try again"),
            can_withdraw=bool(participant and can_withdraw(participant)),
        )
