"""The form that any game gets for nothing: its question, its fields, and room for reasoning."""

from collections.abc import Mapping, Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Static

from engine.asks import AnyAsk
from engine.fields import Choice, Field, WholeNumber
from engine.text import visible
from squid_tui.tui.play.form import Form
from squid_tui.tui.widgets.hot_keys import WORD_SECONDS
from squid_tui.tui.widgets.inputs import ProseInput, quiet_button
from squid_tui.tui.widgets.keyed_inputs import ChoiceInput, KeyedInput, NumberInput

_REASONING = "Reasoning"
_WRITING = "You are writing your reasoning. Esc goes back to the options."


def _name(field: Field) -> str:
    return field.name.replace("_", " ")


def _keyed_inputs(fields: Sequence[Field]) -> list[KeyedInput]:
    """One input, or two choices whose keys differ, can be answered at once. More become rows to go through."""
    keyed = [field for field in fields if isinstance(field, Choice | WholeNumber)]

    def inputs(as_row: bool) -> list[KeyedInput]:
        return [ChoiceInput(each, as_row=as_row) if isinstance(each, Choice) else NumberInput(each) for each in keyed]

    match inputs(as_row=False):
        case [] | [_] as alone:
            return list(alone)
        case [ChoiceInput(keys=[_, *_]) as first, ChoiceInput(keys=[_, *_]) as second] if not (
            {*first.keys} & {*second.keys}
        ):
            first.arrows, second.arrows = ("up", "down"), ("left", "right")
            return [first, second]
    rows = inputs(as_row=True)
    for row in rows:
        row.arrows, row.label_width = ("left", "right"), max(len(field.name) for field in keyed)
    return rows


