"""A logged Signal Game session, round by round."""

from rich.text import Text
from textual.geometry import Size

from engine.journal import decode_events
from engine.records import SessionLog
from signal_game.events import EVENT_TYPES, PuzzleOpened, Turn
from signal_game.rules import Rule, Signal, attribute_of
from squid_tui.games.signal_game.tui.signal_card import example_lines, signal_lines
from squid_tui.games.survival.tui.replay_view import SurvivalReplayView
from squid_tui.tui.widgets.palette import MUTED

_LEAST_SIGNAL_ROWS = 5


def rule_in_words(rule: Rule) -> str:
    first, *second = (f"the {attribute_of(value)} {value}" for value in rule.values)
    cases = [f"{first} with {second[0]}", f"{first} without it"] if second else [first]
    parts = (f"{case} calls for {action}" for case, action in zip([*cases, "all else"], rule.actions, strict=True))
    return f"T{'; '.join(parts)[1:]}."


class SignalReplayView(SurvivalReplayView[Turn]):
    moves = ("action", "choice")

    def __init__(self, log: SessionLog) -> None:
        events = decode_events(EVENT_TYPES, log.events)
        opened = self._opened = next((event for event in events if isinstance(event, PuzzleOpened)), None)
        super().__init__(log, events, opened.terms if opened and opened.has_risk else None)

    def task_lines(self, played: Turn, *, is_over: bool, room: Size) -> list[Text]:
        assert self._opened
        examples = [Text("Examples of the rule", MUTED), *example_lines(self._opened.examples, room.width)]
        margin = Text(" " * max(0, (room.width - max(line.cell_len for line in examples)) // 2))
        height = max(_LEAST_SIGNAL_ROWS, room.height - len(examples) - 1)
        return [
            *signal_lines(Signal(*played.signal.split()), room.width, height),
            *(margin + each for each in examples),
        ]

    def move_in_words(self, played: Turn) -> str:
        return f"{played.action} for {played.signal} was {'correct' if played.correct else 'wrong'}"

    def secrets(self, played: Turn) -> list[str]:
        return [f"Right action: {played.right_action}. {self.rule_in_words()}"]

    def task_facts(self, played: Turn) -> dict[str, str]:
        return {"action": played.action, "signal": played.signal}

    def rule_in_words(self) -> str:
        assert self._opened
        return rule_in_words(self._opened.rule)
