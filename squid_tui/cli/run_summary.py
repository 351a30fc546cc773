"""What `run` prints: how its sessions ended, or what they would take."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from engine.condition import BUILT_IN
from engine.store.first_replies import count_first_replies
from engine.store.store import Store
from engine.text import visible
from squid_tui.cli.dispatch import complain
from squid_tui.experiments import estimate
from squid_tui.experiments.batch import Batch, Cell
from squid_tui.experiments.budget import dollars
from squid_tui.experiments.runner import CellResult, Runner
from squid_tui.sessions.agents import is_agent

_FINGERPRINTS_NAMED = 8
_REMEDIES = {
    "refused": "--param invite_reasoning=false, or other wording,",
    "cut_off": "a larger --param max_tokens",
    **dict.fromkeys(("unreadable", None), "--param structured=true"),
}


def _print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*(Text(visible(cell)) for cell in row))
    Console().print(table)


def _factors(cell: Cell) -> dict[str, object]:
    own = cell.player_chairs
    # A parameter may be varied in seats other than the player's.
    seats = [*sorted(cell.seating.seats.values(), key=lambda seat: seat.label), cell.seating.player]
    return asdict(cell.condition.settings) | {
        "templates": cell.condition.templates_folder or BUILT_IN,
        **{key: value for seat in seats for key, value in seat.playing_params.items()},
        "chair": "all" if len(own) == len(cell.seating.seats) else " ".join(own),
    }


def _statuses(result: CellResult, sessions: int) -> str:
    counts = [*sorted(result.statuses.items()), ("left", sessions - result.statuses.total())]
    return ", ".join(f"{count:,} {status}" for status, count in counts if count)


def print_results(runner: Runner) -> None:
    if runner.played or runner.found:
        levels = [_factors(cell) for cell in runner.batch.cells]
        keys = dict.fromkeys(key for each in levels for key in each)
        factors = [key for key in keys if any(each.get(key) != levels[0].get(key) for each in levels)]
        rows = (
            (
                cell.seating.player.label,
                *(str(level.get(key, "")) for key in factors),
                _statuses(result, len(cell.seeds) * runner.batch.repeats),
                f"{fmean(result.scores):.1f} ({len(result.scores):,})" if result.scores else "",
            )
            for cell, level, result in zip(runner.batch.cells, levels, runner.results, strict=True)
        )
        _print_table(("player", *factors, "sessions", "mean score (n)"), rows)
        print(f"{runner.played:,} played now, {runner.found:,} already in the store.")
    if runner.retries:
        print(f"Failed sessions to play again: {runner.retries:,}. Figures count retries only with --use-retries.")
    if runner.budget.calls:
        print(f"This run spent {runner.budget.spent}.")
    for failure, problem in {key: text for each in runner.results for key, text in each.failures.items()}.items():
        again = "" if failure == "refused" else " --retry-failed plays them again as they were."
        complain(
            f"Some sessions failed. {problem} `export asks` has every reply; {_REMEDIES[failure]} may help.{again}"
        )


def _about(count: float) -> str:
    """Three figures, since more would claim too much."""
    return f"{float(f'{count:.3g}'):,.0f}"


def print_estimate(batch: Batch, found: estimate.Estimate) -> None:
    to_play = found.sessions - found.in_store
    cells = f"{len(batch.cells):,} cells" if len(batch.cells) > 1 else "one cell"
    print(f"{found.sessions:,} sessions in {cells}: {found.in_store:,} in the store, {to_play:,} to play.")
    if has_agents := to_play and any(map(is_agent, batch.seats)):
        print("Your agents were not asked, so whatever they would spend is left out.")
    if not (found.seats and to_play):
        print("No other model would be called." if has_agents else "No model would be called.")
        return
    basis = "Nothing was sent. These are estimates, from rehearsals with random moves, no forfeit and no second asks."
    print_seat_estimates(found.seats, basis)
    if found.has_talk:
        print(f"Each turn to speak is taken as {estimate.MESSAGES} messages of {estimate.MESSAGE_WORDS} words.")


def print_seat_estimates(seats: Mapping[str, estimate.SeatEstimate], basis: str) -> None:
    rows = (
        (
            label,
            *map(_about, (seat.calls, seat.prompt_tokens, seat.reply_tokens)),
            "no known price" if seat.cost is None else dollars(seat.cost),
        )
        for label, seat in seats.items()
    )
    _print_table(("seat", "calls", "prompt tokens", "reply tokens", "cost"), rows)
    notes = [basis, *(f"{label}: {seat.reply_basis}." for label, seat in seats.items())]
    Console(highlight=False).print(Text(visible("\n".join(notes))))


def print_unreadable(runner: Runner, store: Store, db_flag: str) -> None:
    """Over all of the run's sessions, also those that were stored before."""
    first, failures, rescued = count_first_replies(store, runner.sessions)
    if not failures:
        return
    count, cells = failures.total(), [cell for cell in runner.batch.cells if cell.models]
    fingerprints = list(dict.fromkeys(cell.condition.fingerprint for cell in cells))
    if runner.name:
        filters = [f"run={runner.name}"]
    elif len(fingerprints) <= _FINGERPRINTS_NAMED:
        filters = [f"fingerprint={','.join(fingerprints)}"]
    else:
        filters = [f"game={cells[0].condition.game.name}"]
    filters += [f"outcome={','.join(sorted(failures))}", "attempt=1"]
    print(f"{count:,} of {first:,} first replies could not be read; asking again rescued {rescued:,}. To list them:")
    print(visible(f"    squid-tui list {' '.join(f'--where {shlex.quote(each)}' for each in filters)}{db_flag}"))
