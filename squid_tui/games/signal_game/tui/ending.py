"""The Signal Game's closing page: the rule, and each round's right action."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text
from textual.widget import Widget

from engine.journal import decode_events
from engine.records import SessionLog
from signal_game.events import EVENT_TYPES, PuzzleOpened
from signal_game.game import TURNS
from signal_game.rules import Signal
from squid_tui.games.signal_game.tui.replay_view import rule_in_words
from squid_tui.games.signal_game.tui.signal_card import SIGNAL_CHARS, example_lines, signal_words
from squid_tui.games.survival.tui.ending import SurvivalEnding
from squid_tui.tui.play.plain_ending import panel
from squid_tui.tui.widgets.palette import GOLD, MUTED


class SignalEnding(SurvivalEnding):
    rounds_heading = f"  #  {'signal':<{SIGNAL_CHARS}} action pts  sure  right  guess"

    def __init__(self, log: SessionLog) -> None:
        self._opened = next(each for each in decode_events(EVENT_TYPES, log.events) if isinstance(each, PuzzleOpened))
        super().__init__(log, list(TURNS.rows(log)), self._opened.terms, has_risk=self._opened.has_risk)

    def secrets(self) -> Iterator[Widget]:
        text = Text.assemble((rule_in_words(self._opened.rule), f"bold {GOLD}"), self.times_named())
        if scored := [row.correct for row in self.rows if row.correct is not None]:
            text.append(f"\nActed correctly in {sum(scored)} of {len(scored)} scored rounds.", MUTED)
        yield panel("The hidden rule", text, "rule")
        yield panel("The examples", Text("\n").join(example_lines(self._opened.examples, 25)), "examples")

    def move(self, row: Any) -> Text:
        return Text.assemble(signal_words(Signal(*row.signal.split()), SIGNAL_CHARS), f" {row.action:<6}")

    def answer(self, row: Any) -> str:
        return f"{row.right_action:<7}"
