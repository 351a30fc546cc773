"""`study serve`: seats participants in their browsers until it is stopped."""

import asyncio
import sys
from argparse import Namespace

from engine.text import visible
from squid_tui.cli.study.startup import opened, warn
from squid_tui.sessions import typed_values
from squid_tui.study import prolific
from squid_tui.study.admission import Admission
from squid_tui.study.definition import Study
from squid_tui.study.file import MAX_PARTICIPANTS
from squid_tui.study.texts import counted
from squid_tui.web.address import Address, checked_public_url
from squid_tui.web.site import bind, serve_until_stopped
from squid_tui.web.study.server import StudyServer


def serve(args: Namespace) -> int:
    port = typed_values.number("--port", args.port, 0, 65535)
    links = typed_values.number("--links", args.links, 0, MAX_PARTICIPANTS)
    public = None if args.public_url is None else checked_public_url(args.public_url)
    # The port comes first, so that a second server changes nothing in the store of the first.
    with bind(args.host, port) as listener, opened(args) as (study, admission):
        warn(args, study)
        address = Address(args.host, listener.getsockname()[1], public)
        for pseudonym, token in admission.issue_links(links).items():
            print(f"{pseudonym}\t{address.link(token)}")
        sys.stdout.flush()
        keys = study.file.prolific and study.file.prolific.keys
        server = StudyServer(admission, address, args.file.parent / keys if keys else None)
        server.warm_up()
        asyncio.run(serve_until_stopped(server.site, listener, _welcome(study, admission, address, links)))
    print("Stopped. Every answer is saved, and everyone can go on when the study is served again.", file=sys.stderr)
    return 0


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
        query = "&".join(f"{name}={{{{%{name}%}}}}" for name in prolific.PARAMETERS)
        lines.append(f"The study's address for Prolific: {address.page}?{query}")
    if address.is_private:
        lines.append("Only this machine can open it. For others, see --host and --public-url.")
    elif address.page.scheme == "http":
        lines.append("Links and answers will cross the network unencrypted. Outside a lab, use an HTTPS proxy.")
    return "\n".join(lines)
