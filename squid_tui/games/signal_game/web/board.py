"""The Signal Game's page: the signal, and the examples of the rule."""

from typing import NamedTuple

from engine.journal import decode_events
from engine.records import SessionLog
from signal_game.events import EVENT_TYPES, ActionGraded, PuzzleOpened, RoundClosed, Turn
from signal_game.rules import Example, Signal
from squid_tui.games.survival.web.board import SurvivalWebBoard, scenes_of


class Puzzle(NamedTuple):
    signal: Signal
    examples: tuple[Example, ...]
    action: str | None


class SignalWebBoard(SurvivalWebBoard):
    styles = ("survival.css", "signal.css")
    result_type = ActionGraded

    def task(self) -> Puzzle:
        view = self.ask.view
        return Puzzle(view.signal, view.examples, view.action)

    @staticmethod
    def replay_scenes(log: SessionLog) -> dict[tuple[int | str, bool], object]:
        events = decode_events(EVENT_TYPES, log.events)
        if (opened := next((each for each in events if isinstance(each, PuzzleOpened)), None)) is None:
            return {}

        def puzzle(turn: Turn, is_over: bool) -> Puzzle:
            return Puzzle(Signal(*turn.signal.split()), opened.examples, turn.action if is_over else None)

        turns = (each.turn for each in events if isinstance(each, RoundClosed))
        return scenes_of(turns, opened.terms, opened.has_risk, puzzle)
