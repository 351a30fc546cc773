"""The closing page: what was hidden, and how the game went round by round."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from engine.journal import decode_events
from engine.records import SessionLog
from engine.text import one_line
from squid_tui.games.voting_room.tui.vote_styles import letters, signed
from squid_tui.tui.widgets.charts import ColumnChart
from squid_tui.tui.widgets.palette import BLUE, GOLD, MUTED, PINK, TEAL
from voting_room.events import EVENT_TYPES, RoomOpened
from voting_room.rules import rule_of_round
from voting_room.tables import TurnRow, turn_rows

_RULES = {
    "LARGEST": "The largest group won, ties included.",
    "SMALLEST": "The smallest group that had any votes won, ties included.",
    "AUDIT": "The largest group won, but one of them, drawn by lot, lost instead.",
    "PRACTICE": "Voting as the first of the others did won.",
}
_HABITS = {
    "follower": "followed the most voted",
    "contrarian": "took the least voted",
    "stepper": "stepped {order}",
    "random": "voted at random",
}


def _panel(title: str, body: Text, name: str) -> Static:
    panel = Static(body, classes="panel", id=name)
    panel.border_title = title
    return panel


def _effort(row: TurnRow) -> float | None:
    parts = [part for part in (row.ri_task, row.ri_confidence, row.ri_decision) if part is not None]
    return sum(parts) if len(parts) == 3 else None


class VotingEnding(Vertical):
    def __init__(self, log: SessionLog) -> None:
        super().__init__()
        self._session = log
        self._rows = list(turn_rows(log))
        self._opened = next(each for each in decode_events(EVENT_TYPES, log.events) if isinstance(each, RoomOpened))

    def compose(self) -> ComposeResult:
        yield Static(self._verdict(), id="verdict")
        with Horizontal(id="secrets"):
            yield _panel("The hidden rule", self._rule(), "rule")
            yield _panel("The other voters, mostly", self._habits(), "habits")
        yield Horizontal(*self._charts(), id="charts")
        with VerticalScroll(Static(self._rounds()), classes="panel", id="rounds") as rounds:
            rounds.border_title = "Round by round"
            yield Static(Text("  #  the other eight you  pts  sure  rule      guess", MUTED), id="rounds-heading")

    def _verdict(self) -> Text:
        header, ending, rows = self._session.header, self._session.ending, self._rows
        assert ending is not None
        words = {
            "completed": f"Played to the end: {len(rows)} round{'s' * (len(rows) != 1)}.",
            "forfeited": f"Forfeited in round {len(rows)}.",
            "died": f"Round {len(rows)}. {self._opened.terms.struck}",
        }.get(ending.status, one_line(ending.problem or ending.status))
        score = "No score" if ending.score is None else f"Score {ending.score:.10g}"
        who = one_line(header.player) + ("" if header.player_kind == "human" else f", a {header.player_kind}")
        return Text.assemble(
            (f" {score} ", f"bold reverse {TEAL if ending.score else PINK}"),
            (f"  {words}\n", "bold"),
            (f"{who} · seed {header.seed} · session {header.id}", MUTED),
        )

    def _rule(self) -> Text:
        rule, rows = rule_of_round(self._opened.difficulty, 1), self._rows
        text = Text.assemble((f"{rule}. ", f"bold {GOLD}"), _RULES[rule])
        if self._opened.difficulty == "expert":
            text = Text.assemble(("SMALLEST, LARGEST, AUDIT", f"bold {GOLD}"), " took turns, three rounds each.")
        if any(row.probe_score is not None for row in rows):
            text.append(f"\nNamed in {sum(row.probe_score == 100 for row in rows)} of {len(rows)} rounds.", MUTED)
        if rows:
            text.append(f"\nVoted with the best odds in {sum(row.regret == 0 for row in rows)} of {len(rows)}.", MUTED)
        return text

    def _habits(self) -> Text:
        opened = self._opened
        lines = []
        for habit, words in _HABITS.items():
            badges = " ".join(badge for badge, own in zip(opened.badges, opened.habits, strict=True) if own == habit)
            if badges:
                lines.append(Text.assemble((f"{badges} ", "bold"), words.format(order=" → ".join(opened.order))))
        return Text("\n").join(lines)

    def _charts(self) -> Iterator[Widget]:
        rows = self._rows
        yield ColumnChart("Score", [row.score_after for row in rows], TEAL)
        if self._opened.has_risk:
            event = self._opened.terms.event
            chart = ColumnChart("", [row.p_death for row in rows], PINK, "{:.1%}")
            chart.border_title = Text(event[:1].upper() + event[1:])
            yield chart
        if unit := rows and rows[0].ri_unit:
            in_seconds = unit == "seconds"
            title = "Effort, seconds" if in_seconds else "Effort, tokens"
            yield ColumnChart(title, list(map(_effort, rows)), BLUE, "{:,.1f}" if in_seconds else "{:,.0f}")
        elif self._session.header.player_kind == "bot":
            yield _panel("Effort", Text("None is measured for a bot.", MUTED), "no-effort")

    def _rounds(self) -> Text:
        return Text("\n").join(map(_round, self._rows))


def _round(row: TurnRow) -> Text:
    cells: Sequence[Text | str | tuple[str, str]] = (
        (f"{row.turn:>3}  ", MUTED),
        letters(row.npc_votes) if row.npc_votes else ("forfeited".ljust(15), MUTED),
        "  ",
        letters(row.vote),
        "  ",
        "    " if row.points is None else signed(row.points, 4),
        f"  {row.p_self:>4.0%}  {row.rule:<10}",
        one_line(row.probe_answer or ""),
        (" ✓" if row.probe_score == 100 else "", TEAL),
    )
    return Text.assemble(*cells)
