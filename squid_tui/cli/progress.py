"""Shows how a run stands: a live bar on a terminal, and a plain line now and then elsewhere."""

import asyncio
import re
from datetime import timedelta
from time import monotonic

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from engine.text import visible
from squid_tui.experiments.runner import Runner

LINE_SECONDS = 15.0
# With many sessions at once, a provider's trouble would fill the screen with one notice.
_REPEAT_SECONDS = 10.0


class Progress:
    def __init__(self) -> None:
        self._errors = Console(stderr=True, highlight=False, soft_wrap=True)
        self._started = monotonic()
        self._said_at: dict[str, float] = {}

    def notify(self, notice: str) -> None:
        # Retries differ in their numbers alone, and so do many providers' messages.
        kind = re.sub(r"\w*\d[\w.]*", "", notice) if " Retry " in notice else notice
        if monotonic() - self._said_at.get(kind, -_REPEAT_SECONDS) >= _REPEAT_SECONDS:
            self._said_at[kind] = monotonic()
            self._errors.print(Text(visible(notice)))

    async def follow(self, runner: Runner) -> None:
        """Runs until it is cancelled."""
        if self._errors.is_terminal:
            with Live(console=self._errors, transient=True, get_renderable=lambda: self._bar(runner)):
                await asyncio.Event().wait()
        while True:
            await asyncio.sleep(LINE_SECONDS)
            self._errors.print(Text("; ".join(self._lines(runner))))

    def _bar(self, runner: Runner) -> Group:
        bar = ProgressBar(len(runner.batch), len(runner.batch) - runner.left)
        return Group(bar, Text(), *map(Text, self._lines(runner)))

    def _lines(self, runner: Runner) -> list[str]:
        elapsed, total = monotonic() - self._started, len(runner.batch)
        left = "" if (seconds := runner.seconds_left) is None else f", about {_clock(seconds)} left"
        sessions = f"{total - runner.left:,} of {total:,} sessions after {_clock(elapsed)}{left}"
        return [sessions, runner.budget.spent] if runner.budget.calls else [sessions]


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
