"""The inputs for choices and whole numbers. None starts with a value, since a model is given none."""

from itertools import zip_longest
from typing import Any

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from engine.fields import Choice, Field, Percent, WholeNumber
from engine.text import one_line
from squid_tui.tui.widgets.palette import FAINT, GOLD, MUTED, NIGHT, PANEL, PINK, TEAL

ARROWS = ("up", "down", "left", "right")

_CHOSEN = f"bold {NIGHT} on {TEAL}"
_DIGITS = tuple("0123456789")


class KeyedInput(Widget):
    """Takes its keys from the form, so that no focus has to be moved to answer."""

    ALLOW_SELECT = False
    value: Any = None
    # Whether a letter or digit gave the value, which may then have been the start of a word.
    is_typed = False
    arrows: tuple[str, ...] = ARROWS
    # Otherwise an option's name is spelt out.
    has_own_keys = True
    # As one of several rows: the width of their labels, and whether the keys go to this one.
    label_width = 0
    is_current = False

    class Clicked(Message):
        def __init__(self, clicked: "KeyedInput") -> None:
            super().__init__()
            self.clicked = clicked

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.field = field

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

    def lines(self, width: int) -> list[Text]:
        raise NotImplementedError

    def row_label(self) -> Text:
        name = self.field.name.replace("_", " ")
        style = MUTED if self.field.optional else f"bold {PINK}"
        label = Text.assemble(("› " if self.is_current else "  ", f"bold {GOLD}"), (name, style))
        if self.is_current:
            label.stylize("bold underline", 2)
        return label + Text(" " * (self.label_width - len(name)))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.lines(width))

    def render(self) -> Text:
        return Text("\n").join(self.lines(self.size.width))

    def on_click(self, event: events.Click) -> None:
        if "value" in event.style.meta and event.chain == 1:
            self.set_value(event.style.meta["value"])
        self.post_message(self.Clicked(self))


