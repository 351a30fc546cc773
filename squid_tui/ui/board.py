"""What the game screen needs of a game's board."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual.containers import Container
from textual.widget import Widget

from engine.asks import AnyAsk
from engine.game import Event
from engine.records import SessionLog
from squid_tui.ui.form import FieldsForm, Form
from squid_tui.ui.seat_pane import SeatPane

# An animation: it changes the widgets, and yields the seconds to wait before it goes on.
Cue = Iterator[float]


class Desk(Container):
    """The part of a board where answers are given. It shows one of its children at a time."""

    def __init__(self, *others: Widget) -> None:
        self.seat_pane = SeatPane()
        super().__init__(self.seat_pane, *others)
        for child in others:
            child.display = False

    def bring_forward(self, chosen: Widget) -> None:
        for child in self.children:
            child.display = child is chosen
        if chosen.parent is None:
            self.mount(chosen)


class Board(Widget):
    """It is given only asks and the events that the viewer may see, so it cannot show a hidden fact."""

    hints: ClassVar[list[tuple[str, str]]] = []
    desk: Desk

    def __init__(self) -> None:
        super().__init__()
        self._forms: dict[object, FieldsForm] = {}

    def show(self, ask: AnyAsk) -> None:
        """Draws every fact of the ask's view."""
        raise NotImplementedError

    def present(self, event: Event) -> Cue:
        raise NotImplementedError

    def page(self, direction: int) -> None:
        """Scrolls the board's record of the past: up for -1, down for 1."""
        raise NotImplementedError

    def guide(self) -> Text:
        """How to read and work the board. It adds no fact to the brief."""
        raise NotImplementedError

    @staticmethod
    def ending(log: SessionLog) -> Widget:
        """The closing page of a session, hidden facts included."""
        raise NotImplementedError

    def open_form(self, ask: AnyAsk) -> Form:
        # Building a form takes longer than a key press may, so each kind is kept.
        if form := self._forms.get((ask.key.kind, ask.fields)):
            self.desk.bring_forward(form)
            form.reopen(ask)
        else:
            form = self._forms[ask.key.kind, ask.fields] = FieldsForm(ask)
            self.desk.bring_forward(form)
        return form
