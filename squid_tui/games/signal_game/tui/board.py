"""The Signal Game's board: the signal, the examples, and the past rounds."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual.widget import Widget

from engine.records import SessionLog
from signal_game.events import ActionGraded
from signal_game.view import PastRound, View
from squid_tui.games.signal_game.tui.signal_card import SIGNAL_CHARS, Examples, SignalCard, signal_words
from squid_tui.games.survival.tui.board import SurvivalBoard
from squid_tui.games.survival.tui.history import History, signed
from squid_tui.tui.play.board import Animation
from squid_tui.tui.play.replay_view import ReplayView
from squid_tui.tui.play.tutorial import Tutorial
from squid_tui.tui.widgets.palette import MUTED, PINK, TEAL


class SignalHistory(History[View, PastRound]):
    def heading(self, view: View) -> list[Text]:
        return [Text(f"  # {'signal':<{SIGNAL_CHARS}} action  pts", MUTED)]

    def row(self, view: View, past: PastRound) -> tuple[Text, list[str]]:
        row = Text.assemble(
            (f"{past.round:>3} ", MUTED),
            signal_words(past.signal, SIGNAL_CHARS),
            f" {past.action:<6}",
            ("✓", TEAL) if past.correct else ("✗", PINK),
            signed(past.points, 4),
        )
        note = f"guess: {past.guess}"
        if past.guess and row.cell_len + 2 + len(note) <= self.line_width and view.probe == "choice":
            return row.append(f"  {note}", MUTED), []
        return row, [note] if past.guess else []


class SignalBoard(SurvivalBoard[View]):
    CSS_PATH = "board.tcss"
    result_type = ActionGraded
    reading = (
        "This round's signal is on the left. The history has each past signal, your action, whether it was "
        "correct (✓) or wrong (✗), and your points."
    )
    task_keys = [
        ("l r s j, ← →", "pick an action"),
        ("↑ ↓", "go to a part of your guess at the rule"),
        ("letters, digits", "type an option's name, or a number; backspace clears it"),
    ]

    def __init__(self, people: Sequence[str]) -> None:
        super().__init__(people, SignalHistory())
        self._card, self._examples = SignalCard(), Examples()

    def task_panels(self) -> Iterator[Widget]:
        yield from (self._card, self._examples)

    @staticmethod
    def ending(log: SessionLog) -> Widget:
        from squid_tui.games.signal_game.tui.ending import SignalEnding

        return SignalEnding(log)

    @staticmethod
    def replay_view(log: SessionLog) -> ReplayView:
        from squid_tui.games.signal_game.tui.replay_view import SignalReplayView

        return SignalReplayView(log)

    @staticmethod
    def tutorial() -> Tutorial:
        from squid_tui.games.signal_game.tui.tutorial import SignalTutorial

        return SignalTutorial()

    def show_task(self, view: View) -> None:
        self.set_class(view.attributes > 1 and view.probe == "choice", "long-guess")
        self._card.show(view.signal)
        self._examples.show(view.examples)

    def reveal(self, event: ActionGraded, view: View) -> Animation:
        words = f"{event.action} was {'correct' if event.points > 0 else 'wrong'}"
        yield from self.pay(words, event.points, view.score, event.score)
        yield 0.6
