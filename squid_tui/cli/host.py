"""`host`: one live table for a room, a class or a talk."""

import asyncio
import sys
from argparse import Namespace
from functools import partial

from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.plugins import find_game, plugin
from squid_tui.sessions import typed_values
from squid_tui.sessions.playing import SeatFactory
from squid_tui.sessions.seeds import parse_seed
from squid_tui.web.address import Address, checked_public_url
from squid_tui.web.host.party import Party
from squid_tui.web.host.server import HostServer, qr_code
from squid_tui.web.host.setup import TableSetup
from squid_tui.web.site import bind, serve_until_stopped


def table_setup(args: Namespace) -> TableSetup:
    game = find_game(args.game)
    typed = {key: value for key, (value,) in arguments.settings(game, args.set, crossed=False).items()}
    return TableSetup(
        arguments.seat_resolver(game, args), typed, args.seat, partial(arguments.condition, game, args=args)
    )


async def _check_seats(setup: TableSetup) -> None:
    """Finds a missing key or provider before the guests come. It calls no model."""
    seat_factory = SeatFactory()
    await seat_factory.open(setup.seats)
    await seat_factory.close()


def host(args: Namespace) -> int:
    setup, seed = table_setup(args), None if args.seed is None else parse_seed(args.seed)
    port = typed_values.number("--port", args.port, 0, 65535)
    seconds = typed_values.number("--answer-seconds", args.answer_seconds, 0, 86_400)
    public = None if args.public_url is None else checked_public_url(args.public_url)
    asyncio.run(_check_seats(setup))
    with bind(args.host, port) as listener, Store(arguments.store_path(args)) as store:
        address, party = Address(args.host, listener.getsockname()[1], public), Party(store, setup, seconds, seed)
        server = HostServer(party, address)
        if sys.stderr.isatty():
            qr_code(address).terminal(sys.stderr, compact=True)
        asyncio.run(serve_until_stopped(server.site, listener, _welcome(setup, address, server)))
    replays = (f"\n  squid-tui replay {session}{arguments.store_flag(args)}" for session in party.sessions)
    print("Stopped." + " To look at the games:" * bool(party.sessions) + "".join(replays), file=sys.stderr)
    return 0


def _welcome(setup: TableSetup, address: Address, server: HostServer) -> str:
    settings = ", ".join(f"{key}={value}" for key, value in setup.settings.items())
    title = f"{plugin(setup.game.name).title}, for up to {setup.places} guests"
    lines = [
        f"{title}{f' ({settings})' if settings else ''}. Ctrl+C stops it.",
        f"  Guests     {address.page}",
        f"  Projector  {address.page}screen",
        f"  You alone  {server.controls_link}",
    ]
    if address.is_private:
        lines.append("Only this machine can open it. For phones, give --host this machine's address on their network.")
    elif address.host in ("0.0.0.0", "::") and not address.public:
        lines.append("If phones cannot find that name, give --host this machine's address on their network.")
    return "\n".join(lines)
