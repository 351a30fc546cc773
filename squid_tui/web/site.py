"""What every site of ours has: security headers, the origin check, limits, static files and waiting."""

import asyncio
import errno
import logging
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress

from aiohttp import web
from aiohttp.typedefs import Handler

from engine.errors import UsageError, described, quoted
from squid_tui.web.address import Address
from squid_tui.web.forms import MAX_BODY_BYTES
from squid_tui.web.pages import STATIC_FILES, Pages

# How long a request for news is held. Proxies give up after 60 seconds.
WAIT_SECONDS = 25.0
_MAX_REPORTED_ORIGINS = 10

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "media-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    # Under no-referrer a browser would send its forms with the origin "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}

log = logging.getLogger(__name__)


def see_other(address: str = "./") -> web.Response:
    """The reply to a post, so that a reload sends nothing again."""
    return web.Response(status=303, headers={"Location": address})


def after_waiting(request: web.Request, has_changed: bool, page: str = "./") -> web.Response:
    """The reply to a page's `wait_url`, which was held until something changed or WAIT_SECONDS had passed."""
    if request.headers.get("Accept") == "application/json":
        return web.json_response({"changed": has_changed})
    return see_other(page)


async def _static(request: web.Request) -> web.StreamResponse:
    if (path := STATIC_FILES.get(request.path.removeprefix("/"))) is None:
        raise web.HTTPNotFound()
    return web.FileResponse(path, headers={"Cache-Control": "max-age=31536000, immutable"})


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    # So Back shows the page that is open now, and a shared computer keeps none.
    response.headers.setdefault("Cache-Control", "no-store")


def make_site(pages: Pages, address: Address) -> web.Application:
    """An application to add routes to. Only its own pages may post to it, and no visitor sees a traceback."""
    _ = pages.gettext
    reported: set[str] = set()

    def check_origin(request: web.Request) -> None:
        origin = request.headers.get("Origin", "")
        if not address.is_own_page(origin, request.host):
            if origin and origin not in reported and len(reported) < _MAX_REPORTED_ORIGINS:
                reported.add(origin)
                log.warning("Refused a page at %s. If people open that, give it as --public-url.", quoted(origin))
            raise web.HTTPForbidden()

    def sorry(status: int) -> web.Response:
        texts = {
            403: _("This form did not come from this site's own page, so nothing was saved."),
            404: _("There is no page at this address."),
            413: _("That was too much to send at once, so nothing was saved. Go back, and shorten it."),
        }
        text = texts.get(status) or _("Something has gone wrong. The answers that you have sent are saved.")
        return pages.respond("notice.html", status=status, title=_("Sorry"), text=text, button=_("Try again"))

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if request.method not in ("GET", "HEAD"):
                check_origin(request)
            return await handler(request)
        except web.HTTPClientError as refusal:
            return sorry(refusal.status)
        except (web.HTTPException, ConnectionError):
            raise
        except Exception as error:
            log.warning("A page could not be made: %s", described(error))
            return sorry(500)

    site = web.Application(middlewares=[guard], client_max_size=MAX_BODY_BYTES)
    site.router.add_get("/static/{version}/{name}", _static)
    site.on_response_prepare.append(_add_headers)
    return site


def bind(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, where = min(found, key=lambda each: each[0] != socket.AF_INET)
        return socket.create_server(where, family=family)
    except (OSError, ValueError) as error:
        number = getattr(error, "errno", None)
        if number in (errno.EADDRINUSE, errno.EACCES):
            raise UsageError(f"Cannot listen on port {port}: {os.strerror(number)}. Choose another --port.") from None
        raise UsageError(
            f"--host {quoted(host)} is not an address of this machine. Give one that is, or 0.0.0.0 for all of them."
        ) from None


@asynccontextmanager
async def serving(site: web.Application, listener: socket.socket) -> AsyncIterator[int]:
    """Gives the port. It keeps no access log, since an address can hold a secret."""
    # A request that is not HTTP, such as https:// typed for http://, would be logged with a traceback.
    logging.getLogger("aiohttp.server").disabled = True
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=0.2, keepalive_timeout=75)
    await runner.setup()
    # After each read or write, a page or the store's writer waits this long for a busy thread to free the interpreter.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0002)
    try:
        await web.SockSite(runner, listener, backlog=1024).start()
        yield listener.getsockname()[1]
    finally:
        sys.setswitchinterval(interval)
        await asyncio.shield(runner.cleanup())


def listening(site: web.Application, host: str, port: int) -> AbstractAsyncContextManager[int]:
    return serving(site, bind(host, port))


async def serve_until_stopped(site: web.Application, listener: socket.socket, welcome: str) -> None:
    """Until Ctrl+C or SIGTERM."""
    if sys.platform != "win32":
        import resource

        # Each browser holds a few connections, and the usual limit on open files is 1,024 or less.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_000)), hard))
    stopped = asyncio.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(each, stopped.set)
    async with serving(site, listener):
        print(welcome, file=sys.stderr)
        await stopped.wait()
