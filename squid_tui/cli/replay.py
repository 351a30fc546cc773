"""`replay` and `demo`."""

from argparse import Namespace

from engine.errors import UsageError
from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.cli.files import page_path, replacing
from squid_tui.cli.screens import need_terminal, run_app
from squid_tui.plugins import DEFAULT_GAME, GAMES
from squid_tui.sessions.agents import supply_again
from squid_tui.sessions.template_folder import checked_folder


def replay(args: Namespace) -> int:
    from squid_tui.tui.replay.timeline import Timeline

    templates, path = checked_folder(args.templates), arguments.store_path(args)
    page = page_path(args.html, path) if args.html else None
    with Store(path, write=False) as store:
        timeline = Timeline.load(store, [args.session, *filter(None, [args.other])])
    supply_again(args.seat, [seat for track in timeline.tracks for seat in track.log.header.seats.values()])
    place = None if args.at is None else timeline.find(args.at)
    if page:
        from squid_tui.tui.replay.page import replay_page

        with replacing(page, "utf-8") as output:
            output.write(replay_page(timeline, place))
        print(f"Wrote {args.html}.")
        return 0
    need_terminal("Use --html FILE for a page that needs none.")
    from squid_tui.tui.app import SquidApp
    from squid_tui.tui.replay.screen import ReplayScreen

    return run_app(args, SquidApp(path, lambda: ReplayScreen(timeline, templates, place=place), templates=templates))


def demo(args: Namespace) -> int:
    path, model, logs = arguments.store_path(args), None, []
    if args.seat and args.sessions:
        raise UsageError("`demo` shows either a live --seat or stored sessions; give one or the other.")
    resolver = arguments.seat_resolver(GAMES[DEFAULT_GAME], args)
    if args.seat and (model := resolver.resolve(args.seat)).kind != "model":
        raise UsageError("The demo's --seat is a model. Without one it shows bots, and then lets a person play.")
    resolver.check_used(filter(None, [model]))
    if args.sessions:
        with Store(path, write=False) as store:
            logs = [store.load(store.find(session)) for session in args.sessions]
        if empty := next((log for log in logs if not log.attempts), None):
            raise UsageError(f"Session {empty.header.id} has no answers yet, so there is nothing to show.")
    need_terminal("`squid-tui replay SESSION --html FILE` makes a page to show without one.")
    from squid_tui.tui.demo.app import DemoApp

    return run_app(args, DemoApp(path, model, logs))
