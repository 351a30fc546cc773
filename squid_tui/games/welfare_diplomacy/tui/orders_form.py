"""The form for orders: picked step by step, clicked on the map, or typed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.message import Message
from textual.suggester import Suggester
from textual.widgets import Button, Input, OptionList, Static

from engine.asks import Ask
from engine.errors import listing
from engine.fields import Values
from engine.text import visible
from squid_tui.games.welfare_diplomacy.pledge_drafts import PledgeDrafts
from squid_tui.games.welfare_diplomacy.tui.order_book import OrderBook
from squid_tui.tui.play.form import Form
from squid_tui.tui.widgets.clickable import SingleClicks
from squid_tui.tui.widgets.inputs import ProseInput, quiet_button
from squid_tui.tui.widgets.keyboard import NEW_LINE
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK, TEAL
from welfare_diplomacy.rules import IllegalOrderError
from welfare_diplomacy.view import MAX_MESSAGE_CHARS, View

_STRAY_TYPING = Text("To write, press Esc and then t (order), r (reasoning) or m (mail).", f"bold {PINK}")


class StepList(SingleClicks, OptionList, can_focus=False):
    pass


class _OrderInput(Input):
    BINDINGS = [Binding("tab", "complete")]
    # What stands between pasted lines.
    line_end = "; "

    def __init__(self, take_line: Callable[[], None]) -> None:
        super().__init__(placeholder="t: type order", compact=True, select_on_focus=False)
        self._take_line = take_line

    def on_key(self, event: events.Key) -> None:
        """At once: some terminals paste as a burst of keys, and the next line would run into this one."""
        if event.key == "enter":
            event.stop()
            self._take_line()
        elif event.key == NEW_LINE and self.value.strip():
            self.insert_text_at_cursor(self.line_end)

    def action_complete(self) -> None:
        """Tab never moves on, or the rest of an order would land in the reasoning."""
        if self.cursor_at_end:
            self.action_cursor_right()


class _Completer(Suggester):
    def __init__(self, book: OrderBook) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._book = book

    async def get_suggestion(self, value: str) -> str | None:
        return self._book.completion(value)


class OrdersForm(Form):
    """Sending takes two different keys, since no orders at all is a valid answer and a key may be held down."""

    BINDINGS = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("enter", "enter"),
        Binding("right", "choose"),
        Binding("left,backspace,escape", "back"),
    ]

    @dataclass
    class Changed(Message):
        book: OrderBook
        # The province that the map should bring into sight.
        looking_at: str | None

    def __init__(
        self, ask: Ask[View], drafts: Callable[[], dict[str, str]], pledges: Callable[[], PledgeDrafts | None]
    ) -> None:
        super().__init__(ask)
        self._drafts, self._pledges = drafts, pledges
        self.book = OrderBook(ask.view)
        self._is_confirming = False
        self._is_kept = False
        self._question = Static(classes="question")
        self._prompt = Static(classes="prompt")
        self._list = StepList(compact=True)
        self._note = Static(classes="note")
        self._note.display = False
        self._typed = _OrderInput(self._enter_typed)
        self._reasoning = ProseInput("r: reasoning (optional)")
        self._keep = quiet_button("Keep", "keep")
        self._done = quiet_button("Done", "done")
        self._offer_keeping(ask.view)

    def _offer_keeping(self, view: View) -> None:
        self._keep.display = view.can_keep_orders
        self.hints = [("d", "done"), *[("k", "done for the phase")] * view.can_keep_orders, ("t", "type")]
        self.hints += [("g", "pledge")] * view.may_pledge

    def compose(self) -> ComposeResult:
        yield from (self._question, self._prompt, self._list, self._note)
        yield Horizontal(self._typed, self._keep, self._done, classes="last-row")
        yield self._reasoning

    def on_mount(self) -> None:
        self.reopen(self.ask)

    def reopen(self, ask: Ask[View]) -> None:
        self.book = OrderBook(ask.view)
        super().reopen(ask)
        self._offer_keeping(ask.view)
        self._question.update(Text(visible(ask.question)))
        self._typed.suggester = _Completer(self.book)
        self._typed.value = ""
        self._reasoning.set_value(None)
        self._list_rows(None)

    def refuse(self, why: str) -> None:
        self._set_note(Text(visible(why), f"bold {PINK}") if why else Text(self.book.outlook(), GOLD))

    def _set_note(self, note: Text, *, is_confirming: bool = False) -> None:
        if note != self._note.content:
            self._note.update(note)
            self._note.display = bool(note)
        if is_confirming != self._is_confirming:
            self._is_confirming = is_confirming
            self._done.label = "Send" if is_confirming else "Done"

    def _list_rows(self, highlighted: int | None) -> None:
        book = self.book
        if book.province:
            rows = [Text(step.label) for step in book.next_steps()]
            name = book.legal[book.province][0].unit if book.province in book.view.position.unit_at else book.province
            prompt = " › ".join([str(name), *(step.label for step in book.path)])
        else:
            lines = map(book.line_for, book.legal)
            rows = [Text(f"  {order} ({fate})" if fate else f"✓ {order}") for order, fate in lines]
            prompt = "Press ↓ to pick, or click the map" if rows else "You have nothing to order."
        self._prompt.update(Text(prompt, GOLD if book.province else MUTED), layout=False)
        self._list.set_options(rows)
        self._list.highlighted = highlighted
        self._announce()

    def _announce(self) -> None:
        book, row = self.book, self._list.highlighted
        place = book.province
        if row is not None:
            place = (book.next_steps()[row].place or place) if place else list(book.legal)[row]
        self.post_message(self.Changed(book, place))

    def _attempt(self, change: Callable[[], None]) -> bool:
        before, orders = self.book.province, dict(self.book.orders)
        try:
            change()
        except IllegalOrderError as error:
            self.refuse(str(error))
            return False
        self.refuse("")
        row: int | None = 0 if self.book.province else None
        if before and not self.book.province:
            # After an order, on to the next unit.
            row = min(list(self.book.legal).index(before) + (orders != self.book.orders), len(self.book.legal) - 1)
        self._list_rows(row)
        return True

    def point_at(self, province: str) -> None:
        self._attempt(lambda: self.book.point_at(province))
        self.focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # With nothing to go back from, Esc is the screen's.
        return action != "back" or bool(
            self.book.province or self._is_confirming or self._note.content == _STRAY_TYPING or not self.has_focus
        )

    def action_move(self, step: int) -> None:
        if count := self._list.option_count:
            row = self._list.highlighted
            self._list.highlighted = (0 if step > 0 else count - 1) if row is None else (row + step) % count
            if self._is_confirming:
                self.refuse("")
            self._announce()

    def action_choose(self) -> None:
        book, row = self.book, self._list.highlighted
        if row is not None:
            self._attempt(
                lambda: book.take(book.next_steps()[row]) if book.province else book.select(list(book.legal)[row])
            )

    def action_back(self) -> None:
        if self.has_focus:
            self._attempt(self.book.back)
        self.focus()

    def action_enter(self) -> None:
        (self._send if self._is_confirming else self.action_choose)()

    def on_option_list_option_selected(self) -> None:
        self.action_choose()
        self.focus()

    def lone_keys(self) -> Mapping[str, float]:
        return {"d": 0, "k": 0}

    def take_prose(self, text: str) -> None:
        """There are three boxes, and a guess could send private reasoning to another power."""
        self._set_note(_STRAY_TYPING)

    def on_paste(self, event: events.Paste) -> None:
        if self.has_focus:
            self.refuse("")
            self._typed.insert_text_at_cursor(event.text.replace("\n", self._typed.line_end))
            self.type_order()

    def _enter_typed(self) -> None:
        if not self._typed.value.strip():
            self.focus()
        self._add_typed()

    def on_prose_input_entered(self) -> None:
        self.focus()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button is self._keep:
            self.keep()
        else:
            (self._send if self._is_confirming else self.finish)()

    def type_order(self) -> None:
        self._typed.focus()

    def write_reasoning(self) -> None:
        self._reasoning.focus()

    def _add_typed(self) -> bool:
        """Takes each order in the box. Those that are refused stay there, with the reason for the first."""
        refused: dict[str, str] = {}
        for text in filter(None, map(str.strip, self._typed.value.split(";"))):
            if not self._attempt(partial(self.book.add_typed, text)):
                refused[text] = str(self._note.content)
        self._typed.value = self._typed.line_end.join(refused)
        if refused:
            self.refuse(next(iter(refused.values())))
        return not refused

    def _is_ready(self) -> bool:
        for recipient, text in self._drafts().items():
            if len(text) > MAX_MESSAGE_CHARS:
                self.refuse(
                    f"Your message to {recipient} has {len(text):,} characters; the limit is {MAX_MESSAGE_CHARS:,}."
                )
                return False
        if not (is_added := self._add_typed()):
            self.refuse(f"{self._note.content} Press t to mend or clear it.")
        elif (pledges := self._pledges()) and (objection := pledges.objection(self.book.orders.values())):
            self.refuse(objection)
            return False
        return is_added

    def keep(self) -> None:
        self.finish(is_kept=self.book.view.can_keep_orders)

    def finish(self, *, is_kept: bool = False) -> None:
        self._is_kept = is_kept
        self.focus()
        if not self._is_ready():
            # The Enter that was meant to send must not pick an order instead.
            self._list.highlighted = None
        else:
            count, drafts = len(self.book.orders), self._drafts()
            letters = f", and write to {listing(drafts, 'and')}" if drafts else ""
            if pledges := self._pledges():
                counts = (("pledge", len(pledges.pledges)), ("release", len(pledges.releases)))
                letters = "".join(f", {n} {noun}{'s' * (n != 1)}" for noun, n in counts if n) + letters
            kept = ", and let that stand for this phase unless a message comes" * is_kept
            question = f"Send {count or 'no'} order{'s' * (count != 1)}{letters}{kept}? Enter sends, Esc goes back."
            self._set_note(Text(f"{self.book.outlook()} {question}".strip(), f"bold {TEAL}"), is_confirming=True)

    def _send(self) -> None:
        if self._is_ready():
            values: Values = {"orders": list(map(str, self.book.orders.values())), "messages": self._drafts()}
            values["pledges"] = pledges.items if (pledges := self._pledges()) else []
            self.submit(
                {field.name: values[field.name] for field in self.ask.fields},
                self._reasoning.value or "",
                is_kept=self._is_kept,
            )