class ChoiceInput(KeyedInput):
    """An option's key is its initial, or else its place. Where neither would be clear, its name is typed."""

    field: Choice

    def __init__(self, field: Choice, *, as_row: bool = False) -> None:
        super().__init__(field)
        initials = [value[0].lower() for value in field.values]
        are_initials_keys = len(set(initials)) == len(initials) and all(each.isalnum() for each in initials)
        has_digits = any(each.isdigit() for each in initials)
        self.keys: list[str] = []
        if are_initials_keys and (as_row or has_digits or not field.optional):
            self.keys = initials
        elif len(initials) <= 9 and not has_digits and not (as_row and not self._has_meanings):
            self.keys = [str(place + 1) for place in range(len(initials))]
        self.has_own_keys = bool(self.keys)
        self._typed = ""

    @property
    def _has_meanings(self) -> bool:
        return any(option.meaning for option in self.field.options)

    def set_value(self, value: Any) -> None:
        self._typed = ""
        super().set_value(None if self.field.optional and value == self.value else value)

    def _beginning(self, text: str) -> list[str]:
        """The exact match comes first."""
        found = [value for value in self.field.values if value.lower().startswith(text)]
        return sorted(found, key=lambda value: value.lower() != text)

    def is_hot(self, key: str) -> bool:
        key = key.lower()
        if self.keys:
            return key in self.keys
        return len(key) == 1 and bool(key in self._typed or self._beginning(key) or self._beginning(self._typed + key))

    def _type(self, key: str) -> None:
        if self._typed and (longer := self._beginning(self._typed + key)):
            self.value, self._typed = longer[0], self._typed + key
        elif found := self._beginning(key):
            # The same key again goes on to the next option that begins with it.
            place = found.index(self.value) + 1 if self._typed == key and self.value in found else 0
            self.value, self._typed = found[place % len(found)], key
        self.refresh()

    def press(self, key: str) -> bool:
        values = self.field.values
        if self.is_hot(key) and self.keys:
            self.set_value(values[self.keys.index(key.lower())])
        elif self.is_hot(key):
            self._type(key.lower())
        elif key in self.arrows:
            step = 1 if key in ("down", "right") else -1
            now = values.index(self.value) if self.value else (-1 if step == 1 else 0)
            self.set_value(values[(now + step) % len(values)])
        elif key == "backspace" and self.label_width:
            self.set_value(None)
        else:
            return False
        return True

    def _cell(self, place: int, name_width: int) -> Text:
        option = self.field.options[place]
        is_chosen = option.value == self.value
        left, right = "►◄" if is_chosen else "[]"
        key = self.keys[place] if self.keys else " "
        cell = Text.assemble((left, MUTED), (key, f"bold {GOLD}"), (right, MUTED))
        cell.append(f" {one_line(option.value):<{name_width}}", "bold")
        if self._has_meanings:
            cell.append(f" {one_line(option.meaning)}")
        else:
            cell.pad(2)
            cell.stylize(f"on {PANEL}")
        if is_chosen:
            cell.stylize(_CHOSEN)
        cell.stylize(Style(meta={"value": option.value}))
        return cell

    def _column(self, places: range) -> list[Text]:
        name_width = max(len(self.field.values[place]) for place in places)
        return [self._cell(place, name_width) for place in places]

    def _words(self, label: Text, width: int) -> list[Text]:
        """The options' names alone. The marks around the chosen one take the place of spaces."""
        lines, mark = [label], " "
        for value in self.field.values:
            word = Text(one_line(value), Style(meta={"value": value}) + Style.parse(_CHOSEN * (value == self.value)))
            if self.keys and value != self.value:
                word.stylize(f"bold {GOLD}", 0, 1)
            if lines[-1].cell_len + word.cell_len + 2 > width and lines[-1].cell_len > label.cell_len:
                lines[-1] += Text(mark)
                lines.append(Text(" " * label.cell_len))
                mark = " "
            lines[-1] += Text.assemble("►" if value == self.value else mark, word)
            mark = "◄" if value == self.value else " "
        lines[-1] += Text(mark)
        return lines

    def _list(self, width: int) -> list[Text]:
        """In two columns if it is long and they fit."""
        count = len(self.field.options)
        if count > 4:
            half = -(-count // 2)
            left, right = self._column(range(half)), self._column(range(half, count))
            left_width, right_width = (max(cell.cell_len for cell in column) for column in (left, right))
            if (gap := min(8, width - left_width - right_width)) >= 1:
                pairs = zip_longest(left, right, fillvalue=Text())
                return [Text.assemble(one, " " * (left_width + gap - one.cell_len), other) for one, other in pairs]
        # A meaning that is cut off would be a fact that a model has and a person lacks.
        return [line for cell in self._column(range(count)) for line in cell.wrap(self.app.console, max(10, width))]

    def lines(self, width: int) -> list[Text]:
        if self._has_meanings and self.label_width:
            return [self.row_label(), *(Text("    ") + line for line in self._list(width - 4))]
        if self._has_meanings:
            return self._list(width)
        if self.label_width:
            return self._words(self.row_label(), width)
        label = Text(f"{self.field.label} ", f"bold {PINK}")
        buttons = Text.assemble(label, " ", Text("  ").join(self._column(range(len(self.field.options)))))
        return [buttons] if self.keys and buttons.cell_len <= width else self._words(Text.assemble(label), width)


class NumberInput(KeyedInput):
    field: WholeNumber

    def __init__(self, field: WholeNumber) -> None:
        super().__init__(field)
        self._typed = ""
        # One more than a legal value has: a number past the range is shown as typed and refused, never made another.
        self._most_characters = max(len(str(field.low)), len(str(field.high))) + 1

    def set_value(self, value: Any) -> None:
        self._typed = "" if value is None else str(value)
        super().set_value(value)

    def _set_typed(self, typed: str) -> None:
        if typed in ("", "-"):
            self.set_value(None)
            self._typed = typed
        else:
            self.set_value(int(typed))

    def is_hot(self, key: str) -> bool:
        return key in _DIGITS or (key == "minus" and self.field.low < 0)

    def press(self, key: str) -> bool:
        low, high = self.field.low, self.field.high
        if key in self.arrows:
            stride = max(1, (high - low) // 20) if key in ("left", "right") else 1
            step = stride if key in ("right", "up") else -stride
            # An arrow enters from its own end: starting in the middle would suggest a value.
            start = low if step > 0 else high
            self.set_value(start if self.value is None else min(high, max(low, self.value + step)))
        elif key == "backspace":
            self._set_typed(self._typed[:-1])
        elif key == "minus" and self.is_hot(key):
            self._set_typed(self._typed[1:] if self._typed.startswith("-") else f"-{self._typed}")
        elif self.is_hot(key):
            self._set_typed((self._typed + key)[: self._most_characters])
        else:
            return False
        return True

    def _track(self, room: int) -> Text:
        low, high = self.field.low, self.field.high
        steps = next((count for count in (high - low, 100, 50, 20) if count < room and count <= high - low), 10)
        steps = min(steps, high - low)
        track = Text()
        for step in range(steps + 1):
            value = low + step * (high - low) // max(1, steps)
            is_filled = self.value is not None and value <= self.value <= high
            cells = ("█" if is_filled else "░") * max(1, min(room, 44) // (steps + 1))
            track.append(cells, Style(color=TEAL if is_filled else FAINT, meta={"value": value}))
        return track

    def lines(self, width: int) -> list[Text]:
        unit = " %" * isinstance(self.field, Percent)
        box = (f" {self._typed or '_':>{self._most_characters}}{unit} ", _CHOSEN if self._typed else "bold")
        before = Text.assemble(self.row_label() if self.label_width else "", box, (f"  {self.field.low} ", MUTED))
        after = Text(f" {self.field.high}", MUTED)
        line = Text.assemble(before, self._track(width - before.cell_len - after.cell_len), after)
        return [line] if self.label_width else [Text(), line, Text("Type it, use arrows, or click.", MUTED)]
