"""The page of one chair in a live session. The caller knows who is asking, and which chair is theirs."""

from collections.abc import Mapping
from typing import Any

from aiohttp import web
from multidict import MultiDict

from engine.fields import MAX_REASONING_CHARS, Values
from engine.records import Response
from squid_tui.plugins import plugin
from squid_tui.web.board import WebBoard, board_folders, web_board_type
from squid_tui.web.forms import Form, FormError, too_long
from squid_tui.web.live import LiveSession
from squid_tui.web.pages import Pages
from squid_tui.web.site import WAIT_SECONDS, after_waiting, see_other


class ChairPage:
    def __init__(self, pages: Pages, session: LiveSession, chair: str, **context: Any) -> None:
        """`context` goes to the templates. Its `layout` names one that extends base.html, to frame the game."""
        game = session.plan.header.game
        self._board_type = web_board_type(game)
        self._pages = pages.with_folders(*board_folders(self._board_type))
        self._session = session
        self._chair = chair
        self._state = session.chairs[chair]
        self._context = {"title": plugin(game).title, "layout": "base.html", **context}

    async def show(self) -> web.Response:
        """The open ask, or else a page that waits for the next. Once the session is over, how it closed."""
        await self._session.settled()
        if self._state.open_ask:
            self._state.open_ask.timer.shown()
        return self.render()

    async def post(self, form: Form) -> web.Response:
        """A form that does not name the open ask answers nothing."""
        await self._session.settled()
        opened, board = self._state.open_ask, self._board()
        if opened and board and form.get("_page") == opened.name:
            try:
                values, reasoning = self._read(board, form)
            except FormError as error:
                return self.render(form, error.problems)
            effort = opened.timer.effort(form)
            if "_keep" in form:
                self._session.kept.keep(opened.ask)
            await self._session.answer(self._chair, Response(values=values, reasoning=reasoning, effort=effort))
        return see_other()

    async def wait(self, request: web.Request) -> web.Response:
        """Serves the route `wait`."""
        session, shown = self._session, request.query.get("after")
        has_changed = await session.until(lambda: session.version(self._chair) != shown, WAIT_SECONDS)
        return after_waiting(request, has_changed)

    def _read(self, board: WebBoard, form: Form) -> tuple[Values | None, str]:
        ask, reasoning = board.ask, form.get("reasoning", "").strip()
        problems = {}
        if len(reasoning) > MAX_REASONING_CHARS:
            problems["reasoning"] = too_long(reasoning, MAX_REASONING_CHARS, board.gettext)
        try:
            values = None if ask.optional and "_skip" in form else board.read(form)
        except FormError as error:
            raise FormError(error.problems | problems) from None
        if problems:
            raise FormError(problems)
        if not ask.accepts(values):
            raise ValueError(f"{type(board).__name__}.read gave an illegal answer to {ask.key}")
        return values and {field.name: field.respelt(values[field.name]) for field in ask.fields}, reasoning

    def _board(self) -> WebBoard | None:
        state = self._state
        ask = state.open_ask.ask if state.open_ask else state.last_ask
        if ask is None:
            return None
        return self._board_type(ask, tuple(state.events), state.events[state.seen :], self._pages.gettext)

    def render(
        self, form: Form | None = None, problems: Mapping[str, str] | None = None, **context: Any
    ) -> web.Response:
        """The page as it stands, with what was typed into `form`."""
        session, opened, board = self._session, self._state.open_ask, self._board()
        has_company = len(session.chairs) > 1
        own = {
            "board": board,
            "ask": board and board.ask,
            "view": board and board.ask.view,
            "is_open": bool(opened),
            "is_briefed": self._state.last_ask is not None,
            "is_over": session.is_over,
            "page_name": opened and opened.name,
            "form": MultiDict() if form is None else form,
            "problems": problems or {},
            "is_waiting": not (opened or session.is_over),
            # Only among other people can an open ask close by itself.
            "wait_url": f"wait?after={session.version(self._chair)}"
            if not session.is_over and (has_company or not opened)
            else None,
        }
        return self._pages.respond("game.html", status=422 if problems else 200, **own | self._context | context)
