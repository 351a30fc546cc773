"""What `reask` and `annotate` share: choosing attempts, and making calls within the caps of `run`."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import TypeVar

from engine.errors import listing
from engine.records import Attempt, SessionLog
from engine.store.derived import DerivedTable
from engine.store.store import Store
from engine.text import visible
from squid_tui.cli import arguments
from squid_tui.cli.dispatch import complain
from squid_tui.cli.progress import LINE_SECONDS, Progress
from squid_tui.cli.run_summary import print_seat_estimates
from squid_tui.experiments.budget import Budget
from squid_tui.experiments.calls import Caller, Job, Workload
from squid_tui.experiments.options import CONCURRENCY, MAX_CONCURRENCY, checked_cost
from squid_tui.exports.selection import Selection
from squid_tui.sessions.typed_values import number
from squid_tui.stores.text_sources import TextSources

RecordT = TypeVar("RecordT")

SEND_FLAG = "--send-human-text"
_NAMED = 5


def opened_store(args: Namespace) -> Store:
    """It must exist already, and a dry run leaves it as it is."""
    store = Store(path := arguments.store_path(args), write=False)
    if args.dry_run:
        return store
    store.close()
    return Store(path)


def selected_attempts(selection: Selection) -> Iterator[tuple[SessionLog, list[Attempt]]]:
    """Discarded sessions are passed over, unless they are asked for by name. Those with a withdrawal always are."""
    sources, withdrawn = TextSources(selection.store), []
    is_named = any(each.column in ("discarded", "session") for each in selection.filters)
    for session in selection.sessions():
        if (is_named or not session.origin()["discarded"]) and (attempts := selection.attempts(session)):
            if sources.has_withdrawal(session.log):
                withdrawn.append(session.header.id)
            else:
                yield session.log, attempts
    if withdrawn:
        name_left_out(withdrawn, "the words of someone who withdrew or was erased")


def name_left_out(sessions: list[str], reason: str) -> None:
    named = [*sessions[:_NAMED], *([f"{len(sessions) - _NAMED:,} more"] if len(sessions) > _NAMED else [])]
    complain(f"Left out {len(sessions):,} session{'s' * (len(sessions) > 1)} with {reason}: {listing(named, 'and')}.")


class Limits:
    def __init__(self, args: Namespace) -> None:
        tokens = None if args.max_tokens is None else number("--max-tokens", args.max_tokens, 1, 10**15)
        self.budget = Budget(checked_cost("--max-cost", args.max_cost), tokens)
        self.concurrency = number("--concurrency", args.concurrency or str(CONCURRENCY), 1, MAX_CONCURRENCY)


def print_workload(work: Workload, limits: Limits) -> None:
    limits.budget.check_prices(work.seats.values())
    print(f"{work.stored + work.calls:,} calls: {work.stored:,} in the store, {work.calls:,} to make.")
    if work.calls:
        print_seat_estimates(work.estimates, "Nothing was sent. These are estimates.")


def make_calls(table: DerivedTable[RecordT], work: Workload, jobs: Iterator[Job[RecordT]], limits: Limits) -> int:
    """Returns how many are left unmade."""
    if not work.calls:
        return 0
    progress = Progress()
    caller = Caller(table, limits.budget, limits.concurrency, progress.notify)
    seats = [f"{seat.label} at {seat.api_base}" if seat.api_base else seat.label for seat in work.seats.values()]
    print(visible(f"Making {work.calls:,} calls to {listing(seats, 'and')}."), file=sys.stderr)

    async def follow() -> None:
        while True:
            await asyncio.sleep(LINE_SECONDS)
            progress.notify(f"{caller.done:,} of {work.calls:,} done; {limits.budget.spent}")

    async def run() -> None:
        following = asyncio.create_task(follow())
        try:
            await caller.run(work.seats.values(), jobs)
        finally:
            following.cancel()

    try:
        asyncio.run(run())
    except KeyboardInterrupt:
        complain("Stopped. Every reply so far is saved.")
    if limits.budget.calls:
        print(f"This command spent {limits.budget.spent}.", file=sys.stderr)
    if left := max(0, work.calls - caller.done):
        complain(f"{left:,} of {work.calls:,} calls are left unmade. The same command goes on with them.")
    return left
