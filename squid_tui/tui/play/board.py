"""A game's screen: the base class of boards, and the plain board of a game that brings none."""

import inspect
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import Static

from engine.asks import AnyAsk
from engine.game import AnyGame, Event
from engine.records import Attempt, SessionLog
from engine.text import visible
from squid_tui.plugins import plugin_part
from squid_tui.tui.play.form import Form
from squid_tui.tui.play.seat_pane import SeatPane
from squid_tui.tui.widgets.dialogs import key_table
from squid_tui.tui.widgets.pager import Pager
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK

if TYPE_CHECKING:
    from squid_tui.tui.play.replay_view import ReplayView
    from squid_tui.tui.play.tutorial import Tutorial

# An animation: it changes the widgets, and yields the seconds to wait before it goes on.
Animation = Iterator[float]

_KEYS = [
    ("letters, digits", "pick an option, or type a number"),
    ("↑ ↓", "go from one part of the answer to another"),
    ("← →", "change it"),
    ("tab", "go to the next place to write, or back"),
    ("enter", "confirm"),
    ("page up, down", "scroll"),
]
_LATEST_EVENTS = 20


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

    def say(self, notice: str) -> None:
        self.bring_forward(self.seat_pane)
        self.seat_pane.say(notice)

    def show_card(self, title: str, words: Text) -> None:
        self.bring_forward(self.seat_pane)
        self.seat_pane.show_card(title, words)


class Board(Widget):
    """It is given only asks and the events that the viewer may see, so it cannot show a hidden fact.

    A game in another package may rely on `CSS_PATH`, `people`, `answer_panel`, and the methods up to `replay_view`.
    """

    # A file of Textual styles, relative to the class's module. It serves the game's ending and replay too.
    CSS_PATH: ClassVar[str | None] = None
    hints: ClassVar[list[tuple[str, str]]] = []
    # Keys that keep their meaning during an animation, rather than skip it.
    browsing_keys: ClassVar[tuple[str, ...]] = ()

    def __init__(self, people: Sequence[str]) -> None:
        """`people` are the chairs that are played at this keyboard; with none, the viewer is a spectator."""
        super().__init__()
        self.people = people
        # The chairs that the session is about.
        self.player_chairs = people
        # By chair, for a spectator: "bot" or "model".
        self.seat_kinds: dict[str, str] = {}
        self._forms: dict[str, Form] = {}

    @cached_property
    def answer_panel(self) -> AnswerPanel:
        """`compose` must yield it. It holds a person's form, or a model's reply."""
        return AnswerPanel()

    def show(self, ask: AnyAsk) -> None:
        """Draws every fact of the ask's view."""
        raise NotImplementedError

    def present(self, event: Event) -> Animation:
        yield from ()

    def guide(self) -> Text:
        """How to read and work the board. It adds no fact to the brief."""
        return key_table(_KEYS)

    @staticmethod
    def ending(log: SessionLog) -> Widget:
        """The closing page of a session, hidden facts included."""
        from squid_tui.tui.play.plain_ending import PlainEnding

        return PlainEnding(log)

    @staticmethod
    def replay_view(log: SessionLog) -> "ReplayView":
        from squid_tui.tui.play.replay_view import ReplayView

        return ReplayView(log)

    @staticmethod
    def tutorial() -> "Tutorial":
        from squid_tui.tui.play.tutorial import Tutorial

        return Tutorial()

    @classmethod
    def add_styles(cls, app: App[Any]) -> None:
        """Only the games that are opened have their styles parsed."""
        for each in reversed(cls.__mro__):
            if name := vars(each).get("CSS_PATH"):
                path = (Path(inspect.getfile(each)).parent / name).resolve()
                if not app.stylesheet.has_source(str(path)):
                    app.stylesheet.read(path)
                    app.stylesheet.parse()

    def page(self, direction: int) -> None:
        """Scrolls the board's record of the past: up for -1, down for 1."""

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
        self.answer_panel.set_class(len(ask.fields) > 2, "many-fields")
        # Building a form takes longer than a key press may, so each kind is kept.
        if (form := self._forms.get(ask.key.kind)) and form.fits(ask):
            self.answer_panel.bring_forward(form)
            form.reopen(ask)
            return form
        if form:
            form.remove()
        form = self._forms[ask.key.kind] = self.make_form(ask)
        self.answer_panel.bring_forward(form)
        return form

    def show_form(self) -> None:
        """Brings the open form back into sight, on a board that can hide it."""

    def close_form(self) -> None:
        self.screen.set_focus(None)

    def wait_for_others(self) -> None:
        """The people at this keyboard have answered, and another seat has not."""
        self.answer_panel.say("Waiting for the other players…")


class PlainBoard(Board):
    """The view in the very words that a model reads, and the latest events."""

    hints = [("pageup", "scroll")]

    def __init__(self, people: Sequence[str]) -> None:
        super().__init__(people)
        self._headline = Static(id="headline")
        self._situation = Pager()
        self._latest = Pager()
        self._latest.border_title, self._latest.id, self._latest.display = "What just happened", "latest", False
        self._events: list[str] = []
        self._has_asked = False

    def compose(self) -> ComposeResult:
        self._head()
        yield from (self._headline, self._situation, self._latest, self.answer_panel)

    def _head(self, *facts: tuple[str, str]) -> None:
        title = Text(visible(self.screen.title or "").upper(), f"bold {PINK}")
        self._headline.update(Text.assemble(title, *facts), layout=False)

    def show(self, ask: AnyAsk) -> None:
        chair, self._has_asked = visible(ask.key.chair), True
        self._head(("   Turn ", MUTED), (visible(str(ask.key.turn)), f"bold {GOLD}"))
        self._situation.border_title = Text("What you know" if len(self.people) == 1 else f"What {chair} knows")
        self._situation.show(Text(visible(ask.situation)), at_end=True)

    def recall(self, event: Event) -> None:
        self._events = [*([] if self._has_asked else self._events), visible(event.describe())][-_LATEST_EVENTS:]
        self._has_asked, self._latest.display = False, True
        self._latest.show(Text("\n".join(self._events)), at_end=True)

    def present(self, event: Event) -> Animation:
        self.recall(event)
        yield 0 if self.people else 1.2

    def page(self, direction: int) -> None:
        for pager in (self._situation, self._latest):
            pager.scroll_relative(y=direction * max(1, pager.size.height - 1), animate=False)

    def overhear(self, attempt: Attempt) -> float:
        return 0.4 if attempt.player_kind == "bot" and not attempt.reasoning else 1.1


def board_type(game: AnyGame) -> type[Board]:
    board: type[Board] | None = plugin_part(game.name, "board")
    return board or PlainBoard
