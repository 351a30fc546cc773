"""The page, its files and its socket."""

from collections.abc import Awaitable, Callable
from pathlib import Path

import textual_serve.server
from aiohttp import web
from jinja2 import Template

from engine.errors import quoted
from squid_tui.cli.dispatch import complain
from squid_tui.study.web.browser import MAX_COLUMNS, MAX_MESSAGE_BYTES, MAX_ROWS, Browser
from squid_tui.study.web.hall import Hall
from squid_tui.web.address import Address

_OURS = Path(__file__).with_name("static")
_THEIRS = Path(textual_serve.server.__file__).with_name("static")
_MAX_REPORTED_ORIGINS = 10

_HEADERS = {
    # The terminal writes its own style sheets.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    # The page's address is the participant's key.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-cache",
}


def terminal_script() -> str:
    """textual-serve's, which keeps its terminal to itself and fetches any address that the page's query names.

    So its start-up gives way to ours. Its WebGL renderer goes too: the canvas one replaces it at once, and a browser
    without WebGL would show nothing.
    """
    script, _ = (_THEIRS / "js/textual.js").read_text("utf-8").split("window.onload=")
    before, after = script.split("this.webglAddon=new p.WebglAddon,this.terminal.loadAddon(this.webglAddon),")
    return f"{before}{after}window.TextualTerminal=w}})()}})();"


def _fixed(body: bytes, content_type: str) -> Callable[[web.Request], Awaitable[web.Response]]:
    async def handle(_: web.Request) -> web.Response:
        return web.Response(body=body, headers={"Content-Type": content_type})

    return handle


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def build_site(hall: Hall, address: Address, contact: str) -> web.Application:
    """Only the socket admits anyone, so a mail program that fetches a link to inspect it leaves no arrival."""
    reported: set[str] = set()

    async def connect(request: web.Request) -> web.WebSocketResponse:
        origin = request.headers.get("Origin", "")
        if not address.is_own_page(origin, request.host):
            if origin and origin not in reported and len(reported) < _MAX_REPORTED_ORIGINS:
                reported.add(origin)
                complain(f"Refused a page at {quoted(origin)}. If participants open that, give it as --public-url.")
            raise web.HTTPForbidden(text="Only the study's own page may connect.")
        browser = Browser(request.query)
        await browser.socket.prepare(request)
        notice = await hall.receive(browser, request.query)
        await browser.close(*(("last", notice) if notice else ()))
        return browser.socket

    async def dismiss_all(_: web.Application) -> None:
        hall.close()

    page = Template((_OURS / "page.html.j2").read_text("utf-8"), autoescape=True).render(
        contact=contact, max_columns=MAX_COLUMNS, max_rows=MAX_ROWS, max_bytes=MAX_MESSAGE_BYTES
    )
    files = {
        "/": (page.encode(), "text/html; charset=utf-8"),
        "/page.css": ((_OURS / "page.css").read_bytes(), "text/css; charset=utf-8"),
        "/page.js": ((_OURS / "page.js").read_bytes(), "text/javascript; charset=utf-8"),
        "/terminal.css": ((_THEIRS / "css/xterm.css").read_bytes(), "text/css; charset=utf-8"),
        "/terminal.js": (terminal_script().encode(), "text/javascript; charset=utf-8"),
        "/font.ttf": ((_THEIRS / "fonts/RobotoMono-VariableFont_wght.ttf").read_bytes(), "font/ttf"),
    }
    site = web.Application()
    site.add_routes([web.get("/socket", connect), *(web.get(path, _fixed(*file)) for path, file in files.items())])
    site.on_response_prepare.append(_add_headers)
    site.on_shutdown.append(dismiss_all)
    return site
