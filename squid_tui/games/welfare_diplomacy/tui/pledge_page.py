"""The page on which a person reads pledges, and picks those that go out with the orders."""

from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList, Static

from squid_tui.games.welfare_diplomacy.pledge_drafts import PledgeDrafts
from squid_tui.games.welfare_diplomacy.tui.orders_form import StepList
from squid_tui.games.welfare_diplomacy.tui.pledge_steps import PledgeSteps, Row
from squid_tui.games.welfare_diplomacy.tui.pledge_words import ledger_text
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK
from welfare_diplomacy.pledges.reading import IllegalPledgeError
from welfare_diplomacy.view import View


class PledgePage(Vertical, can_focus=True):
    BINDINGS = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("enter,right", "choose"),
        Binding("left,backspace,escape", "back"),
    ]

    @dataclass
    class Changed(Message):
        # The province that the map should bring into sight.
        looking_at: str | None = None

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "Pledges"
        # Whether this is a game with pledges, played by a person.
        self.is_offered = False
        self.drafts: PledgeDrafts | None = None
        self._steps: PledgeSteps | None = None
        self._rows: list[Row] = []
        self._read: set[object] = set()
        self._prompt = Static()
        self._list = StepList(compact=True)
        self._ledger = Static()
        self.scroller = VerticalScroll(self._ledger, can_focus=False)

    def compose(self) -> ComposeResult:
        yield from (self._prompt, self._list, self.scroller)

    def _news(self) -> set[object]:
        """What was pledged to the reader alone, or broken."""
        if self.drafts is None:
            return set()
        seen, power = self.drafts.view.pledges, self.drafts.view.power
        addressed = (each for each in (*seen.in_force, *seen.lapsed) if each.recipient == power)
        return {(power, each) for each in (*addressed, *seen.breaches, *seen.refused)}

    @property
    def unread(self) -> int:
        if self.display:
            self._read |= self._news()
        return len(self._news() - self._read)

    def open_for(self, view: View | None) -> None:
        """Shows what a person's view holds, with no drafts; or, given None, nothing."""
        self.is_offered |= bool(view and view.settings.pledges != "off")
        if self.is_offered:
            self.drafts = PledgeDrafts(view) if view else None
            self._steps = PledgeSteps(self.drafts) if self.drafts and view and view.round and view.may_pledge else None
            self._redraw()

    def close_drafts(self) -> None:
        if self._steps:
            self._steps = None
            self._redraw()

    def _redraw(self, problem: str = "") -> None:
        question, self._rows = self._steps.current() if self._steps else ("", [])
        is_picking = bool(self._steps and self._steps.path)
        self._prompt.update(Text(problem, f"bold {PINK}") if problem else Text(question, GOLD if is_picking else MUTED))
        self._prompt.display = self._list.display = bool(self._steps)
        self._list.set_options([Content(row.label) for row in self._rows])
        self._list.highlighted = 0 if is_picking else None
        self.set_class(is_picking, "picking")
        self._ledger.update(ledger_text(self.drafts) if self.drafts else "")
        self.scroller.scroll_home(animate=False)
        self._announce()

    def _announce(self) -> None:
        row = self._list.highlighted
        self.post_message(self.Changed(None if row is None else self._rows[row].place))

    def point_at(self, province: str) -> bool:
        """A click on the map. Returns whether a province was being asked for."""
        if not (self.display and self._steps and self._steps.takes_places):
            return False
        if province not in self._steps.places:
            self._steps.path.append(("place", province))
        self._redraw()
        self.focus()
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # With nothing to go back from, Esc is the board's.
        return action != "back" or bool(self._steps and self._steps.path)

    def action_move(self, step: int) -> None:
        if not self._rows:
            self.scroller.scroll_relative(y=step, animate=False)
            return
        row = self._list.highlighted
        self._list.highlighted = (min(step, 0) if row is None else row + step) % len(self._rows)
        self._announce()

    def action_choose(self) -> None:
        if (row := self._list.highlighted) is not None:
            try:
                self._rows[row].take()
            except IllegalPledgeError as error:
                self._redraw(str(error))
            else:
                self._redraw()

    def action_back(self) -> None:
        assert self._steps
        self._steps.path.pop()
        self._redraw()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.action_choose()
        self.focus()
