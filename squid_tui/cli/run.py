"""`run`: a game, a design or a study's twin sessions, without a screen."""

import asyncio
from argparse import Namespace
from pathlib import Path

from engine.records import Ending
from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.cli.dispatch import complain
from squid_tui.cli.progress import Progress
from squid_tui.cli.run_summary import print_estimate, print_results, print_unreadable
from squid_tui.experiments.design import find_design, varied_values
from squid_tui.experiments.estimate import estimate
from squid_tui.experiments.local_executor import Notices
from squid_tui.experiments.options import Options
from squid_tui.experiments.runner import Runner
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory, play_session
from squid_tui.sessions.seeds import parse_seeds
from squid_tui.sessions.typed_values import varied


def run(args: Namespace) -> int:
    design, store, progress = find_design(args.design), arguments.store_path(args), Progress()
    options = Options(
        seats=args.seat,
        settings=arguments.settings(design.game, args.set, crossed=True),
        seeds=None if args.seeds is None else parse_seeds(args.seeds, "--seeds"),
        repeats=args.repeats,
        population=args.population,
        templates=args.templates,
        concurrency=args.concurrency,
        max_cost=args.max_cost,
        max_tokens=args.max_tokens,
        workers=args.workers,
        scheduler=args.scheduler,
        name=args.name,
        vary=varied_values(varied(args.vary)),
        rotate=args.rotate,
        retry_failed=args.retry_failed,
        as_flags=True,
    )
    batch = options.batch(design, arguments.seat_resolver(design.game, args), store)
    runner = options.runner(batch, progress.notify, {})
    if args.dry_run:
        runner.budget.check_prices(batch.seats)
        print_estimate(batch, asyncio.run(estimate(batch, store)))
        return 0
    try:
        asyncio.run(_run_with(progress, runner, store))
    except KeyboardInterrupt:
        complain("Stopped. Every answer so far is saved.")
    print_results(runner)
    if runner.sessions and any(cell.models for cell in batch.cells):
        with Store(store, write=False) as played:
            print_unreadable(runner, played, arguments.store_flag(args))
    if left := runner.left:
        complain(f"{left:,} of {len(batch):,} sessions are left unfinished. The same command goes on with them.")
    return int(bool(left))


async def _run_with(progress: Progress, runner: Runner, store: Path) -> None:
    following = asyncio.create_task(progress.follow(runner))
    try:
        await runner.run(store)
    finally:
        following.cancel()


def resume_headless(store_path: Path, plan: Plan) -> int:
    async def finish() -> Ending:
        seat_factory = SeatFactory()
        try:
            await seat_factory.open(plan.header.seats.values())
            with Store(store_path) as store:
                return await play_session(store, plan, seat_factory, Notices(Progress().notify))
        finally:
            await seat_factory.close()

    print(f"Session {plan.header.id}: {asyncio.run(finish()).status}.")
    return 0
