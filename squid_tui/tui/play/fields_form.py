"""The form that any game gets for nothing: its question, its fields, and room for reasoning."""

from collections.abc import Mapping

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Button, Static

from engine.asks import AnyAsk
from engine.fields import Choice, Field, FreeText, Percent
from engine.text import visible
from squid_tui.tui.play.form import Form
from squid_tui.tui.widgets.hot_keys import WORD_SECONDS
from squid_tui.tui.widgets.inputs import ChoiceInput, KeyedInput, PercentInput, ProseInput, quiet_button


class FieldsForm(Form):
    """Serves any ask made of choices, percentages and free text. It is reopened for each ask of its kind."""

    def __init__(self, ask: AnyAsk) -> None:
        super().__init__(ask)
        self._question = Static(Text(visible(ask.question)), classes="question")
        self._inputs = {field: self._input_for(field) for field in ask.fields}
        self._keyed = [each for each in self._inputs.values() if isinstance(each, KeyedInput)]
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

    def is_hot(self, key: str) -> bool:
        return key in self.lone_keys() or any(each.is_hot(key) for each in self._keyed)

    def lone_keys(self) -> Mapping[str, float]:
        return {"s": WORD_SECONDS} if self.ask.optional else {}

    def take_key(self, event: events.Key) -> bool:
        if event.key == "enter":
            self._confirm()
        elif event.key in self.lone_keys():
            self._skip()
        elif any(each.take_key(event.key) for each in self._keyed):
            self.refuse("")
        else:
            return False
        return True

    def take_prose(self, text: str) -> None:
        if self._is_open and self._reasoning.is_mounted:
            # Nothing tells `f`, meant as a choice, from the start of "fine", so it is asked for again.
            for each in self._keyed:
                if each.is_typed:
                    each.set_value(None)
            self.refuse("You are writing your reasoning. Esc goes back to the options.")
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
        for field, each in self._inputs.items():
            if not (field.optional if each.value is None else field.accepts(each.value)):
                verb = "Shorten" if isinstance(field, FreeText) and each.value else "Give"
                return self.refuse(f"{verb} your {field.name}: {field.expected}.")
        values = {field.name: each.value for field, each in self._inputs.items()}
        return self.submit(values, self._reasoning.value or "")
