"""Pages that open over a screen."""

from collections.abc import Callable, Sequence
from typing import Any

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.hot_keys import HotKeyScreen
from squid_tui.tui.widgets.palette import GOLD


def key_table(rows: Sequence[tuple[str, str]]) -> Text:
    width = max(len(keys) for keys, _ in rows) + 2
    return Text("\n").join(Text.assemble((keys.ljust(width), f"bold {GOLD}"), does) for keys, does in rows)


class Caption(Static):
    """A few words across the top of a screen, which then has the class `captioned`."""


class Dialog(ModalScreen[str], HotKeyScreen[str]):
    """Some text and a few keys. It closes with the key that was pressed; `also` are unlisted ones."""

    def __init__(self, title: str, body: Text, keys: Sequence[tuple[str, str]], also: Sequence[str] = ()) -> None:
        super().__init__()
        self._heading = title
        self._body = body
        self._keys = keys
        self._closing_keys = {*(key for key, _ in keys), *also}

    def compose(self) -> ComposeResult:
        with Vertical() as page:
            page.border_title = Text(self._heading)
            yield VerticalScroll(Static(self._body))
            yield KeyBar(self._keys)

    def on_resize(self, event: events.Resize) -> None:
        # The frame and the keys take three lines.
        self.query_one(VerticalScroll).styles.max_height = max(1, event.size.height - 3)
        self.call_after_refresh(self._offer_more)

    def _offer_more(self) -> None:
        more = [("pagedown", "more")] if self.query_one(VerticalScroll).max_scroll_y else []
        self.query_one(KeyBar).show([*self._keys, *more])

    def is_hot(self, key: str) -> bool:
        return key in self._closing_keys

    def on_key(self, event: events.Key) -> None:
        if event.key in self._closing_keys:
            event.stop()
            self._closing_keys = set()
            self.dismiss(event.key)


class HandOver(Dialog):
    """Covers the board between two people. Its key is no form's, so that a held key cannot lift it."""

    def __init__(self, chair: str) -> None:
        body = Text.assemble("Pass the keyboard to ", (chair, f"bold {GOLD}"), ". Everyone else, please look away.")
        super().__init__("Next player", body, [("space", f"I am {chair}"), ("ctrl+q", "quit for now")])


def help_page(body: Text) -> Dialog:
    return Dialog("Help", body, [("escape", "close")], also=("question_mark", "f1", "enter", "q"))


def confirm_discarding(app: App[Any], discard: Callable[[], object]) -> None:
    keys = [("escape", "keep editing"), ("d", "discard it")]
    dialog = Dialog("Discard what you typed?", Text("It has not been used or saved."), keys, ("enter",))

    def chosen(key: str | None) -> None:
        if key == "d":
            discard()

    app.push_screen(dialog, chosen)
