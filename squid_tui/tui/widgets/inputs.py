"""One input for each type of field. None starts with a value, since a model is given none."""

from itertools import zip_longest
from typing import Any

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, TextArea

from engine.fields import Choice
from engine.text import storable
from squid_tui.tui.widgets.clickable import SingleClicks
from squid_tui.tui.widgets.keyboard import NEW_LINE
from squid_tui.tui.widgets.palette import FAINT, GOLD, MUTED, NIGHT, PANEL, PINK, TEAL


class _QuietButton(SingleClicks, Button, can_focus=False):
    pass


def quiet_button(label: str, name: str) -> Button:
    """For the mouse alone: it never takes the keys from its form."""
    button = _QuietButton(label, name=name, compact=True)
    button.active_effect_duration = 0
    return button


class KeyedInput(Widget):
    """Takes its keys from the form, so that no focus has to be moved to answer."""

    ALLOW_SELECT = False
    value: Any = None
    # Whether a letter or digit gave the value, which may then have been the start of a word.
    is_typed = False

    def set_value(self, value: Any) -> None:
        self.value, self.is_typed = value, False
        self.refresh()

    def is_hot(self, key: str) -> bool:
        raise NotImplementedError

    def take_key(self, key: str) -> bool:
        before, was_typed = self.value, self.is_typed
        if is_taken := self.press(key):
            self.is_typed = self.is_hot(key) and (was_typed or self.value != before)
        return is_taken

    def press(self, key: str) -> bool:
        """Returns whether the key meant anything here."""
        raise NotImplementedError

    def on_click(self, event: events.Click) -> None:
        if "value" in event.style.meta and event.chain == 1:
            self.set_value(event.style.meta["value"])


class ChoiceInput(KeyedInput):
    def __init__(self, field: Choice, arrows: tuple[str, ...]) -> None:
        super().__init__()
        self._field = field
        self._arrows = arrows
        initials = [value[0].lower() for value in field.values]
        use_initials = len(set(initials)) == len(initials) and not field.optional
        self._keys = initials if use_initials else [str(place + 1) for place in range(len(initials))]

    def set_value(self, value: Any) -> None:
        super().set_value(None if self._field.optional and value == self.value else value)

    def is_hot(self, key: str) -> bool:
        return key.lower() in self._keys

    def press(self, key: str) -> bool:
        values = self._field.values
        if self.is_hot(key):
            self.set_value(values[self._keys.index(key.lower())])
        elif key in self._arrows:
            step = 1 if key in ("down", "right") else -1
            now = values.index(self.value) if self.value else (-1 if step == 1 else 0)
            self.set_value(values[(now + step) % len(values)])
        else:
            return False
        return True

    def _cell(self, place: int, name_width: int) -> Text:
        option = self._field.options[place]
        is_chosen = option.value == self.value
        left, right = "►◄" if is_chosen else "[]"
        cell = Text.assemble((left, MUTED), (self._keys[place], f"bold {GOLD}"), (right, MUTED))
        cell.append(f" {option.value:<{name_width}}", "bold")
        if option.meaning:
            cell.append(f" {option.meaning}")
        else:
            cell.pad(2)
            cell.stylize(f"on {PANEL}")
        if is_chosen:
            cell.stylize(f"bold {NIGHT} on {TEAL}")
        cell.stylize(Style(meta={"value": option.value}))
        return cell

    def _column(self, places: range) -> list[Text]:
        name_width = max(len(self._field.values[place]) for place in places)
        return [self._cell(place, name_width) for place in places]

    def _lines(self, width: int) -> list[Text]:
        """A row of buttons; or, for options with meanings, a list, in two columns if it is long and they fit."""
        count = len(self._keys)
        single = self._column(range(count))
        if not self._field.options[0].meaning:
            return [Text.assemble((f"{self._field.label}  ", f"bold {PINK}"), Text("  ").join(single))]
        if count <= 4:
            return single
        half = -(-count // 2)
        left, right = self._column(range(half)), self._column(range(half, count))
        left_width, right_width = (max(cell.cell_len for cell in column) for column in (left, right))
        if (gap := min(8, width - left_width - right_width)) < 1:
            return single
        pairs = zip_longest(left, right, fillvalue=Text())
        return [Text.assemble(one, " " * (left_width + gap - one.cell_len), other) for one, other in pairs]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render(self) -> Text:
        return Text("\n").join(self._lines(self.size.width))


class PercentInput(KeyedInput):
    _STEPS = {"right": 5, "left": -5, "up": 1, "down": -1}

    def __init__(self) -> None:
        super().__init__()
        self._typed = ""

    def set_value(self, value: Any) -> None:
        self._typed = "" if value is None else str(value)
        super().set_value(value)

    def is_hot(self, key: str) -> bool:
        return key in tuple("0123456789")

    def press(self, key: str) -> bool:
        if key in self._STEPS:
            step = self._STEPS[key]
            # An arrow enters from its own end: starting in the middle would suggest 50.
            self.set_value((0 if step > 0 else 100) if self.value is None else min(100, max(0, self.value + step)))
        elif key == "backspace":
            self.set_value(int(self._typed[:-1]) if self._typed[:-1] else None)
        elif self.is_hot(key):
            # A number past 100 is shown as typed and refused, never turned into another.
            self.set_value(int((self._typed + key)[:4]))
        else:
            return False
        return True

    def render(self) -> Text:
        cells = next((count for count in (101, 51, 21) if count + 18 <= self.size.width), 11)
        track = Text()
        for cell in range(cells):
            value = cell * 100 // (cells - 1)
            is_filled = self.value is not None and value <= self.value <= 100
            track.append("█" if is_filled else "░", Style(color=TEAL if is_filled else FAINT, meta={"value": value}))
        box = (f" {self._typed or '_':>4} % ", f"bold {NIGHT} on {TEAL}" if self._typed else "bold")
        return Text.assemble(
            "\n",
            box,
            ("  0 ", MUTED),
            track,
            (" 100\n", MUTED),
            ("Type it, use arrows, or click.", MUTED),
        )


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
