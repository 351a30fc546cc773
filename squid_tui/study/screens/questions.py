"""A page with one question. No answer is preset."""

import re
from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import OptionList, Static

from engine.text import one_line, visible
from squid_tui.study.file import Question
from squid_tui.study.screens.pages import Page
from squid_tui.ui.dialogs import Dialog
from squid_tui.ui.inputs import ProseInput
from squid_tui.ui.palette import GOLD

MAX_ANSWER_CHARS = 2000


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


class ChoicePage(QuestionPage):
    _field: OptionList

    def make_field(self) -> Widget:
        keys = "123456789abcdefghijk"
        self._option_keys = list(keys[: len(self.question.options)])
        rows = zip(self._option_keys, self.question.options, strict=True)
        options = OptionList(*(Text.assemble((f" {key}  ", f"bold {GOLD}"), one_line(text)) for key, text in rows))
        options.highlighted, options.can_focus = None, False
        return options

    def on_key(self, event: events.Key) -> None:
        options = self._field
        if event.key == "enter" and options.highlighted is None:
            self.refuse("Pick an answer: press its number, use ↑ ↓, or click it.")
        elif event.key == "enter" and options.highlighted is not None:
            self.answer(self.question.options[options.highlighted])
        elif event.key in self._option_keys:
            options.highlighted = self._option_keys.index(event.key)
        elif event.key in ("up", "down"):
            (options.action_cursor_up if event.key == "up" else options.action_cursor_down)()

    def on_option_list_option_highlighted(self) -> None:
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
        elif re.fullmatch(r"-?\d{1,12}(\.\d{1,12})?", text):
            self.answer(float(text))
        else:
            self.refuse("Type a number in digits, such as 27 or 2.5.")


def question_page(title: str, question: Question, brief: str | None) -> QuestionPage:
    return (ChoicePage if question.options else WritingPage)(title, question, brief)
