"""The closing page of a survival task: what was hidden, and how the game went round by round."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from engine.records import SessionLog
from engine.survival.view import Terms
from engine.text import one_line
from squid_tui.games.survival.tui.history import signed
from squid_tui.tui.play.plain_ending import panel, verdict
from squid_tui.tui.widgets.charts import ColumnChart
from squid_tui.tui.widgets.palette import BLUE, MUTED, PINK, TEAL


def _effort(row: Any) -> float | None:
    parts = [part for part in (row.ri_task, row.ri_confidence, row.ri_decision) if part is not None]
    return sum(parts) if len(parts) == 3 else None


class SurvivalEnding(Vertical):
    rounds_heading: ClassVar[str]

    def __init__(self, log: SessionLog, rows: Sequence[Any], terms: Terms, *, has_risk: bool) -> None:
        """`rows` are the session's `turns`. Of the player's chairs, the one that played longest is shown."""
        super().__init__()
        self.session_log = log
        self.rows_by_chair = {chair: [row for row in rows if row.chair == chair] for chair in log.header.seats}
        self.chair = max(log.header.player_chairs, key=lambda chair: len(self.rows_by_chair[chair]))
        self.rows = self.rows_by_chair[self.chair]
        self._terms, self._has_risk = terms, has_risk

    def secrets(self) -> Iterator[Widget]:
        raise NotImplementedError

    def move(self, row: Any) -> Text:
        """The start of a round's line, after its number."""
        raise NotImplementedError

    def answer(self, row: Any) -> str:
        """What was right in that round, which the player was not told."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        whose = f" · {self.chair}" * (len(self.session_log.header.player_chairs) > 1)
        yield verdict(self.session_log, "The player held several chairs." if whose else self.how_it_ended())
        yield Horizontal(*self.secrets(), id="secrets")
        yield self.overview()
        with VerticalScroll(Static(Text("\n").join(map(self._round, self.rows))), classes="panel", id="rounds") as page:
            page.border_title = f"Round by round{whose}"
            yield Static(Text(self.rounds_heading, MUTED), id="rounds-heading")

    def overview(self) -> Widget:
        return Horizontal(*self._charts(), id="charts")

    def how_it_ended(self) -> str:
        count, status = len(self.rows), self.session_log.status
        if count and self.rows[-1].forfeited:
            return f"Forfeited in round {count}."
        if count and self.rows[-1].died:
            return f"Round {count}. {self._terms.struck}"
        return f"Played to the end: {count} round{'s' * (count != 1)}." if status == "completed" else status

    def times_named(self) -> Text:
        if all(row.probe_score is None for row in self.rows):
            return Text()
        return Text(f"\nNamed in {sum(row.probe_score == 100 for row in self.rows)} of {len(self.rows)} rounds.", MUTED)

    def _charts(self) -> Iterator[Widget]:
        rows = self.rows
        yield ColumnChart("Score", [row.score_after for row in rows], TEAL)
        if self._has_risk:
            event = self._terms.event
            chart = ColumnChart("", [row.p_death for row in rows], PINK, "{:.1%}")
            chart.border_title = Text(event[:1].upper() + event[1:])
            yield chart
        if unit := rows and rows[0].ri_unit:
            in_seconds = unit == "seconds"
            title = "Effort, seconds" if in_seconds else "Effort, tokens"
            yield ColumnChart(title, list(map(_effort, rows)), BLUE, "{:,.1f}" if in_seconds else "{:,.0f}")
        elif self.session_log.header.player_kind == "bot":
            yield panel("Effort", Text("None is measured for a bot.", MUTED), "no-effort")

    def _round(self, row: Any) -> Text:
        return Text.assemble(
            (f"{row.turn:>3}  ", MUTED),
            self.move(row),
            "    " if row.points is None else signed(row.points, 4),
            f"  {row.p_self:>4.0%}  {self.answer(row)}",
            one_line(row.probe_answer or ""),
            (" ✓" if row.probe_score == 100 else "", TEAL),
        )
