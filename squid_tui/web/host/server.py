"""The routes of a hosted table: the guests' page, the projector's, and the host's controls."""

import secrets
from collections.abc import AsyncIterator, Callable, Mapping
from pathlib import Path
from typing import Any, get_args

import msgspec
import segno
from aiohttp import web
from markupsafe import Markup
from multidict import MultiDict

from engine.condition import digest
from engine.errors import described
from engine.game import Event
from engine.records import SeatKind, SessionLog
from engine.template_files import ENGLISH, language_of
from squid_tui.plugins import plugin
from squid_tui.web.address import Address
from squid_tui.web.board import board_folders, web_board_type
from squid_tui.web.forms import Form, FormError, read_form
from squid_tui.web.host.party import MAX_NAME_CHARS, Guest, Party
from squid_tui.web.pages import Pages
from squid_tui.web.site import WAIT_SECONDS, after_waiting, make_site, see_other
from squid_tui.web.tables.page import FOLDER, TablePage

_GUESSING = "guessing"


def qr_code(address: Address) -> segno.QRCode:
    return segno.make_qr(str(address.page), error="m")


class HostServer:
    def __init__(self, party: Party, address: Address) -> None:
        self._party, self._address, game = party, address, party.setup.game
        self._board = web_board_type(game.name)
        own = Pages(language_of(party.setup.largest.settings), (Path(__file__).parent, FOLDER))
        self._own_pages, self._pages = own, own.with_folders(*board_folders(self._board))
        self._qr = Markup(qr_code(address).svg_inline(omitsize=True, light="#fff", border=3))
        self._host_key = secrets.token_urlsafe(16)
        # Cookies ignore ports, and one from an earlier evening is nobody's now.
        self._guest_cookie, self._host_cookie = (f"squid-{role}-{address.port}" for role in ("guest", "host"))
        self.site = make_site(own, address)
        self.site.cleanup_ctx.append(self._running)
        self.site.add_routes(
            [
                *(web.get("/", self._show), web.post("/", self._post), web.get("/wait", self._wait)),
                *(web.get("/leave", self._show_leaving), web.post("/leave", self._leave)),
                *(web.get("/screen", self._show_screen), web.get("/screen-wait", self._wait_at_screen)),
                *(web.get("/host", self._show_controls), web.post("/host", self._control)),
                web.get("/host-wait", self._wait_at_controls),
            ]
        )

    @property
    def controls_link(self) -> str:
        return f"{self._address.page}host?key={self._host_key}"

    async def _running(self, _: web.Application) -> AsyncIterator[None]:
        yield
        await self._party.close()

    def _with_cookie(self, response: web.Response, name: str, secret: str) -> web.Response:
        page = self._address.page
        response.set_cookie(
            name,
            secret,
            max_age=86_400,
            path=page.raw_path,
            secure=page.scheme == "https",
            httponly=True,
            samesite="Lax",
        )
        return response

    def _respond(self, template: str, wait_url: str | None, **context: Any) -> web.Response:
        party, about = self._party, plugin(self._party.setup.game.name)
        shared: dict[str, Any] = {
            "title": about.title,
            "tagline": about.tagline if self._pages.language == ENGLISH else "",
            "party": party,
            "styles": self._board.styles,
            "address": self._address.page,
            "qr": self._qr,
            "wait_url": wait_url,
            "is_waiting": bool(wait_url),
            "form": MultiDict(),
            "problems": {},
            "quotes": party.reveal.quotes(self._pages.gettext) if party.reveal and party.stage == "revealed" else [],
        }
        return self._pages.respond(template, **shared | self._public_play() | context)

    def _public_play(self) -> dict[str, Any]:
        """For `projector.html`. It is made from the events that every chair may see, and so can leak nothing."""
        table = self._party.table
        events = table.public_events if table else []

        def events_of(kind: str) -> list[Event]:
            return [each for each in events if type(each).__name__ == kind]

        def scenes() -> list[object]:
            encoded = [msgspec.json.encode(each).decode() for each in events]
            return (
                list(self._board.replay_scenes(SessionLog(table.plan.header, events=encoded)).values()) if table else []
            )

        return {"events": events, "events_of": events_of, "scenes": scenes}

    def _public_version(self) -> str:
        party, table = self._party, self._party.table
        guests = [(each.id, each.guesses is None) for each in party.guests] if party.stage != "playing" else None
        play = table and (len(table.public_events), table.turn, table.is_paused, table.is_broken)
        return digest((party.stage, len(party.sessions), guests, play))

    async def _hold(self, request: web.Request, version: Callable[[], str], page: str) -> web.Response:
        has_changed = await self._party.until(lambda: version() != request.query.get("after"), WAIT_SECONDS)
        return after_waiting(request, has_changed, page)

    async def _settled(self) -> None:
        if self._party.table:
            await self._party.table.settled()

    # The guests

    def _guest(self, request: web.Request) -> Guest | None:
        guest = self._party.guest(request.cookies.get(self._guest_cookie))
        return guest if guest and not guest.has_left else None

    def _table_page(self, guest: Guest | None) -> TablePage | None:
        """While they have a game to play, or its end to read."""
        table = self._party.table
        if (
            not (table and guest and guest.chair)
            or guest.has_seen_end
            or table.is_broken
            or self._party.stage == "revealed"
        ):
            return None
        return TablePage(
            self._own_pages,
            table,
            guest.chair,
            layout="guest.html",
            has_host=True,
            guest=guest,
            closing="game_over.html",
        )

    def _guest_version(self, guest: Guest | None) -> str:
        table = self._party.table
        if table and guest and guest.chair and self._table_page(guest):
            return table.version(guest.chair)
        # A form that is being filled in must not be loaded anew for each other guest's.
        is_guessing = guest and self._party.stage == "guessing" and guest.guesses is None
        return _GUESSING if is_guessing else self._public_version() if guest else "gone"

    async def _show(self, request: web.Request) -> web.Response:
        await self._settled()
        if not (guest := self._guest(request)):
            return self._door(request)
        if page := self._table_page(guest):
            return await page.show()
        version = self._guest_version(guest)
        return self._respond(
            f"{self._party.stage}.html", f"wait?after={version}", guest=guest, is_waiting=version != _GUESSING
        )

    def _door(self, request: web.Request, form: Form | None = None, problems: Mapping[str, str] = {}) -> web.Response:
        secret = request.cookies.get(self._guest_cookie) or secrets.token_urlsafe(16)
        before = self._party.guest(secret)
        page = self._respond(
            "door.html",
            None,
            status=422 if problems else 200,
            guest=None,
            before=before,
            form=form or MultiDict(),
            problems=problems,
            max_chars=MAX_NAME_CHARS,
        )
        # It is set before they join, so that a double click makes one guest.
        return self._with_cookie(page, self._guest_cookie, secret)

    async def _post(self, request: web.Request) -> web.Response:
        form, party, _ = await read_form(request), self._party, self._pages.gettext
        guest, secret = self._guest(request), request.cookies.get(self._guest_cookie, "")
        if not guest and "name" in form:
            try:
                if not 16 <= len(secret) <= 64:
                    raise FormError({"name": _("This page needs cookies. Please allow them, and try again.")})
                party.join(secret, form["name"], _)
            except FormError as error:
                return self._door(request, form, error.problems)
        elif guest and "_guess" in form and party.reveal:
            given = {each.id: form.get(f"chair{place}", "") for place, each in enumerate(party.reveal.chairs)}
            party.guess(
                guest,
                {chair: kind for chair, kind in given.items() if kind in get_args(SeatKind) and chair != guest.chair},
            )
        elif guest and "_next" in form:
            guest.has_seen_end = bool(party.table and guest.chair and party.table.is_over_for(guest.chair))
        elif page := self._table_page(guest):
            return await page.post(form)
        return see_other()

    async def _wait(self, request: web.Request) -> web.Response:
        return await self._hold(request, lambda: self._guest_version(self._guest(request)), "./")

    async def _show_leaving(self, request: web.Request) -> web.Response:
        guest = self._guest(request)
        return self._respond("leave.html", None, guest=guest, is_leaving=True) if guest else see_other()

    async def _leave(self, request: web.Request) -> web.Response:
        if guest := self._guest(request):
            self._party.leave(guest)
        return see_other()

    # The projector

    async def _show_screen(self, request: web.Request) -> web.Response:
        await self._settled()
        return self._respond("screen.html", f"screen-wait?after={self._public_version()}", guest=None)

    async def _wait_at_screen(self, request: web.Request) -> web.Response:
        return await self._hold(request, self._public_version, "screen")

    # The host

    def _is_host(self, secret: str | None) -> bool:
        return secrets.compare_digest((secret or "").encode(errors="replace"), self._host_key.encode())

    def _refusal(self) -> web.Response:
        _ = self._pages.gettext
        text = _("These controls are the host's. Their link is in the terminal in which the game was started.")
        return self._pages.respond("notice.html", status=403, title=_("Sorry"), text=text)

    def _controls_version(self) -> str:
        table, guests = self._party.table, [each.id for each in self._party.guests]
        waiting = table and ([each.page_name for each in table.deadlines.values()], table.misses)
        return digest((self._public_version(), guests, waiting))

    async def _show_controls(self, request: web.Request) -> web.Response:
        if self._is_host(request.query.get("key")):
            # The secret leaves the address bar, which may be on the projector too.
            return self._with_cookie(see_other("host"), self._host_cookie, self._host_key)
        if not self._is_host(request.cookies.get(self._host_cookie)):
            return self._refusal()
        await self._settled()
        table = self._party.table
        problem = described(table.error) if table and table.error else None
        return self._respond("controls.html", f"host-wait?after={self._controls_version()}", problem=problem)

    async def _wait_at_controls(self, request: web.Request) -> web.Response:
        if not self._is_host(request.cookies.get(self._host_cookie)):
            return self._refusal()
        return await self._hold(request, self._controls_version, "host")

    async def _control(self, request: web.Request) -> web.Response:
        if not self._is_host(request.cookies.get(self._host_cookie)):
            return self._refusal()
        form, party, table = await read_form(request), self._party, self._party.table
        if "start" in form:
            await party.start()
        elif "remove" in form:
            for guest in (each for each in party.guests if each.id == form["remove"]):
                party.leave(guest, removed=True)
        elif "pass" in form and table:
            table.pass_over(form["pass"])
        elif "pause" in form and table:
            table.pause(form["pause"] == "1")
        elif "resume" in form:
            party.resume()
        elif "reveal" in form:
            party.show_reveal()
        elif "again" in form:
            party.play_again()
        return see_other("host")
