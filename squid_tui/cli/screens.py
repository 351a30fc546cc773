"""The commands that open the app: the home screen, `play` and `resume`."""

import gc
import os
import shlex
import sys
from argparse import Namespace

from engine.condition import Condition
from engine.errors import UsageError
from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.cli.dispatch import complain
from squid_tui.games import find_game
from squid_tui.sessions import Plan, fresh_seed

_USE_RUN = "To play without one, use `squid-tui run GAME --seat WHO`."


def home(args: Namespace) -> int:
    _need_terminal(_USE_RUN)
    return _open_app(args, None)


def play(args: Namespace) -> int:
    game = find_game(args.game)
    typed = arguments.settings(game, args.set, crossed=False)
    condition = Condition.from_typed(game, {key: value for key, (value,) in typed.items()})
    seed = fresh_seed() if args.seed is None else arguments.seed(args.seed)
    resolver = arguments.seat_resolver(game, args)
    seating, *others = resolver.seatings(args.seat, condition.chairs, f"bot:{game.showcase_bot}")
    if not args.seat:
        seating = resolver.default_seating(condition.chairs, seed)
    if others:
        raise UsageError("`play` takes one plain --seat. Use CHAIR=WHO for a chair, or `run` to compare seats.")
    plan = Plan.new(condition, seating, seed)
    _need_terminal(_USE_RUN)
    return _open_app(args, plan)


def resume(args: Namespace) -> int:
    with Store(arguments.store_path(args), write=False) as store:
        plan = Plan.resuming(store, store.find(args.session))
    if plan.people:
        _need_terminal("A person plays in this session.")
    elif not _has_terminal():
        from squid_tui.cli.run import resume_headless

        return resume_headless(arguments.store_path(args), plan)
    return _open_app(args, plan)


def _has_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def _need_terminal(remedy: str) -> None:
    if not _has_terminal():
        raise UsageError(f"This needs a terminal, and none is attached. {remedy}")


def _open_app(args: Namespace, plan: Plan | None) -> int:
    # Textual's Kitty keyboard mode loses text typed through an input method in iTerm2.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    # A key can wait for two frames, which at the usual 60 a second is most of the time that it may take.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    from squid_tui.ui.app import SquidApp

    app = SquidApp(arguments.store_path(args), plan)
    # What is loaded by now lives to the end, and need not be swept in the middle of a key press.
    gc.freeze()
    try:
        app.run()
    finally:
        app.close_store()
    if app.refusal:
        raise app.refusal
    where = f" --db {shlex.quote(args.db)}" if args.db else ""
    for session, result in app.results.items():
        if result.ending:
            score = "" if result.ending.score is None else f", score {result.ending.score:g}"
            print(f"Session {session}: {result.ending.status}{score}.")
        else:
            print(f"Session {session} is unfinished. To go on: squid-tui resume {session}{where}")
        if result.problem:
            complain(result.problem)
    return int(bool(app.return_code) or any(result.ending is None for result in app.results.values()))
