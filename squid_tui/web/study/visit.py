"""One participant's pages. The store decides which is next, so a reload, Back or a restart all lead to the same."""

import asyncio
import secrets
import unicodedata
from typing import Any

from aiohttp import web
from multidict import MultiDict

from engine.condition import digest
from squid_tui.study import texts
from squid_tui.study.file import MAX_ANSWER_CHARS, Question, typed_number
from squid_tui.study.flow import Asking, Concluding, Consenting, Finished, Playing, Reading, Stop, next_stop
from squid_tui.study.plans import entered
from squid_tui.study.state import Participant
from squid_tui.study.steps import Left, Outcome, Passed
from squid_tui.web.board import board_folders, web_board_type
from squid_tui.web.chair_page import ChairPage
from squid_tui.web.forms import Form, FormError, Gettext, too_long
from squid_tui.web.live import LiveSession
from squid_tui.web.site import see_other
from squid_tui.web.study.shared import Shared, study_pages


def can_withdraw(participant: Participant) -> bool:
    return participant.outcome is None or (participant.outcome == "completed" and "debrief" not in participant.passed)


def page_name(participant: Participant, page: object) -> str:
    """What a form calls its page. It names the person too, since one browser may serve several in turn."""
    return digest((participant.pseudonym, page))


class Visit:
    """The server holds `lock` around every call but `wait`, so one person's requests take turns."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._admission = shared.admission
        self.lock = asyncio.Lock()
        # The game that they are in. It stays until they go on from the page that shows how it closed.
        self.session: LiveSession | None = None
        # The page that was sent last, whose window is the live one.
        self._window: str | None = None

    async def close_session(self) -> None:
        session, self.session = self.session, None
        if session:
            await session.stop()

    async def show(self, participant: Participant) -> web.Response:
        self._window = secrets.token_urlsafe(6)
        participant, stop = await self._place(participant)
        if isinstance(stop, LiveSession):
            return await self._chair_page(participant, stop).show()
        if isinstance(stop, Finished) and not participant.has_left:
            await self._shared.write(self._admission.note, participant.pseudonym, Left())
        return await self._render(participant, stop)

    async def post(self, participant: Participant, form: Form) -> web.Response:
        """A form that does not name the page that is open does nothing."""
        participant, stop = await self._place(participant)
        if not form.get("_page") or form["_page"] != self._open_page(participant, stop):
            return see_other()
        if self._window not in (None, form.get("_window")):
            return await self._take_over(participant, stop, form)
        pseudonym = participant.pseudonym
        match stop:
            case LiveSession() if stop.is_over:
                await self.close_session()
            case LiveSession():
                return await self._chair_page(participant, stop).post(form)
            case Consenting():
                await self._shared.write(self._admission.consent, pseudonym, participant.study)
            case Reading():
                await self._shared.write(self._admission.note, pseudonym, Passed(stop.page))
            case Asking():
                try:
                    answer = _read_answer(stop.question, form, study_pages(participant.study).gettext)
                except FormError as error:
                    return await self._render(participant, stop, form=form, problems=error.problems)
                await self._shared.write(self._admission.note, pseudonym, Passed(stop.page, answer))
        return see_other()

    async def wait(self, participant: Participant, request: web.Request) -> web.Response | None:
        return await self._chair_page(participant, self.session).wait(request) if self.session else None

    async def withdraw(self, participant: Participant) -> None:
        # The game goes first, so that nothing more is asked of any seat.
        await self.close_session()
        outcome: Outcome = "withdrawn" if participant.consent else "declined"
        await self._shared.write(self._admission.end, participant.pseudonym, outcome)

    async def _place(self, participant: Participant) -> tuple[Participant, Stop | LiveSession]:
        """Where they are, once all that needs no page has been done."""
        if participant.outcome:
            await self.close_session()
        if self.session is None:
            reader = self._shared.reader
            while isinstance(stop := next_stop(participant, reader.store), Concluding):
                await self._shared.write(self._admission.end, participant.pseudonym, stop.outcome)
                participant = reader.participant(participant.pseudonym)
            if not isinstance(stop, Playing):
                return participant, stop
            plan = await entered(self._admission.store, participant, stop.part, self._shared.compiled(stop.plan()))
            self.session = LiveSession(self._admission.store, plan, self._shared.seat_factory)
        await self.session.settled()
        if self.session.error:
            raise self.session.error
        return participant, self.session

    def _open_page(self, participant: Participant, stop: Stop | LiveSession) -> str | None:
        match stop:
            case LiveSession() if stop.is_over:
                return page_name(participant, stop.plan.header.id)
            case LiveSession():
                opened = stop.chairs[self._chair(participant, stop)].open_ask
                return opened.name if opened else None
            case Consenting():
                return page_name(participant, (participant.study.consent, participant.study.file.pay))
            case Reading() | Asking():
                return page_name(participant, stop.page)
        return None

    async def _take_over(self, participant: Participant, stop: Stop | LiveSession, form: Form) -> web.Response:
        self._window, _ = secrets.token_urlsafe(6), study_pages(participant.study).gettext
        notice = _("The study was open in another window, so nothing was sent. It is now in this one: please go on.")
        if isinstance(stop, LiveSession):
            return self._chair_page(participant, stop).render(form, notice=notice)
        return await self._render(participant, stop, form=form, notice=notice)

    def _chair(self, participant: Participant, session: LiveSession) -> str:
        return session.plan.people[0]

    def _frame(self, participant: Participant) -> dict[str, Any]:
        return {"layout": "study.html", "window": self._window, "can_withdraw": can_withdraw(participant)}

    def _chair_page(self, participant: Participant, session: LiveSession) -> ChairPage:
        pages, chair = study_pages(participant.study), self._chair(participant, session)
        return ChairPage(pages, session, chair, **self._game_frame(participant, session))

    def _game_frame(self, participant: Participant, session: LiveSession) -> dict[str, Any]:
        return self._frame(participant) | {
            "is_practice": session.plan.header.purpose == "practice",
            "is_briefed": True,
            "closing": "game_over.html",
            "closing_name": page_name(participant, session.plan.header.id),
        }

    async def _render(self, participant: Participant, stop: Stop, **given: Any) -> web.Response:
        pages = study_pages(participant.study)
        _, name = pages.gettext, self._open_page(participant, stop)
        context: dict[str, Any] = {"page_name": name, "form": MultiDict(), "problems": {}}
        context |= self._frame(participant) | given
        if isinstance(stop, Consenting):
            return pages.respond("consent.html", title=_("Consent"), text=participant.study.consent, **context)
        if not isinstance(stop, Reading | Asking):
            text = texts.farewell(participant)
            return pages.respond("farewell.html", title=_("Thank you"), text=text, participant=participant, **context)
        board = None
        if stop.briefs:
            board_type = web_board_type(participant.study.game.name)
            pages = pages.with_folders(*board_folders(board_type))
            board = board_type(await self._shared.first_ask(stop.briefs()), (), (), pages.gettext)
        return pages.respond(
            "reading.html" if isinstance(stop, Reading) else "question.html",
            status=422 if context["problems"] else 200,
            title=stop.title,
            stop=stop,
            board=board,
            ask=board and board.ask,
            view=board and board.ask.view,
            **context,
        )


def _read_answer(question: Question, form: Form, _: Gettext) -> str | float | None:
    text = form.get("answer", "").strip()
    if "_skip" in form and not question.required:
        return None
    if question.options:
        by_place = {str(place): option for place, option in enumerate(question.options, 1)}
        if text in by_place:
            return by_place[text]
        problem = _("Choose one of these.")
    elif not text:
        problem = _("Type an answer.")
    elif len(text) > MAX_ANSWER_CHARS:
        problem = too_long(text, MAX_ANSWER_CHARS, _)
    elif not question.number:
        return text
    elif (number := typed_number(unicodedata.normalize("NFKC", text))) is not None:
        return number
    else:
        problem = _("Type a number in digits, such as 27 or 2.5.")
    raise FormError({"answer": problem})
