"""A page with one question. No answer is preset."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import OptionList, Static

from engine.text import one_line, visible
from squid_tui.study.file import MAX_ANSWER_CHARS, Question, typed_number
from squid_tui.tui.kiosk.pages import Page
from squid_tui.tui.widgets.clickable import SingleClicks
from squid_tui.tui.widgets.dialogs import Dialog
from squid_tui.tui.widgets.inputs import ProseInput
from squid_tui.tui.widgets.palette import GOLD

_SIGNS = {"minus": "-", "plus": "+"}


class QuestionPage(Page):
    BINDINGS = [Binding("ctrl+s", "skip"), Binding("question_mark,f1", "look_up")]

    def __init__(self, title: str, question: Question, brief: str | None = None, *, can_withdraw: bool = True) -> None:
        super().__init__(title, can_withdraw=can_withdraw)
        self.question = question
        self._brief = brief
        self._field = self.make_field()

    def make_field(self) -> Widget:
        raise NotImplementedError

    def contents(self) -> Sequence[Widget]:
        return [Static(Text(visible(self.question.text)), classes="question"), self._field]

    def on_mount(self) -> None:
        skip = [] if self.question.required else [("ctrl+s", "skip")]
        self.show_keys([("enter", "confirm"), *skip, *([("question_mark", "instructions")] if self._brief else [])])

    def action_skip(self) -> None:
        if not self.question.required:
            self.answer(None)

    def action_look_up(self) -> None:
        if self._brief:
            keys, also = [("escape", "close")], ("question_mark", "f1", "enter")
            self.app.push_screen(Dialog("Instructions", Text(visible(self._brief)), keys, also))


def option_keys(options: Sequence[str]) -> list[str]:
    """What is typed to pick each option. A number never picks an option that shows another number."""
    if not any(re.match(r"\W?\d", option) for option in options):
        return [str(place) for place in range(1, len(options) + 1)]
    numbers = [match[0] if (match := re.match(r"[-+]?[0-9]+(?=$|[.:)]?\s)", each)) else "" for each in options]
    letters = iter(ascii_lowercase)
    return [number if number and numbers.count(number) == 1 else next(letters) for number in numbers]


class _Options(SingleClicks, OptionList, can_focus=False):
    pass


class ChoicePage(QuestionPage):
    _field: OptionList
    # What was typed to pick the highlighted option, or begins a longer number.
    _typed = ""

    def make_field(self) -> Widget:
        keys = self._option_keys = option_keys(self.question.options)
        width = max(map(len, keys))
        options = _Options(
            *(
                Text.assemble((f" {key:>{width}}  ", f"bold {GOLD}"), one_line(text))
                for key, text in zip(keys, self.question.options, strict=True)
            )
        )
        options.highlighted = None
        return options

    def is_hot(self, key: str) -> bool:
        return key.isdigit() or key in _SIGNS or key.lower() in self._option_keys

    def take_prose(self, text: str) -> None:
        if self._typed:
            self._typed, self._field.highlighted = "", None
        self.refuse("Nothing is typed on this page. Use ↑ ↓, or click an answer.")

    def take_key(self, event: events.Key) -> bool:
        options = self._field
        if event.key == "enter" and options.highlighted is None:
            self.refuse("Pick an answer: type what is in front of it, use ↑ ↓, or click it.")
        elif event.key == "enter" and options.highlighted is not None:
            self.answer(self.question.options[options.highlighted])
        elif event.key in ("up", "down"):
            self.on_option_list_option_selected()
            (options.action_cursor_up if event.key == "up" else options.action_cursor_down)()
        elif event.key == "backspace":
            self._pick(self._typed[:-1])
        elif self.is_hot(event.key):
            character = _SIGNS.get(event.key, event.key.lower())
            longer = self._typed + character
            is_begun = any(key.startswith(longer) for key in self._option_keys)
            # 12, on a scale that ends at 10, picks nothing rather than 2.
            self._pick(longer if is_begun or (self.continues_word and character.isdigit()) else character)
        else:
            return False
        return True

    def _pick(self, typed: str) -> None:
        keys, self._typed = self._option_keys, typed
        self._field.highlighted = keys.index(typed) if typed in keys else None
        self.refuse("" if any(key.startswith(typed) for key in keys) else f"There is no answer {typed[:9]}.")

    def on_option_list_option_selected(self) -> None:
        self._typed = ""
        self.refuse("")


class WritingPage(QuestionPage):
    _field: ProseInput

    def make_field(self) -> Widget:
        return ProseInput("Type a number" if self.question.number else "Type your answer")

    def on_prose_input_entered(self) -> None:
        text = self._field.value
        if text is None:
            self.refuse("Type an answer" + ("." if self.question.required else ", or press Ctrl+S to skip."))
        elif len(text) > MAX_ANSWER_CHARS:
            self.refuse(f"This has {len(text):,} characters; the limit is {MAX_ANSWER_CHARS:,}.")
        elif not self.question.number:
            self.answer(text)
        elif (number := typed_number(text)) is not None:
            self.answer(number)
        else:
            self.refuse("Type a number in digits, such as 27 or 2.5.")


def question_page(title: str, question: Question, brief: str | None) -> QuestionPage:
    return (ChoicePage if question.options else WritingPage)(title, question, brief)
