"""`run`: headless play over seeds, with a progress bar."""

import asyncio
from argparse import Namespace
from itertools import product
from math import prod
from pathlib import Path
from statistics import fmean

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from engine.condition import Condition
from engine.errors import UsageError
from engine.records import Ending
from engine.store.store import Store
from engine.text import visible
from squid_tui.batch import Batch, Runner
from squid_tui.cli import arguments
from squid_tui.cli.dispatch import complain
from squid_tui.games import find_game
from squid_tui.seating import Seating, seats_id
from squid_tui.sessions import Cast, Plan, play_session

MAX_CONDITIONS = 1000


def run(args: Namespace) -> int:
    batch, factors = _batch(args)
    concurrency = arguments.number("--concurrency", args.concurrency, 1, 1000)
    errors = Console(stderr=True, highlight=False, soft_wrap=True)
    columns = ("Playing", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn())
    progress = Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)
    bar = progress.add_task("", total=len(batch))
    runner = Runner(batch, lambda: progress.advance(bar), lambda notice: errors.print(Text(visible(notice))))
    try:
        with progress:
            asyncio.run(runner.run(arguments.store_path(args), concurrency))
    except KeyboardInterrupt:
        complain("Stopped. Every answer so far is saved.")
    _summarise(runner, factors)
    if left := len(batch) - runner.ended:
        complain(f"{left:,} of {len(batch):,} sessions are left unfinished. The same command goes on with them.")
    return int(bool(left))


def _batch(args: Namespace) -> tuple[Batch, list[str]]:
    """The sessions asked for, and the settings that differ among them."""
    game = find_game(args.game)
    values = arguments.settings(game, args.set, crossed=True)
    if (count := prod(map(len, values.values()))) > MAX_CONDITIONS:
        raise UsageError(f"Those settings cross into {count:,} conditions, and one run may have {MAX_CONDITIONS:,}.")
    seeds = arguments.seeds(args.seeds)
    repeats = arguments.number("--repeats", args.repeats, 1, 10_000)
    resolver = arguments.seat_resolver(game, args)
    cells: dict[tuple[str, str], tuple[Condition, Seating]] = {}
    for chosen in product(*values.values()):
        condition = arguments.condition(game, dict(zip(values, chosen, strict=True)), args)
        for seating in resolver.seatings(args.seat, condition.chairs, None):
            if any(seat.kind == "human" for seat in seating.seats.values()):
                raise UsageError("`run` has no screen for a person. Use `squid-tui play`, or seat a model or bot.")
            # Two spellings of one cell are one cell.
            cells.setdefault((condition.fingerprint, seats_id(seating.seats)), (condition, seating))
    resolver.check_used(seat for _, seating in cells.values() for seat in seating.seats.values())
    return Batch(list(cells.values()), seeds, repeats), [key for key, each in values.items() if len(each) > 1]


def _summarise(runner: Runner, factors: list[str]) -> None:
    if not runner.ended:
        return
    table = Table("player", *factors, "sessions", "mean score (n)", box=box.SIMPLE_HEAD, show_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for (condition, seating), result in zip(runner.batch.cells, runner.results, strict=True):
        cells = (
            seating.player.label,
            *(str(getattr(condition.settings, key)) for key in factors),
            ", ".join(f"{count:,} {status}" for status, count in sorted(result.statuses.items())),
            f"{fmean(result.scores):.1f} ({len(result.scores):,})" if result.scores else "",
        )
        table.add_row(*(Text(visible(cell)) for cell in cells))
    Console().print(table)
    found = sum(result.found_in_store for result in runner.results)
    print(f"{runner.ended - found:,} played now, {found:,} already in the store.")
    if failure := next((result.failure for result in runner.results if result.failure), None):
        complain(f"Some sessions failed. {failure} `export asks` has every reply; --param structured=true may help.")


def resume_headless(store_path: Path, plan: Plan) -> int:
    async def finish() -> Ending:
        cast = Cast()
        try:
            await cast.open(plan.header.seats.values())
            with Store(store_path) as store:
                return await play_session(store, plan, cast)
        finally:
            await cast.close()

    print(f"Session {plan.header.id}: {asyncio.run(finish()).status}.")
    return 0
