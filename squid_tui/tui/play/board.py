"""What the game screen needs of a game's board."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.containers import Container
from textual.widget import Widget

from engine.asks import AnyAsk
from engine.errors import UsageError
from engine.game import AnyGame, Event
from engine.records import Attempt, SessionLog
from squid_tui.plugins import plugin_part
from squid_tui.tui.play.form import Form
from squid_tui.tui.play.seat_pane import SeatPane

if TYPE_CHECKING:
    from squid_tui.tui.play.replay_view import ReplayView

# An animation: it changes the widgets, and yields the seconds to wait before it goes on.
Animation = Iterator[float]


class AnswerPanel(Container):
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
    # Keys that keep their meaning during an animation, rather than skip it.
    browsing_keys: ClassVar[tuple[str, ...]] = ()
    answer_panel: AnswerPanel

    def __init__(self, people: Sequence[str]) -> None:
        """`people` are the chairs that are played at this keyboard; with none, the viewer is a spectator."""
        super().__init__()
        self.people = people
        self._forms: dict[str, Form] = {}

    def show(self, ask: AnyAsk) -> None:
        """Draws every fact of the ask's view."""
        raise NotImplementedError

    def present(self, event: Event) -> Animation:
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

    @staticmethod
    def replay_view(log: SessionLog) -> "ReplayView":
        raise NotImplementedError

    def recall(self, event: Event) -> None:
        """Takes note of what happened before a resume."""

    def overhear(self, attempt: Attempt) -> float:
        """A spectator is being shown this answer. Returns the seconds to leave for reading it."""
        return 1.1

    def make_form(self, ask: AnyAsk) -> Form:
        # Text boxes are slow to import, and the first frame has none.
        from squid_tui.tui.play.fields_form import FieldsForm

        return FieldsForm(ask)

    def open_form(self, ask: AnyAsk) -> Form:
        # Building a form takes longer than a key press may, so each kind is kept.
        if form := self._forms.get(ask.key.kind):
            self.answer_panel.bring_forward(form)
            form.reopen(ask)
        else:
            form = self._forms[ask.key.kind] = self.make_form(ask)
            self.answer_panel.bring_forward(form)
        return form

    def show_form(self) -> None:
        """Brings the open form back into sight, on a board that can hide it."""

    def close_form(self) -> None:
        self.screen.set_focus(None)


def board_type(game: AnyGame) -> type[Board]:
    board: type[Board] | None = plugin_part(game.name, "board")
    if board is None:
        raise UsageError(f"{game.name} has no screen. Use `squid-tui run {game.name}` and `squid-tui export`.")
    return board
