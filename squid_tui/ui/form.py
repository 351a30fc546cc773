"""The form in which a person answers an ask: its question, its fields, and room for reasoning."""

from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Static

from engine.asks import AnyAsk
from engine.fields import MAX_REASONING_CHARS, Choice, Field, FreeText, Percent, Values
from engine.text import visible
from squid_tui.ui.inputs import ChoiceInput, KeyedInput, PercentInput, ProseInput


class Form(Widget, can_focus=True):
    """A board may bring a form of its own; the screen needs only this of it."""

    hints: list[tuple[str, str]] = []

    @dataclass
    class Submitted(Message):
        ask: AnyAsk
        values: Values | None
        reasoning: str

    def __init__(self, ask: AnyAsk) -> None:
        super().__init__()
        self.ask = ask
        self._is_open = True

    def on_mount(self) -> None:
        self.focus()

    def watch_has_focus(self, _has_focus: bool) -> None:
        """No style depends on a form's focus, and restyling all its children would delay each ask."""

    def reopen(self, ask: AnyAsk) -> None:
        self.ask, self._is_open = ask, True
        self.refuse("")
        self.focus()

    def submit(self, values: Values | None, reasoning: str) -> None:
        if len(reasoning) > MAX_REASONING_CHARS:
            self.refuse(f"Reasoning has {len(reasoning):,} characters; the limit is {MAX_REASONING_CHARS:,}.")
        elif self._is_open:
            self._is_open = False
            self.post_message(self.Submitted(self.ask, values, reasoning))

    def refuse(self, why: str) -> None:
        self.border_subtitle = Text(why)


def quiet_button(label: str, name: str) -> Button:
    """For the mouse alone: it never takes the keys from its form."""
    button = Button(label, name=name, compact=True)
    button.can_focus = False
    button.active_effect_duration = 0
    return button


class FieldsForm(Form):
    """Serves any ask made of choices, percentages and free text. It is reopened for each ask of its kind."""

    def __init__(self, ask: AnyAsk) -> None:
        super().__init__(ask)
        self._question = Static(Text(visible(ask.question)), classes="question")
        self._inputs = {field: self._input_for(field) for field in ask.fields}
        self._reasoning = ProseInput("Reasoning (optional)")
        self.hints = [("enter", "confirm"), ("tab", "write"), *([("s", "skip")] if ask.optional else [])]

    def _input_for(self, field: Field) -> KeyedInput | ProseInput:
        if isinstance(field, Choice):
            choices = [each for each in self.ask.fields if isinstance(each, Choice)]
            arrows = (("up", "down") if field is choices[0] else ()) + (
                ("left", "right") if field is choices[-1] else ()
            )
            return ChoiceInput(field, arrows)
        if isinstance(field, Percent):
            return PercentInput()
        return ProseInput(f"{field.name.capitalize()}: {field.expected}")

    def compose(self) -> ComposeResult:
        with VerticalScroll(can_focus=False):
            yield self._question
            yield Vertical(*self._inputs.values(), classes="fields")
        with Horizontal(classes="last-row"):
            yield self._reasoning
            if self.ask.optional:
                yield quiet_button("Skip", "skip")
            yield quiet_button("Confirm", "confirm")

    def reopen(self, ask: AnyAsk) -> None:
        super().reopen(ask)
        self._question.update(Text(visible(ask.question)))
        for each in (*self._inputs.values(), self._reasoning):
            each.set_value(None)

    def on_key(self, event: events.Key) -> None:
        if not self.has_focus:
            return
        if event.key == "enter":
            self._confirm()
        elif event.key == "s" and self.ask.optional:
            self._skip()
        elif any(each.press(event.key) for each in self._inputs.values() if isinstance(each, KeyedInput)):
            self.refuse("")
        else:
            return
        event.stop()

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
        for field, each in self._inputs.items():
            if not (field.optional if each.value is None else field.accepts(each.value)):
                verb = "Shorten" if isinstance(field, FreeText) and each.value else "Give"
                return self.refuse(f"{verb} your {field.name}: {field.expected}.")
        values = {field.name: each.value for field, each in self._inputs.items()}
        return self.submit(values, self._reasoning.value or "")
