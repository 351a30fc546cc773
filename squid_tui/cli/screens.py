"""The commands that open a game: the home screen, `play` and `resume`."""

import os
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from engine.errors import UsageError, listing
from engine.game import AnyGame
from engine.records import Ending
from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.cli.dispatch import complain
from squid_tui.plugins import find_game
from squid_tui.sessions.agents import seat_flags, supply_again
from squid_tui.sessions.plans import Plan, fresh_seed
from squid_tui.sessions.seeds import parse_seed

if TYPE_CHECKING:
    from squid_tui.tui.app import SquidApp

# Textual reads this as it is imported. A key can wait for two frames, which at the usual 60 a second is most of the
# time that it may take.
os.environ.setdefault("TEXTUAL_FPS", "240")

_USE_RUN = "To play without one, use `squid-tui run GAME --seat WHO`."


def home(args: Namespace) -> int:
    need_terminal(_USE_RUN)
    from squid_tui.tui.app import SquidApp

    return run_app(args, SquidApp(arguments.store_path(args)))


def _tutorial(game: AnyGame, args: Namespace) -> Plan:
    flags = ("seat", "set", "seed", "beside", "reveal", "step", "templates", "api_base", "param")
    if given := [f"--{name.replace('_', '-')}" for name in flags if getattr(args, name)]:
        raise UsageError(f"--tutorial sets up its own game, which its hints are about. Drop {listing(given, 'and')}.")
    from squid_tui.tui.play.board import board_type

    return board_type(game).tutorial().plan(game)


def planned(args: Namespace) -> Plan:
    game = find_game(args.game)
    if args.tutorial:
        return _tutorial(game, args)
    typed = arguments.settings(game, args.set, crossed=False)
    condition = arguments.condition(game, {key: value for key, (value,) in typed.items()}, args)
    seed = fresh_seed() if args.seed is None else parse_seed(args.seed)
    resolver = arguments.seat_resolver(game, args)
    seating, *others = resolver.seatings(args.seat, condition.chairs, f"bot:{game.showcase_bot}")
    if others:
        raise UsageError("`play` takes one plain --seat. Use CHAIR=WHO for a chair, or --beside to compare two seats.")
    if not args.seat:
        seating = resolver.default_seating(condition.chairs, seed)
    beside = resolver.resolve(args.beside) if args.beside else None
    resolver.check_used([*seating.seats.values(), *filter(None, [beside])])
    if args.reveal and not beside:
        raise UsageError("--reveal shows the seat that plays beside you; add --beside WHO.")
    if args.step and (beside or all(seat.kind != "model" for seat in seating.seats.values())):
        raise UsageError("--step stops before the model calls of one session; give it --seat MODEL, and no --beside.")
    plan = Plan.new(condition, seating, seed, purpose="debug" if args.step else "data")
    if beside:
        from squid_tui.sessions.forks import paired

        plan = paired(plan, beside, reveal=args.reveal)
        if args.reveal and plan.twin and plan.twin.people:
            raise UsageError("Two people play one after the other, so there is nothing to --reveal as they go.")
    return plan


def play(args: Namespace) -> int:
    plan = planned(args)
    need_terminal(_USE_RUN)
    from squid_tui.tui.app import SquidApp

    path, templates = arguments.store_path(args), arguments.templates(args)
    return run_app(args, SquidApp(path, plan, "always" if args.step else "never", templates))


def resume(args: Namespace) -> int:
    with Store(arguments.store_path(args), write=False) as store:
        plan = Plan.resuming(store, session := store.find(args.session))
    supply_again(args.seat, [seat for each in (plan, plan.twin) if each for seat in each.header.seats.values()])
    if plan.people:
        need_terminal("A person plays in this session, or beside it.")
    elif not has_terminal():
        from squid_tui.cli.run import resume_headless

        return resume_headless(arguments.store_path(args), plan if plan.header.id == session else plan.twin or plan)
    from squid_tui.tui.app import SquidApp

    return run_app(args, SquidApp(arguments.store_path(args), plan))


def has_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def need_terminal(remedy: str) -> None:
    if not has_terminal():
        raise UsageError(f"This needs a terminal, and none is attached. {remedy}")


def run_app(args: Namespace, app: "SquidApp") -> int:
    try:
        app.run_alone()
    finally:
        app.close_store()
        if app.template_edits and app.template_edits.needs_rescue:
            complain(f"Your edits are saved in {app.template_edits.rescue()}.")
    if app.refusal:
        raise app.refusal
    return max(int(bool(app.return_code)), _report(args, app))


def _report(args: Namespace, app: "SquidApp") -> int:
    """Says how each session stands, but for those that were left for a fork."""
    endings: dict[str, Ending | None] = {}
    flags: dict[str, str] = {}
    for controller in app.controllers:
        header, twin = controller.plan.header, controller.plan.twin
        if controller.plan.is_stored and controller.is_reported:
            if endings.get(header.forked_from or "", True) is None:
                del endings[header.forked_from or ""]
            endings[header.id] = controller.ending
            pair = [header, twin.header] if twin else [header]
            flags |= {each.id: seat_flags(seat for one in pair for seat in one.seats.values()) for each in pair}
            # Until a person has finished, nothing is said of the seat beside them.
            if twin and controller.ending:
                endings[twin.header.id] = controller.twin_ending
    where = arguments.store_flag(args)
    for session, ending in endings.items():
        if ending:
            score = "" if ending.score is None else f", score {round(ending.score, 2):.10g}"
            print(f"Session {session}: {ending.status}{score}.")
        else:
            print(f"Session {session} is unfinished. To go on: squid-tui resume {session}{where}{flags[session]}")
    if app.controllers and app.controllers[-1].problem:
        complain(app.controllers[-1].problem)
    return int(None in endings.values())
