"""A text box and a button for forms."""

from textual import events
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, TextArea

from engine.text import storable
from squid_tui.tui.widgets.clickable import SingleClicks
from squid_tui.tui.widgets.keyboard import NEW_LINE


class _QuietButton(SingleClicks, Button, can_focus=False):
    pass


def quiet_button(label: str, name: str) -> Button:
    """For the mouse alone: it never takes the keys from its form."""
    button = _QuietButton(label, name=name, compact=True)
    button.active_effect_duration = 0
    return button


class ProseInput(TextArea):
    """Keeps a paste of many lines whole, where Textual's Input keeps only the first."""

    class Entered(Message):
        pass

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, compact=True, highlight_cursor_line=False)
        self.cursor_blink = False

    @property
    def value(self) -> str | None:
        return storable(self.text).strip(" \t\r\n") if self.text.strip() else None

    def set_value(self, value: str | None) -> None:
        if self.text or value:
            self.load_text(value or "")
            self.move_cursor(self.document.end)
        # The next person at the keyboard must not be able to undo their way to the last one's words.
        self.history.clear()

    async def _on_key(self, event: events.Key) -> None:
        if event.key == NEW_LINE:
            event.stop()
            self.replace("\n", *self.selection, maintain_selection_offset=False)
        elif event.key in ("enter", "escape"):
            event.stop()
            event.prevent_default()
            if event.key == "enter":
                self.post_message(self.Entered())
            elif owner := next((each for each in self.ancestors if isinstance(each, Widget) and each.can_focus), None):
                owner.focus()
