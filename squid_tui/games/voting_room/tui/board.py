"""The Voting Room's board, and its animations."""

from collections.abc import Sequence
from itertools import cycle

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from engine.asks import Ask
from engine.game import Event
from engine.records import SessionLog
from engine.survival.events import RiskRolled
from engine.text import visible
from squid_tui.games.voting_room.tui.history import History
from squid_tui.games.voting_room.tui.room import Ballots, Room
from squid_tui.games.voting_room.tui.status import StatusLine
from squid_tui.games.voting_room.tui.vote_styles import SHAPES
from squid_tui.tui.play.board import Animation, AnswerPanel, Board
from squid_tui.tui.play.replay_view import ReplayView
from squid_tui.tui.widgets.dialogs import key_table
from squid_tui.tui.widgets.palette import FAINT, MUTED, NIGHT, PINK, TEAL
from voting_room.events import VotesRevealed
from voting_room.view import View

_KEYS = [
    ("a b c, ← →", "vote"),
    ("digits, ↑ ↓", "type a number, or pick from a list (again to clear it)"),
    ("enter", "confirm"),
    ("tab", "go to the next place to write, or back"),
    ("page up, down", "scroll the history"),
    ("any key", "skip an animation"),
]
_READING = (
    "The cards show the last round played. The history lists the other eight in the cards' reading order, then "
    "your vote, how many of all nine chose A, B and C, and your points. The mouse works too."
)
# The wheel slows down in the same way every round, so that it tells nothing of the roll's number.
_WHEEL_SECONDS = [0.05] * 7 + [0.08, 0.1, 0.13, 0.17, 0.22, 0.3]


class VotingBoard(Board):
    CSS_PATH = "board.tcss"
    hints = [("pageup", "history")]

    def __init__(self, people: Sequence[str]) -> None:
        super().__init__(people)
        self._status = StatusLine()
        self._brief = Static()
        self._room = Room()
        self._history = History()
        self._stage = Static(id="stage", classes="panel")
        self.answer_panel = AnswerPanel(self._stage)
        self._ask: Ask[View] | None = None
        self._payout = Text()

    def compose(self) -> ComposeResult:
        yield self._status
        yield VerticalScroll(self._brief, id="brief", can_focus=False)
        yield Horizontal(self._room, self._history, id="tables")
        yield self.answer_panel

    def page(self, direction: int) -> None:
        self._history.scroll_relative(y=direction * max(1, self._history.size.height - 1), animate=False)

    def guide(self) -> Text:
        return Text.assemble(_READING, "\n\n", key_table(_KEYS))

    @staticmethod
    def ending(log: SessionLog) -> Widget:
        from squid_tui.games.voting_room.tui.ending import VotingEnding

        return VotingEnding(log)

    @staticmethod
    def replay_view(log: SessionLog) -> ReplayView:
        from squid_tui.games.voting_room.tui.replay_view import VotingReplayView

        return VotingReplayView(log)

    def show(self, ask: Ask[View]) -> None:
        view, before, self._ask = ask.view, self._ask, ask
        if before is None or before.brief != ask.brief:
            self._brief.update(Text(visible(ask.brief)))
        if before and before.view.round == view.round:
            return
        self._status.show(view.round, view.score, view.terms.event, view.p_death)
        self._history.show(view)
        if view.history:
            last = view.history[-1]
            self._room.show(f"Round {last.round}", Ballots(view.voters, last.others, last.vote, last.points))
        else:
            self._room.show("The room", Ballots(view.voters))

    def present(self, event: Event) -> Animation:
        # A session resumed after its last answer has events to log, but no view to draw them on.
        if self._ask and isinstance(event, VotesRevealed):
            yield from self._reveal(event, self._ask.view)
        elif self._ask and isinstance(event, RiskRolled):
            yield from self._roll(event, self._ask.view)

    def _announce(self, *lines: Text) -> None:
        self.answer_panel.bring_forward(self._stage)
        self._stage.update(Text("\n\n").join(lines), layout=False)

    def _reveal(self, event: VotesRevealed, view: View) -> Animation:
        title = f"Round {event.round}"
        self._announce(Text("The votes are in.", MUTED))
        for count in range(len(event.others) + 1):
            self._room.show(title, Ballots(view.voters, event.others[:count], event.vote))
            yield 0.45 if count >= len(event.others) - 1 else 0.17
        self._room.show(title, Ballots(view.voters, event.others, event.vote, event.points))
        words, colour = ("wins", TEAL) if event.points > 0 else ("does not win", PINK)
        self._payout = Text(f"Your {event.vote} {words}: {event.points:+d}", f"bold {colour}")
        self._announce(self._payout)
        for step in range(1, 6):
            self._status.show_score(view.score + (event.score - view.score) * step // 5)
            yield 0.05
        yield 0.6

    def _roll(self, event: RiskRolled, view: View) -> Animation:
        odds = Text(f"Chance of {view.terms.event}: {view.risk}")
        for seconds, lit in zip(_WHEEL_SECONDS, cycle(SHAPES.values())):
            wheel = [Text(f"({s})", f"bold {PINK}") if s == lit else Text(f" {s} ", FAINT) for s in SHAPES.values()]
            self._announce(self._payout, odds, Text("  ").join(wheel))
            yield seconds
        verdict, colour = (view.terms.struck, PINK) if event.struck else (view.terms.spared, TEAL)
        self._announce(self._payout, odds, Text(f"  {verdict}  ", f"bold {NIGHT} on {colour}"))
        if event.struck:
            self._status.show_score(0)
        yield 2.2 if event.struck else 0.7
