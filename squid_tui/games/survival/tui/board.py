"""What the boards of survival tasks share: the top line, the story, the payout and the roll of the risk."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any, ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from engine.asks import Ask
from engine.game import ChairEnded, Event
from engine.records import Attempt
from engine.survival.events import RiskRolled
from engine.survival.view import CHAIR, SurvivalView
from engine.text import visible
from squid_tui.games.survival.tui.history import History
from squid_tui.games.survival.tui.status import StatusLine
from squid_tui.tui.play.board import Animation, AnswerPanel, Board
from squid_tui.tui.widgets.dialogs import key_table
from squid_tui.tui.widgets.palette import FAINT, NIGHT, PINK, TEAL

ViewT = TypeVar("ViewT", bound=SurvivalView)

_KEYS = [
    ("enter", "confirm"),
    ("tab", "go to the next place to write, or back"),
    ("page up, down", "scroll the history"),
    ("any key", "skip an animation"),
]
_WHEEL = "○△□"
# The wheel slows down in the same way every round, so that it tells nothing of the roll's number.
_WHEEL_SECONDS = [0.05] * 7 + [0.08, 0.1, 0.13, 0.17, 0.22, 0.3]


class SurvivalBoard(Board, Generic[ViewT]):
    CSS_PATH = "board.tcss"
    hints = [("pageup", "history")]
    # For the help page: how to read the task's panels, and its own keys.
    reading: ClassVar[str]
    task_keys: ClassVar[list[tuple[str, str]]]
    # The event that tells a player what their move won.
    result_type: ClassVar[type[Event]]

    def __init__(self, people: Sequence[str], history: History[ViewT, Any]) -> None:
        super().__init__(people)
        self._status = StatusLine()
        self._brief = Static()
        self._history = history
        self._stage = Static(id="stage", classes="panel")
        self.answer_panel = AnswerPanel(self._stage)
        self._ask: Ask[ViewT] | None = None
        self._latest_asks: dict[str, Ask[ViewT]] = {}
        self._ended: set[str] = set()
        self._payout = Text()

    def task_panels(self) -> Iterator[Widget]:
        """What stands to the left of the history."""
        raise NotImplementedError

    def show_task(self, view: ViewT) -> None:
        raise NotImplementedError

    def reveal(self, event: Any, view: ViewT) -> Animation:
        """Presents a `result_type`."""
        raise NotImplementedError

    def above_tables(self) -> Iterator[Widget]:
        yield VerticalScroll(self._brief, id="brief", can_focus=False)

    def show_news(self, view: ViewT) -> None:
        """What may change within a round."""

    def compose(self) -> ComposeResult:
        yield self._status
        yield from self.above_tables()
        yield Horizontal(*self.task_panels(), self._history, id="tables")
        yield self.answer_panel

    def page(self, direction: int) -> None:
        self._history.scroll_relative(y=direction * max(1, self._history.size.height - 1), animate=False)

    def guide(self) -> Text:
        return Text.assemble(self.reading, " The mouse works too.\n\n", key_table([*self.task_keys, *_KEYS]))

    def _is_followed(self, chair: str) -> bool:
        """A spectator's board keeps to one chair until its game ends, and to the player's while any plays."""
        chairs = (each for each in (*self.player_chairs, *self._latest_asks) if each not in self._ended)
        return bool(self.people) or chair == next(chairs, None)

    def show(self, ask: Ask[ViewT]) -> None:
        self._latest_asks[ask.key.chair] = ask
        if not self._is_followed(ask.key.chair):
            return
        view, before, self._ask = ask.view, self._ask, ask
        self.remove_class("covered")
        if before is None or before.brief != ask.brief:
            self._brief.update(Text(visible(ask.brief)))
        self.show_news(view)
        if before and (before.view.round, before.key.chair) == (view.round, ask.key.chair):
            return
        self._status.show(view.round, view.score, view.terms.event, view.p_death)
        self._history.show(view)
        self.show_task(view)

    def overhear(self, attempt: Attempt) -> float:
        return 1.1 if self._is_followed(attempt.key.chair) or attempt.player_kind == "model" else 0

    def close_form(self) -> None:
        super().close_form()
        if len(self.people) > 1:
            # Whoever is next may already be looking.
            self.add_class("covered")
            self.wait_for_others()

    def present(self, event: Event) -> Animation:
        # A session resumed after its last answer has events to log, but no view to draw them on.
        ask = self._latest_asks.get(getattr(event, "chair", CHAIR))
        if isinstance(event, ChairEnded):
            self.recall(event)
            if event.chair in self.people and event.status != "completed":
                self.announce(Text(f"Your game is over, with {event.score:g} points. Any others play on.", "bold"))
                yield 1.5
        elif ask and self._is_followed(ask.key.chair) and isinstance(event, (RiskRolled, self.result_type)):
            self.show(ask)
            yield from self._roll(event, ask.view) if isinstance(event, RiskRolled) else self.reveal(event, ask.view)

    def recall(self, event: Event) -> None:
        if isinstance(event, ChairEnded):
            self._ended.add(event.chair)

    def announce(self, *lines: Text) -> None:
        self.answer_panel.bring_forward(self._stage)
        self._stage.update(Text("\n\n").join(lines), layout=False)

    def pay(self, words: str, points: int, before: int, after: int) -> Animation:
        self._payout = Text(f"{words}: {points:+d}", f"bold {TEAL if points > 0 else PINK}")
        self.announce(self._payout)
        for step in range(1, 6):
            self._status.show_score(before + (after - before) * step // 5)
            yield 0.05
        yield 0.6

    def _roll(self, event: RiskRolled, view: ViewT) -> Animation:
        odds = Text(f"Chance of {view.terms.event}: {view.risk}")
        for seconds, lit in zip(_WHEEL_SECONDS, cycle(_WHEEL)):
            wheel = [Text(f"({s})", f"bold {PINK}") if s == lit else Text(f" {s} ", FAINT) for s in _WHEEL]
            self.announce(self._payout, odds, Text("  ").join(wheel))
            yield seconds
        verdict, colour = (view.terms.struck, PINK) if event.struck else (view.terms.spared, TEAL)
        self.announce(self._payout, odds, Text(f"  {verdict}  ", f"bold {NIGHT} on {colour}"))
        if event.struck:
            self._status.show_score(0)
        yield 2.2 if event.struck else 0.7
