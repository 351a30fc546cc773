"""The pages between games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import Dialog
from squid_tui.tui.widgets.hot_keys import WORD_SECONDS, HotKeyScreen

Keys = Sequence[tuple[str, str]]

WITHDRAW = ("ctrl+x", "withdraw")
# Not Enter or Space, which may still be held down from a game.
NEXT = ("n", "next")
# No letter, since someone who meant Ctrl+X as "cut" types on.
CONFIRM = "ctrl+y"
# Turning a page answers nothing, and a longer wait would drag.
_NEXT_SECONDS = 0.3


@dataclass
class Answered(Message):
    screen: Screen[None]
    value: str | float | None


class Page(HotKeyScreen[None]):
    """A titled frame with keys beneath it."""

    def __init__(self, title: str, *, can_withdraw: bool) -> None:
        super().__init__()
        self.heading = title
        self.can_withdraw = can_withdraw
        self._frame = Vertical(classes="sheet")
        self._frame.border_title = Text(title)
        self._key_bar = KeyBar()

    def contents(self) -> Sequence[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self._frame:
            yield from self.contents()
            yield self._key_bar

    def show_keys(self, keys: Keys) -> None:
        self._key_bar.show([*keys, *[WITHDRAW] * self.can_withdraw])

    def refuse(self, why: str) -> None:
        self._frame.border_subtitle = Text(why)

    def answer(self, value: str | float | None) -> None:
        self.app.post_message(Answered(self, value))


class TextPage(Page):
    """Its answer is one of its keys, which work once the end of the text has been in sight."""

    def __init__(self, title: str, text: Text, keys: Keys = (NEXT,), *, can_withdraw: bool = True) -> None:
        super().__init__(title, can_withdraw=can_withdraw)
        self._scroller = VerticalScroll(Static(text), can_focus=False)
        self._own_keys = keys
        self.is_read = False

    def contents(self) -> Sequence[Widget]:
        return [self._scroller]

    def on_mount(self) -> None:
        self.watch(self._scroller, "scroll_y", self._note_place, init=False)

    def on_resize(self) -> None:
        self.call_after_refresh(self._note_place)

    def _note_place(self) -> None:
        scroller = self._scroller
        self.is_read |= bool(scroller.size) and scroller.scroll_y >= scroller.max_scroll_y
        self.refuse("")
        scrolling = [("pageup", "back")] if scroller.scroll_y else []
        self.show_keys([*(self._own_keys if self.is_read else [(NEXT[0], "read on")]), *scrolling])

    def is_hot(self, key: str) -> bool:
        return key.lower() in (NEXT[0], "space", *dict(self._own_keys))

    def lone_keys(self) -> Mapping[str, float]:
        keys = dict(self._own_keys) if self.is_read else {}
        return {key: _NEXT_SECONDS if key == NEXT[0] else WORD_SECONDS for key in keys}

    def take_prose(self, text: str) -> None:
        self.refuse("Nothing is typed on this page. Wait a moment, then press one key.")

    def on_key(self, event: events.Key) -> None:
        key, scroller = event.key.lower(), self._scroller
        page, whole = max(1, scroller.size.height - 2), scroller.max_scroll_y
        moves = {"up": -1, "down": 1, "pageup": -page, "home": -whole, "end": whole}
        moves |= dict.fromkeys((NEXT[0], "space", "pagedown"), page)
        if self.is_read and key in dict(self._own_keys):
            self.answer(key)
        elif key in moves:
            # At once: a key that followed an animated scroll would find the text unread.
            scroller.scroll_relative(y=moves[key], animate=False, immediate=True)
        elif key in dict(self._own_keys):
            self.refuse("Please read to the end first.")


class ConsentPage(TextPage):
    """Its answer is "y" or "d". Declining cannot be taken back, so it is asked twice."""

    def __init__(self, text: Text) -> None:
        super().__init__("Consent", text, [("y", "I agree to take part"), ("d", "I do not agree")])

    def answer(self, value: str | float | None) -> None:
        answer = super().answer
        if value == "y":
            answer(value)
        elif self.is_active:
            body = Text("If you do not agree, the study ends here for you.")
            dialog = Dialog("Leave without taking part?", body, [("escape", "go back"), (CONFIRM, "I do not agree")])
            self.app.push_screen(dialog, lambda key: answer(value) if key == CONFIRM else None)
