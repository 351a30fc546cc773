"""Widgets drawn as one piece of text, parts of which answer to the mouse."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual import events
from textual.widget import Widget

from squid_tui.tui.widgets.keyboard import press
from squid_tui.tui.widgets.palette import GOLD, MUTED

# Keys that only move the view, and so may be clicked in a hurry.
_REPEATABLE = ("pageup", "pagedown", "right", "shift+right")


class SingleClicks:
    """Goes first among a widget's bases. The second half of a double click was aimed at what was there before."""

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            event.prevent_default().stop()


def pressing(key: str) -> Style:
    """Marks text that acts as that key when it is clicked."""
    return Style(meta={"key": key})


def key_hint(key: str, label: str) -> Text:
    shown = {
        "question_mark": "?",
        "slash": "/",
        "escape": "esc",
        "pageup": "pgup",
        "pagedown": "pgdn",
        "shift+right": "⇧arrows",
        "right": "←→",
        "up": "↑↓",
    }.get(key, key)
    hint = Text.assemble((shown, f"bold {GOLD}"), (f" {label}", MUTED))
    hint.stylize(pressing(key))
    return hint


class KeyBar(Widget):
    """The keys that work now. Textual's own footer rebuilds itself on every change of focus."""

    ALLOW_SELECT = False

    def __init__(self, hints: Sequence[tuple[str, str]] = ()) -> None:
        super().__init__()
        self._hints = hints
        self._pinned: Sequence[tuple[str, str]] = ()

    def pin(self, hints: Sequence[tuple[str, str]]) -> None:
        """These are shown from now on, whatever the screen asks for."""
        if hints != self._pinned:
            self._pinned = hints
            self.refresh()

    def show(self, hints: Sequence[tuple[str, str]]) -> None:
        self._hints = hints
        self.refresh()

    def render(self) -> Text:
        hints, gap = [key_hint(*hint) for hint in self._pinned or self._hints], Text("   ", no_wrap=True)
        # The last two are help and the way out, which must stay in sight.
        while len(hints) > 3 and gap.join(hints).cell_len > self.size.width:
            del hints[-3]
        return gap.join(hints)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            event.stop()
            if event.chain == 1 or key in _REPEATABLE:
                press(self, key)
