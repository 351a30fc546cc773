"""The pages between games."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from squid_tui.ui.clickable import KeyBar

Keys = Sequence[tuple[str, str]]

WITHDRAW = ("ctrl+x", "withdraw")
# Not Enter or Space, which may still be held down from a game.
NEXT = ("n", "next")


@dataclass
class Answered(Message):
    screen: Screen[None]
    value: str | float | None


class Page(Screen[None]):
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
