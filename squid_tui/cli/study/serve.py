"""`study serve`: seats participants in their browsers until it is stopped."""

import asyncio
import errno
import logging
import os
import signal
import socket
import sys
from argparse import Namespace
from contextlib import redirect_stdout, suppress
from importlib.util import find_spec

from aiohttp import web

from engine.errors import UsageError, quoted
from engine.text import visible
from squid_tui.cli.study.startup import opened, warn
from squid_tui.sessions import typed_values
from squid_tui.study.admission import Admission
from squid_tui.study.definition import Study
from squid_tui.study.file import MAX_PARTICIPANTS
from squid_tui.study.texts import counted
from squid_tui.web.address import Address, checked_public_url


def serve(args: Namespace) -> int:
    if not find_spec("textual_serve"):
        raise UsageError("`study serve` needs the extra `web`. In squid-tui's folder, run: pip install '.[web]'")
    port = typed_values.number("--port", args.port, 0, 65535)
    links = typed_values.number("--links", args.links, 0, MAX_PARTICIPANTS)
    public = None if args.public_url is None else checked_public_url(args.public_url)
    # The port comes first, so that a second server changes nothing in the store of the first.
    with _listening(args.host, port) as listener, opened(args) as (study, admission):
        warn(args, study)
        address = Address(args.host, listener.getsockname()[1], public)
        for pseudonym, token in admission.issue_links(links).items():
            print(f"{pseudonym}\t{address.link(token)}")
        sys.stdout.flush()
        # textual-serve prints what a process wrote to its standard error, and standard output is for links alone.
        with redirect_stdout(sys.stderr):
            asyncio.run(_run(study, admission, address, listener, _welcome(study, admission, address, links)))
    print("Stopped. Every answer is saved, and everyone can go on when the study is served again.", file=sys.stderr)
    return 0


def _listening(host: str, port: int) -> socket.socket:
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


def _welcome(study: Study, admission: Admission, address: Address, links: int) -> str:
    behind = f", from {address.local}" if address.public else ""
    lines = [f"Serving {visible(study.name)} at {address.page}{behind}. Ctrl+C stops it."]
    if admission.is_pilot:
        lines.append("This is a pilot: new links and new arrivals from Prolific count for nothing.")
    if links:
        lines.append(f"Made {counted(links, 'link')}, each for one person. Keep them: they cannot be shown again.")
    elif not study.file.prolific:
        lines.append("Links from before still work. For new ones, start with --links N.")
    if study.file.prolific:
        lines.append(f"The study's address for Prolific: {address.prolific_link}")
    if address.is_private:
        lines.append("Only this machine can open it. For others, see --host and --public-url.")
    elif address.page.scheme == "http":
        lines.append("Links and answers will cross the network unencrypted. Outside a lab, use an HTTPS proxy.")
    return "\n".join(lines)


async def _run(study: Study, admission: Admission, address: Address, listener: socket.socket, welcome: str) -> None:
    # Imported late: they need the extra.
    from squid_tui.study.web.hall import Hall
    from squid_tui.study.web.site import build_site

    # A request that is not HTTP, such as https:// typed for http://, would be logged with a traceback.
    logging.getLogger("aiohttp.server").disabled = True
    stopped = asyncio.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(each, stopped.set)
    # An access log would hold links and Prolific ids.
    runner = web.AppRunner(
        build_site(Hall(study, admission), address, study.contact), access_log=None, shutdown_timeout=5
    )
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        print(welcome, file=sys.stderr)
        await stopped.wait()
    finally:
        await runner.cleanup()
