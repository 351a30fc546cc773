"""What the game screen needs of a form in which a person answers an ask."""

from collections.abc import Mapping
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from engine.asks import AnyAsk
from engine.fields import MAX_REASONING_CHARS, Values


class Form(Widget, can_focus=True):
    """A board may bring a form of its own; the screen needs only this of it."""

    hints: list[tuple[str, str]] = []

    @dataclass
    class Submitted(Message):
        ask: AnyAsk
        values: Values | None
        reasoning: str
        # The person wants this answer to stand for later asks, where the game allows that.
        is_kept: bool = False

    def __init__(self, ask: AnyAsk) -> None:
        super().__init__()
        self.ask = ask
        self._is_open = True

    def on_mount(self) -> None:
        self.take_focus()

    def take_focus(self) -> None:
        self.focus()

    def watch_has_focus(self, _has_focus: bool) -> None:
        """No style depends on a form's focus, and restyling all its children would delay each ask."""

    def fits(self, ask: AnyAsk) -> bool:
        """Whether it can be reopened for this later ask of its kind."""
        return True

    def reopen(self, ask: AnyAsk) -> None:
        self.ask, self._is_open = ask, True
        self.refuse("")
        self.take_focus()

    def submit(self, values: Values | None, reasoning: str, *, is_kept: bool = False) -> None:
        if len(reasoning) > MAX_REASONING_CHARS:
            self.refuse(f"Reasoning has {len(reasoning):,} characters; the limit is {MAX_REASONING_CHARS:,}.")
        elif self._is_open:
            self._is_open = False
            self.post_message(self.Submitted(self.ask, values, reasoning, is_kept))

    def refuse(self, why: str) -> None:
        self.border_subtitle = Text(why)

    # The game screen passes on these four, which `HotKeyScreen` explains.

    def is_hot(self, key: str) -> bool:
        return False

    def lone_keys(self) -> Mapping[str, float]:
        return {}

    def take_key(self, event: events.Key) -> bool:
        return False

    def take_prose(self, text: str) -> None:
        raise NotImplementedError