class FieldsForm(Form):
    """Serves any mix of choices, numbers and text. It is reopened for each ask that has the same fields."""

    def __init__(self, ask: AnyAsk) -> None:
        super().__init__(ask)
        self._question = Static(Text(visible(ask.question)), classes="question")
        self._keyed = _keyed_inputs(ask.fields)
        by_field = {each.field: each for each in self._keyed}
        self._inputs: dict[Field, KeyedInput | ProseInput] = {
            field: by_field.get(field) or ProseInput(field.expected + " (optional)" * field.optional)
            for field in ask.fields
        }
        self._rows = [each for each in self._keyed if each.label_width]
        self._last_keyed: KeyedInput | None = None
        # A box's placeholder goes once it is written in, so two boxes need labels to be told apart.
        names = [_name(field).capitalize() for field in ask.fields if field not in by_field]
        self._label_width = max(map(len, [*names, _REASONING])) if names else 0
        self._reasoning = ProseInput("(optional)" if names else f"{_REASONING} (optional)")
        # Where a letter is an option's key or begins the answer, it cannot also skip.
        self._skip_key = "s" if self._keyed and not any(each.is_hot("s") for each in self._keyed) else "ctrl+s"
        self.hints = [("enter", "confirm"), *[("up", "other row")] * bool(self._rows), ("tab", "write")]
        self.hints += [(self._skip_key, "skip")] * ask.optional
        self._start_at_first_required_row()

    def _labelled(self, name: str, box: Widget) -> Widget:
        if not (self._label_width and isinstance(box, ProseInput)):
            return box
        return Horizontal(Static(Text(name.ljust(self._label_width))), box, classes="labelled")

    def compose(self) -> ComposeResult:
        inputs = (self._labelled(_name(field).capitalize(), each) for field, each in self._inputs.items())
        with VerticalScroll(can_focus=False):
            yield self._question
            yield Vertical(*inputs, classes="fields")
        with Horizontal(classes="last-row"):
            yield self._labelled(_REASONING, self._reasoning)
            if self.ask.optional:
                yield quiet_button("Skip", "skip")
            yield quiet_button("Confirm", "confirm")

    def fits(self, ask: AnyAsk) -> bool:
        return (ask.fields, ask.optional) == (self.ask.fields, self.ask.optional)

    def reopen(self, ask: AnyAsk) -> None:
        super().reopen(ask)
        self._question.update(Text(visible(ask.question)))
        for each in (*self._inputs.values(), self._reasoning):
            each.set_value(None)
        self._start_at_first_required_row()

    def take_focus(self) -> None:
        """An answer that is only text begins in its box."""
        (self if self._keyed or not self._inputs else next(iter(self._inputs.values()))).focus()

    def _start_at_first_required_row(self) -> None:
        self._last_keyed = None
        if self._rows:
            self._go_to(min(self._rows, key=lambda row: row.field.optional))

    def _go_to(self, current: KeyedInput) -> None:
        for row in self._rows:
            row.is_current = row is current
            row.refresh()
        if current.is_mounted:
            current.scroll_visible(animate=False)

    def _takers(self, key: str) -> list[KeyedInput]:
        """A letter or digit that means nothing in the current row goes to the next required one that has it."""
        if not self._rows:
            return self._keyed
        place = self._current_place
        current, *others = self._rows[place:] + self._rows[:place]
        rows = (current, *(row for row in others if row.has_own_keys and not row.field.optional))
        return [next((row for row in rows if row.is_hot(key)), current)]

    @property
    def _current_place(self) -> int:
        return next(place for place, row in enumerate(self._rows) if row.is_current)

    def is_hot(self, key: str) -> bool:
        return key in self.lone_keys() or any(each.is_hot(key) for each in self._takers(key))

    def lone_keys(self) -> Mapping[str, float]:
        return {"s": WORD_SECONDS} if self.ask.optional and self._skip_key == "s" else {}

    def take_key(self, event: events.Key) -> bool:
        if event.key == "enter":
            self._confirm()
        elif event.key in self.lone_keys():
            self._skip()
        elif event.key == "escape" and self.border_subtitle:
            # Whoever has just been refused may think that they are still writing, and does not mean to leave.
            self.refuse("")
        elif self._rows and event.key in ("up", "down"):
            self._last_keyed = None
            self._go_to(self._rows[(self._current_place + (1 if event.key == "down" else -1)) % len(self._rows)])
        elif taker := next((each for each in self._takers(event.key) if each.take_key(event.key)), None):
            self.refuse("")
            if self._rows:
                self._last_keyed = taker
                self._go_to(self._row_after(taker, event.key))
        else:
            return False
        return True

    def _row_after(self, taker: KeyedInput, key: str) -> KeyedInput:
        """One key settles a choice, so the cursor goes on to the next row that needs a value."""
        if not (isinstance(taker, ChoiceInput) and key.lower() in taker.keys):
            return taker
        later = self._rows[self._rows.index(taker) + 1 :]
        return next((row for row in later if row.value is None and not row.field.optional), taker)

    def on_descendant_blur(self) -> None:
        if self.border_subtitle == _WRITING:
            self.refuse("")

    def on_key(self, event: events.Key) -> None:
        if event.key == "ctrl+s" and self.ask.optional:
            self._skip()

    def on_keyed_input_clicked(self, message: KeyedInput.Clicked) -> None:
        self._last_keyed = None
        self._go_to(message.clicked)

    def take_prose(self, text: str) -> None:
        if self._is_open and self._reasoning.is_mounted:
            # Nothing tells `f`, meant as a choice, from the start of "fine", so it is asked for again.
            for each in [self._last_keyed or self._rows[self._current_place]] if self._rows else self._keyed:
                if each.is_typed:
                    each.set_value(None)
                    self._go_to(each)
            self.refuse(_WRITING)
            self._reasoning.insert(visible(text))
            self.screen.set_focus(self._reasoning)

    def on_paste(self, event: events.Paste) -> None:
        if self.has_focus:
            self._reasoning.insert(event.text)
            self._reasoning.focus()

    def on_prose_input_entered(self) -> None:
        self.focus()
        self._confirm()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        (self._skip if event.button.name == "skip" else self._confirm)()

    def _skip(self) -> None:
        self.submit(None, self._reasoning.value or "")

    def _confirm(self) -> None:
        values = {field.name: each.value for field, each in self._inputs.items()}
        for field, each in self._inputs.items():
            if not (field.optional if each.value is None else field.accepts(each.value)):
                if isinstance(each, KeyedInput):
                    self._go_to(each)
                else:
                    each.focus()
                verb = "Shorten" if isinstance(each, ProseInput) and each.value else "Give"
                return self.refuse(f"{verb} your {_name(field)}: {field.expected}.")
        return self.submit(values, self._reasoning.value or "")
